/* listener.h: lets a model of a card follow a launch on the simulator.
 *
 * The listener hears every access to global and local memory. Of the blocks that it chooses to
 * follow, it also hears the other accesses and each run of code. It changes nothing that a kernel
 * does, and none of the exact counts. */
#ifndef SIM_LISTENER_H
#define SIM_LISTENER_H
#include "device/device.h"
#include "device/estimate.h"
#include "sim/program.h"

/* One warp's request. */
typedef struct {
    const Op *op;
    AccessKind kind;
    unsigned warp;
    uint32_t lanes;
    uint64_t warp_ops; /* how many the warp has run so far */
    int cost;          /* in the kind's unit */
    /* The lanes' addresses are listed, or else they have the site's Shape. */
    const uint64_t *addresses;
    uint64_t first_address;
} SimRequest;

typedef struct SimListener SimListener;

struct SimListener {
    void (*start_launch)(SimListener *, const DecodedKernel *kernel, const Launch *launch);
    /* In a sample, the listener picks the blocks that run. False: no more. */
    bool (*pick_block)(SimListener *, uint64_t *number);
    bool (*start_block)(SimListener *, uint64_t number); /* true: it follows this one */
    void (*run_code)(SimListener *, unsigned warp, const Block *code);
    void (*request)(SimListener *, const SimRequest *request);
    void (*end_block)(SimListener *, uint64_t ops, uint64_t longest_warp_ops);
    /* `obstacle` is NULL, or says why the launch can have no estimate. */
    void (*end_launch)(SimListener *, const char *obstacle, Estimate *estimate);
    /* Set before each launch: it is a sample of a whole program's. No block may then be picked
     * twice, and blocks that run after the picked ones are none of the listener's business. */
    bool samples_once;
};

#endif
