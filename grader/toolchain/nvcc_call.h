/* nvcc_call.h: reads a command line that was written for nvcc.
 *
 * Most flags only have to be told from the files, and go on to the real nvcc as they came. The few
 * that change what labcheck has to do are taken out. Those that it cannot honour are refused. */
#ifndef TOOLCHAIN_NVCC_CALL_H
#define TOOLCHAIN_NVCC_CALL_H
#include "base/error.h"
#include "base/words.h"
#include "device/architecture.h"

typedef enum {
    GOAL_PROGRAM,
    GOAL_OBJECTS,     /* -c, -dc */
    GOAL_LIBRARY,     /* -lib */
    GOAL_DEVICE_LINK, /* -dlink */
    GOAL_PREPROCESS,  /* -E, -M: these depend on the architecture, but make no code */
    GOAL_OTHER,       /* -ptx, --version: nothing that could be run comes of it */
} NvccGoal;

typedef enum { INPUT_CUDA, INPUT_HOST, INPUT_LINKED, INPUT_DEVICE_CODE, INPUT_OTHER } InputKind;

/* Start from {0}; release with nvcc_call_free. */
typedef struct {
    NvccGoal goal;
    Words inputs;
    Words flags;         /* for every run of nvcc */
    Words compile_flags; /* for those that compile */
    Words ptxas_flags;   /* what ptxas is told through nvcc, but for the limit on registers */
    Words targets;       /* every architecture that it names, such as "90a" */
    Words run_arguments;
    char *output, *output_folder, *language, *host_compiler, *keep_folder; /* or NULL */
    int register_limit;                                                    /* or 0 */
    bool is_relocatable, has_standard, has_host_debug, has_device_debug, keeps, runs;
} NvccCall;

/* How many words the flag at the start of `words` takes up, or 0 if it is none that nvcc lists. */
int nvcc_flag_length(int count, char *const *words);
/* Reads $NVCC_PREPEND_FLAGS, the words and $NVCC_APPEND_FLAGS, in that order, as nvcc does. */
bool nvcc_call_read(NvccCall *call, const Words *words, Error *error);
void nvcc_call_free(NvccCall *call);
/* The first of the two variables that holds more than a choice of host compiler, or NULL. */
const char *nvcc_flag_variable_in_use(void);

InputKind nvcc_input_kind(const NvccCall *call, const char *path);

/* A program is compiled for one architecture only. */
typedef struct {
    const Architecture *architecture;
    char name[16];    /* "90" or "90a", as it follows "sm_" */
    char too_old[16]; /* the same for the one that was asked for, if this one stands in for it */
} Target;

/* Of those that the call names, the newest that the usual card could run, or else the oldest. */
bool nvcc_call_target(const NvccCall *call, const Architecture *usual, Target *target,
                      Error *error);

#endif
