#include "runtime/ordering.h"

void clock_join(Clock *clock, const Clock *more)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (more->after[queue] > clock->after[queue])
            clock->after[queue] = more->after[queue];
}

void ordering_enqueue(Ordering *ordering, uint32_t queue, bool is_blocking)
{
    Clock *clock = &ordering->queues[queue];
    clock_join(clock, &ordering->host);
    if (is_blocking) {
        ordering->blocking_queues |= (uint64_t)1 << queue;
        clock_join(clock, &ordering->queues[LEGACY_QUEUE]);
    }
    for (int other = 0; queue == LEGACY_QUEUE && other < STREAM_QUEUES; other++)
        if (ordering->blocking_queues >> other & 1)
            clock_join(clock, &ordering->queues[other]);
    ordering->current = (Work){.queue = queue, .number = ++clock->after[queue]};
}

/* A queue suits the node if it follows all of that queue's work. With none, it is made to. */
void ordering_enqueue_node(Ordering *ordering, Clock *clock)
{
    uint32_t queue = STREAM_QUEUES;
    while (queue < QUEUE_COUNT - 1 && clock->after[queue] < ordering->queues[queue].after[queue])
        queue++;
    if (clock->after[queue] < ordering->queues[queue].after[queue])
        clock_join(clock, &ordering->queues[queue]);
    ordering->current = (Work){.queue = queue, .number = ++clock->after[queue]};
    ordering->queues[queue] = *clock;
}

bool ordering_follows_all(Ordering *ordering)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (ordering_clock(ordering)->after[queue] < ordering->queues[queue].after[queue])
            return false;
    return true;
}

void ordering_wait_for_current(Ordering *ordering)
{
    clock_join(&ordering->host, ordering_clock(ordering));
}

void ordering_wait_for_all(Ordering *ordering)
{
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        ordering->host.after[queue] = ordering->queues[queue].after[queue];
    claims_forget(ordering);
}
