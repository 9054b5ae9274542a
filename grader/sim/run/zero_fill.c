/* zero_fill.c: the load of a cp.async that reads only some of its bytes. See decode/copies.c. */
#include "sim/memory/access.h"
#include "sim/memory/junk.h"
#include "sim/run/handlers.h"

void run_clear_outputs(Sim *sim, const Op *op, Row *rows)
{
    (void)sim;
    for (unsigned i = 0; i < op->output_count; i++)
        op_output_all(op, rows, i, 0);
}

/* The lanes in which a row is below the limit. */
static uint32_t lanes_below(const Row *row, uint32_t limit)
{
    uint32_t lanes = 0;
    FOR_ALL_LANES (i)
        lanes |= all_ones_if(row->lane[i] < limit) & lane_bits.lane[i];
    return lanes;
}

void run_choose_readers(Sim *sim, const Op *op, Row *rows)
{
    uint32_t idle = op->detail ? op_predicate(op, rows, 0) : lanes_below(&rows[op->in[0]], 1);
    predicate_set(&rows[op->out[0]], sim->lanes, op_guard_lanes(op, rows) & ~idle);
}

static void run_carefully(Sim *sim, const Op *op, Row *rows)
{
    access_by_lane(sim, op, rows, PTX_GLOBAL);
}

/* Loads one byte for the lanes that want it, into its place in their words. */
static void load_byte(Sim *sim, const Op *op, Row *rows, unsigned byte)
{
    Site site = *op->site;
    site.offset += byte;
    site.element_bytes = site.bytes = site.used_elements = 1;
    site.is_free = true;
    Op single = *op;
    single.site = &site;
    single.form.type = PTX_U8;
    single.out[0] = site.byte_row;
    single.input_count = single.output_count = single.form.elements = 1;
    uint32_t all = sim->lanes, shift = byte % 4 * 8;
    sim_set_lanes(sim, all & ~lanes_below(&rows[op->in[1]], byte + 1));
    if (sim->lanes)
        junk_run(sim, &single, rows, run_carefully);
    RowIndex word = op->out[byte / 4];
    FOR_EACH_BIT (lane, all) {
        Doubt sum = shift ? junk_of(sim->frame, word, lane) : (Doubt){0};
        rows[word].lane[lane] &= (1U << shift) - 1;
        if (sim->lanes >> lane & 1) {
            Doubt more = junk_of(sim->frame, site.byte_row, lane);
            rows[word].lane[lane] |= rows[site.byte_row].lane[lane] << shift;
            sum = more.bits ? (Doubt){sum.bits | more.bits << shift, more.origin} : sum;
        }
        junk_set(sim, sim->frame, word, lane, sum);
    }
    sim->op = op;
    sim_set_lanes(sim, all);
}

/* It is one request in any case, but only the bytes that it reads have to be within bounds. */
void run_partial_load(Sim *sim, const Op *op, Row *rows)
{
    uint64_t addresses[WARP_LANES] = {0}, misalignment = 0;
    uint32_t partial = sim->lanes & lanes_below(&rows[op->in[1]], op->site->bytes);
    FOR_EACH_BIT (lane, partial ? sim->lanes : 0) {
        addresses[lane] = access_address(op, rows, lane);
        misalignment |= addresses[lane] % op->site->bytes;
    }
    if (!partial || misalignment) {
        access_handler(op, PTX_GLOBAL)(sim, op, rows);
        return;
    }
    count_addresses(sim, op, PTX_GLOBAL, addresses);
    for (unsigned byte = 0; byte < op->site->bytes; byte++)
        load_byte(sim, op, rows, byte);
}
