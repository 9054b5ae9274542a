#include "class/scoring/lateness.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/memory.h"
#include "class/scoring/gate.h"
#include "class/support/names.h"

enum { UNKNOWN = -1 };

const char *lateness_person(ClassRun *run, const Student *student)
{
    if (run->gradebook.lms != LMS_MOODLE)
        return student->id;
    return student->email ? names_lower(&run->pool, student->email)
                          : names_fold(&run->pool, student->name);
}

/* Returns whether a folder of that lab was found. Of several, such as a backup, the most counts. */
static bool add_slip_days(ClassRun *run, const char *lab, const Lookup *by_person)
{
    int *spent = memory_zeroed(run->roster.count + 1, sizeof *spent);
    bool found = false;
    DIR *beside = opendir(folder_path(&run->folder, ".."));
    for (const struct dirent *folder; beside && (folder = readdir(beside));) {
        Ledger ledger;
        Error ignored;
        bool is_labs = ledger_read(folder_path(&run->folder, "../%s/" LEDGER_FILE, folder->d_name),
                                   &ledger, &ignored) &&
                       strcmp(ledger.settings.lab, lab) == 0;
        found |= is_labs;
        for (const LedgerEntry *entry = ledger.entries;
             is_labs && entry < ledger.entries + ledger.entry_count; entry++) {
            int *days = &spent[lookup_count(by_person, entry->person)
                                   ? lookup_get(by_person, entry->person, 0)
                                   : run->roster.count];
            if (*days != UNKNOWN && (*entry->slip_days == '?' || atoi(entry->slip_days) > *days))
                *days = *entry->slip_days == '?' ? UNKNOWN : atoi(entry->slip_days);
        }
        ledger_free(&ledger);
    }
    if (beside)
        closedir(beside);
    for (size_t i = 0; i < run->roster.count; i++) {
        int *sum = &run->roster.students[i]->earlier_slip_days;
        *sum = !found || *sum == UNKNOWN || spent[i] == UNKNOWN ? UNKNOWN : *sum + spent[i];
    }
    free(spent);
    return found;
}

void lateness_recall(ClassRun *run)
{
    if (!run->due.deadline || run->policy.slip_days < 1)
        return;
    Lookup by_person = {0};
    for (size_t i = 0; i < run->roster.count; i++)
        lookup_add(&by_person, lateness_person(run, run->roster.students[i]), i);
    for (const LabPolicy *lab = run->policy.labs; lab < run->policy.labs + run->policy.lab_count;
         lab++)
        if (lab->deadline && policy_comes_before(lab, &run->due) &&
            !add_slip_days(run, lab->lab, &by_person))
            notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                        "slip days cannot be counted, since no folder of %s lies beside this one",
                        lab->lab);
    lookup_free(&by_person);
}

static const char *moodle_status(const ClassRun *run, const Student *student)
{
    return sheet_cell(student->row, run->gradebook.columns.status);
}

time_t lateness_time(ClassRun *run, const Student *student, const Attempt *attempt)
{
    if (attempt->time || attempt->lms != LMS_MOODLE)
        return attempt->time;
    /* The present worksheet's date will do, unless it is that of another file. */
    time_t time =
        policy_read_time(sheet_cell(student->row, run->gradebook.columns.submitted), run->due.zone);
    for (size_t i = 0; i < student->attempt_count; i++)
        time = student->attempts[i].time >= time ? 0 : time;
    return time;
}

static double extension_days(const Student *student)
{
    double days = 0;
    for (size_t i = 0; i < student->adjustment_count; i++)
        days +=
            student->adjustments[i].target == TARGET_EXTENSION ? student->adjustments[i].points : 0;
    return days;
}

static time_t deadline_of(const ClassRun *run, const Student *student)
{
    static const char granted[] = "Extension granted until: ";
    const char *until = strstr(moodle_status(run, student), granted);
    time_t by_moodle = until ? policy_read_time(until + strlen(granted), run->due.zone) : 0;
    time_t own = run->due.deadline + (time_t)(extension_days(student) * SECONDS_A_DAY);
    return by_moodle > own ? by_moodle : own;
}

static int days_late(ClassRun *run, const Student *student, const Attempt *attempt)
{
    const Adjustment *given = student_adjustment(student, TARGET_DAYS, ADJUST_SET, NULL);
    time_t time = lateness_time(run, student, attempt);
    bool is_on_time =
        !attempt->late &&
        (attempt->lms == LMS_CANVAS || (attempt->lms == LMS_NONE && run->download_lms == LMS_NONE));
    if (!run->due.deadline || !attempt->label)
        return 0;
    if (given && (attempt == &student->work || (!time && !is_on_time)))
        return (int)fmax(ceil(given->points - extension_days(student)), 0);
    if (!time)
        return is_on_time ? 0 : UNKNOWN;
    double seconds = difftime(time, deadline_of(run, student));
    return seconds <= 60 * run->policy.grace_minutes
               ? 0
               : (int)fmin(ceil(seconds / SECONDS_A_DAY), 9999);
}

static bool is_past_cutoff(const ClassRun *run, int days)
{
    return run->policy.cutoff_days >= 0 && days > run->policy.cutoff_days;
}

bool lateness_allows(ClassRun *run, const Student *student, const Attempt *attempt)
{
    int days = days_late(run, student, attempt);
    CountedAttempt rule = run->policy.attempt;
    if (rule == COUNT_LAST_ON_TIME || (rule == COUNT_UNSAID && attempt->lms == LMS_GIT))
        return days == 0 || (days == UNKNOWN && (!attempt->late || extension_days(student) > 0));
    return !is_past_cutoff(run, days);
}

static int slip_days_for(const ClassRun *run, const Student *student, int days)
{
    if (days == 0 || run->policy.slip_days < 1 || is_past_cutoff(run, days))
        return 0;
    if (days == UNKNOWN || student->earlier_slip_days == UNKNOWN)
        return UNKNOWN;
    return (int)fmin(days, fmax(floor(run->policy.slip_days) - student->earlier_slip_days, 0));
}

double lateness_loss_percent(ClassRun *run, const Student *student, const Attempt *attempt)
{
    int days = days_late(run, student, attempt), slip = slip_days_for(run, student, days);
    if (days == UNKNOWN || slip == UNKNOWN)
        return 0;
    return is_past_cutoff(run, days) ? 100 : fmin((days - slip) * run->policy.loss_percent, 100);
}

static const char *in_days(ClassRun *run, int days, const char *kind)
{
    return pool_format(&run->pool, "%d %sday%s", days, kind, days == 1 ? "" : "s");
}

void lateness_apply(ClassRun *run, Student *student)
{
    const Attempt *work = &student->work;
    bool is_staffs = student_adjustment(student, TARGET_TOTAL, ADJUST_EXCUSE, NULL) != NULL;
    for (size_t i = 0; i < student->adjustment_count; i++)
        is_staffs |= text_starts_with(student->adjustments[i].what, "late");
    int days = student->days_late = days_late(run, student, work);
    int slip = student->slip_days = is_staffs ? 0 : slip_days_for(run, student, days);
    bool matters = run->policy.loss_percent > 0 || run->policy.cutoff_days >= 0 ||
                   run->policy.attempt == COUNT_LAST_ON_TIME;
    student->work.late = days == UNKNOWN || !run->due.deadline
                             ? work->late || strstr(moodle_status(run, student), " late")
                             : days > 0;
    if (!days || is_staffs || !matters)
        return;
    if (days == UNKNOWN)
        gate_hold(run, student, "late", attempt_content(work),
                  "%s. Give the days in adjustments.csv, as in %s,days,2, or 0 if it was on time",
                  work->late ? "the file is late, but nothing says by how much"
                             : "nothing says when the file came",
                  student->id);
    else if (slip == UNKNOWN)
        gate_hold(run, student, "slip", attempt_content(work),
                  "the file is %s late, and their slip days in the earlier labs are not settled",
                  in_days(run, days, ""));
    else
        *APPEND(student->adjustments, student->adjustment_count) =
            (Adjustment){ADJUST_PERCENT,
                         TARGET_TOTAL,
                         "late",
                         -lateness_loss_percent(run, student, work),
                         pool_format(&run->pool, "%s late%s%s", in_days(run, days, ""),
                                     slip                        ? ", less "
                                     : is_past_cutoff(run, days) ? ", which is past the cut-off"
                                                                 : "",
                                     slip ? in_days(run, slip, "slip ") : ""),
                         .place = "the late policy"};
}
