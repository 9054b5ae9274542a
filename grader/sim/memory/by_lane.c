/* by_lane.c: the careful way to execute a memory op, one lane and element at a time. */
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/memory/kernel_heap.h"
#include "sim/memory/shadow.h"
#include "sim/run/nonfinite.h"

/* How far out of bounds a GPU goes on in silence: memory is mapped in large pages, and a block's
 * shared memory has a reserved part before it and is rounded up after. */
enum { TOLERATED_GLOBAL_BYTES = 2 << 20, TOLERATED_SHARED_BYTES = 1024 };
/* A loop that has read the same value this often is waiting for another thread. */
enum { POLLS_BEFORE_YIELD = 3 };
enum { CACHED_BYTES = 64 << 10 }; /* the host's cache holds an array of this size, and its stamps */

static bool is_in_window(const Sim *sim, uint32_t address, unsigned bytes)
{
    const Window *window = &sim->shared.windows[address >> WINDOW_SHIFT];
    return address >= window->start && (uint64_t)address + bytes <= window->end;
}

static void report_shared_overrun(Sim *sim, const Op *op, unsigned lane, uint32_t address)
{
    while (is_in_window(sim, address, 1))
        address++; /* an access may begin within bounds */
    if (sim->junk.misled != op)
        REPORT(sim, FINDING_OUT_OF_BOUNDS_SHARED, sim_line(sim), "%s %s %s",
               name_of_lane(sim, lane).text, access_verb(op->site),
               place_near_window(sim, address).text);
    int32_t offset = shared_offset(address);
    if (sim->shared.bytes == 0 || !sim->shared.windows[address >> WINDOW_SHIFT].start ||
        offset < -TOLERATED_SHARED_BYTES ||
        offset >= (int32_t)sim->shared.bytes + TOLERATED_SHARED_BYTES)
        sim_halt(sim, DEVICE_ILLEGAL_ADDRESS);
}

static void report_heap_overrun(Sim *sim, const Op *op, unsigned lane, uint64_t address)
{
    while (heap_find(&sim->heap, address, 1, &op->site->allocation))
        address++;
    FindingId id =
        op->detail == PTX_CONST ? FINDING_OUT_OF_BOUNDS_CONSTANT : FINDING_OUT_OF_BOUNDS_GLOBAL;
    if (sim->junk.misled != op && !sim_repeats(sim, id, sim_line(sim))) {
        sim_report(sim, id, sim_line(sim), "%s %s %s", name_of_lane(sim, lane).text,
                   access_verb(op->site), place_in_heap(sim, address).text);
        sim_hint(sim, id, sim_line(sim), cause_of_overrun(sim, op->site, lane, address).text);
    }
    if (kernel_heap_is_near(sim, address)) /* a card maps all of that heap, freed or not */
        return;
    const Allocation *nearest = heap_nearest(&sim->heap, address);
    if (!nearest || address - nearest->address + TOLERATED_GLOBAL_BYTES >=
                        nearest->bytes + 2 * (uint64_t)TOLERATED_GLOBAL_BYTES)
        sim_halt(sim, DEVICE_ILLEGAL_ADDRESS);
}

/* False if the store is to be dropped. */
static bool check_store_rules(Sim *sim, const Op *op, unsigned lane, const Allocation *allocation,
                              uint64_t offset)
{
    bool pads = allocation_pads(allocation, offset, op->site->element_bytes);
    bool is_constant = allocation_is_constant(allocation);
    if (!pads && !is_constant && !allocation->buffer.read_only)
        return true;
    FindingId id = is_constant                    ? FINDING_OUT_OF_BOUNDS_CONSTANT
                   : allocation->buffer.read_only ? FINDING_INPUT_MODIFIED
                                                  : FINDING_OUT_OF_BOUNDS_GLOBAL;
    const SimBuffer *buffer = &allocation->buffer;
    if (pads && offset % buffer->pitch < buffer->row_bytes)
        offset += buffer->row_bytes - offset % buffer->pitch;
    REPORT(sim, id, sim_line(sim), "%s wrote %s%s", name_of_lane(sim, lane).text,
           place_in_allocation(sim, allocation, (int64_t)offset).text,
           is_constant ? "; kernels can only read it" : "");
    if (id == FINDING_OUT_OF_BOUNDS_GLOBAL)
        sim_hint(sim, id, sim_line(sim),
                 "This lies in the padding after a row. Is it a thread beyond "
                 "the edge, or is the row found with the wrong pitch?");
    if (is_constant)
        sim_halt(sim, DEVICE_ILLEGAL_ADDRESS);
    return !pads;
}

/* Finds one element's page and offset, or reports why it has none. */
static bool locate(Sim *sim, const Op *op, PtxSpace space, unsigned lane, uint64_t address,
                   Visit *visit, uint32_t *offset)
{
    Site *site = op->site;
    if (space == PTX_SHARED) {
        if (!is_in_window(sim, (uint32_t)address, site->element_bytes)) {
            report_shared_overrun(sim, op, lane, (uint32_t)address);
            return false;
        }
        *offset = (uint32_t)shared_offset((uint32_t)address);
        if (site->is_store)
            shadow_expect_shared_write(sim, *offset, *offset + site->element_bytes);
        *visit = visit_shared(sim, op);
        return true;
    }
    Allocation *allocation = heap_find(&sim->heap, address, site->element_bytes, &site->allocation);
    if (!allocation) {
        report_heap_overrun(sim, op, lane, address);
        return false;
    }
    uint64_t within = address - allocation->address;
    if (site->is_store && !check_store_rules(sim, op, lane, allocation, within))
        return false;
    *visit = visit_global(sim, op, allocation, within);
    *offset = within % PAGE_BYTES;
    return true;
}

/* An evaluator takes the halves of a pair one at a time. */
static uint64_t updated_value(const Op *op, Form form, Values values)
{
    if (type_of_halves(form.type) == form.type)
        return op->evaluate(&form, &values);
    form.type = type_of_halves(form.type);
    Values low = {.a = values.a & 0xffff, .b = values.b & 0xffff};
    Values high = {.a = values.a >> 16, .b = values.b >> 16};
    return (op->evaluate(&form, &low) & 0xffff) | op->evaluate(&form, &high) << 16;
}

static void update_atomically(const Visit *visit, Row *rows, unsigned lane, unsigned element,
                              uint32_t offset)
{
    const Op *op = visit->op;
    unsigned bytes = op->site->element_bytes;
    bool is_signed = type_is_signed(op->form.type);
    if (!is_among_atomics(visit))
        shadow_update(visit, lane, element, offset);
    uint8_t *data = page_data(visit->sim, visit->page) + offset;
    uint64_t old = element_load(data, bytes, is_signed);
    Values values = {.a = old,
                     .b = extend(op_input(op, rows, 1 + element, lane), bytes, is_signed),
                     .c = op_input(op, rows, 2, lane)};
    Form form = op->form;
    if (visit->allocation && form.type == PTX_F32)
        form.modifiers |= MOD(ftz); /* global memory's adders drop subnormals */
    const uint64_t updated = updated_value(op, form, values);
    if (visit->sim->float_watch && nonfinite_is(updated, form.type) &&
        !nonfinite_is(old, form.type) && !nonfinite_is(values.b, form.type))
        nonfinite_report_overflow(visit->sim, op, lane);
    element_store(data, bytes, updated);
    op_output(op, rows, element, lane, old);
}

static void move_element(Sim *sim, const Op *op, Row *rows, PtxSpace space, unsigned lane,
                         unsigned element, uint64_t address)
{
    const Site *site = op->site;
    Visit visit;
    uint32_t offset;
    if (!locate(sim, op, space, lane, address, &visit, &offset)) {
        if (element < op->output_count)
            op_output(op, rows, element, lane, element_junk(op));
    } else if (site->is_atomic) {
        update_atomically(&visit, rows, lane, element, offset);
    } else if (site->is_store) {
        uint64_t value = op_input(op, rows, 1 + element, lane);
        shadow_write(&visit, lane, offset, value);
        element_store(page_data(sim, visit.page) + offset, site->element_bytes, value);
    } else {
        shadow_read(&visit, lane, element, offset);
        op_output(op, rows, element, lane,
                  element_load(page_to_read(sim, visit.page) + offset, site->element_bytes,
                               type_is_signed(op->form.type)));
    }
}

static _Noreturn void report_misalignment(Sim *sim, const Op *op, PtxSpace space, unsigned lane,
                                          uint64_t address)
{
    Phrase place = space == PTX_SHARED ? place_near_window(sim, (uint32_t)address)
                                       : place_in_heap(sim, address);
    if (space == PTX_LOCAL)
        TEXT_SET(place.text, "byte %d of its function's own arrays", local_offset(address));
    sim_report(sim, FINDING_MISALIGNED, sim_line(sim),
               "%s %s %d bytes at an address that is not a multiple of %d: %s",
               name_of_lane(sim, lane).text, access_verb(op->site), op->site->bytes,
               op->site->bytes, place.text);
    sim_halt(sim, DEVICE_MISALIGNED_ADDRESS);
}

/* Lanes that keep reading the same value step aside for whoever is to change it. */
static void watch_poll(Sim *sim, const Op *op, const Row *rows, uint64_t address)
{
    Site *site = op->site;
    unsigned lane = first_lane(sim->lanes);
    uint64_t poll = (address * 31 + rows[op->out[0]].lane[lane]) * 1031 + sim_thread(sim, lane);
    site->same_polls = poll == site->last_poll ? site->same_polls + 1 : 0;
    site->last_poll = poll;
    if (site->same_polls >= POLLS_BEFORE_YIELD) {
        sim->block.polls_memory |= !site->is_mbarrier;
        sim->warp->spinning_lanes |= sim->lanes;
        sim->pause_at = 0;
    }
}

void access_by_lane(Sim *sim, const Op *op, Row *rows, PtxSpace space)
{
    const Site *site = op->site;
    uint64_t addresses[WARP_LANES] = {0};
    sim->op = op;
    sim->spent += CHARGE_LANE_BY_LANE;
    FOR_EACH_BIT (lane, sim->lanes) {
        uint64_t address = access_address(op, rows, lane);
        addresses[lane] = space == PTX_SHARED ? (uint32_t)address : address;
        if (address & (site->bytes - 1U))
            report_misalignment(sim, op, space, lane, address);
    }
    count_addresses(sim, op, space, addresses);
    if (space == PTX_LOCAL) {
        sim->spent += sim->frame->depth; /* each lane may look through all the callers */
        local_access(sim, op, rows);
        return;
    }

    const Allocation *likely =
        site->allocation < sim->heap.count ? sim->heap.items[site->allocation] : NULL;
    if (space == PTX_GLOBAL && likely && likely->bytes > CACHED_BYTES)
        prefetch_lanes(sim, likely, addresses);
    const Form *form = &op->form;
    bool is_atomic = (space == PTX_SHARED ? site->shared_touch : site->touch) >= TOUCH_ATOMIC_READ;
    if (HAS(form, release) || HAS(form, acq_rel))
        order_fence(&sim->order, sim->warp->index, !HAS(form, cta));
    FOR_EACH_BIT (lane, sim->lanes)
        FOR_EACH_BIT (element, site->used_elements)
            move_element(sim, op, rows, space, lane, element,
                         addresses[lane] + element * site->element_bytes);
    if (is_atomic && site->is_store)
        order_publish(&sim->order, sim->warp->index);
    if (is_atomic && op->output_count > 0)
        order_acquire(&sim->order, sim->warp->index);
    sim->block.has_waited |= site->is_poll || (site->is_atomic && op->output_count > 0);
    if (site->is_mbarrier && site->is_store)
        sim->block.idle_turns = 0;
    if (site->is_poll)
        watch_poll(sim, op, rows, addresses[first_lane(sim->lanes)]);
}

bool access_peek(Sim *sim, unsigned lane, uint64_t address, uint8_t *byte)
{
    const uint8_t *data = NULL;
    if (address_space(address) == PTX_GLOBAL)
        touches_fetch(sim, address);
    if (sim->junk.is_followed)
        junk_check_printed(sim, lane, address);
    if (address_space(address) == PTX_GLOBAL)
        return heap_read(sim, address, byte, 1) == DEVICE_OK;
    if (address_space(address) == PTX_LOCAL) {
        RowIndex row;
        const Frame *frame = local_find(sim, address, 1, &row);
        data = frame ? (const uint8_t *)&frame->rows[row].lane[lane] + address % 4 : NULL;
    } else if (is_in_window(sim, (uint32_t)address, 1)) {
        data = sim->shared.page.data + shared_offset((uint32_t)address);
    }
    *byte = data ? *data : 0;
    return data != NULL;
}
