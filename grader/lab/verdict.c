#include "lab/verdict.h"

#include <math.h>
#include <string.h>

#include "device/dim3.h"
#include "lab/mismatch.h"
#include "sim/sim.h"

/* After these, even a right output does not count. */
#define VOIDING_FAULTS (FINDING_BIT(INPUT_MODIFIED) | FINDING_BIT(FORBIDDEN_CALL) | JUNK_FAULTS)

static int launch_line(const Program *program, const LaunchRecord *launch)
{
    return launch ? program_host_line(program, &launch->site) : 0;
}

static void report_missing_entry(Trial *trial, const Program *program)
{
    const Entry *entry = trial->test->entry;
    Text found = {0};
    int line = 0;
    if (program_find_overload(program, entry->name, &line, &found))
        findings_add(&trial->findings, FINDING_MISSING_ENTRY, line,
                     "the file has %s, but the grader calls cudaError_t %s(%s)",
                     text_string(&found), entry->name, entry->parameters);
    else
        findings_add(&trial->findings, FINDING_MISSING_ENTRY, 0,
                     "the file does not define cudaError_t %s(%s)", entry->name, entry->parameters);
    text_free(&found);
}

static void report_exit(Trial *trial, const Program *program, const SessionOutcome *outcome)
{
    bool after_refusal = trial->test->refuse_launches && trial->launch_count;
    Finding *finding =
        findings_add(&trial->findings, after_refusal ? FINDING_UNCHECKED_ERROR : FINDING_HOST_CRASH,
                     program_host_line(program, &outcome->site),
                     "%s%s called exit(%d) instead of returning to its caller",
                     after_refusal ? "the grader made the launch fail, and " : "",
                     trial->test->entry->name, outcome->value);
    TEXT_SET(finding->hint,
             "An error macro that exits suits a main(). An entry returns the error.");
}

static TrialStatus judge_forced_refusal(Trial *trial, const Program *program, int returned)
{
    if (!trial->launch_count)
        return TRIAL_WRONG;
    if (returned == STAGE_REFUSAL)
        return TRIAL_RIGHT;
    findings_add(&trial->findings, FINDING_UNCHECKED_ERROR, launch_line(program, trial->launches),
                 "the grader made this launch fail with %s, but %s returned %s",
                 device_status_name(STAGE_REFUSAL), trial->test->entry->name,
                 device_status_name(returned));
    return TRIAL_WRONG;
}

static bool launches_library_kernel(Trial *trial, const Program *program)
{
    for (const LaunchRecord *launch = trial->launches;
         launch < trial->launches + trial->launch_count; launch++) {
        const char *symbol = launch->kernel ? launch->kernel->name : "";
        if (!text_starts_with(symbol, "_ZN3cub") && !text_starts_with(symbol, "_ZN6thrust"))
            continue;
        Finding *finding =
            findings_add(&trial->findings, FINDING_FORBIDDEN_CALL, launch_line(program, launch),
                         "%s launches a kernel of CUB or Thrust", trial->test->entry->name);
        TEXT_SET(finding->hint, "In this lab the kernels have to be your own.");
        return true;
    }
    return false;
}

static TrialStatus judge_return(Trial *trial, const Program *program, int returned)
{
    if (trial->problem.needs_own_kernels && launches_library_kernel(trial, program))
        return TRIAL_WRONG;
    if (trial->test->refuse_launches)
        return judge_forced_refusal(trial, program, returned);
    if (returned == DEVICE_OK)
        return TRIAL_NOT_RUN;
    if (!findings_have_error(&trial->findings))
        findings_add(&trial->findings, FINDING_RUNTIME_ERROR, 0,
                     "%s returned %s (%d), although its arguments were valid",
                     trial->test->entry->name, device_status_name(returned), returned);
    return TRIAL_WRONG;
}

void verdict_on_ending(const Stage *stage, const Program *program, const SessionOutcome *outcome)
{
    Trial *trial = stage->trial;
    const Finding *gap = findings_find(&trial->findings, FINDING_UNSUPPORTED, -1);
    trial->status = TRIAL_NOT_GRADED;
    if (gap) {
        error_format(&trial->reason, "%s: %s", position_words(gap->line).text, gap->message);
        return;
    }
    switch (outcome->end) {
    case SESSION_UNSUPPORTED:
    case SESSION_INTERRUPTED:
    case SESSION_GRADER_FAILED: trial->reason = outcome->error; return;
    case SESSION_RETURNED: trial->status = judge_return(trial, program, outcome->value); return;
    case SESSION_NO_ENTRY: report_missing_entry(trial, program); break;
    case SESSION_EXITED: report_exit(trial, program, outcome); break;
    case SESSION_STOPPED: break;
    }
    trial->status = TRIAL_WRONG;
}

static DeviceAddress cell_address(const Stage *stage, int x, int y)
{
    const Array *output = trial_expected(stage->trial);
    return stage->outputs[stage->trial->shown] + (size_t)y * output->pitch +
           (size_t)x * array_element_bytes(output);
}

/* What a load beyond its array gives is not followed as other junk is. But as a float it is some
 * hundreds of millions, which no case's data add up to. */
static bool holds_stray_load(const Trial *trial, int x, int y)
{
    const double far_beyond_data = 1e8;
    return array_is_floating(&trial->actual) &&
           fabs(array_get(&trial->actual, x, y)) > far_beyond_data &&
           trial_find_fault(trial,
                            FINDING_BIT(OUT_OF_BOUNDS_GLOBAL) | FINDING_BIT(OUT_OF_BOUNDS_SHARED));
}

static bool shows(const Trial *trial, unsigned kind)
{
    return trial->problem.roles[trial->shown].kind == kind;
}

static int state_of_cell(const Stage *stage, int x, int y)
{
    const DeviceAddress address = cell_address(stage, x, y);
    SimWriter writer;
    if (!sim_last_writer(stage->device, address, &writer)) {
        const Trial *trial = stage->trial;
        bool may_stay = shows(trial, OUTPUT_IN_PLACE) &&
                        array_cell_matches(trial_expected(trial), &trial->actual, x, y,
                                           trial->problem.tolerance);
        return may_stay ? CELL_WRITTEN : CELL_UNWRITTEN;
    }
    return sim_blame_junk(stage->device, address, array_element_bytes(&stage->trial->actual),
                          NULL) ||
                   holds_stray_load(stage->trial, x, y)
               ? CELL_JUNK
               : CELL_WRITTEN;
}

/* Junk can equal the right value by chance, so the simulator is asked who wrote each cell. */
static void mark_written(const Stage *stage)
{
    Trial *trial = stage->trial;
    array_free(&trial->written);
    trial->written =
        array_dense("written", ELEMENT_BYTE, trial->actual.width, trial->actual.height);
    array_allocate(&trial->written);
    for (int y = 0; y < trial->actual.height; y++)
        for (int x = 0; x < trial->actual.width; x++)
            array_set(&trial->written, x, y, state_of_cell(stage, x, y));
}

static const char *plural(Dim3 size)
{
    return size.x == 1 && size.y == 1 && size.z == 1 ? "" : "s";
}

static void report_unwritten(Trial *trial, const Program *program, const WrongCells *cells)
{
    const LaunchRecord *launch = trial_main_launch(trial);
    unsigned long long outputs = trial_outputs(trial);
    Text message = {0};
    if (cells->count == outputs)
        text_addf(&message, "no element of %s was written. ", trial->actual.name);
    else
        text_addf(&message, "%s was left unwritten in %llu of its %llu elements, %s. ",
                  trial->actual.name, (unsigned long long)cells->count, outputs, cells->where);
    if (launch)
        text_addf(&message, "The launch had %s block%s of %s thread%s",
                  dim3_size_text(launch->grid).text, plural(launch->grid),
                  dim3_size_text(launch->block).text, plural(launch->block));
    else
        text_addf(&message, "%s launched no kernel", trial->test->entry->name);
    findings_add(&trial->findings, FINDING_UNWRITTEN_OUTPUT, launch_line(program, launch), "%s",
                 text_string(&message));
    text_free(&message);
}

/* Which launch wrote the cell is not known, so every dimension that any of them uses is shown. */
static void add_writer(Text *out, const Trial *trial, const SimWriter *by)
{
    Dim3 grid = {0}, block = {0};
    for (const LaunchRecord *launch = trial->launches;
         launch < trial->launches + trial->launch_count; launch++) {
        grid = (Dim3){0, grid.y | launch->grid.y, grid.z | launch->grid.z};
        block = (Dim3){0, block.y | launch->block.y, block.z | launch->block.z};
    }
    text_addf(out, "thread %s of block %s", dim3_index_text(by->thread, block).text,
              dim3_index_text(by->block, grid).text);
}

Finding *verdict_report_cell(const Stage *stage, int x, int y, const char *actual,
                             const char *expected, const char *more)
{
    Trial *trial = stage->trial;
    SimWriter by = {0};
    sim_last_writer(stage->device, cell_address(stage, x, y), &by);
    Text who = {0};
    if (by.line)
        add_writer(&who, trial, &by);
    else
        text_add(&who, "a copy or a fill");
    const Array *output = trial_expected(trial);
    Finding *finding =
        shows(trial, OUTPUT_SUM) && output->height == 1
            ? findings_add(&trial->findings, FINDING_WRONG_OUTPUT, by.line,
                           "%s[%d] ends as %s, where %s is right. The last to write it was %s%s%s",
                           output->name, x, actual, expected, text_string(&who),
                           output->width > 1 ? ". " : "", output->width > 1 ? more : "")
            : findings_add(&trial->findings, FINDING_WRONG_OUTPUT, by.line,
                           "%s wrote %s to %s at x = %d, y = %d, where %s is right. %s",
                           text_string(&who), actual, output->name, x, y, expected, more);
    text_free(&who);
    return finding;
}

static uint64_t bits_at(const Array *integers, int x, int y)
{
    uint64_t bits = 0;
    memcpy(&bits, array_at(integers, x, y), array_element_bytes(integers));
    return bits << (64 -
                    8 * array_element_bytes(integers)); /* so that sums wrap as the type's do */
}

/* Whether a sum's cell holds the junk that it started as, plus the right value. */
static bool was_not_cleared(const Stage *stage, int x, int y)
{
    const Trial *trial = stage->trial;
    const Array *junk = &stage->junk[trial->shown], *actual = &trial->actual;
    if (!junk->data)
        return false;
    if (array_is_floating(junk)) /* such junk is so large that it swallows the rest */
        return array_get(actual, x, y) == array_get(junk, x, y);
    return bits_at(actual, x, y) == bits_at(junk, x, y) + bits_at(trial_expected(trial), x, y);
}

static void report_wrong(const Stage *stage, const WrongCells *cells)
{
    Trial *trial = stage->trial;
    int x = cells->first_x, y = cells->first_y;
    char expected[16], actual[16], extent[240];
    array_describe(trial_expected(trial), x, y, expected);
    trial_describe_cell(trial, x, y, actual);
    TEXT_SET(extent, "Wrong: %llu of %llu, %s", (unsigned long long)cells->count,
             (unsigned long long)trial_outputs(trial), cells->where);
    Finding *finding = verdict_report_cell(stage, x, y, actual, expected, extent);
    if (was_not_cleared(stage, x, y))
        TEXT_SET(finding->hint,
                 "%s starts as junk, and this was added to it. What sets it to 0 before the "
                 "first addition?",
                 trial->actual.name);
    const Finding *padding = sim_padding_read(stage->device), wrong = *finding;
    if (!padding->line)
        return;
    finding->line = padding->line;
    TEXT_SET(finding->message, "%s. That is the padding after a row. On %s, %s", padding->message,
             position_words(wrong.line).text, wrong.message);
    TEXT_SET(finding->hint, "Rows lie a pitch apart, and a pitch can be more than the width. How "
                            "does this line find its row, and the row's last element?");
}

static void report_ignored_refusal(Trial *trial, const Program *program, const LaunchRecord *launch)
{
    findings_add(&trial->findings, FINDING_UNCHECKED_ERROR, launch_line(program, launch),
                 "this launch failed with %s and ran nothing, but %s returned cudaSuccess",
                 device_status_name((int)launch->refusal), trial->test->entry->name);
}

bool verdict_was_stopped(const Trial *trial)
{
    for (size_t i = 0; i < trial->launch_count; i++)
        if (trial->launches[i].fault != DEVICE_OK)
            return true;
    return trial_find_fault(trial, ENDLESS_FAULTS) != NULL;
}

static void judge_output(const Stage *stage, const Program *program, size_t output)
{
    Trial *trial = stage->trial;
    trial->status = TRIAL_WRONG;
    DeviceStatus status = stage_download(stage, output);
    if (status != DEVICE_OK) {
        /* A kernel that was stopped leaves its error behind, and a finding that says why. */
        array_free(&trial->actual);
        array_free(&trial->written);
        if (!findings_have_error(&trial->findings)) {
            trial->status = TRIAL_NOT_GRADED;
            error_format(&trial->reason, "the grader could not read the output back: %s",
                         device_status_name((int)status));
        }
        return;
    }
    mark_written(stage);
    for (int y = 0; y < trial->actual.height; y++)
        sim_blame_junk(stage->device, cell_address(stage, 0, y), array_row_bytes(&trial->actual),
                       "reaches the output");
    WrongCells unwritten = mismatch_find(trial, CELLS_UNWRITTEN);
    WrongCells wrong = mismatch_find(trial, CELLS_MISCOMPUTED);
    const LaunchRecord *refused = trial_refused_launch(trial);
    if (!unwritten.count && !wrong.count) {
        if (!verdict_was_stopped(trial) && !trial_find_fault(trial, VOIDING_FAULTS))
            trial->status = TRIAL_RIGHT;
    } else if (refused) {
        report_ignored_refusal(trial, program, refused);
    } else if (!verdict_was_stopped(trial)) {
        if (unwritten.count)
            report_unwritten(trial, program, &unwritten);
        if (wrong.count)
            report_wrong(stage, &wrong);
    }
}

void verdict_on_output(const Stage *stage, const Program *program)
{
    const Trial *trial = stage->trial;
    size_t output = 0;
    do
        judge_output(stage, program, output);
    while (trial->status == TRIAL_RIGHT && ++output < trial->problem.output_count);
    if (trial->status == TRIAL_RIGHT && trial->shown != 0)
        judge_output(stage, program, 0); /* which a report then shows */
}
