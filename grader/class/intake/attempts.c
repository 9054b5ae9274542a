#include "class/intake/attempts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "class/intake/choice.h"
#include "class/intake/lms_name.h"
#include "class/scoring/gate.h"
#include "class/scoring/lateness.h"

/* A Moodle download is dated by the worksheet that came with it. */
static time_t time_in_worksheet(const ClassRun *run, const Student *student, int number)
{
    for (const Export *export = run->exports; export < run->exports + run->export_count; export ++)
        if (export->number == number && lookup_count(&export->times, student->id))
            return (time_t)lookup_get(&export->times, student->id, 0);
    return 0;
}

static bool is_same(const Attempt *one, const Attempt *other)
{
    return one->lms == other->lms && strcmp(attempt_content(one), attempt_content(other)) == 0 &&
           (one->lms == LMS_GIT || strcmp(one->version, other->version) == 0);
}

/* An attempt that comes again is no news, but its latest name tells best whether it was late. */
static void add_attempt(Student *student, Attempt attempt)
{
    for (Attempt *known = student->attempts; known < student->attempts + student->attempt_count;
         known++) {
        if (!is_same(known, &attempt))
            continue;
        Attempt earlier = known->last <= attempt.last ? *known : attempt;
        *known = known->last <= attempt.last ? attempt : *known;
        known->first = earlier.first < known->first ? earlier.first : known->first;
        known->is_decided |= earlier.is_decided;
        if (lms_compare_versions(earlier.version, known->version) > 0)
            known->version = earlier.version;
        /* A commit that left the lab's file as it was makes nothing late. */
        if (!known->time || (known->lms == LMS_GIT && earlier.time < known->time))
            known->time = earlier.time;
        return;
    }
    *APPEND(student->attempts, student->attempt_count) = attempt;
}

static int withdrawn_until(const ClassRun *run, const OwnedFile *item)
{
    int least = run->shelf.last_number;
    for (size_t i = 0; i < item->owners.count; i++) {
        int until = run->roster.students[item->owners.items[i]]->withdrawn_until;
        least = until < least ? until : least;
    }
    return least;
}

static void add_hand_in(const HandIn *hand_in, Student *student)
{
    const OwnedFile *first = hand_in->owned[0];
    Attempt attempt = choice_make(hand_in);
    for (size_t i = 0; i < first->batch->number_count; i++) {
        attempt.first = attempt.last = first->batch->numbers[i];
        if (attempt.lms == LMS_MOODLE)
            attempt.time = time_in_worksheet(hand_in->run, student, attempt.last);
        if (attempt.last > withdrawn_until(hand_in->run, first))
            add_attempt(student, attempt);
    }
}

/* A download has one attempt of a student's, unless its names hold a time. */
static bool came_together(const OwnedFile *one, const OwnedFile *other)
{
    return one->batch == other->batch && one->lms == other->lms &&
           one->is_groups == other->is_groups &&
           (one->lms == LMS_CANVAS || strcmp(one->version, other->version) == 0);
}

void attempts_collect(ClassRun *run, const OwnedFiles *owned, Student *student)
{
    size_t count = lookup_count(&owned->by_student, student->id);
    const OwnedFile **rest = memory_zeroed(count + 1, sizeof(const OwnedFile *));
    HandIn hand_in = {run, student, memory_zeroed(count + 1, sizeof(const OwnedFile *)), 0};
    const Batch *with_commits = NULL;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const OwnedFile *item = &owned->items[lookup_get(&owned->by_student, student->id, i)];
        if (item->lms == LMS_GIT &&
            item->batch != with_commits) { /* in place of its working files */
            with_commits = item->batch;
            while (left && rest[left - 1]->batch == with_commits)
                left--;
        }
        if (item->lms == LMS_GIT || item->batch != with_commits)
            rest[left++] = item;
    }
    while (left) {
        const OwnedFile *first = rest[0];
        size_t kept = hand_in.count = 0;
        for (size_t i = 0; i < left; i++)
            *(came_together(first, rest[i]) ? &hand_in.owned[hand_in.count++] : &rest[kept++]) =
                rest[i];
        left = kept;
        add_hand_in(&hand_in, student);
    }
    free(hand_in.owned);
    free(rest);
}

static bool is_newer(const Attempt *one, const Attempt *other)
{
    int order = lms_compare_versions(one->version, other->version);
    if (!order && one->time && other->time && one->time != other->time)
        return one->time > other->time;
    return order ? order > 0 : *one->version ? one->first > other->first : one->last > other->last;
}

static const Attempt *newest_of(const Student *student)
{
    const Attempt *by_lms[LMS_COUNT] = {0}, *newest = NULL;
    for (const Attempt *attempt = student->attempts;
         attempt < student->attempts + student->attempt_count; attempt++)
        if (!by_lms[attempt->lms] || is_newer(attempt, by_lms[attempt->lms]))
            by_lms[attempt->lms] = attempt;
    for (Lms lms = 0; lms < LMS_COUNT; lms++)
        if (by_lms[lms] && (!newest || by_lms[lms]->first >= newest->first))
            newest = by_lms[lms];
    return newest;
}

/* Whether the one that counts may be the older work. */
static bool is_order_in_doubt(const Attempt *counted, const Attempt *other)
{
    enum { ZIP_SECONDS = 2 }; /* a zip's dates are no finer */
    if (strcmp(attempt_content(counted), attempt_content(other)) == 0)
        return false;
    if (counted->lms != other->lms)
        return other->lms == LMS_NONE || counted->lms != LMS_NONE || counted->first == other->first;
    if (*counted->version || (counted->time && other->time && counted->time != other->time))
        return false;
    bool came_back = counted->first < other->first;
    if (counted->lms == LMS_NONE)
        return came_back;
    return other->saved > counted->saved + ZIP_SECONDS ||
           (came_back && !(counted->time && !other->time)) ||
           (other->time && !counted->time && counted->saved <= other->saved + ZIP_SECONDS);
}

typedef bool AttemptTest(ClassRun *run, const Student *student, const Attempt *attempt);

/* Drops the attempts that fail the test, unless all do. */
static void prefer(ClassRun *run, Student *student, AttemptTest *passes)
{
    size_t kept = 0;
    for (size_t i = 0; i < student->attempt_count; i++)
        if (passes(run, student, &student->attempts[i]))
            student->attempts[kept++] = student->attempts[i];
    student->attempt_count = kept ? kept : student->attempt_count;
}

static const Decision *file_decision(const ClassRun *run, const Student *student)
{
    for (size_t i = run->decision_count; i-- > 0;)
        if (run->decisions[i].student == student && run->decisions[i].kind == DECIDE_FILE)
            return &run->decisions[i];
    return NULL;
}

static bool is_not_passed_over(ClassRun *run, const Student *student, const Attempt *attempt)
{
    const Decision *decision = file_decision(run, student);
    return !decision || attempt->first > decision->seen || attempt->is_decided;
}

static bool has_source(ClassRun *run, const Student *student, const Attempt *attempt)
{
    (void)run, (void)student;
    return attempt->has_source;
}

static bool is_no_groups_plain_file(ClassRun *run, const Student *student, const Attempt *attempt)
{
    (void)run, (void)student;
    return !attempt->is_groups || attempt->lms != LMS_NONE;
}

/* A member's own file stays, even if a plain file named after the group follows. */
static void prefer_own(ClassRun *run, Student *student)
{
    Student without = *student;
    without.attempts = memory_copy(student->attempts, student->attempt_count * sizeof(Attempt));
    prefer(run, &without, is_no_groups_plain_file);
    if (!newest_of(&without)->is_groups)
        prefer(run, student, is_no_groups_plain_file);
    free(without.attempts);
}

static void review_order(ClassRun *run, Student *student, const Attempt *counted)
{
    for (const Attempt *other = student->attempts;
         other < student->attempts + student->attempt_count; other++) {
        /* Once its system has brought a newer one, what came before that is settled. */
        bool is_current = true;
        for (const Attempt *third = student->attempts;
             third < student->attempts + student->attempt_count; third++)
            is_current &= !(third->lms == other->lms && third != counted && is_newer(third, other));
        if (is_current && is_order_in_doubt(counted, other))
            gate_hold(
                run, student, "order",
                pool_format(&run->pool, "%s %s", attempt_content(counted), attempt_content(other)),
                "%s is graded, but %s may be the newer work. To have that count, name it as the "
                "decision",
                counted->label, other->label);
    }
}

static const Attempt *choose(ClassRun *run, Student *student)
{
    prefer(run, student, is_not_passed_over);
    prefer_own(run, student);
    Attempt latest = *newest_of(student);
    student->newest_version = latest.version;
    prefer(run, student, has_source);
    bool is_passed_over = !latest.has_source && newest_of(student)->has_source;
    if (is_passed_over && (latest.lms == LMS_CANVAS || latest.lms == LMS_MOODLE))
        gate_hold(run, student, "order", latest.label,
                  "an earlier file is graded, because a later attempt has no source file: %s",
                  latest.label);
    else if (is_passed_over)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "an earlier file is graded, because a later attempt has no source file: %s",
                    latest.label);
    review_order(run, student, newest_of(student));
    prefer(run, student, lateness_allows);
    return newest_of(student);
}

bool attempts_take(ClassRun *run, Student *student, const Attempt *attempt, Error *error)
{
    const char *file = run->assignment.file;
    student->work = *attempt;
    if (student->own_corrected)
        student->corrected = choice_digest(&run->pool, student->own_corrected, attempt->headers);
    return (!attempt->digest || folder_store(&run->folder, attempt->digest, file,
                                             attempt->own_digest, attempt->headers, error)) &&
           (!student->corrected || folder_store(&run->folder, student->corrected, file,
                                                student->own_corrected, attempt->headers, error));
}

/* For a member who handed in nothing. */
static Attempt work_of_group(ClassRun *run, const Student *student)
{
    Attempt shared = {0};
    Matches group = roster_by_group(&run->roster, student->group);
    for (size_t i = 0; i < group.count; i++) {
        const Student *member = run->roster.students[group.items[i]];
        if (!member->attempt_count)
            continue;
        if (shared.label && strcmp(attempt_content(&shared), attempt_content(&member->work)) != 0)
            return (Attempt){.version = "",
                             .problem =
                                 pool_format(&run->pool,
                                             "cannot choose between their group's files %s and %s; "
                                             "save the file to grade as corrected/%s.cu",
                                             shared.label, member->work.label, student->id)};
        shared = member->work;
    }
    shared.attachment = NULL;
    return shared;
}

bool attempts_choose(ClassRun *run, Error *error)
{
    bool done = true;
    for (int borrows = 0; borrows < 2; borrows++)
        for (size_t i = 0; done && i < run->roster.count; i++) {
            Student *student = run->roster.students[i];
            if (borrows != !student->attempt_count)
                continue;
            Attempt work = !borrows                ? *choose(run, student)
                           : student->shares_files ? work_of_group(run, student)
                                                   : (Attempt){0};
            work.version = ledger_text(work.version);
            done = attempts_take(run, student, &work, error);
        }
    return done;
}
