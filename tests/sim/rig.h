/* rig.h: runs a few lines of PTX as a kernel.
 *
 * The body's lines count from 1. It starts with %t = threadIdx.x and %b = blockIdx.x; %in points
 * at RIG_WORDS words that hold their own index, %out at as many zeros, and %mine at out[%t].
 * %s is the shared address of word %t of `s`, which has 256. It may use %r, %rd, %f and %p. */
#ifndef TESTS_SIM_RIG_H
#define TESTS_SIM_RIG_H
#include <criterion/criterion.h>

#include "sim/sim.h"

enum { RIG_WORDS = 4096 };

typedef struct {
    const char *before, *body; /* `before` goes at module scope */
    uint32_t blocks, threads;  /* 1 and 32 unless given */
    uint32_t dynamic_bytes;
    bool is_cooperative, notes_touches;
    uint64_t heap_bytes;
    struct {
        int line;
        uint8_t bytes;
    } machine_loads[4]; /* the shared loads that ptxas made of the body's lines */
    SimOptions options;
    const SimBuffer *in, *out; /* descriptions */
    const uint32_t *input;     /* 32 words in place of the first */
} Kernel;

typedef struct {
    DeviceStatus status;
    PtxModule *module;
    Device *device;
    DeviceAddress in_address, out_address;
    FindingList findings;
    SimLaunch launch;
    Text printed;
    uint32_t out[RIG_WORDS];
} Outcome;

/* Valid until the next run. */
const Outcome *rig_run(const Kernel *kernel);
#define RUN(...) rig_run(&(Kernel){__VA_ARGS__})

void expect_clean(const Outcome *outcome);
/* The only error, or the only finding if it is a warning. */
void expect_finding(const Outcome *outcome, FindingId id, int line, const char *message_part);

#define COUNTS(outcome, kind) ((outcome)->launch.traffic.access[ACCESS_##kind])

#endif
