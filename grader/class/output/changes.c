#include "class/output/parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "class/scoring/gate.h"
#include "class/scoring/lateness.h"
#include "class/scoring/score.h"
#include "class/support/digest.h"

static const char *digest_of_adjustments(ClassRun *run, const Student *student)
{
    Text rows = {0};
    for (size_t i = 0; i < student->adjustment_count; i++) {
        const Adjustment *row = &student->adjustments[i];
        if (strchr(row->place, ':'))
            text_addf(&rows, "%s %d %g\n", row->what, row->kind, row->points);
    }
    const char *digest = rows.length ? digest_of(&run->pool, rows.data, rows.length) : "";
    text_free(&rows);
    return digest;
}

static LedgerEntry entry_for(ClassRun *run, const Student *student, bool is_uploaded)
{
    const LedgerEntry *earlier = student->before;
    LedgerEntry entry = {
        .id = student->id,
        .name = student->name,
        .outcome = score_outcome(&run->pool, &student->score),
        .total = pool_format(&run->pool, POINTS_FORMAT, class_run_total(run)),
        .key = ledger_text(student->key),
        .submission = attempt_content(&student->work),
        .corrected = ledger_text(student->own_corrected),
        .corrected_from = student->corrected_from,
        .adjustments = digest_of_adjustments(run, student),
        .pending_rule = student->score.is_unmeasured ? pending_rule_names[run->pending_rule] : "",
        .graded = ledger_text(student_source(student)),
        .person = lateness_person(run, student),
        .has_folder = student->key || student->work.problem ? "yes" : "",
        .slip_days =
            student->slip_days < 0 ? "?" : pool_format(&run->pool, "%.0d", student->slip_days),
        .verdicts = student->verdicts,
        .verdicts_name = student->verdicts_name,
        .typed = student->typed,
        .sent = gate_sent(run, student, is_uploaded),
        .sent_version = is_uploaded ? pool_format(&run->pool, "%s %s", lms_title(student->work.lms),
                                                  student->work.version)
                        : earlier && !run->takes_back ? earlier->sent_version
                                                      : "",
    };
    if (earlier && student->out_of_date) { /* staff have yet to see a new file's result */
        entry.graded = earlier->graded;
        entry.submission = earlier->submission;
    }
    return entry;
}

#define DIFFERS(field) (strcmp(before->field, after->field) != 0)

static bool is_status(const LedgerEntry *entry, StudentStatus status)
{
    return strcmp(entry->outcome, student_status_names[status]) == 0;
}

static bool has_points(const LedgerEntry *entry)
{
    return isdigit((unsigned char)*entry->outcome);
}

/* The same points of another total are another grade in the upload. */
static bool is_of_another_total(const LedgerEntry *before, const LedgerEntry *after)
{
    return has_points(before) && has_points(after) && *before->total && DIFFERS(total);
}

static const char *change_in_grading(const ClassRun *run, const Student *student,
                                     const LedgerEntry *before, const LedgerEntry *after)
{
    if (DIFFERS(graded) && DIFFERS(corrected) && (*after->corrected || !DIFFERS(submission)))
        return *after->corrected ? "staff's correction" : "staff's correction is gone";
    if (DIFFERS(graded) || (!*after->graded && DIFFERS(submission)))
        return !*after->graded && !*after->submission ? "no file any more"
               : student->work.last > atoi(run->ledger.settings.shown_number)
                   ? "a new file"
                   : "another file counts";
    return DIFFERS(key) ? "the seed, rubric, grader or toolkit" : NULL;
}

static const char *change_in_speed(const LedgerEntry *before, const LedgerEntry *after)
{
    if (!*before->pending_rule || !has_points(after) || !DIFFERS(pending_rule))
        return NULL;
    return *after->pending_rule ? "--pending" : "measured speed";
}

/* For a move that nothing in the ledger explains. */
static const char *other_cause(const LedgerEntry *before, const LedgerEntry *after)
{
    if (is_status(before, STATUS_EXCUSED) || is_status(after, STATUS_EXCUSED))
        return "the gradebook";
    return is_status(before, STATUS_NOT_GRADED) ? "graded now" : "grading anew, or the late policy";
}

static const char *cause_of(ClassRun *run, const Student *student, const LedgerEntry *before,
                            const LedgerEntry *after)
{
    const char *causes[] = {
        change_in_grading(run, student, before, after),
        is_of_another_total(before, after) ? "the lab's total" : NULL,
        DIFFERS(adjustments) ? "an adjustment" : NULL,
        DIFFERS(slip_days) && !DIFFERS(adjustments) && !DIFFERS(graded) ? "slip days" : NULL,
        change_in_speed(before, after),
    };
    Text all = {0};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i])
            text_addf(&all, "%s%s", all.length ? "; " : "", causes[i]);
    return all.length ? pool_keep(&run->pool, text_take(&all)) : other_cause(before, after);
}

static void record(ClassRun *run, const char *when, const Student *student,
                   const LedgerEntry *before, const LedgerEntry *after)
{
    if (!*before->outcome || (!DIFFERS(outcome) && !is_of_another_total(before, after)))
        return;
    LedgerChange change = {when,
                           student->id,
                           student_label(student),
                           before->outcome,
                           after->outcome,
                           cause_of(run, student, before, after)};
    if (is_of_another_total(before, after)) {
        change.before = pool_format(&run->pool, "%s of %s", before->outcome, before->total);
        change.after = pool_format(&run->pool, "%s of %s", after->outcome, after->total);
    }
    *APPEND(run->ledger.changes, run->ledger.change_count) = change;
}

/* What was uploaded for one who has left is remembered, since a filtered export leaves people out.
 */
static void record_departure(ClassRun *run, const char *when, LedgerEntry *entry)
{
    if (has_points(entry))
        *APPEND(run->ledger.changes, run->ledger.change_count) =
            (LedgerChange){when,
                           entry->id,
                           *entry->name ? entry->name : entry->id,
                           entry->outcome,
                           student_status_names[STATUS_ABSENT],
                           "no longer in the class"};
    entry->outcome = entry->has_folder = "";
}

size_t changes_record(ClassRun *run, const Tally *tally, bool has_upload)
{
    Ledger *ledger = &run->ledger;
    char when[32];
    strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    const char *now = pool_string(&run->pool, when);
    size_t earlier_count = ledger->change_count, count = 0;
    LedgerEntry *entries = NULL;
    bool is_current = true;
    bool *has_stayed =
        pool_keep(&run->pool, memory_zeroed(ledger->entry_count + 1, sizeof *has_stayed));
    for (size_t i = 0; i < tally->row_count; i++) {
        Student *student = tally->rows[i].student;
        LedgerEntry entry =
            entry_for(run, student, has_upload && student->row && gate_is_open(student));
        *APPEND(entries, count) = entry;
        if (student->before) {
            record(run, now, student, student->before, &entry);
            has_stayed[student->before - ledger->entries] = true;
        }
        is_current &= !student->out_of_date;
        student->before = NULL;
    }
    for (size_t i = 0; i < ledger->entry_count; i++) {
        Matches namesake = roster_by_id(&run->roster, ledger->entries[i].id);
        if (has_stayed[i] || (namesake.count && roster_first(&run->roster, namesake)->row))
            continue;
        record_departure(run, now, &ledger->entries[i]);
        if (*ledger->entries[i].sent || *ledger->entries[i].typed)
            *APPEND(entries, count) = ledger->entries[i];
    }
    ledger_clear_entries(ledger);
    ledger->entries = entries;
    ledger->entry_count = count;
    ledger->settings.rubric = gate_rubric(run);
    if (is_current)
        ledger->settings.shown_number = ledger->settings.last_number;
    return ledger->change_count - earlier_count;
}
