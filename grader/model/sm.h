/* sm.h: replays the blocks of one SM, instruction by instruction, to learn how long they take.
 *
 * Each warp issues its instructions in order, and waits for their inputs. Each unit (a scheduler,
 * a kind of arithmetic, L1, the link to L2) serves one instruction at a time. L2 and DRAM serve
 * this SM at its fair share of their rates. When a block ends, the next takes its place. So the
 * time follows from the busiest unit, or from the waiting when there are too few warps to fill one.
 */
#ifndef MODEL_SM_H
#define MODEL_SM_H
#include "model/code.h"
#include "model/l2.h"

/* A warp enters a run of code, or makes a request. */
typedef struct {
    const Block *code; /* NULL for a request */
    uint32_t site, first_use;
    uint8_t kind, use_count;
    uint8_t passes; /* through the banks, or through constant memory */
    uint8_t turns;  /* of an atomic: the most lanes at one address, or their sum over the sectors */
} WarpEvent;

typedef struct {
    WarpEvent *events;
    size_t count;
    uint64_t ops;
} WarpPath;

/* What the followed blocks did. Start from {0}. */
typedef struct {
    WarpPath *warps; /* block after block */
    size_t warp_count;
    LineUse *uses;
    size_t use_count;
} SmTrace;

typedef struct {
    int block_warps, resident_blocks, busy_sms;
    double l1_bytes, traced_ops;
    double sharers;     /* the SMs that use L2 and DRAM meanwhile, on average */
    double write_share; /* of DRAM's work */
} SmSetting;

/* The cycles that each limit spends on one line of the source, and on which kind of access. */
typedef struct {
    double cycles[LIMIT_COUNT];
    uint8_t access[LIMIT_COUNT]; /* 1 + an AccessKind, or 0 */
} LineCost;

typedef struct {
    double cycles;
    double busy[LIMIT_COUNT]; /* of each limit's busiest unit */
    double spill_load_sectors, spill_store_sectors;
    LineCost *lines; /* by the index in the kernel's table; the caller frees them */
} SmTime;

/* Also fills in what the sites did on this SM. */
SmTime sm_replay(KernelCode *code, const SmTrace *trace, const SmSetting *setting, SiteLoad *sites);

#endif
