/* local.c: a thread's own arrays and the parameters of calls, which are rows of its frames. */
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/places.h"

/* A GPU lets an overrun pass while it stays within the thread's stack. */
enum { TOLERATED_BYTES = 1024 };

/* The array that an address is meant for, as offsets in its area. */
typedef struct {
    Frame *frame; /* NULL if there is no such array */
    unsigned area;
    int64_t start, end;
} Bounds;

static Bounds bounds_of(const Sim *sim, uint64_t address)
{
    uint64_t number = (address - LOCAL_START) >> 32, array = (uint32_t)address >> WINDOW_SHIFT;
    Bounds bounds = {sim->frame, number % AREA_COUNT, 0, 0};
    while (bounds.frame && bounds.frame->depth != number / AREA_COUNT)
        bounds.frame = bounds.frame->caller;
    const Routine *routine = bounds.frame ? bounds.frame->routine : NULL;
    if (!routine || array > (bounds.area == AREA_LOCALS ? routine->array_count : 0))
        return (Bounds){0};
    bounds.start = array ? routine->array_starts[array - 1] : 0;
    bounds.end = routine->area_bytes[bounds.area];
    for (size_t i = 0; array && i < routine->array_count; i++)
        if (routine->array_starts[i] > bounds.start && routine->array_starts[i] < bounds.end)
            bounds.end = routine->array_starts[i];
    return bounds;
}

Frame *local_find(const Sim *sim, uint64_t address, unsigned bytes, RowIndex *row)
{
    Bounds bounds = bounds_of(sim, address);
    int64_t offset = local_offset(address);
    if (!bounds.frame || offset < bounds.start || offset + bytes > bounds.end)
        return NULL;
    *row = bounds.frame->routine->area_row[bounds.area] + (RowIndex)(offset / 4);
    return bounds.frame;
}

static void report_overrun(Sim *sim, const Op *op, unsigned lane, uint64_t address)
{
    Bounds bounds = bounds_of(sim, address);
    const Frame *frame = bounds.frame;
    int64_t offset = local_offset(address) - bounds.start, bytes = bounds.end - bounds.start;
    if (sim->junk.misled != op)
        REPORT(sim, FINDING_OUT_OF_BOUNDS_LOCAL, sim_line(sim), "%s %s %s",
               name_of_lane(sim, lane).text, access_verb(op->site),
               frame ? phrase("byte %lld of an array of its own, which has %lld bytes",
                              (long long)offset, (long long)bytes)
                           .text
                     : "local memory far from its arrays, or of a function that has returned");
    if (!frame || offset < -TOLERATED_BYTES || offset >= bytes + TOLERATED_BYTES)
        sim_halt(sim, DEVICE_ILLEGAL_ADDRESS);
}

/* A narrow store counts for its whole word. */
static void check_that_set(Sim *sim, const Op *op, Frame *frame, RowIndex row, unsigned lane,
                           unsigned element, uint64_t address)
{
    uint32_t word = row - frame->routine->area_row[AREA_LOCALS], *writers = frame->local_writers;
    unsigned bytes = op->site->element_bytes, unset = 0;
    if (row >= frame->routine->area_row[AREA_PARAMETERS])
        return;
    for (unsigned half = 0; 4 * half < bytes; half++) {
        writers[word + half] |= (uint32_t)op->site->is_store << lane;
        unset |= writers[word + half] >> lane & 1 ? 0 : 15U << 4 * half;
    }
    if (!unset)
        return;
    Doubt doubts[2];
    JunkOrigin origin = {FINDING_UNINITIALIZED_LOCAL,
                         sim_line(sim),
                         sim_thread(sim, lane),
                         bytes,
                         (uint64_t)(local_offset(address) - bounds_of(sim, address).start),
                         !type_is_float(op->form.type) &&
                             (writers[word] | writers[word ^ 1]) >> lane & 1};
    junk_make(sim, origin, unset & ((1U << bytes) - 1), doubts);
    junk_set_output(sim, op, element, lane, doubts);
}

static void move_element(Sim *sim, const Op *op, Row *rows, unsigned lane, unsigned element,
                         uint64_t address)
{
    unsigned bytes = op->site->element_bytes;
    RowIndex index;
    Frame *frame = local_find(sim, address, bytes, &index);
    if (!frame) {
        report_overrun(sim, op, lane, address);
        if (!op->site->is_store)
            op_output(op, rows, element, lane, element_junk(op));
        return;
    }
    check_that_set(sim, op, frame, index, lane, element, address);
    Row *row = &frame->rows[index];
    uint8_t *data = (uint8_t *)&row->lane[lane] + address % 4;
    if (!op->site->is_store) {
        op_output(op, rows, element, lane,
                  bytes == 8 ? row_wide(row, lane)
                             : element_load(data, bytes, type_is_signed(op->form.type)));
        return;
    }
    uint64_t value = op_input(op, rows, 1 + element, lane);
    element_store(data, bytes < 4 ? bytes : 4, value);
    if (bytes == 8)
        row[1].lane[lane] = (uint32_t)(value >> 32);
}

void local_access(Sim *sim, const Op *op, Row *rows)
{
    const Site *site = op->site;
    if (site->is_atomic) {
        REPORT(sim, FINDING_OUT_OF_BOUNDS_LOCAL, sim_line(sim),
               "%s used an atomic on its own variable; atomics need global or shared memory",
               name_of_lane(sim, first_lane(sim->lanes)).text);
        sim_halt(sim, DEVICE_INVALID_ADDRESS_SPACE);
    }
    FOR_EACH_BIT (lane, sim->lanes) {
        uint64_t address = access_address(op, rows, lane);
        FOR_EACH_BIT (element, site->used_elements)
            move_element(sim, op, rows, lane, element, address + element * site->element_bytes);
    }
}
