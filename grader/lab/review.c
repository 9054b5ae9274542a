#include "lab/review.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "lab/marking.h"
#include "lab/problem.h"
#include "lab/question.h"

/* Cases with more work than this are not tried on the CPU. */
enum { MOST_WORK = 200000 };

typedef struct {
    const Lab *lab;
    Plan plan;
    Words *slips;
} Review;

static void slip(const Review *review, const char *format, ...) PRINTF_LIKE(2);
static void slip(const Review *review, const char *format, ...)
{
    Text sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&sentence, format, arguments);
    va_end(arguments);
    if (!words_contain(review->slips, sentence.data))
        WORDS_ADD(review->slips, sentence.data);
    text_free(&sentence);
}

static bool is_same(const char *a, const char *b)
{
    return a && strcmp(a, b) == 0;
}

static void review_label(const Review *review, const char *label, bool is_timed)
{
    int count = 0;
    for (size_t i = 0; label && i < review->plan.count; i++) {
        const Case *test = &review->plan.cases[i];
        count += is_same(test->label, label);
        if (is_same(test->label, label) && test->is_sampled != is_timed)
            slip(review, "The case '%s' is %s, so it must %s is_sampled.", label,
                 is_timed ? "timed" : "measured", is_timed ? "have" : "not have");
    }
    if (label && count != 1)
        slip(review, "%d cases have the label '%s', and exactly one must.", count, label);
}

/* Settings and the staff's adjustments name a check by its id, among words of their own. */
static bool is_fit_id(const char *id)
{
    char word[64];
    TEXT_SET(word, " %s ", id);
    return *id && !id[strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-")] &&
           !strstr(
               " total late penalty bonus regrade written excused days extension deadline weight ",
               word);
}

static void review_check(const Review *review, const Check *check)
{
    int cases = 0;
    for (size_t i = 0; i < review->plan.count; i++) {
        const Case *test = &review->plan.cases[i];
        cases += is_same(test->check, check->id) && !test->is_far && !test->is_sampled;
    }
    review_label(review, check->measured_on, false);
    review_label(review, check->timed_on, true);
    if (lab_find_check(review->lab, check->id) != check)
        slip(review, "Two checks have the id '%s'.", check->id);
    if (!is_fit_id(check->id))
        slip(review,
             "The id '%s' means something else to labgrade, or has more than a-z, 0-9 and -.",
             check->id);
    if (!check->score || !check->title || !check->goal)
        slip(review, "The check '%s' needs a title, a goal and a score function.", check->id);
    if (check->score == score_cases && !cases)
        slip(review, "The check '%s' has no case that counts.", check->id);
    if (check->score == score_speed &&
        (!check->measured_on || !check->timed_on || check->usual_share <= 0))
        slip(review, "The check '%s' needs measured_on, timed_on and usual_share.", check->id);
}

/* Frees the text. */
static char *without_spaces(char *text)
{
    Text squeezed = {0};
    for (const char *at = text; *at; at++)
        text_add_bytes(&squeezed, at, !isspace((unsigned char)*at));
    free(text);
    return text_take(&squeezed);
}

static void review_prototype(const Review *review, const Entry *entry, const char *header)
{
    char *wanted =
        without_spaces(text_format("cudaError_t %s(%s);", entry->name, entry->parameters));
    if (!strstr(header, wanted))
        slip(review, "%s.h does not declare cudaError_t %s(%s).", review->lab->stem, entry->name,
             entry->parameters);
    free(wanted);
}

static void review_arguments(const Review *review, const Entry *entry, const Problem *problem)
{
    Words parameters = {0};
    words_split(&parameters, entry->parameters, ",");
    if (parameters.count != problem->argument_count)
        slip(review, "%s has %zu parameters, but its set_up passes %zu arguments.", entry->name,
             parameters.count, problem->argument_count);
    for (size_t i = 0; i < parameters.count && i < problem->argument_count; i++)
        if (!strchr(parameters.items[i], '*') != (problem->arguments[i].kind == ARGUMENT_VALUE))
            slip(review, "The set_up of %s passes the wrong kind of argument for `%s`.",
                 entry->name, text_trim(parameters.items[i]));
    if (!problem->output_count || !problem->work || !problem->name[0])
        slip(review, "The set_up of %s must give a name, an output and the work.", entry->name);
    words_free(&parameters);
}

static void review_cells(const Review *review, const Case *test, const Problem *problem,
                         size_t output)
{
    const Array *whole = &problem->outputs[output];
    if (!problem->roles[output].cell || whole->element == ELEMENT_FLOAT4) /* cell gives one float */
        return;
    for (uint64_t i = 0; i < array_count(whole); i++) {
        int x = (int)(i % (uint64_t)whole->width), y = (int)(i / (uint64_t)whole->width);
        char value[16];
        if (!problem_cell_is_right(problem, test, output, x, y, array_at(whole, x, y), value)) {
            slip(review, "For %s, cell and reference disagree on %s at x = %d, y = %d.",
                 problem->name, whole->name, x, y);
            return;
        }
    }
}

static void review_case(const Review *review, const Case *test)
{
    if (test->check && !lab_find_check(review->lab, test->check))
        slip(review, "A case counts for '%s', which is no check's id.", test->check);
    Problem problem = problem_set_up(test);
    review_arguments(review, test->entry, &problem);
    for (size_t i = 0; i < problem.output_count; i++)
        if (problem.is_spot_checked && !problem.roles[i].cell)
            slip(review, "%s is spot-checked, so %s needs a cell function.", problem.name,
                 problem.outputs[i].name);
    Error error;
    if (test->is_sampled || (problem.work > MOST_WORK && !test->picture))
        return;
    if (!problem_fill(&problem, test, NULL, &(Random){1}, &error))
        slip(review, "%s.", error.message);
    for (size_t i = 0; problem.expected.data && i < problem.output_count; i++)
        review_cells(review, test, &problem, i);
    problem_free(&problem);
}

void review_lab(const Lab *lab, Words *slips)
{
    Review review = {.lab = lab, .slips = slips};
    lab->plan(&review.plan);
    for (const Check *check = lab->checks; check->id; check++)
        review_check(&review, check);
    const Questions questions = questions_of(lab->name);
    for (int i = 0; i < questions.count; i++)
        review_label(&review, questions.items[i].about, false);
    review_label(&review, lab->sweep.measured_on, false);
    review_label(&review, lab->sweep.timed_on, true);

    char *path = lab_path(lab, ".h");
    Text text = {0};
    Error error;
    if (!file_read(path, 1 << 20, &text, &error))
        slip(&review, "%s.", error.message);
    char *header = without_spaces(text_take(&text));
    for (size_t i = 0; i < review.plan.count; i++) {
        review_prototype(&review, review.plan.cases[i].entry, header);
        review_case(&review, &review.plan.cases[i]);
    }
    free(header);
    free(path);
    free(review.plan.cases);
}
