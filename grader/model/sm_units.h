/* sm_units.h: the state of a replayed SM, which its warps (sm.c) and its memory (sm_memory.c)
 * share. */
#ifndef MODEL_SM_UNITS_H
#define MODEL_SM_UNITS_H
#include "model/sm.h"

enum { SCHEDULERS = 4 };

/* It serves its customers in the order in which they come. All times are in cycles. */
typedef struct {
    double free_at, busy;
} Unit;

typedef struct {
    Unit issue, kinds[KIND_COUNT];
} Scheduler;

/* What a site's requests so far would have cost on average, less what they were charged. */
typedef struct {
    double dram_cycles, dram_waits;
} Debt;

typedef struct {
    KernelCode *code;
    const CardProfile *card;
    const SmTrace *trace;
    SmSetting setting;
    SiteLoad *sites;
    Debt *debts; /* by site */
    double ops_done;
    SmTime time;
    Scheduler schedulers[SCHEDULERS];
    Unit l1, constant, link, l2_reads, l2_writes, dram, starts;
    Unit hot_place;       /* where the launch's atomics meet most */
    double atomic_cycles; /* among those of L1, and of L2's writes */
    double l2_atomic_cycles;
    Cache cache;
    uint32_t stores;      /* lines stored so far */
    double cycles_per_ps; /* for this SM's share of a unit that all share */
    double dram_load;     /* how much of the time DRAM has been busy */
    AccessKind kind;      /* of the request that is being served; ACCESS_KIND_COUNT for a shuffle */
} Sm;

/* Returns when its turn comes. */
INLINE double unit_serve(Unit *unit, double now, double cycles)
{
    double start = now > unit->free_at ? now : unit->free_at;
    unit->free_at = start + cycles;
    unit->busy += cycles;
    return start;
}

INLINE double later(double a, double b)
{
    return a > b ? a : b;
}

typedef struct {
    double goes_on; /* the warp can issue again */
    double done;    /* the value has arrived, or the store has left the SM */
} Served;

Served sm_serve_request(Sm *sm, const Step *step, const WarpEvent *request, double now);
double sm_serve_spill(Sm *sm, const Step *step, bool is_store, double now); /* gives goes_on */
double sm_serve_shuffle(Sm *sm, const Step *step, double now);

#endif
