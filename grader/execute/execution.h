/* execution.h: runs a program's host code against a device, and records what its kernels did.
 *
 * `labcheck run` and every case of a lab go through here, so they see the same thing:
 *
 *     Session *session = execution_start(&execution, options);
 *     session_run_main(session, arguments);        or session_call, for a lab's entry
 *     execution_finish(&execution, session);
 *
 * Findings go to the list in the options. A GPU counts nothing, so there all traffic is zero. */
#ifndef EXECUTE_EXECUTION_H
#define EXECUTE_EXECUTION_H
#include "device/estimate.h"
#include "execute/launch_groups.h"
#include "runtime/session.h"

/* The sums over one kernel's launches. */
typedef struct {
    const PtxKernel *code;
    uint64_t launch_count, warp_instructions;
    double seconds;
    LineTable lines;
    Estimate estimate; /* see estimate_add */
    double longest_estimate;
    LaunchGroups groups; /* empty unless the execution wants them */
    /* Of the first launch with its largest block. */
    int threads, dynamic_shared_bytes;
} ExecutedKernel;

/* How much of a launch ran. */
typedef struct {
    CountBasis basis;
    uint64_t blocks_run; /* to their ends; 0 on a GPU */
} LaunchCoverage;

/* A macro, because a lab's Trial has the same members under the same names. */
#define EXECUTION_MEMBERS                                                            \
    SessionOptions options;                                                          \
    bool wants_groups; /* set it before the start */                                 \
    size_t findings_before_launch;                                                   \
    /* In order, refused ones too; the next three have an item for each that ran. */ \
    LaunchRecord *launches;                                                          \
    Estimate *launch_estimates;                                                      \
    LaunchCoverage *launch_coverage;                                                 \
    Traffic *launch_traffic;                                                         \
    size_t launch_count, launches_run;                                               \
    /* Those that ran. */                                                            \
    ExecutedKernel *kernels;                                                         \
    size_t kernel_count;                                                             \
    /* Summed over all launches; `traffic` has the device's copies and fills too. */ \
    Traffic traffic;                                                                 \
    LineTable lines;                                                                 \
    double device_seconds; /* as two events round it all would measure */            \
    uint64_t blocks;                                                                 \
    uint64_t stored_via_shared_bytes, exchanged_bytes; /* see SimLaunch */           \
    /* The worst or largest of any launch. */                                        \
    BankAccess bank_access;                                                          \
    uint32_t shared_bytes_touched;                                                   \
    uint64_t block_stored_bytes, block_input_bytes;

/* Start from {0}; release with execution_free. It must stay in place while its session is open. */
typedef struct {
    EXECUTION_MEMBERS
} Execution;

/* Never fails. The caller closes the session, after execution_finish. */
Session *execution_start(Execution *execution, const SessionOptions *options);
void execution_finish(Execution *execution, const Session *session);
void execution_free(Execution *execution);

#endif
