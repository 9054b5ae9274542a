/* code.h: what ptxas is likely to make of a kernel's PTX, as far as that decides its time.
 *
 * ptxas joins instructions, turns short branches into conditional instructions, unrolls counted
 * loops, and starts loads as early as it can. So a warp's path is cut into stretches, within which
 * instructions may move. This loop becomes one stretch of four turns, and waits for memory once:
 *
 *     for (k = 0; k < n; k++)        load, load, load, load, add, add, add, add, branch
 *         sum += in[k];                                                                        */
#ifndef MODEL_CODE_H
#define MODEL_CODE_H
#include "model/profile.h"
#include "sim/program.h"
#include "toolchain/program.h"

/* A routine with a branch to a slow path. Nothing moves across it, and the warp waits for it. */
static inline bool kind_branches(InstructionKind kind)
{
    return kind > KIND_DIVIDE && kind < KIND_PLAIN;
}

/* What one op becomes. */
typedef struct {
    InstructionKind kind;
    uint8_t count;          /* of machine instructions. 0: it is folded into others */
    bool steers_loop;       /* unrolling leaves only the last of its copies */
    bool is_joined_by_warp; /* an atomic that is made once for all lanes at one address */
} OpCost;

typedef struct {
    const Routine *routine;
    OpCost *costs;   /* by op */
    uint32_t *slots; /* by row: 0, or where a value that outlives its block is kept */
} RoutineCode;

/* One instruction of a stretch. A slot holds the time at which a value is ready. */
typedef struct {
    const Op *op;
    uint32_t in[MOST_INPUTS + 2], out; /* slots; slot 0 is always ready */
    uint8_t input_count, count;
    InstructionKind kind;
    uint16_t part, ordinal;          /* an access is about this one among those of that block */
    uint32_t line;                   /* its index in the kernel's table of lines */
    float spill_loads, spill_stores; /* that come with it */
} Step;

typedef struct Stretch Stretch;

/* A node of a tree: the stretch that consists of its parent's blocks and one more. */
struct Stretch {
    const Block *block;
    Stretch *parent, *child, *sibling;
    unsigned parts, turns, ops; /* its blocks, the repeats of its last one, and their ops */
    Step *steps;                /* NULL until it has been scheduled */
    size_t step_count;
    struct SlotCopy {
        uint32_t to, from;
    } * results; /* made when it ends */
    size_t result_count;
};

typedef struct {
    const RoutineCode *routine;
    bool starts_loop, is_unrolled;
    bool may_go_on;   /* ptxas can move instructions across its end */
    unsigned skipped; /* the instructions that its short jump passes over */
    Stretch *stretch; /* that starts here */
} BlockCode;

enum { MOST_STRETCH_PARTS = 64, MOST_STRETCH_OPS = 2048, UNROLLED_TURNS = 4 };

typedef struct {
    const DecodedKernel *kernel;
    const KernelResources *resources;
    const CardProfile *card;
    RoutineCode *routines;
    BlockCode *blocks;               /* by number */
    const OpCost **site_costs;       /* likewise */
    uint32_t kept_slots, slot_count; /* the first are for values that outlive their block */
    double instructions;             /* in all */
    Stretch **stretches;             /* all of them */
    size_t routine_count, stretch_count;
} KernelCode;

/* instructions.c */
KernelCode *code_read(const DecodedKernel *kernel, const KernelResources *resources,
                      const CardProfile *card);
void code_free(KernelCode *code); /* accepts NULL */

static inline const OpCost *code_cost(const RoutineCode *routine, const Op *op)
{
    return &routine->costs[op - routine->routine->ops];
}

static inline const OpCost *code_cost_of(const KernelCode *code, const Op *access)
{
    return code->site_costs[access->site->number];
}

static inline uint32_t code_line(const KernelCode *code, const Op *op)
{
    const char *line = (const char *)op->traffic - offsetof(LineTraffic, traffic);
    return (uint32_t)((const LineTraffic *)line - code->kernel->lines.items);
}

/* stretches.c. The stretch that goes on into `block`, or NULL if it ends before. A NULL stretch
 * gives the one that starts there. */
Stretch *stretch_extend(KernelCode *code, Stretch *stretch, const Block *block);
void stretch_schedule(const KernelCode *code, Stretch *stretch); /* gives it its steps */

#endif
