/* specials.c: ops that read the state of the machine: special registers and kernel parameters. */
#include "base/memory.h"
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/run/handlers.h"

/* Those from TID to NCTAID have an x, y and z. */
typedef enum { TID = 0, NTID = 3, CTAID = 6, NCTAID = 9, LANEID = 12 } Coordinate;
typedef enum {
    LANEMASK_EQ = LANEID + 1,
    LANEMASK_LT,
    LANEMASK_LE,
    LANEMASK_GT,
    LANEMASK_GE,
    WARPID,
    NWARPID,
    SMID,
    NSMID,
    GRIDID,
    DYNAMIC_SMEM_SIZE,
    TOTAL_SMEM_SIZE,
    RESERVED_SMEM,
    CLOCK,
    CLOCK_HI,
    WORKSPACE_HIGH,
    WORKSPACE_LOW,
} Special;

/* clang-format off */
static const struct {
    const char *name;
    unsigned value;
} specials[] = {
    {"%tid.x", TID}, {"%tid.y", TID + 1}, {"%tid.z", TID + 2},
    {"%ntid.x", NTID}, {"%ntid.y", NTID + 1}, {"%ntid.z", NTID + 2},
    {"%ctaid.x", CTAID}, {"%ctaid.y", CTAID + 1}, {"%ctaid.z", CTAID + 2},
    {"%nctaid.x", NCTAID}, {"%nctaid.y", NCTAID + 1}, {"%nctaid.z", NCTAID + 2},
    {"%laneid", LANEID}, {"%lanemask_eq", LANEMASK_EQ}, {"%lanemask_lt", LANEMASK_LT},
    {"%lanemask_le", LANEMASK_LE}, {"%lanemask_gt", LANEMASK_GT}, {"%lanemask_ge", LANEMASK_GE},
    {"%warpid", WARPID}, {"%nwarpid", NWARPID}, {"%smid", SMID}, {"%nsmid", NSMID},
    {"%gridid", GRIDID}, {"%dynamic_smem_size", DYNAMIC_SMEM_SIZE},
    {"%total_smem_size", TOTAL_SMEM_SIZE}, {"%clock", CLOCK}, {"%clock64", CLOCK},
    {"%clock_hi", CLOCK_HI}, {"%globaltimer", CLOCK}, {"%globaltimer_lo", CLOCK},
    {"%globaltimer_hi", CLOCK_HI}, {"%envreg1", WORKSPACE_HIGH}, {"%envreg2", WORKSPACE_LOW},
    {RESERVED_WINDOW_REGISTER, RESERVED_SMEM},
};
/* clang-format on */

INLINE uint32_t coordinate(Dim3 point, unsigned axis)
{
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

/* Clocks count instructions, so that a run is repeatable. */
static uint64_t value_for_warp(Sim *sim, Special special)
{
    const DeviceInfo *info = &sim->device.info;
    uint64_t multiprocessors = info->multiprocessors > 0 ? (uint64_t)info->multiprocessors : 1;
    sim->is_unrepeatable |= special == GRIDID || special == CLOCK || special == CLOCK_HI;
    switch (special) {
    case WARPID: return sim->warp->index;
    case NWARPID: return (uint64_t)info->architecture.threads_per_sm / WARP_LANES;
    case SMID: return sim->block.ordinal % multiprocessors;
    case NSMID: return multiprocessors;
    case GRIDID: return sim->launch_number;
    case DYNAMIC_SMEM_SIZE: return sim->launch.dynamic_shared_bytes;
    case TOTAL_SMEM_SIZE: return sim->shared.bytes;
    case RESERVED_SMEM: return sim->shared.windows[RESERVED_WINDOW].start;
    case CLOCK: return sim->spent + sim->spared;
    case CLOCK_HI: return (sim->spent + sim->spared) >> 32;
    case WORKSPACE_HIGH: return sim->launch.is_cooperative ? GRID_WORKSPACE >> 32 : 0;
    default: return 0;
    }
}

static uint32_t value_for_lane(unsigned special, unsigned lane)
{
    uint32_t own = 1U << lane, below = own - 1;
    switch (special) {
    case LANEMASK_EQ: return own;
    case LANEMASK_LT: return below;
    case LANEMASK_LE: return below | own;
    case LANEMASK_GT: return ~(below | own);
    case LANEMASK_GE: return ~below;
    default: return lane;
    }
}

VECTOR_HANDLER(read_special)
{
    unsigned special = op->detail;
    if (special < NTID) {
        op_output_all(op, rows, 0, 0);
        row_blend(&rows[op->out[0]], &sim->warp->thread_index[special], &rows[MASK_ROW]);
    } else if (special < LANEID) {
        Dim3 point = special < CTAID    ? sim->launch.block
                     : special < NCTAID ? sim->block.index
                                        : sim->launch.grid;
        op_output_all(op, rows, 0, coordinate(point, special % 3));
    } else if (special < WARPID) {
        FOR_EACH_BIT (lane, sim->lanes)
            op_output(op, rows, 0, lane, value_for_lane(special, lane));
    } else {
        op_output_all(op, rows, 0, value_for_warp(sim, (Special)special));
    }
}

bool special_bind(Op *op, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (strcmp(specials[i].name, name) == 0) {
            op->run = read_special();
            op->detail = specials[i].value;
            op->reads_lane = op->detail < NTID || (op->detail >= LANEID && op->detail < WARPID);
            return true;
        }
    }
    return false;
}

VECTOR_HANDLER(read_parameter)
{
    unsigned bytes = type_bytes(op->form.type);
    const uint8_t *data = sim->parameters + op->detail;
    for (unsigned i = 0; i < op->output_count; i++, data += bytes)
        op_output_all(op, rows, i, element_load(data, bytes, type_is_signed(op->form.type)));
}

Handler load_parameter(void)
{
    return read_parameter();
}

void run_active_mask(Sim *sim, const Op *op, Row *rows)
{
    op_output_all(op, rows, 0, sim->lanes);
}

static PtxSpace space_of(const Sim *sim, uint64_t address)
{
    size_t hint = 0;
    const Allocation *allocation = heap_search(&sim->heap, address, 1, &hint);
    return allocation && allocation->variable ? allocation->variable->space
                                              : address_space(address);
}

void run_space_test(Sim *sim, const Op *op, Row *rows)
{
    uint32_t holds = 0;
    FOR_EACH_BIT (lane, sim->lanes)
        holds |= (uint32_t)(space_of(sim, op_input(op, rows, 0, lane)) == op->form.space) << lane;
    predicate_set(&rows[op->out[0]], sim->lanes, holds);
    sim->spent += CHARGE_LANE_BY_LANE;
}

void run_fence(Sim *sim, const Op *op, Row *rows)
{
    (void)rows;
    order_fence(&sim->order, sim->warp->index, !HAS(&op->form, cta));
}

void run_nothing(Sim *sim, const Op *op, Row *rows)
{
    (void)sim, (void)op, (void)rows;
}

void run_division(Sim *sim, const Op *op, Row *rows)
{
    unsigned bytes = type_bytes(op->form.type);
    uint32_t by_zero = 0;
    FOR_ALL_LANES (i)
        by_zero |= all_ones_if(!(rows[op->in[1]].lane[i] << op->spare_bits)) & lane_bits.lane[i];
    FOR_EACH_BIT (lane, bytes > 4 ? by_zero : 0)
        by_zero &= ~((uint32_t)(op_input(op, rows, 1, lane) != 0) << lane);
    op->run_unchecked(sim, op, rows);
    FOR_EACH_BIT (lane, by_zero & sim->lanes) {
        Doubt doubts[2];
        sim->op = op;
        JunkOrigin origin = {FINDING_DIVISION_BY_ZERO,
                             sim_line(sim),
                             sim_thread(sim, lane),
                             bytes,
                             op->form.mnemonic == DO_rem ? '%' : '/',
                             false};
        junk_make(sim, origin, (1U << bytes) - 1, doubts);
        junk_set_output(sim, op, 0, lane, doubts);
    }
}
