/* taint.c: follows values from global loads, through shared memory or not, to global stores. */
#include "sim/memory/access.h"
#include "sim/run/run.h"

static void taint_shared(Sim *sim, const Op *op, const Row *rows, uint32_t lanes, unsigned element)
{
    const Site *site = op->site;
    Taint *taints = sim->frame->taints, stored = taints[op->in[1 + element]];
    uint32_t start = (uint32_t)site->offset + element * site->element_bytes, loaded = 0;
    uint64_t exchanged = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint32_t offset = (uint32_t)shared_offset(rows[op->in[0]].lane[lane] + start);
        if ((uint64_t)offset + site->element_bytes > sim->shared.bytes)
            continue;
        uint16_t own = (uint16_t)(sim_thread(sim, lane) + 1), *bytes = sim->shared.taints + offset;
        bool is_marked = (stored.direct | stored.via_shared) >> lane & 1;
        for (unsigned i = 0; i < site->element_bytes; i++) {
            loaded |= (uint32_t)(bytes[i] != 0) << lane;
            exchanged += bytes[i] && bytes[i] != own;
            if (site->is_store && (is_marked || !site->is_atomic))
                bytes[i] = is_marked ? own : 0;
        }
    }
    sim->result->exchanged_bytes += site->is_store ? 0 : exchanged;
    marks_set(&taints[op->out[element]], lanes, (Taint){0, loaded});
}

static void taint_local(Sim *sim, const Op *op, const Row *rows, uint32_t lanes, unsigned element)
{
    const Site *site = op->site;
    Taint *taints = sim->frame->taints;
    FOR_EACH_BIT (lane, lanes) {
        uint64_t address = access_address(op, rows, lane) + (uint64_t)element * site->element_bytes;
        RowIndex row;
        const Frame *frame = local_find(sim, address, site->element_bytes, &row);
        if (address % site->element_bytes || !frame)
            continue;
        Taint *word = &frame->taints[row];
        if (!site->is_store)
            marks_set(&taints[op->out[element]], 1U << lane, *word);
        for (unsigned i = 0; site->is_store && 4 * i < site->element_bytes; i++)
            marks_set(&word[i], 1U << lane, taints[op->in[1 + element]]);
    }
}

static void taint_global(Sim *sim, const Op *op, uint32_t lanes, unsigned element)
{
    Taint *taints = sim->frame->taints, stored = taints[op->in[1 + element]];
    uint64_t bytes = op->site->element_bytes;
    sim->result->stored_direct_bytes += bytes * lane_count(stored.direct & lanes);
    sim->result->stored_via_shared_bytes += bytes * lane_count(stored.via_shared & lanes);
    marks_set(&taints[op->out[element]], lanes, (Taint){all_ones_if(op->detail != PTX_CONST), 0});
}

/* The first lane stands for all: a warp's lanes seldom load from different arrays. */
static void count_input(Sim *sim, const Op *op, const Row *rows, uint32_t lanes)
{
    if (!lanes || op->site->is_store)
        return;
    size_t hint = 0;
    const Allocation *allocation =
        heap_search(&sim->heap, access_address(op, rows, first_lane(lanes)), 1, &hint);
    if (allocation && allocation->buffer.read_only)
        sim->block.input_bytes += (uint64_t)op->site->bytes * lane_count(lanes);
}

static void taint_access(Sim *sim, const Op *op, const Row *rows, uint32_t lanes)
{
    uint32_t lanes_in[PTX_SPACE_COUNT] = {0};
    lanes_in[op->detail] = lanes;
    FOR_EACH_BIT (lane, lanes_in[PTX_GENERIC])
        lanes_in[address_space(access_address(op, rows, lane))] |= 1U << lane;
    count_input(sim, op, rows, lanes_in[PTX_GLOBAL]);
    FOR_EACH_BIT (element, op->site->used_elements) {
        taint_shared(sim, op, rows, lanes_in[PTX_SHARED], element);
        taint_local(sim, op, rows, lanes_in[PTX_LOCAL], element);
        taint_global(sim, op, lanes_in[PTX_GLOBAL] | lanes_in[PTX_CONST], element);
    }
}

void taint_op(Sim *sim, const Op *op, const Row *rows)
{
    uint32_t lanes = sim->lanes;
    if (op->site) {
        taint_access(sim, op, rows, lanes);
        return;
    }
    Taint *taints = sim->frame->taints, sum = {0};
    for (unsigned i = 0; i < op->input_count; i++) {
        sum.direct |= taints[op->in[i]].direct;
        sum.via_shared |= taints[op->in[i]].via_shared;
    }
    for (unsigned i = 0; i < op->output_count; i++)
        marks_set(&taints[op->out[i]], lanes, sum);
}
