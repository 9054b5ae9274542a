/* class_run.h: everything about one run of labgrade, which its steps pass along. */
#ifndef CLASS_MODEL_CLASS_RUN_H
#define CLASS_MODEL_CLASS_RUN_H
#include "class/model/assignment.h"
#include "class/model/gradebook.h"
#include "class/model/ledger.h"
#include "class/model/policy.h"
#include "class/model/shelf.h"

typedef enum { PENDING_HOLD, PENDING_RESCALE, PENDING_FULL } PendingRule;
extern const char *const pending_rule_names[]; /* NULL ends it */

/* A row of held.csv that has a decision. */
typedef struct {
    enum { DECIDE_RELEASE, DECIDE_KEEP, DECIDE_FILE } kind;
    const char *who, *text; /* as typed; the second is a file's label for DECIDE_FILE */
    const char *hold;       /* the id of the Hold that it is about, or "" */
    int seen;               /* the last number under downloads/ when it was made */
    const char *lms, *ours, *reason;
    int line;
    const Student *student; /* or NULL, if they have left */
} Decision;

/* A gradebook under downloads/. */
typedef struct {
    int number;
    Lookup times; /* by id: when Moodle's worksheet says that the student handed in */
} Export;

typedef struct {
    Pool pool;
    Folder folder;
    Ledger ledger;
    Shelf shelf;
    Assignment assignment;
    Policy policy;
    LabPolicy due; /* this lab's part of that */
    Gradebook gradebook;
    double column_worth; /* as the gradebook says; 0 if it does not */
    Export *exports;
    size_t export_count;
    Roster roster;
    Notices notices;
    Lms download_lms;      /* whose names the submissions have */
    bool has_team_folders; /* Moodle named a download's folders after groups */
    bool has_github_names; /* the gradebook or roster.csv lists them */
    int given_number;      /* of this run's download on the shelf; 0 if it has none */
    bool takes_back;       /* this run forgets a download, or withdraws files */
    PendingRule pending_rule;
    bool show_seed;
    double written_worth; /* of the answers that staff mark, which labcheck's total leaves out */
    Sheet answers, held;  /* answers.csv and held.csv as staff last saved them */
    Decision *decisions;
    size_t decision_count;
} ClassRun;

static inline double class_run_total(const ClassRun *run)
{
    return run->assignment.total + run->written_worth;
}

#endif
