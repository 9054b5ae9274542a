/* score_answers.c: marks the numeric answers against their calculated keys. A kit without the keys
 * only reads them. */
#include <math.h>
#include <stdlib.h>

#include "lab/answer_value.h"
#include "lab/answers.h"
#include "lab/marking.h"
#include "lab/problem.h"
#include "lab/steps.h"

static Finding *report_wrong(Marking *marking, int index, const char *why)
{
    const Result *result = marking->grading->result;
    int line;
    free(answers_find(result->source, index + 1, &line));
    return marking_finding(marking, NULL, FINDING_WRONG_ANSWER, line, "%s %s. %s",
                           result->answers[index].id, why, result->answers[index].question);
}

/* The trial is that of the question's case, or NULL. */
static void compare(Marking *marking, int index, const Asking *asking, const Trial *trial)
{
    AnswerResult *answer = &marking->grading->result->answers[index];
    Key *find_key = marking->grading->quiz.questions.key;
    if (trial && trial->status == TRIAL_NOT_GRADED) {
        marking_withhold(marking, trial->reason.message);
        return;
    }
    if (trial && trial->status != TRIAL_RIGHT) {
        Finding *finding =
            report_wrong(marking, index, "is about your own code, and counts once that is right");
        TEXT_SET(finding->hint, "The answer may be right already. Mend the output on %s first.",
                 trial->problem.name);
        return;
    }
    double key = find_key ? find_key(index + 1, asking, trial) : NAN;
    double value = answer_value(answer->text, asking->text, key);
    answer->status = isnan(value)   ? ANSWER_UNCLEAR
                     : !find_key    ? ANSWER_READ
                     : value == key ? ANSWER_RIGHT
                                    : ANSWER_WRONG;
    if (answer->status == ANSWER_UNCLEAR) {
        Finding *finding =
            report_wrong(marking, index, "does not give one clear number, so it is not marked");
        TEXT_SET(finding->hint, "Write one number in digits, or one calculation. Your working can "
                                "follow after \"because\".");
    } else if (answer->status == ANSWER_WRONG) {
        char why[80];
        TEXT_SET(why, "reads as %.10g, which is not the right number", value);
        report_wrong(marking, index, why);
    }
}

static void mark_answer(Marking *marking, int index)
{
    const Grading *grading = marking->grading;
    const char *about = grading->quiz.questions.items[index].about;
    const Trial *usual = about ? grading_trial(grading, about) : NULL;
    const Asking asking = quiz_ask(&grading->quiz, index, usual ? usual->test : NULL);
    if (!usual || !asking.is_own || usual->status != TRIAL_RIGHT) {
        compare(marking, index, &asking, usual);
        return;
    }
    Trial own = {.test = &asking.test, .problem = problem_set_up(&asking.test)};
    simulation_run_picture(grading, &own, NULL);
    compare(marking, index, &asking, &own);
    trial_free(&own);
}

/* Adds "; blank: Q1, Q3", or nothing if no answer is of that sort. */
static void list_answers(Text *out, const Result *result, const char *title, AnswerStatus status,
                         bool is_written)
{
    int count = 0;
    for (size_t i = 0; i < result->answer_count; i++) {
        const AnswerResult *answer = &result->answers[i];
        if (answer->status != status || answer->is_written != is_written)
            continue;
        text_addf(out, "%s%s", count++ ? ", " : title, answer->id);
        if (status == ANSWER_READ)
            text_addf(out, " as %.10g", answer_value(answer->text, answer->question, NAN));
    }
}

static void award(Marking *marking)
{
    const Result *result = marking->grading->result;
    int asked = 0, good = 0;
    for (size_t i = 0; i < result->answer_count; i++) {
        AnswerStatus status = result->answers[i].status;
        asked += !result->answers[i].is_written;
        good += status == ANSWER_RIGHT || status == ANSWER_READ;
    }
    Text lists = {0};
    list_answers(&lists, result, ": ", ANSWER_READ, false);
    list_answers(&lists, result, "; blank: ", ANSWER_MISSING, false);
    list_answers(&lists, result, "; unclear: ", ANSWER_UNCLEAR, false);
    list_answers(&lists, result, "; to write: ", ANSWER_MISSING, true);
    if (marking->grading->quiz.questions.key || !asked) {
        marking_award(marking, asked ? (double)good / asked : 1, "%d of %d right%s", good, asked,
                      text_string(&lists));
    } else {
        marking_award(marking, 0, "%d of %d read%s", good, asked, text_string(&lists));
        marking->mark->status = CHECK_PENDING;
        marking->mark->blocked = good < asked;
    }
    text_free(&lists);
}

/* Why these answers cannot be marked, through no fault of the student's; or NULL. */
static const char *obstacle(const Grading *grading)
{
    if (!result_has_numeric_answer(grading->result))
        return NULL;
    if (!grading->quiz.questions.key && !grading->course->hides_keys)
        return "This labcheck was built without the lab's keys.c, though the course settings do "
               "not say keys = staff.";
    if (grading->quiz.is_outdated)
        return "The questions in this file were drawn with another salt or another release than "
               "the course has now. Students: `make questions` writes the present ones. Staff: "
               "name the old salt under earlier-salts in the course settings.";
    return NULL;
}

void score_answers(Marking *marking)
{
    const Result *result = marking->grading->result;
    const char *reason = obstacle(marking->grading);
    if (reason)
        marking_withhold(marking, reason);
    for (size_t i = 0; i < result->answer_count && marking->mark->status != CHECK_NOT_GRADED; i++)
        if (result->answers[i].status == ANSWER_UNMARKED)
            mark_answer(marking, (int)i);
    if (marking->mark->status != CHECK_NOT_GRADED)
        award(marking);
}
