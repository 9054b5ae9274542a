#include "report/sample.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "class/result_reader.h"
#include "support/shell.h"

static Random generator;

Result sample_kept(void)
{
    Result result;
    Error error;
    cr_assert(result_read(project_path(SAMPLE_PATH), &result, &error), "%s", error.message);
    return result;
}

static int up_to(int most)
{
    return random_between(&generator, 0, most);
}

static uint64_t any_count(void)
{
    const int shift = up_to(63);
    return random_next(&generator) >> shift | 1;
}

static double any_number(void)
{
    return (double)any_count() / 7e9;
}

static void fill(char *field, size_t size)
{
    static const char *const pieces[] = {"<xss>", "\" xss=\"", "' xss='", "&lt;", "\\", "\n", "\t",
                                         "\x1b",  "é",         "日本",    "😀",    "%s", "/*", "*/"};
    size_t length = 0;
    for (int left = up_to((int)size); left >= 0; left--) {
        const char *piece = pieces[up_to(COUNT_OF(pieces) - 1)];
        if (length + strlen(piece) < size)
            length = (size_t)(stpcpy(field + length, piece) - field);
    }
}

#define FILL(field) fill(field, sizeof(field))

static char *any_string(void)
{
    char text[300] = "";
    FILL(text);
    return memory_string(text);
}

static void fill_check(CheckResult *check)
{
    FILL(check->id), FILL(check->title), FILL(check->detail);
    check->status = (CheckStatus)up_to(CHECK_STATUS_COUNT - 1);
    check->score = up_to(1000) / 100.0, check->max_score = 10 + up_to(10);
    check->is_speed = up_to(1), check->blocked = up_to(1);
}

static void fill_finding(Finding *finding)
{
    FILL(finding->message), FILL(finding->hint), FILL(finding->case_name);
    finding->id = (FindingId)up_to(FINDING_COUNT - 1), finding->severity = (Severity)up_to(2);
    finding->line = up_to(9), finding->count = any_count();
}

static void fill_kernel(KernelResult *kernel)
{
    FILL(kernel->name);
    kernel->registers = up_to(255), kernel->stack_bytes = up_to(999);
    kernel->spill_bytes = up_to(999), kernel->shared_bytes = up_to(49152);
    kernel->threads = up_to(1024), kernel->dynamic_shared_bytes = up_to(49152);
    kernel->occupancy = up_to(64) / 64.0;
}

static void fill_answer(AnswerResult *answer)
{
    FILL(answer->id), FILL(answer->question);
    answer->is_written = up_to(1), answer->status = (AnswerStatus)up_to(ANSWER_STATUS_COUNT - 1);
    answer->points = any_number();
    answer->text = up_to(3) ? any_string() : NULL;
}

static void fill_timing(TimingResult *timing)
{
    FILL(timing->check), FILL(timing->case_name), FILL(timing->best_card);
    timing->milliseconds = any_number(), timing->copy_milliseconds = any_number();
    timing->share = any_number(), timing->target_share = any_number();
    timing->best_share = any_number(), timing->calibrated = up_to(1);
}

static void fill_line(LineTraffic *line, int number)
{
    *line =
        (LineTraffic){.line = number, .traffic = {any_count(), .lane_instructions = any_count()}};
    for (int kind = up_to(2); kind < ACCESS_KIND_COUNT; kind += 1 + up_to(2))
        line->traffic.access[kind] = (AccessCounts){any_count(), any_count(), any_count(),
                                                    any_count(), .ideal = any_count()};
}

static void fill_sweep_row(SweepRow *row)
{
    row->limit = up_to(255), row->registers = up_to(255), row->spill_bytes = up_to(999);
    row->occupancy = up_to(64) / 64.0, row->milliseconds = up_to(9999) / 7.0;
}

static void fill_bank_access(BankAccess *access)
{
    access->line = up_to(9), access->is_store = up_to(1), access->bytes_per_lane = 1 << up_to(4);
    access->wavefronts = 1 + up_to(31), access->ideal = 1 + up_to(3);
    for (size_t lane = 0; lane < COUNT_OF(access->offsets); lane++)
        access->offsets[lane] = up_to(4096) - 1;
}

static void fill_mismatch(Mismatch *mismatch)
{
    FILL(mismatch->case_name), FILL(mismatch->where);
    mismatch->width = up_to(999), mismatch->height = up_to(999);
    mismatch->left = up_to(99), mismatch->top = up_to(99), mismatch->wrong_count = any_count();
    mismatch->rows = 1 + up_to(WINDOW_ROWS - 1), mismatch->columns = 1 + up_to(WINDOW_COLUMNS - 1);
    for (int row = 0; row < mismatch->rows; row++) {
        for (int column = 0; column < mismatch->columns; column++) {
            FILL(mismatch->expected[row][column]), FILL(mismatch->actual[row][column]);
            mismatch->wrong[row][column] = up_to(1);
        }
    }
}

static void fill_picture(Picture *picture)
{
    picture->width = 1 + up_to(20), picture->height = 1 + up_to(20);
    picture->pixels = memory_zeroed((size_t)picture->width, (size_t)picture->height);
    for (int i = 0; i < picture->width * picture->height; i++)
        picture->pixels[i] = (unsigned char)up_to(255);
}

static void fill_lists(Result *result)
{
    for (int i = 0, count = 1 + up_to(4); i < count; i++) {
        fill_check(APPEND(result->checks, result->check_count));
        fill_finding(APPEND(result->findings.items, result->findings.count));
        fill_kernel(APPEND(result->kernels, result->kernel_count));
        fill_answer(APPEND(result->answers, result->answer_count));
        fill_timing(APPEND(result->timings, result->timing_count));
        fill_line(APPEND(result->lines.items, result->lines.count), 2 * i);
        fill_sweep_row(APPEND(result->sweep, result->sweep_count));
        *APPEND(result->notes, result->note_count) = any_string();
    }
}

Result sample_random(uint64_t seed)
{
    generator.state = seed;
    Result result = {.seed = any_count()};
    FILL(result.lab), FILL(result.title), FILL(result.file), FILL(result.grader);
    FILL(result.toolkit), FILL(result.architecture), FILL(result.sandbox), FILL(result.device);
    FILL(result.fingerprint), FILL(result.next_step), FILL(result.traffic_case);
    FILL(result.sweep_kernel), FILL(result.pictures.case_name);
    if (up_to(3) == 0)
        FILL(result.not_graded_reason);
    result.source = any_string();
    result.output = up_to(1) ? any_string() : NULL;
    fill_lists(&result);
    fill_bank_access(&result.bank_access);
    fill_mismatch(&result.mismatch);
    fill_picture(&result.pictures.expected);
    fill_picture(&result.pictures.actual);
    fill_picture(&result.pictures.difference);
    return result;
}
