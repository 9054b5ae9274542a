/* student.h: what a run knows about one student. The steps fill it in from top to bottom; its
 * strings belong to the run. */
#ifndef CLASS_MODEL_STUDENT_H
#define CLASS_MODEL_STUDENT_H
#include <string.h>
#include <time.h>

#include "class/support/sheet.h"

/* Where a file or a gradebook comes from. Only the first four have a gradebook's form of their own.
 */
typedef enum {
    LMS_NONE,
    LMS_CANVAS,
    LMS_MOODLE,
    LMS_BLACKBOARD,
    LMS_GRADESCOPE,
    LMS_GIT,
    LMS_COUNT
} Lms;

static inline const char *lms_title(Lms lms)
{
    static const char *const titles[LMS_COUNT] = {"plain",      "Canvas",     "Moodle",
                                                  "Blackboard", "Gradescope", "git"};
    return titles[lms];
}

/* What a student handed in at one time, however many downloads hold it. */
typedef struct {
    const char *file;  /* its name in the download, or NULL */
    const char *label; /* the same under downloads/: "003-mail/ada.cu" */
    const char
        *digest; /* of the file and its headers, which state/files/ keeps under it; or NULL */
    const char *own_digest; /* of the file alone */
    const char *headers;    /* a line "DIGEST NAME" for each */
    const char *problem;    /* why there is no file to grade, or NULL */
    const char *remark;     /* on the choice of the file, or NULL */
    bool has_source;        /* even if none could be chosen */
    Lms lms;
    const char *version; /* as in LmsName */
    time_t time;         /* by the LMS; 0 if it does not say */
    time_t saved;        /* the file's own date in the download */
    int first, last;     /* the numbers under which its downloads came */
    bool late;           /* by a mark in its name */
    bool is_groups, is_guessed;
    bool is_decided;        /* held.csv names it */
    const char *attachment; /* what feedback has to be named after, or NULL */
    bool has_way_back; /* on Canvas: feedback reaches them, by their own upload or their group's */
} Attempt;

typedef enum { ADJUST_ADD, ADJUST_PERCENT, ADJUST_SET, ADJUST_EXCUSE } AdjustmentKind;
typedef enum {
    TARGET_TOTAL,
    TARGET_CHECK,
    TARGET_QUESTION,
    TARGET_DAYS,
    TARGET_EXTENSION
} AdjustmentTarget;

typedef struct {
    AdjustmentKind kind;
    AdjustmentTarget target;
    const char *what; /* the check's or the question's id, or a label such as "late" */
    double points;    /* or days */
    const char *reason;
    const char *place;  /* "adjustments.csv:12" */
    const char *answer; /* the text that stands beside a mark, or NULL */
    bool is_stale;      /* the student's text is another one now, so the mark does not count */
    double effect;      /* on the score, once that is worked out */
} Adjustment;

/* A row of answers.csv in which someone has typed. */
typedef struct {
    const char *question, *points, *reason, *answer;
    const SheetRow *row;
} Mark;

/* Something that speaks against uploading a student's score: see gate.h. */
typedef struct {
    const char *id; /* "lms-3f9a02c1": the same for as long as the facts are */
    const char *reason;
} Hold;

typedef enum {
    STATUS_GRADED,
    STATUS_NOT_GRADED,
    STATUS_ABSENT,
    STATUS_EXCUSED,
    STATUS_COUNT
} StudentStatus;

typedef struct {
    StudentStatus status;
    const char *reason;     /* for any status but graded */
    double points, out_of;  /* NAN unless graded */
    double pending;         /* the rest of the lab's total */
    double adjustment;      /* how many of the points come from staff */
    double by_pending_rule; /* and how many from --pending rescale or full */
    bool is_unmeasured;     /* the result's speed is pending, whatever the rule makes of that */
    bool awaits_gpu;        /* a GPU could still add points */
    bool earns_nothing;     /* by its result, before any adjustment */
    double *checks;         /* in the rubric's order; NAN where there is no score */
} Score;

typedef struct {
    const char *id;    /* also names the student's folder */
    const char *name;  /* "" if unknown */
    const char *email; /* or NULL */
    const char *group; /* or NULL */
    bool shares_files; /* groups.csv lists them, so a member's file serves for want of their own */
    const SheetRow *row;              /* in the gradebook, or NULL */
    const struct LedgerEntry *before; /* as the last run left them, or NULL */

    /* Intake */
    bool uploads_alone;  /* on Canvas: some file has their own name, so none is their group's */
    int withdrawn_until; /* the downloads up to this number do not count for them */
    Attempt *attempts;
    size_t attempt_count;
    const char *newest_version; /* of any of them, even one that the policy passes over */
    Attempt work;               /* the one that counts; {0} if there is none */
    const char *corrected;     /* the digest of staff's stand-in with the work's headers, or NULL */
    const char *own_corrected; /* and of that file alone */

    /* Staff's changes */
    Adjustment *adjustments;
    size_t adjustment_count;
    Mark *marks;
    size_t mark_count;

    /* Grading */
    const char *key;     /* names the stored result; NULL if there is nothing to grade */
    const char *failure; /* why this run's labcheck gave none, or NULL */
    bool out_of_date;    /* an earlier key's result stands, and is not uploaded */

    int days_late, slip_days; /* -1 if it is unknown */
    int earlier_slip_days;    /* spent on the labs before this one; -1 if that is unknown */
    Score score;

    /* The gate */
    Hold *holds;
    size_t hold_count;
    bool is_held;            /* by one that staff have not decided on */
    const char *typed;       /* as in LedgerEntry */
    bool is_export_in_doubt; /* it lacks that value, so it may be an old one */
    bool is_left_alone;      /* staff chose to keep what the LMS has */
    const char *verdicts, *verdicts_name, *corrected_from; /* as in LedgerEntry */
} Student;

static inline const char *student_source(const Student *student)
{
    return student->corrected ? student->corrected : student->work.digest;
}

/* A copy that equals one of the student's own files only says which of them to grade. */
static inline bool student_is_corrected(const Student *student)
{
    return student->corrected &&
           (!student->work.digest || strcmp(student->corrected, student->work.digest) != 0);
}

static inline bool students_work_together(const Student *one, const Student *other)
{
    return one->group && other->group && strcmp(one->group, other->group) == 0;
}

/* Tells one attempt from another, also where no file could be chosen. "" if there is none. */
static inline const char *attempt_content(const Attempt *attempt)
{
    return attempt->own_digest ? attempt->digest : attempt->problem ? attempt->problem : "";
}

static inline const char *student_label(const Student *student)
{
    return *student->name ? student->name : student->id;
}

/* The last row of this kind, or NULL. `what` is NULL for any. */
static inline const Adjustment *student_adjustment(const Student *student, AdjustmentTarget target,
                                                   AdjustmentKind kind, const char *what)
{
    for (size_t i = student->adjustment_count; i-- > 0;) {
        const Adjustment *row = &student->adjustments[i];
        if (row->target == target && row->kind == kind && (!what || strcmp(row->what, what) == 0))
            return row;
    }
    return NULL;
}

#endif
