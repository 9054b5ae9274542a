/* ordering.h: which work is sure to come before which, between the streams and the host.
 *
 * All work is done at once, in the order of the calls. That is only one of the orders that a GPU
 * allows, so the others are checked by rule. Each stream numbers its work, and has a Clock that
 * says how much of every stream's work it is sure to follow. The host has one too.
 *
 *     fill<<<1, 1, 0, s>>>(p);        s: {s 1}
 *     use<<<1, 1, 0, t>>>(p);         t: {t 1}         does not know of s 1, so p is a race
 *     cudaEventRecord(e, s);          e: {s 1}
 *     cudaStreamWaitEvent(t, e);      t: {s 1, t 1}
 *     cudaStreamSynchronize(t);       host: {s 1, t 1}
 *
 * Where this is coarser than CUDA, it sees more order, and so errs toward silence: all host threads
 * share one clock, and so do streams beyond the 62nd and branches beyond the 32nd with earlier
 * ones. */
#ifndef RUNTIME_ORDERING_H
#define RUNTIME_ORDERING_H
#include "device/touches.h"
#include "runtime/protocol.h"

/* The queues after those of the streams are for the branches of graphs. */
enum { LEGACY_QUEUE, PER_THREAD_QUEUE, FIRST_OWN_QUEUE, STREAM_QUEUES = 64, QUEUE_COUNT = 96 };

typedef struct {
    uint64_t after[QUEUE_COUNT];
} Clock;

/* A launch, a copy or a fill. */
typedef struct {
    const char *name; /* of the kernel, or the call */
    uint64_t number;
    uint32_t queue, site;  /* see failure_note_site */
    uint32_t graph_launch; /* of which it is a node, counted from 1; or 0 */
} Work;

typedef struct Claim Claim;

typedef struct {
    Watch watch;
    Work work;
} WorkWatch;

/* Start from {0}; release with claims_forget. */
typedef struct {
    Clock queues[QUEUE_COUNT], host;
    uint64_t blocking_queues; /* a bit each: they and the legacy stream wait for each other */
    Work current, latest_launch;

    /* claims.c: the bytes that unfinished work touches, by their span. */
    Claim **buckets;
    size_t claim_count, claims_to_prune_at;
    WorkWatch watches[PROTOCOL_WATCHES];
    size_t watch_count, false_alarms;
    bool watches_changed;
} Ordering;

static inline bool clock_knows(const Clock *clock, const Work *work)
{
    return clock->after[work->queue] >= work->number;
}

/* The call being served takes its place in a queue, and becomes the current work. */
void ordering_enqueue(Ordering *ordering, uint32_t queue, bool is_blocking);
/* The same for a graph's node, which follows what the clock knows. The clock gains the node. */
void ordering_enqueue_node(Ordering *ordering, Clock *clock);
static inline Clock *ordering_clock(Ordering *ordering)
{
    return &ordering->queues[ordering->current.queue];
}
void clock_join(Clock *clock, const Clock *more);
bool ordering_follows_all(Ordering *ordering);      /* the current work, all that came before it */
void ordering_wait_for_current(Ordering *ordering); /* as the host */
void ordering_wait_for_all(Ordering *ordering);

/* claims.c */
typedef struct Session Session;
/* Checks what the current work touches against unfinished work, and keeps it for later work. */
void claims_add(Session *session, const Touched *touched);
void claims_add_rows(Session *session, DeviceRows rows, Touch touch);
/* At the end of each call: tells the process what it has to watch now. */
void claims_update_watches(Session *session);
void claims_forget(Ordering *ordering);

#endif
