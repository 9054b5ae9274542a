/* shadow.h: finds races, and reads of what nothing wrote, from the stamps of a page's cells.
 *
 * A race is two accesses to one byte, at least one a write, that nothing orders. Only two atomics,
 * and two plain writes of one value, are exempt.
 *
 * Every cell of memory keeps a stamp of its last write: the time, the line and the thread. Time is
 * a counter that ticks at each event that orders threads, such as a barrier. A new access compares
 * that stamp with the time of the last barrier. Take `tile[t] = x` on line 23, and a read of
 * `tile[t + 1]` on line 28:
 *
 *     with no barrier                          with __syncthreads() between the lines
 *     time 5  the block starts                 time 5  the block starts
 *     time 5  thread 1 writes tile[1]          time 5  thread 1 writes tile[1]
 *                                              time 6  the barrier
 *     time 5  thread 0 reads tile[1]           time 6  thread 0 reads tile[1]
 *     another thread's stamp, and not older    the stamp is older than the barrier,
 *     than the last barrier: a race            so all is well
 *
 * A stamp that is not older than the barrier goes to order.h, which knows the finer kinds of order,
 * such as __syncwarp. Reads leave stamps too, so the race is found whichever thread ran first. */
#ifndef SIM_MEMORY_SHADOW_H
#define SIM_MEMORY_SHADOW_H
#include "sim/machine.h"

/* One op's access to one page. */
typedef struct {
    Sim *sim;
    const Op *op;
    Page *page;
    const Allocation *allocation; /* NULL: shared memory */
    uint64_t page_start;          /* within the allocation */
    Stamp stamp;                  /* of lane 0 */
    Stamp written, recent;        /* earlier stamps are junk; earlier stamps cannot race */
    Stamp block_start;
    bool records_reads;
} Visit;

INLINE Stamp op_stamp(const Sim *sim, const Op *op, Touch touch)
{
    return stamp_at(sim->order.now, touch, op->line < HOST_LINE ? op->line : 0) |
           sim_thread(sim, 0);
}

INLINE Visit visit_shared(Sim *sim, const Op *op)
{
    return (Visit){.sim = sim,
                   .op = op,
                   .page = &sim->shared.page,
                   .stamp = op_stamp(sim, op, op->site->shared_touch),
                   .written = sim->order.block_start + 1,
                   .recent = sim->order.last_barrier,
                   .block_start = sim->order.block_start,
                   .records_reads = true};
}

/* Reads of what the launch cannot write need no record. */
INLINE bool may_be_written(const Sim *sim, const Allocation *allocation)
{
    if (allocation->variable)
        return !allocation_is_constant(allocation);
    return allocation->writable_in == sim->order.launch_start ||
           (sim->program->writes.is_anywhere && !allocation->buffer.read_only);
}

INLINE Visit visit_global(Sim *sim, const Op *op, Allocation *allocation, uint64_t offset)
{
    if (op->site->is_store)
        allocation->writable_in = sim->order.launch_start;
    bool reads = !op->site->is_store || op->site->is_atomic;
    return (Visit){.sim = sim,
                   .op = op,
                   .page = reads ? allocation_page(sim, allocation, offset)
                                 : allocation_page_to_store(sim, allocation, offset),
                   .allocation = allocation,
                   .page_start = offset & ~(uint64_t)(PAGE_BYTES - 1),
                   .stamp = op_stamp(sim, op, op->site->touch),
                   .written = 1,
                   .recent = sim->order.launch_start,
                   .block_start = sim->order.block_start,
                   .records_reads = may_be_written(sim, allocation)};
}

/* Atomics do not race with each other. So a large table that the kernel cannot reach in any other
 * way needs no record of them, once it has been written. */
INLINE bool is_among_atomics(const Visit *visit)
{
    enum { LEAST_BYTES = 1 << 20 };
    const Sim *sim = visit->sim;
    const Allocation *allocation = visit->allocation;
    return sim->options.forgets_writers && allocation && allocation->bytes >= LEAST_BYTES &&
           !allocation->variable && allocation->plain_in != sim->order.launch_start &&
           !sim->program->plain_accesses.is_anywhere && !visit->page->strips &&
           visit->page->background;
}

/* Each checks and records one element of one lane, before its bytes move. */
void shadow_read(const Visit *visit, unsigned lane, unsigned element, uint32_t offset);
void shadow_write(const Visit *visit, unsigned lane, uint32_t offset, uint64_t value);
void shadow_update(const Visit *visit, unsigned lane, unsigned element, uint32_t offset);

/* Call before the bytes from `low` up to `high` of shared memory are written. */
INLINE void shadow_expect_shared_write(Sim *sim, uint32_t low, uint32_t high)
{
    SharedMemory *shared = &sim->shared;
    shared->written_at = sim->order.now;
    read_log_settle(sim, shared->log, low, high);
    if (low < shared->quiet_high && high > shared->quiet_low)
        shared->quiet_low = shared->quiet_high = 0;
}

#endif
