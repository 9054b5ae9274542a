/* score_answers.c: marks the numeric answers against their calculated keys. */
#include <math.h>
#include <stdlib.h>

#include "lab/answer_value.h"
#include "lab/answers.h"
#include "lab/marking.h"

static Finding *report_wrong(Marking *marking, int index, const char *why)
{
    const Result *result = marking->grading->result;
    int line;
    free(answers_find(result->source, index + 1, &line));
    return marking_finding(marking, NULL, FINDING_WRONG_ANSWER, line, "%s %s. %s",
                           result->answers[index].id, why, result->answers[index].question);
}

/* False if it cannot be marked, through no fault of the student's. */
static bool mark_answer(Marking *marking, int index)
{
    const Grading *grading = marking->grading;
    const Question *question = &grading->lab->questions[index];
    AnswerResult *answer = &grading->result->answers[index];
    const Trial *trial = question->about ? grading_trial(grading, question->about) : NULL;
    if (trial && trial->status == TRIAL_NOT_GRADED) {
        marking_withhold(marking, trial->reason.message);
        return false;
    }
    if (trial && trial->status != TRIAL_RIGHT) {
        Finding *finding =
            report_wrong(marking, index, "is about your own code, and counts once that is right");
        TEXT_SET(finding->hint, "The answer may be right already. Mend the output first.");
        return true;
    }
    double key = grading->lab->key(index + 1, trial);
    double value = answer_value(answer->text, question->text, key);
    answer->status = isnan(value) ? ANSWER_UNCLEAR : value == key ? ANSWER_RIGHT : ANSWER_WRONG;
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
    return true;
}

void score_answers(Marking *marking)
{
    const Result *result = marking->grading->result;
    int asked = 0, right = 0;
    Text missing = {0}, unclear = {0}, unwritten = {0};
    for (int i = 0; i < (int)result->answer_count; i++) {
        const AnswerResult *answer = &result->answers[i];
        if (answer->status == ANSWER_MISSING && answer->is_written)
            text_addf(&unwritten, "%s%s", unwritten.length ? ", " : "; to write: ", answer->id);
        else if (answer->status == ANSWER_MISSING)
            text_addf(&missing, "%s%s", missing.length ? ", " : "; blank: ", answer->id);
        else if (!answer->is_written && !mark_answer(marking, i))
            break;
        if (answer->status == ANSWER_UNCLEAR)
            text_addf(&unclear, "%s%s", unclear.length ? ", " : "; unclear: ", answer->id);
        asked += !answer->is_written;
        right += answer->status == ANSWER_RIGHT;
    }
    if (marking->mark->status != CHECK_NOT_GRADED)
        marking_award(marking, asked ? (double)right / asked : 1, "%d of %d right%s%s%s", right,
                      asked, text_string(&missing), text_string(&unclear), text_string(&unwritten));
    text_free(&missing);
    text_free(&unclear);
    text_free(&unwritten);
}
