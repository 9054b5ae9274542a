/* trial.h: what happened when one case ran. */
#ifndef LAB_TRIAL_H
#define LAB_TRIAL_H
#include "device/trace.h"
#include "execute/execution.h"
#include "lab/lab.h"

typedef enum {
    TRIAL_NOT_RUN,
    TRIAL_RIGHT, /* the output is; the findings may still hold faults that a GPU would hide */
    TRIAL_WRONG,
    TRIAL_NOT_GRADED, /* our fault or the machine's: see the reason */
} TrialStatus;

enum { CELL_UNWRITTEN, CELL_WRITTEN, CELL_JUNK };

struct Trial {
    const Case *test;
    Problem problem;
    TrialStatus status;
    Error reason;
    bool was_cut_short; /* a far or sampled case met a limit of ours, so later launches are unknown
                         */
    Trial *on_card; /* of a timed case: the same again, on a model of the GPU at hand; or NULL */
    Trace *trace;   /* for the simulator to fill; or NULL */
    const CardProfile *card; /* if its time is estimated */
    FindingList findings;
    Text printed;

    /* If the entry got as far as its outputs: the first wrong one, or else the first. `written` has
     * a CELL_ byte for each of its cells. */
    size_t shown;
    Array actual, written;

    /* Launches and traffic, as trial->launches, trial->traffic and so on. The `stored` and
     * `exchanged` counts are only taken in a counted case. */
    union {
        Execution execution;
        struct {
            EXECUTION_MEMBERS
        };
    };
};

void trial_free(Trial *trial);

/* The accepted launch with the most threads, else the first refused one, else NULL. */
const LaunchRecord *trial_main_launch(const Trial *trial);
const LaunchRecord *trial_refused_launch(const Trial *trial); /* the first, or NULL */
const Array *trial_expected(const Trial *trial); /* what the shown output should hold */
bool trial_cell_is_right(const Trial *trial, int x, int y);
/* The actual value, or "-" if the cell was never written, or "junk". */
void trial_describe_cell(const Trial *trial, int x, int y, char text[static 16]);
/* The first finding among `faults`, a set of FINDING_BITs; NULL if there is none. */
const Finding *trial_find_fault(const Trial *trial, uint64_t faults);
/* A sampled or far case that passes is left out of every count of cases, as is a heavy one that
 * does not end. */
bool trial_counts(const Trial *trial);
uint64_t trial_outputs(const Trial *trial); /* the cells of the shown output */

/* The most that a block of any launch has, static plus dynamic. */
double trial_shared_bytes(const Trial *trial);
double trial_threads(const Trial *trial); /* started by all launches together */
uint64_t launch_block_threads(const LaunchRecord *launch);
double launch_blocks(const LaunchRecord *launch); /* 0 if it was refused */
/* If the launch's shape alone keeps this card from its speed, adds a sentence that says how. */
bool launch_explain_slowness(const LaunchRecord *launch, const DeviceInfo *card, Text *why);
Position trial_busiest_line(const Trial *trial, AccessKind kind); /* 0 if there is none */

#endif
