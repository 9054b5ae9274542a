/* test_result_file.c: a result survives being written and read, and a damaged file is refused. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "class/result_reader.h"
#include "report/reports.h"
#include "report/sample.h"
#include "result/fields.h"
#include "support/shell.h"

/* Records are compared as bytes, so that a field which the file leaves out is noticed. Both sides
 * start zeroed, padding included. */
static void expect_same_bytes(const void *a, const void *b, size_t bytes, const char *what)
{
    cr_expect(bytes == 0 || memcmp(a, b, bytes) == 0, "%s differs", what);
}

static void expect_same_string(const char *a, const char *b)
{
    cr_expect(a && b ? strcmp(a, b) == 0 : a == b, "\"%s\" became \"%s\"", a, b);
}

static void expect_same_picture(const Picture *a, const Picture *b)
{
    cr_assert(a->width == b->width && a->height == b->height);
    expect_same_bytes(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height, "a picture");
}

#define SAME(member) expect_same_bytes(&a->member, &b->member, sizeof a->member, #member)
#define SAME_LIST(items, count)       \
    cr_assert_eq(a->count, b->count); \
    expect_same_bytes(a->items, b->items, a->count * sizeof *a->items, #items)

static void expect_same_result(const Result *a, const Result *b)
{
    expect_same_bytes(a, b, offsetof(Result, source), "the head");
    expect_same_string(a->source, b->source);
    expect_same_string(a->output, b->output);
    SAME(next_step), SAME(traffic_case), SAME(sweep_kernel), SAME(pictures.case_name);
    SAME(bank_access), SAME(mismatch);
    SAME_LIST(checks, check_count);
    SAME_LIST(findings.items, findings.count);
    SAME_LIST(kernels, kernel_count);
    SAME_LIST(timings, timing_count);
    SAME_LIST(lines.items, lines.count);
    SAME_LIST(sweep, sweep_count);
    cr_assert(a->answer_count == b->answer_count && a->note_count == b->note_count);
    for (size_t i = 0; i < a->answer_count; i++) {
        expect_same_bytes(&a->answers[i], &b->answers[i], offsetof(AnswerResult, text), "answer");
        expect_same_string(a->answers[i].text, b->answers[i].text);
    }
    for (size_t i = 0; i < a->note_count; i++)
        expect_same_string(a->notes[i], b->notes[i]);
    expect_same_picture(&a->pictures.expected, &b->pictures.expected);
    expect_same_picture(&a->pictures.actual, &b->pictures.actual);
    expect_same_picture(&a->pictures.difference, &b->pictures.difference);
}

static void expect_round_trip(Result original)
{
    Text json = {0};
    json_report(&original, &json);
    Result copy;
    Error error;
    cr_assert(result_read(scratch_write("result.json", json.data), &copy, &error), "%s",
              error.message);
    expect_same_result(&original, &copy);
    text_free(&json);
    result_free(&original);
    result_free(&copy);
}

Test(result_file, nothing_is_lost_on_the_way)
{
    expect_round_trip((Result){0});
    expect_round_trip(sample_kept());
    for (uint64_t seed = 1; seed <= 100; seed++)
        expect_round_trip(sample_random(seed));
}

Test(result_file, format_1_still_reads)
{
    Result result = sample_kept();
    cr_expect_eq(result.seed, UINT64_MAX - 58);
    cr_expect_eq(result_totals(&result).score, 16.5);
    cr_expect(result_find_check(&result, "speed")->blocked);
    cr_expect_eq(findings_find(&result.findings, FINDING_RACE_SHARED, 6)->count, 992);
    cr_expect_eq(result.lines.items[0].traffic.access[ACCESS_GLOBAL_LOAD].cost, 2560);
    cr_expect_eq(result.bank_access.offsets[31], -1);
    cr_expect_str_eq(result.mismatch.actual[1][1], "-");
    cr_expect_eq(result.pictures.expected.pixels[1], 23);
    result_free(&result);
}

Test(result_file, every_line_of_format_1_is_still_written)
{
    Result result = sample_kept();
    Text json = {0};
    json_report(&result, &json);
    /* Later fields may follow on a line, so its closing marks are left out. */
    char *sample = memory_string(contents_of(project_path(SAMPLE_PATH))), *rest = sample;
    for (char *line; (line = strsep(&rest, "\n"));) {
        for (size_t end = strlen(line); end > 0 && strchr("},", line[end - 1]);)
            line[--end] = '\0';
        expect_contains(json.data, line);
    }
    free(sample);
    text_free(&json);
    result_free(&result);
}

static bool read_edited(const char *old, const char *new, Result *result, Error *error)
{
    const char *sample = contents_of(project_path(SAMPLE_PATH)), *at = strstr(sample, old);
    cr_assert_not_null(at, "the sample has no %s", old);
    char *edited = text_format("%.*s%s%s", (int)(at - sample), sample, new, at + strlen(old));
    const bool done = result_read(scratch_write("edited.json", edited), result, error);
    free(edited);
    return done;
}

Test(result_file, damage_is_refused_by_name)
{
    const char *const edits[][3] = {
        {"\"format\": 1", "\"format\": 2", "format 2"},
        {"\"format\": 1,", "", "\"format\""},
        {"\"lab\": \"lab3\",", "", "\"lab\""},
        {"\"graded\"", "\"done\"", "\"status\""},
        {"\"not_graded_reason\": \"\"", "\"not_graded_reason\": \"full disk\"", "\"status\""},
        {"\"score\": 16.5", "\"score\": 35", "\"score\" is 35, but the checks add up to 16.5"},
        {"\"checks\"", "\"chicks\"", "add up to 0"},
        {"\"score\": 8,", "\"score\": 9,", "check \"tiny\" has 9 of 8 points"},
        {"\"score\": 0, \"max_score\": 7", "\"score\": null, \"max_score\": 7", "\"score\""},
        {"\"passed\"", "\"fine\"", "\"status\""},
        {"\"18446744073709551557\"", "\"18446744073709551616\"", "\"seed\""},
        {"\"18446744073709551557\"", "-1", "\"seed\""},
        {"\"registers\": 18", "\"registers\": 4294967296", "\"registers\""},
        {"240, -1]", "240]", "\"offsets\""},
        {"\"ABcu0ej/\"", "\"ABcu\"", "\"expected\""},
        {"\"actual\": \"8\"", "\"actual\": 8", "\"window\""},
        {"\"pending\": 15,", "\"pending\": 15, \"pending\": 0,", "line 7"},
        {"\\n}\\n\"\n}", "", "line "},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        Result result;
        Error error;
        cr_assert_not(read_edited(edits[i][0], edits[i][1], &result, &error), "%s", edits[i][2]);
        expect_contains(error.message, "edited.json");
        expect_contains(error.message, edits[i][2]);
        cr_expect_eq(result.check_count, 0);
    }
}

Test(result_file, additions_of_a_later_release_do_no_harm)
{
    Result result;
    Error error;
    cr_assert(read_edited("\"id\": \"race-shared\"", "\"new\": [1], \"id\": \"race-cluster\"",
                          &result, &error));
    cr_expect_eq(result.findings.count, 2);
    expect_contains(result.notes[1], "race-cluster, line 6: Thread 0 read");
    result_free(&result);
}

Test(result_file, answers_stored_without_points_share_those_of_their_check)
{
    Result result = sample_kept();
    /* The check has 10 points, and the sample lists two numeric questions and a written one. */
    cr_expect_eq(result.answers[0].points, 5);
    cr_expect_eq(result.answers[1].points, 5);
    cr_expect_eq(result.answers[2].points, 0);
    result_free(&result);
}

Test(result_file, an_unclear_answer_is_read_with_its_points)
{
    Result result;
    Error error;
    cr_assert(read_edited("\"right\"", "\"unclear\", \"points\": 2.5", &result, &error));
    cr_expect_eq(result.answers[0].status, ANSWER_UNCLEAR);
    cr_expect_eq(result.answers[0].points, 2.5);
    result_free(&result);
}

Test(result_file, not_graded_needs_no_reason_to_stay_not_graded)
{
    Result result;
    Error error;
    cr_assert(read_edited("\"graded\"", "\"not-graded\"", &result, &error));
    cr_expect_not(result_is_graded(&result));
    result_free(&result);
}

Test(result_file, every_field_is_documented)
{
    const Field *const tables[] = {result_fields,  result_text_fields, check_fields,
                                   finding_fields, kernel_fields,      answer_fields,
                                   timing_fields,  sweep_fields,       line_fields,
                                   access_fields,  bank_fields,        mismatch_fields};
    const char *page = contents_of(project_path("docs/result-format.md"));
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Field *field = tables[i]; field->key; field++) {
            char quoted[64];
            TEXT_SET(quoted, "`%s`", field->key);
            cr_expect(strstr(page, quoted), "docs/result-format.md lacks %s", quoted);
        }
    }
}
