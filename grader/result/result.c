#include "result/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "result/run_result.h"

const char *const check_status_names[CHECK_STATUS_COUNT] = {"passed", "partial", "failed",
                                                            "pending", "not-graded"};
const char *const answer_status_names[ANSWER_STATUS_COUNT] = {
    "missing", "right", "wrong", "written", "unclear", "unmarked", "read"};

/* Points have two decimals; a sum of them must not show binary rounding. */
static double tidy(double points)
{
    return round(points * 100) / 100;
}

Totals result_totals(const Result *result)
{
    Totals sum = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        if (check->status == CHECK_PENDING || check->status == CHECK_NOT_GRADED) {
            sum.pending += check->max_score;
        } else {
            sum.score += check->score;
            sum.max_score += check->max_score;
        }
    }
    return (Totals){tidy(sum.score), tidy(sum.max_score), tidy(sum.pending)};
}

bool result_is_graded(const Result *result)
{
    return result->not_graded_reason[0] == '\0';
}

bool result_has_failed(const Result *result)
{
    if (result->own_case.case_name[0])
        return !result->own_case_is_right || findings_have_error(&result->findings);
    Totals totals = result_totals(result);
    bool lost = totals.score < totals.max_score;
    for (size_t i = 0; i < result->check_count; i++)
        lost |= result->checks[i].blocked;
    return lost;
}

CheckResult *result_find_check(const Result *result, const char *id)
{
    for (size_t i = 0; i < result->check_count; i++)
        if (strcmp(result->checks[i].id, id) == 0)
            return &result->checks[i];
    return NULL;
}

void result_add_note(Result *result, const char *format, ...)
{
    Text note = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&note, format, arguments);
    va_end(arguments);
    bool is_new = true;
    for (size_t i = 0; i < result->note_count; i++)
        is_new &= strcmp(result->notes[i], text_string(&note)) != 0;
    if (is_new)
        *APPEND(result->notes, result->note_count) = text_take(&note);
    text_free(&note);
}

const char *result_pending_for(const Result *result)
{
    bool speed = false, answers = false;
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        *(strcmp(check->id, "answers") == 0 ? &answers : &speed) |= check->status == CHECK_PENDING;
    }
    return !answers ? "speed" : speed ? "speed and answers" : "answers";
}

bool result_has_numeric_answer(const Result *result)
{
    for (size_t i = 0; i < result->answer_count; i++)
        if (!result->answers[i].is_written && result->answers[i].status != ANSWER_MISSING)
            return true;
    return false;
}

void result_share_answer_points(Result *result)
{
    const CheckResult *check = result_find_check(result, "answers");
    int numeric = 0;
    for (size_t i = 0; i < result->answer_count; i++)
        numeric += !result->answers[i].is_written;
    for (size_t i = 0; i < result->answer_count; i++)
        result->answers[i].points =
            check && !result->answers[i].is_written ? check->max_score / numeric : 0;
}

static void machine_code_free(MachineCode *code)
{
    for (size_t i = 0; i < code->ptx_count; i++) {
        free(code->ptx[i].label);
        free(code->ptx[i].text);
    }
    for (size_t i = 0; i < code->sass_count; i++) {
        free(code->sass[i].label);
        free(code->sass[i].text);
    }
    free(code->ptx);
    free(code->sass);
}

void kernel_results_free(KernelResult *kernels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(kernels[i].lines.items);
        launch_groups_free(&kernels[i].groups);
        machine_code_free(&kernels[i].code);
    }
    free(kernels);
}

static void recording_free(Recording *recording)
{
    trace_free(&recording->trace);
    for (size_t i = 0; i < recording->input_count; i++)
        free(recording->inputs[i].cells);
    free(recording->expected.cells);
    free(recording->actual.cells);
}

void run_result_free(RunResult *result)
{
    trace_free(&result->trace);
    headers_free(&result->headers);
    findings_free(&result->findings);
    kernel_results_free(result->kernels, result->kernel_count);
    free(result->lines.items);
    free(result->launches);
}

void result_free(Result *result)
{
    for (size_t i = 0; i < result->answer_count; i++)
        free(result->answers[i].text);
    for (size_t i = 0; i < result->note_count; i++)
        free(result->notes[i]);
    for (size_t i = 0; i < result->recording_count; i++)
        recording_free(&result->recordings[i]);
    free(result->recordings);
    recording_free(&result->own_case);
    free(result->source);
    free(result->output);
    free(result->checks);
    findings_free(&result->findings);
    kernel_results_free(result->kernels, result->kernel_count);
    headers_free(&result->headers);
    free(result->answers);
    free(result->timings);
    free(result->estimates);
    free(result->notes);
    free(result->lines.items);
    free(result->pictures.expected.pixels);
    free(result->pictures.actual.pixels);
    free(result->pictures.difference.pixels);
    free(result->sweep);
    *result = (Result){0};
}
