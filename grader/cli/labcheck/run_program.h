/* run_program.h: runs a built program on the simulator or a card, and records what it did. */
#ifndef CLI_LABCHECK_RUN_PROGRAM_H
#define CLI_LABCHECK_RUN_PROGRAM_H
#include "gpu/gpu.h"
#include "model/profile.h"
#include "result/run_result.h"
#include "toolchain/program.h"

typedef struct {
    const Toolkit *toolkit;
    const Program *program;  /* assembled for the result's architecture */
    Gpu *gpu;                /* NULL: the simulator */
    const CardProfile *card; /* for which the simulator estimates times; NULL: none */
    char *const *arguments;  /* from the program's name to a NULL */
    uint64_t instruction_limit, time_limit_s; /* for the simulator and for a card; 0: none */
    bool samples;                             /* only a few blocks of each launch run */
    bool wants_machine_code;                  /* of every kernel, and not only if one spills */
} RunPlan;

/* Sets the result's status, and adds kernels, launches and findings. A signal ends the run early,
 * and the caller passes it on after the report: see base/interrupt.h. */
void run_program(const RunPlan *plan, RunResult *result);

#endif
