#include "class/scoring/gate.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/lms_name.h"
#include "class/scoring/decisions.h"
#include "class/scoring/own_questions.h"
#include "class/support/digest.h"
#include "class/support/names.h"

const char *gate_hold_id(ClassRun *run, const char *kind, const char *facts)
{
    return pool_format(&run->pool, "%s-%.12s", kind, digest_of_text(&run->pool, facts));
}

bool gate_hold(ClassRun *run, Student *student, const char *kind, const char *facts,
               const char *format, ...)
{
    char reason[1000];
    va_list arguments;
    va_start(arguments, format);
    text_vfit(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const char *id = gate_hold_id(run, kind, facts);
    size_t at = 0;
    while (at < student->hold_count && strcmp(student->holds[at].id, id) != 0)
        at++;
    if (at == student->hold_count)
        *APPEND(student->holds, student->hold_count) = (Hold){id, names_clean(&run->pool, reason)};
    const Decision *decision = decisions_find(run, student, id);
    return decision && decision->kind == DECIDE_RELEASE;
}

/* ---- Marks and set rows are verdicts on what staff saw ---- */

bool gate_is_same_text(ClassRun *run, const char *one, const char *other)
{
    return strcmp(one, other) == 0 ||
           strcmp(names_fold(&run->pool, one), names_fold(&run->pool, other)) == 0;
}

const char *gate_answer(const Result *result, const char *question)
{
    for (size_t i = 0; result && i < result->answer_count; i++)
        if (strcmp(result->answers[i].id, question) == 0 && result->answers[i].text)
            return result->answers[i].text;
    return "";
}

const char *gate_rubric(ClassRun *run)
{
    Text all = {0};
    text_addf(&all, " total=%g written=%g ", run->assignment.total, run->written_worth);
    for (size_t i = 0; i < run->assignment.check_count; i++)
        text_addf(&all, "%s=%g ", run->assignment.checks[i].id,
                  run->assignment.checks[i].max_score);
    return pool_keep(&run->pool, text_take(&all));
}

/* What follows the key in a list such as " a=1 b=2 "; NULL if the key is not there. */
static const char *value_after(ClassRun *run, const char *list, const char *key)
{
    const char *found = strstr(list, key);
    return found ? pool_slice(&run->pool, found + strlen(key), strcspn(found + strlen(key), " "))
                 : NULL;
}

static void review_verdict(ClassRun *run, Student *student, const Adjustment *row, Text *verdicts)
{
    Pool *pool = &run->pool;
    const LedgerEntry *before = student->before;
    const char *submission = attempt_content(&student->work),
               *file = digest_of_text(pool, submission);
    const char *label = pool_format(
        pool, "%s=",
        digest_of_text(pool, pool_format(pool, "%s %g %s", row->what, row->points, row->reason)));
    const char *key = pool_format(pool, " %s=",
                                  row->target == TARGET_QUESTION ? "written"
                                  : row->target == TARGET_TOTAL  ? "total"
                                                                 : row->what);
    const char *worth = ledger_text(value_after(run, gate_rubric(run), key));
    /* Staff write a row between two runs, so a new one is about what the earlier run showed. */
    const char *known = before ? value_after(run, before->verdicts, label) : NULL;
    /* A mark beside its text needs no file, unless format 1 rewrote that text under it. */
    bool is_migrated = known && !strchr(known, '/') && strcmp(known, file) != 0;
    const char *file_then = known && (!row->answer || is_migrated)
                                ? pool_slice(pool, known, strcspn(known, "/"))
                            : row->answer ? "text"
                            : before      ? digest_of_text(pool, before->submission)
                                          : file;
    const char *worth_then = known && strchr(known, '/')
                                 ? strchr(known, '/') + 1
                                 : value_after(run, run->ledger.settings.rubric, key);
    worth_then = worth_then && atof(worth_then) > 0 ? worth_then : worth;
    text_addf(verdicts, "%s%s%s%s ", label, file_then, is_migrated ? "" : "/",
              is_migrated ? "" : worth_then);
    const char *facts = pool_format(pool, "%s%s/%s", label, file, worth);
    if (*submission && strcmp(file_then, "text") != 0 && strcmp(file_then, file) != 0)
        gate_hold(run, student, "file", facts, "another file counts since %s was %s in %s%s%s",
                  row->what, row->target == TARGET_QUESTION ? "marked" : "set", row->place,
                  student->work.problem ? ". Also: " : "", ledger_text(student->work.problem));
    else if (strcmp(worth_then, worth) != 0)
        gate_hold(run, student, "rubric", pool_format(pool, "%s%s", label, worth),
                  "%s is out of date: it was written when %s was worth %s points, not %s",
                  row->place, row->target == TARGET_QUESTION ? "the written part" : row->what,
                  worth_then, worth);
}

static void review_marks(ClassRun *run, Student *student, const Result *result,
                         const char *question)
{
    const char *text = gate_answer(result, question);
    Adjustment *end = student->adjustments + student->adjustment_count, *counted = NULL;
    for (int stale = 0; stale < 2; stale++)
        for (Adjustment *row = student->adjustments; row < end; row++) {
            if (strcmp(row->what, question) != 0 ||
                stale != (row->answer && result && result->answer_count &&
                          !gate_is_same_text(run, row->answer, text)))
                continue;
            row->is_stale =
                stale &&
                (counted ||
                 !gate_hold(run, student, "text",
                            pool_format(&run->pool, "%s %g %s", question, row->points, text),
                            "the answer to %s has changed since %s marked it. Mark its new row; a "
                            "release lets the old mark count",
                            question, row->place));
            if (counted && !row->is_stale)
                gate_hold(
                    run, student, "twice",
                    pool_format(&run->pool, "%s %g %g", question, counted->points, row->points),
                    "%s and %s both give a mark for %s", counted->place, row->place, question);
            counted = row->is_stale ? counted : row;
        }
    for (size_t i = 0; result && i < result->answer_count; i++) {
        const AnswerResult *answer = &result->answers[i];
        if (strcmp(answer->id, question) != 0 || answer->is_written)
            continue;
        if (answer->status == ANSWER_UNCLEAR && !counted && answer->points > 0 &&
            !student_adjustment(student, TARGET_CHECK, ADJUST_SET, "answers") &&
            !student_adjustment(student, TARGET_CHECK, ADJUST_EXCUSE, "answers"))
            gate_hold(run, student, "unclear", text,
                      "the number in their answer to %s is unclear. Give it 0 to %g points in "
                      "answers.csv",
                      question, answer->points);
        if (counted && points_round(counted->points - answer->points) > 0)
            gate_hold(run, student, "maximum",
                      pool_format(&run->pool, "%s %g", question, counted->points),
                      "%s gives %s %g points of %g", counted->place, question, counted->points,
                      answer->points);
    }
}

void gate_review_rows(ClassRun *run, Student *student, const Result *result)
{
    for (size_t i = 0; i < run->assignment.question_count; i++)
        review_marks(run, student, result, run->assignment.questions[i].id);
    Text verdicts = {0};
    for (const Adjustment *row = student->adjustments;
         row < student->adjustments + student->adjustment_count; row++)
        if (row->target == TARGET_QUESTION ||
            row == student_adjustment(student, row->target, ADJUST_SET, row->what))
            review_verdict(run, student, row, &verdicts);
    student->verdicts = pool_keep(&run->pool, text_take(&verdicts));
    /* Moodle's numbers are not for good, and a team's may equal a participant's. */
    const LedgerEntry *before = student->before;
    student->verdicts_name = !*student->verdicts || !before ? ""
                             : *before->verdicts            ? before->verdicts_name
                                                            : before->name;
    if (run->download_lms == LMS_MOODLE && *student->verdicts_name && *student->name &&
        !roster_goes_by(&run->roster, student, student->verdicts_name))
        gate_hold(run, student, "person", student->verdicts_name,
                  "their mark or set row was written when this was the number of %s",
                  student->verdicts_name);
    /* Staff save a copy between two runs too. */
    const char *submission = attempt_content(&student->work);
    student->corrected_from = !student->own_corrected ? ""
                              : !before               ? submission
                              : strcmp(before->corrected, student->own_corrected) == 0
                                  ? before->corrected_from
                                  : before->submission;
    if (student_is_corrected(student) && *submission &&
        strcmp(student->corrected_from, submission) != 0)
        gate_hold(
            run, student, "copy",
            pool_format(&run->pool, "%s %s", student->own_corrected, submission),
            "a new file has come since staff saved their corrected copy, which still stands in");
}

/* ---- The score ---- */

static void review_maximum(ClassRun *run, Student *student)
{
    double bonus = 0, marks = 0, total = class_run_total(run);
    for (const Adjustment *row = student->adjustments;
         row < student->adjustments + student->adjustment_count; row++) {
        bonus +=
            strcmp(row->what, "bonus") == 0 && row->kind != ADJUST_SET ? fmax(row->effect, 0) : 0;
        for (size_t i = 0; i < run->assignment.question_count; i++)
            marks += run->assignment.questions[i].is_written &&
                             run->assignment.questions[i].id == row->what
                         ? row->effect
                         : 0;
    }
    bool says_written = *run->ledger.settings.written;
    bonus += says_written && run->written_worth == 0 ? marks : 0;
    const Adjustment *set = student_adjustment(student, TARGET_TOTAL, ADJUST_SET, NULL);
    const char *facts = pool_format(&run->pool, "%g %g %g", student->score.points, marks, total);
    if (run->written_worth > 0 && points_round(marks - run->written_worth) > 0)
        gate_hold(run, student, "maximum", facts, "the written answers got %g points of %g", marks,
                  run->written_worth);
    else if (set && set->points > total)
        gate_hold(run, student, "maximum", facts, "%s sets the total to %g, of %g", set->place,
                  set->points, total);
    else if (points_round(student->score.points - bonus - total) > 0)
        gate_hold(
            run, student, "maximum", facts,
            "the score is %g of %g, and no bonus row explains that. %s", student->score.points,
            total,
            marks > 0 && !says_written
                ? "Say with --written what the marks are worth, or --written 0 if they are a bonus"
                : "A plain number adds to the score, and \"set\" replaces it");
}

static bool includes(ClassRun *run, const Result *result, const char *stem)
{
    const char *header = pool_format(&run->pool, "%s.h\"", stem);
    return result->source && strstr(result->source, header);
}

/* Returns whether it is held as another lab's. */
static bool review_file(ClassRun *run, Student *student, const Result *result)
{
    const Attempt *work = &student->work;
    const char *sent = student->before ? student->before->sent_version : "";
    const char *system = pool_format(&run->pool, "%s ", lms_title(work->lms));
    if (text_starts_with(sent, system) && !run->takes_back && !work->is_decided && *work->version &&
        student->newest_version &&
        lms_compare_versions(student->newest_version, sent + strlen(system)) < 0)
        gate_hold(run, student, "older", work->digest,
                  "%s is older than the file whose score was uploaded, which is no longer "
                  "under " SHELF_FOLDER "/",
                  work->label);
    const Finding *error = findings_find(&result->findings, FINDING_COMPILE_ERROR, -1);
    for (size_t i = 0;
         error && strstr(error->message, "No such file") && i < student->attempt_count; i++)
        if (!*ledger_text(work->headers) && *ledger_text(student->attempts[i].headers))
            gate_hold(run, student, "header", work->digest,
                      "%s lacks a header, and %s came with some. Put both into one folder named "
                      "%s, and grade that",
                      work->label, student->attempts[i].label, student->id);
    if (work->is_guessed)
        gate_hold(run, student, "whose", work->digest,
                  "%s is taken for theirs, though no one in the class has its whole name",
                  work->label);
    if (work->lms == LMS_MOODLE && work->time && !work->is_decided &&
        policy_read_time(sheet_cell(student->row, run->gradebook.columns.submitted),
                         run->due.zone) > work->time)
        gate_hold(run, student, "older", sheet_cell(student->row, run->gradebook.columns.submitted),
                  "the worksheet shows a later submission than %s. Grade a new download",
                  work->label);
    if (!student->score.earns_nothing || includes(run, result, run->assignment.stem))
        return false;
    const char *verdict = pool_format(
        &run->pool, "earns nothing and does not include %s.h, so it may not be this lab's",
        run->assignment.stem);
    for (char *rest = pool_string(&run->pool, run->assignment.others); *rest;) {
        char *stem = strsep(&rest, "\n");
        const char *lab = strsep(&stem, " ");
        if (includes(run, result, stem) || strcasestr(file_base_name(work->file), stem))
            verdict = pool_format(&run->pool, "is a file of %s", lab);
    }
    return !gate_hold(run, student, "lab", work->digest,
                      "%s %s. To take a whole download back, grade it again with --forget",
                      work->label, verdict);
}

/* ---- The LMS ---- */

double gate_worth(const ClassRun *run)
{
    return run->column_worth > 0 ? run->column_worth : class_run_total(run);
}

/* Words such as "Needs Grading" are no value, but a letter grade is. */
static const char *exported_value(ClassRun *run, const Student *student)
{
    const char *cell = sheet_cell(student->row, run->gradebook.columns.grade);
    double number;
    if (sheet_number(cell, &number))
        return pool_format(&run->pool, POINTS_FORMAT, points_round(number));
    if (strcasecmp(cell, "EX") == 0)
        return "EX";
    return strpbrk(cell, DIGITS) || (*cell >= 'A' && *cell <= 'F' && strlen(cell) <= 2) ||
                   names_among(cell, "complete|incomplete")
               ? cell
               : "";
}

const char *gate_lms_value(ClassRun *run, const Student *student)
{
    return student->is_export_in_doubt ? student->typed : exported_value(run, student);
}

const char *gate_our_value(ClassRun *run, const Student *student)
{
    if (student->score.status != STATUS_GRADED)
        return student->score.status == STATUS_EXCUSED ? "EX" : "";
    double points = student->score.points * gate_worth(run) / class_run_total(run);
    return pool_format(
        &run->pool, POINTS_FORMAT,
        points_round(run->gradebook.lms == LMS_MOODLE ? fmin(points, gate_worth(run)) : points));
}

/* Where the LMS's value stands last in a list of what was sent, or NULL. */
static const char *find_sent(ClassRun *run, const char *sent, const char *value)
{
    const char *found = NULL;
    double number;
    for (; *sent; sent += strcspn(sent, " "), sent += *sent == ' ')
        if (*sent == 'E' ? strcmp(value, "EX") == 0
                         : sheet_number(value, &number) &&
                               fabs(strtod(sent, NULL) * gate_worth(run) - number) < 0.0051)
            found = sent;
    return found;
}

const char *gate_sent(ClassRun *run, const Student *student, bool is_uploaded)
{
    const char *sent = student->before ? student->before->sent : "",
               *ours = gate_our_value(run, student);
    /* What was sent before the LMS's present value cannot be ours if it comes back. */
    const char *present = find_sent(run, sent, exported_value(run, student));
    sent = present ? present : sent;
    const char *share = strcmp(ours, "EX") == 0
                            ? "EX "
                            : pool_format(&run->pool, "%.9f ", atof(ours) / gate_worth(run));
    return is_uploaded && !text_ends_with(sent, share)
               ? pool_format(&run->pool, "%s%s", sent, share)
               : sent;
}

/* A value that someone typed is remembered, since an old export would hide it again. */
static void review_lms(ClassRun *run, Student *student)
{
    const char *theirs = exported_value(run, student), *ours = gate_our_value(run, student);
    const char *typed = student->before ? student->before->typed : "";
    bool is_excused_there = strcmp(theirs, "EX") == 0 &&
                            !student_adjustment(student, TARGET_TOTAL, ADJUST_EXCUSE, NULL);
    bool agrees = strcmp(theirs, ours) == 0;
    const Decision *decision = decisions_find(run, student, gate_hold_id(run, "lms", typed));
    student->typed = "";
    if (*theirs &&
        (is_excused_there ||
         (!agrees && (strcmp(theirs, typed) == 0 ||
                      !find_sent(run, student->before ? student->before->sent : "", theirs))))) {
        student->typed = theirs;
        if (*ours && !agrees && !student->score.awaits_gpu)
            gate_hold(run, student, "lms", theirs,
                      "the gradebook has a value that labgrade did not put there. To leave it, "
                      "decide keep");
    } else if (*typed && strcmp(typed, theirs) != 0 &&
               !(decision && decision->kind == DECIDE_RELEASE)) {
        student->typed = typed;
        student->is_export_in_doubt = true;
        gate_hold(run, student, "lms", typed,
                  "an earlier export had this value, which labgrade did not put there, and the "
                  "present one lacks it. If that is the newer export, release the row");
    }
}

/* Which file counts is of no account once staff have set the total, or excused the student. And
 * what only follows from another lab's file would hide that cause. */
static bool is_moot(const Student *student, const Hold *hold, bool is_another_labs)
{
    char kind[16];
    TEXT_SET(kind, "%.*s", (int)strcspn(hold->id, "-"), hold->id);
    if (student->score.status == STATUS_EXCUSED)
        return strcmp(kind, "lms") != 0;
    if (student_adjustment(student, TARGET_TOTAL, ADJUST_SET, NULL))
        return names_among(kind, "order|older|lab|zeros|unclear|header");
    return is_another_labs && names_among(kind, "text|file|copy|late|slip|zeros");
}

void gate_close(ClassRun *run, Student *student, const Result *result)
{
    StudentStatus status = student->score.status;
    bool is_another_labs = false;
    if (status == STATUS_GRADED)
        review_maximum(run, student);
    if (status == STATUS_GRADED && result && student->work.digest && !student_is_corrected(student))
        is_another_labs = review_file(run, student, result);
    if (status == STATUS_GRADED && result && !is_another_labs)
        own_questions_review(run, student, result);
    review_lms(run, student);
    size_t kept = 0;
    const char *theirs = gate_lms_value(run, student), *ours = gate_our_value(run, student);
    for (const Hold *hold = student->holds; hold < student->holds + student->hold_count; hold++) {
        if (is_moot(student, hold, is_another_labs))
            continue;
        const Decision *decision = decisions_find(run, student, hold->id);
        student->is_left_alone |= decision && decision->kind == DECIDE_KEEP;
        if (!decision)
            notices_add(&run->notices, NOTICE_HELD, student->id, "LMS %s, ours %s: %s",
                        *theirs ? theirs : "empty", *ours ? ours : "none", hold->reason);
        student->is_held |= !decision;
        student->holds[kept++] = *hold;
    }
    student->hold_count = kept;
}

bool gate_is_open(const Student *student)
{
    StudentStatus status = student->score.status;
    return (status == STATUS_GRADED || status == STATUS_EXCUSED) && !student->out_of_date &&
           !student->is_held && !student->is_left_alone;
}
