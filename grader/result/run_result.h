/* run_result.h: what `labcheck run` found, as plain data. Start from {0}; end with run_result_free.
 */
#ifndef RESULT_RUN_RESULT_H
#define RESULT_RUN_RESULT_H
#include "base/error.h"
#include "device/device.h"
#include "result/result.h"

enum { RUN_RESULT_FORMAT = 1 };

typedef enum {
    RUN_SUCCEEDED,   /* it exited with 0, and no finding is an error */
    RUN_FAILED,      /* it did not compile, or did not succeed */
    RUN_UNSUPPORTED, /* it needs something that we lack */
    RUN_NOT_RUN,     /* our fault or the machine's: see `reason` */
    RUN_INCOMPLETE,  /* no error so far, but a stop or a sample leaves the rest open */
    RUN_STATUS_COUNT,
} RunStatus;

typedef struct {
    size_t kernel, group; /* its kernel's index, and that of its group there */
    Dim3 grid, block;
    size_t dynamic_shared_bytes;
    double seconds;
    Traffic traffic;   /* zeros on a GPU */
    Estimate estimate; /* likewise */
    CountBasis basis;
    uint64_t blocks_run; /* to their ends; 0 on a GPU */
    bool is_cut;         /* --sample left blocks out */
} RunLaunch;

typedef enum {
    STOP_NONE,
    STOP_SIGNAL,
    STOP_INSTRUCTION_LIMIT,
    STOP_TIME_LIMIT,
    STOP_CAUSE_COUNT,
} StopCause;

/* Why the program was not left to run to its end. */
typedef struct {
    StopCause cause;
    int signal;
    uint64_t limit;    /* in warp instructions or seconds */
    bool is_in_launch; /* which is then the last */
    bool is_endless;   /* the running block would never have ended, and a finding says so */
    /* Of that block, if the simulator was in one. */
    char block[40];
    Position line;
    uint64_t block_instructions;
} RunStop;

typedef struct {
    RunStatus status;
    Error reason;
    char file[256], toolkit[24], device[128];
    const Architecture *architecture;
    bool is_simulated, has_read_event_times;
    EstimateCard card;
    bool has_exited;
    int exit_status;
    RunStop stop;
    const char *options_variable; /* that takes the options, if the command line does not */
    bool samples;                 /* as --sample asks */
    const char *source;           /* not owned; may be NULL */
    Headers headers;
    FindingList findings;
    KernelResult *kernels;
    size_t kernel_count;
    char machine_code_gap[256]; /* as in a Result */
    LineTable lines;            /* of all kernels together */
    RunLaunch *launches;        /* those that ran, in order */
    size_t launch_count;
    Trace trace; /* set its request before the run */
} RunResult;

void run_result_free(RunResult *result);

#endif
