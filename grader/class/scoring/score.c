#include "class/scoring/score.h"

#include <string.h>

#include "base/memory.h"

const char *const student_status_names[STATUS_COUNT] = {"graded", "not-graded", "absent",
                                                        "excused"};

const char *const pending_rule_names[] = {"hold", "rescale", "full", NULL};

typedef struct {
    double points, pending, left_out;
    bool awaits_gpu;
    size_t ungraded, set_by_staff; /* of the checks that labcheck could not grade */
} Sum;

static bool applies(const Adjustment *adjustment, AdjustmentTarget target, const char *what)
{
    return adjustment->target == target && strcmp(adjustment->what, what) == 0;
}

/* Applies, in the order of the rows, those for one check or question. */
static double adjust(ClassRun *run, Student *student, AdjustmentTarget target, const char *what,
                     double points, double least, double most)
{
    for (size_t i = 0; i < student->adjustment_count; i++) {
        Adjustment *adjustment = &student->adjustments[i];
        if (!applies(adjustment, target, what) || adjustment->is_stale)
            continue;
        double wanted = adjustment->points + (adjustment->kind == ADJUST_SET ? 0 : points);
        adjustment->effect = fmin(fmax(wanted, least), most) - points;
        points += adjustment->effect;
        if (points_round(wanted - points) != 0)
            notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                        "%s would make %s %g of %g points, so it stops at %g", adjustment->place,
                        what, wanted, most, points);
    }
    return points;
}

/* A mark for a numeric question, as for an unclear answer, replaces what that answer earned. */
static double numeric_marks(Student *student, const Result *result)
{
    double change = 0;
    for (const AnswerResult *answer = result->answers;
         answer < result->answers + result->answer_count; answer++) {
        double earned = answer->status == ANSWER_RIGHT ? answer->points : 0;
        for (size_t i = 0; !answer->is_written && i < student->adjustment_count; i++) {
            Adjustment *mark = &student->adjustments[i];
            if (applies(mark, TARGET_QUESTION, answer->id) && !mark->is_stale) {
                change += mark->effect = mark->points - earned;
                earned = 0;
            }
        }
    }
    return change;
}

/* Returns the check's points, or NAN if it has none yet or does not count. */
static double add_check(ClassRun *run, Student *student, const Result *result,
                        const CheckResult *check, Sum *sum)
{
    bool is_set = student_adjustment(student, TARGET_CHECK, ADJUST_SET, check->id);
    bool is_excused = student_adjustment(student, TARGET_CHECK, ADJUST_EXCUSE, check->id);
    bool is_pending = check->status == CHECK_PENDING && !is_set;
    if (check->status == CHECK_NOT_GRADED) {
        sum->ungraded++;
        sum->set_by_staff += is_set || is_excused;
    }
    if (is_excused || (is_pending && run->pending_rule == PENDING_RESCALE)) {
        sum->left_out += check->max_score;
        return NAN;
    }
    if (is_pending && run->pending_rule == PENDING_HOLD) {
        sum->pending += check->max_score;
        sum->awaits_gpu |= !check->blocked;
        return NAN;
    }
    double points = is_pending && !check->blocked ? check->max_score : check->score;
    if (strcmp(check->id, "answers") == 0)
        points += numeric_marks(student, result);
    points = adjust(run, student, TARGET_CHECK, check->id, points, 0, check->max_score);
    sum->points += points;
    return check->status == CHECK_NOT_GRADED && !is_set ? NAN : points;
}

/* Steps 1 and 2. False if there is no score. */
static bool add_checks(ClassRun *run, Student *student, const Result *result)
{
    Score *score = &student->score;
    Sum sum = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        double points = add_check(run, student, result, &result->checks[i], &sum);
        for (size_t column = 0; column < run->assignment.check_count; column++)
            if (strcmp(run->assignment.checks[column].id, result->checks[i].id) == 0)
                score->checks[column] = points;
    }
    double total = run->assignment.total, counted = total - sum.left_out;
    if (sum.ungraded > sum.set_by_staff || (!sum.ungraded && !result_is_graded(result)) ||
        points_round(counted) <= 0)
        return false;
    score->points = sum.points * total / counted;
    score->pending = sum.pending * total / counted;
    score->awaits_gpu = sum.awaits_gpu;
    for (size_t i = 0; i < student->adjustment_count; i++)
        student->adjustments[i].effect *= total / counted;
    return true;
}

/* What the score would be with the rule for pending points alone. */
static double unadjusted(ClassRun *run, const Result *result)
{
    Student untouched = {0};
    Sum sum = {0};
    for (size_t i = 0; i < result->check_count; i++)
        add_check(run, &untouched, result, &result->checks[i], &sum);
    double counted = run->assignment.total - sum.left_out;
    return counted > 0 ? sum.points * run->assignment.total / counted : 0;
}

/* Whatever the other rows leave unexplained comes from an excused check or a set total. */
static void explain_rest(Student *student, const Adjustment *cause, double change)
{
    for (size_t i = 0; i < student->adjustment_count; i++)
        change -= student->adjustments[i].effect;
    if (cause)
        student->adjustments[cause - student->adjustments].effect += change;
}

static double written_marks(ClassRun *run, Student *student)
{
    double marks = 0;
    for (size_t i = 0; i < run->assignment.question_count; i++)
        if (run->assignment.questions[i].is_written)
            marks += adjust(run, student, TARGET_QUESTION, run->assignment.questions[i].id, 0,
                            -INFINITY, INFINITY);
    if (marks > 0 && !*run->ledger.settings.written)
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "marks for written answers count as a bonus on top of the %g points; if the "
                    "lab is worth more by them, say how much with --written",
                    run->assignment.total);
    return marks;
}

/* Steps 4 and 5. */
static void adjust_total(ClassRun *run, Student *student)
{
    Score *score = &student->score;
    score->points = fmax(score->points + written_marks(run, student), 0);
    double base = score->points;
    for (int penalties = 0; penalties < 2; penalties++) /* last, since only they meet the floor */
        for (size_t i = 0; i < student->adjustment_count; i++) {
            Adjustment *adjustment = &student->adjustments[i];
            if (adjustment->target != TARGET_TOTAL || adjustment->kind == ADJUST_SET ||
                (adjustment->points < 0) != penalties)
                continue;
            double change =
                adjustment->points * (adjustment->kind == ADJUST_PERCENT ? base / 100 : 1);
            adjustment->effect = fmax(change, -score->points);
            score->points += adjustment->effect;
        }
}

static void leave_unscored(ClassRun *run, Student *student, StudentStatus status,
                           const char *reason)
{
    student->score = (Score){status, pool_string(&run->pool, reason), NAN, NAN, NAN,
                             NAN,    .checks = student->score.checks};
    if (status == STATUS_NOT_GRADED)
        notices_add(&run->notices, NOTICE_NOT_GRADED, student->id, "%s", reason);
    if (status != STATUS_EXCUSED && student->adjustment_count &&
        student->adjustments[0].target < TARGET_DAYS && strchr(student->adjustments[0].place, ':'))
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "%s has no score to change; to give one, write \"set 80\" for the total",
                    student->adjustments[0].place);
}

static void note_idle_adjustments(ClassRun *run, const Student *student, const Result *result)
{
    for (size_t i = 0; i < student->adjustment_count; i++) {
        const Adjustment *adjustment = &student->adjustments[i];
        const CheckResult *check = result_find_check(result, adjustment->what);
        if (check && check->status == CHECK_PENDING && adjustment->kind == ADJUST_ADD &&
            run->pending_rule != PENDING_FULL &&
            !student_adjustment(student, TARGET_CHECK, ADJUST_SET, check->id))
            notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                        "%s does not count until %s is measured", adjustment->place, check->id);
    }
}

/* The figures that a student sees must add up, so the largest takes what rounding leaves over. */
static void round_effects(Student *student)
{
    Adjustment *largest = NULL;
    double left = student->score.adjustment;
    for (Adjustment *row = student->adjustments;
         row < student->adjustments + student->adjustment_count; row++) {
        left -= row->effect = points_round(row->effect);
        largest = !largest || fabs(row->effect) > fabs(largest->effect) ? row : largest;
    }
    if (largest)
        largest->effect = points_round(largest->effect + left);
}

void score_student(ClassRun *run, Student *student, const Result *result)
{
    Score *score = &student->score;
    size_t check_count = run->assignment.check_count;
    *score = (Score){.checks = pool_keep(&run->pool, memory_zeroed(check_count, sizeof(double)))};
    for (size_t i = 0; i < check_count; i++)
        score->checks[i] = NAN;
    bool has_score = result && add_checks(run, student, result);
    const Adjustment *excuse = student_adjustment(student, TARGET_TOTAL, ADJUST_EXCUSE, NULL);
    const Adjustment *set = student_adjustment(student, TARGET_TOTAL, ADJUST_SET, NULL);
    const char *in_gradebook = sheet_cell(student->row, run->gradebook.columns.grade);
    if (excuse || (!set && strcasecmp(in_gradebook, "EX") == 0)) {
        leave_unscored(run, student, STATUS_EXCUSED, excuse ? excuse->reason : "in the gradebook");
    } else if (!has_score && !set && !result) {
        leave_unscored(run, student, student->work.problem ? STATUS_NOT_GRADED : STATUS_ABSENT,
                       student->work.problem ? student->work.problem : "");
    } else if (!has_score && !set) {
        leave_unscored(run, student, STATUS_NOT_GRADED,
                       result_is_graded(result) ? "no check counts" : result->not_graded_reason);
    } else {
        double automatic = result ? unadjusted(run, result) : 0;
        if (set)
            *score = (Score){.points = set->points, .checks = score->checks};
        else
            note_idle_adjustments(run, student, result);
        explain_rest(student,
                     set ? set : student_adjustment(student, TARGET_CHECK, ADJUST_EXCUSE, NULL),
                     score->points - automatic);
        adjust_total(run, student);
        score->points = points_round(score->points);
        score->adjustment = points_round(score->points - points_round(automatic));
        score->by_pending_rule =
            points_round(result ? points_round(automatic) - result_totals(result).score : 0);
        score->earns_nothing = result && result_totals(result).score == 0;
        score->is_unmeasured = result && result_totals(result).pending > 0;
        score->pending = points_round(score->pending);
        score->out_of = points_round(class_run_total(run) - score->pending);
        if (set && points_round(automatic - set->points) > 0)
            notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                        "%s sets the total to %g, though the file earns %g", set->place,
                        set->points, points_round(automatic));
        round_effects(student);
    }
}

const char *score_outcome(Pool *pool, const Score *score)
{
    return score->status == STATUS_GRADED ? pool_format(pool, POINTS_FORMAT, score->points)
                                          : student_status_names[score->status];
}
