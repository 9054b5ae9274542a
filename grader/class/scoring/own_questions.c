#include "class/scoring/own_questions.h"

#include "class/scoring/gate.h"

/* One student's number in the LMS may be another's at the university, so all of them are kept. */
static Matches bearers_of(ClassRun *run, const char *id)
{
    Matches matches = roster_by_other_login(&run->roster, id, false);
    if (!matches.count)
        matches = roster_by_other_login(&run->roster, pool_slice(&run->pool, id, strcspn(id, "@")),
                                        false);
    return matches.count ? matches : roster_by_name(&run->roster, id);
}

static bool is_theirs(const ClassRun *run, const Student *student, Matches bearers)
{
    for (size_t i = 0; i < bearers.count; i++) {
        const Student *bearer = run->roster.students[bearers.items[i]];
        if (bearer == student || students_work_together(bearer, student))
            return true;
    }
    return false;
}

static bool staff_have_marked(const Student *student)
{
    return student_adjustment(student, TARGET_TOTAL, ADJUST_SET, NULL) ||
           student_adjustment(student, TARGET_CHECK, ADJUST_SET, "answers") ||
           student_adjustment(student, TARGET_CHECK, ADJUST_EXCUSE, "answers");
}

void own_questions_review(ClassRun *run, Student *student, const Result *result)
{
    const char *id = result->student;
    bool needs_id = run->assignment.expects_student && result_has_numeric_answer(result) &&
                    !staff_have_marked(student);
    if (!*id) {
        if (needs_id)
            gate_hold(run, student, "noid", student_source(student),
                      "their file records no id, so it was marked against the usual questions, "
                      "whose keys are public. If they answered their own, add the line "
                      "\"// Questions of student: ID\" to a corrected copy");
        return;
    }
    Matches bearers = bearers_of(run, id);
    if (is_theirs(run, student, bearers) ||
        (!bearers.count && gate_is_same_text(run, id, student->id)))
        return;
    if (bearers.count)
        gate_hold(run, student, "otherid", id,
                  "their file holds the questions of %s (%s), and was marked against those. If the "
                  "two work together, say so in groups.csv",
                  student_label(roster_first(&run->roster, bearers)), id);
    else if (needs_id)
        gate_hold(run, student, "otherid", id,
                  "their file holds the questions of %s, which is no id in this class, and was "
                  "marked against those",
                  id);
    else
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "their file holds the questions of %s, which is no id in this class", id);
}
