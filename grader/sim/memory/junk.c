#include "sim/memory/junk.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/memory/access.h"

/* Beyond this many origins in a block, new junk borrows the latest. */
enum { MOST_ORIGINS = 1 << 18 };

static const Doubt sure[2];

void junk_make(Sim *sim, JunkOrigin origin, unsigned bytes, Doubt doubts[2])
{
    Junk *junk = &sim->junk;
    junk->is_followed = sim->is_watching = true;
    if (junk->origin_count < MOST_ORIGINS)
        *APPEND(junk->origins, junk->origin_count) = origin;
    /* By turns a NaN, which survives a product with 0, and a huge number, which survives a max. */
    uint32_t other =
        (origin.thread ^ origin.place / 4 ^ origin.place / 128) & 1 ? 0x7fc17fc1 : 0x7f7f7f7f;
    for (unsigned word = 0; word < 2; word++) {
        doubts[word] = (Doubt){0, JUNK_FIRST_ORIGIN + (uint32_t)junk->origin_count - 1};
        FOR_EACH_BIT (byte, bytes >> 4 * word & 15)
            doubts[word].bits |= (other ^ 0x01010101U * JUNK_BYTE) & 0xffU << 8 * byte;
    }
}

static RowDoubts *doubts_of(Sim *sim, Frame *frame)
{
    if (!frame->doubts) {
        sim_reserve(sim, frame->routine->row_count * sizeof(RowDoubts));
        frame->doubts = memory_zeroed(frame->routine->row_count, sizeof(RowDoubts));
    }
    return frame->doubts;
}

void junk_free_frame(Sim *sim, Frame *frame)
{
    sim->reserved_bytes -= frame->doubts ? frame->routine->row_count * sizeof(RowDoubts) : 0;
    free(frame->doubts);
    frame->doubts = NULL;
}

Doubt junk_of(const Frame *frame, RowIndex row, unsigned lane)
{
    if (!frame->doubts || lane >= WARP_LANES)
        return sure[0];
    const RowDoubts *doubts = &frame->doubts[row];
    return doubts->lanes >> lane & 1 ? doubts->lane[lane] : sure[0];
}

void junk_set(Sim *sim, Frame *frame, RowIndex row, unsigned lane, Doubt doubt)
{
    if (row < FIXED_ROWS || (!doubt.bits && !frame->doubts))
        return;
    RowDoubts *doubts = &doubts_of(sim, frame)[row];
    doubts->lane[lane] = doubt;
    doubts->lanes = blend(1U << lane, all_ones_if(doubt.bits), doubts->lanes);
}

void junk_set_output(Sim *sim, const Op *op, unsigned output, unsigned lane, const Doubt doubts[2])
{
    junk_set(sim, sim->frame, op->out[output], lane, doubts[0]);
    if (op->wide_outputs >> output & 1U)
        junk_set(sim, sim->frame, op->out[output] + 1, lane, doubts[1]);
}

void junk_pass(Sim *sim, Frame *target, RowIndex to, RowIndex from)
{
    FOR_EACH_BIT (lane, sim->lanes)
        junk_set(sim, target, to, lane, junk_of(sim->frame, from, lane));
}

static uint32_t doubtful_lanes(const Sim *sim, const Op *op, unsigned input)
{
    const RowDoubts *doubts = sim->frame->doubts;
    if (!doubts)
        return 0;
    doubts += op->in[input];
    return (doubts[0].lanes | (op->wide_inputs >> input & 1 ? doubts[1].lanes : 0)) & sim->lanes;
}

static uint32_t origin_of_input(const Sim *sim, const Op *op, unsigned input, unsigned lane)
{
    Doubt low = junk_of(sim->frame, op->in[input], lane);
    return low.bits ? low.origin : junk_of(sim->frame, op->in[input] + 1, lane).origin;
}

static void clear_outputs(const Sim *sim, const Op *op)
{
    for (unsigned i = 0; sim->frame->doubts && i < op->output_count; i++)
        for (unsigned half = 0; half <= (op->wide_outputs >> i & 1U); half++)
            sim->frame->doubts[op->out[i] + half].lanes &= ~sim->lanes;
}

/* Memory */

/* `part` holds the doubt of the `bytes` that start at `offset`, in its low bits. */
static Doubt merged(Doubt word, uint32_t offset, unsigned bytes, Doubt part)
{
    uint32_t mask = (uint32_t)extend(UINT32_MAX, bytes, false) << offset % 4 * 8;
    uint32_t bits = part.bits << offset % 4 * 8 & mask;
    return (Doubt){(word.bits & ~mask) | bits, bits ? part.origin : word.origin};
}

static bool is_only_padding(const Sim *sim, Doubt doubt)
{
    return doubt.origin >= JUNK_FIRST_ORIGIN && doubt.origin < JUNK_COMPUTED &&
           sim->junk.origins[doubt.origin - JUNK_FIRST_ORIGIN].may_be_padding;
}

void junk_set_memory(Sim *sim, Page *page, uint32_t offset, unsigned bytes, const Doubt doubts[2])
{
    bool is_global = page != &sim->shared.page;
    for (unsigned half = 0; 4 * half < bytes; half++) {
        Doubt doubt = merged(sure[0], 0, bytes, doubts[half]);
        if (is_global && doubt.bits)
            doubt = is_only_padding(sim, doubt)
                        ? sure[0]
                        : (Doubt){doubt.bits, junk_store_origin(sim, doubt.origin)};
        if (doubt.bits && !page->doubts)
            page_make_doubts(sim, page);
        if (page->doubts)
            page->doubts[offset / 4 + half] =
                merged(page->doubts[offset / 4 + half], offset, bytes, doubt);
    }
}

/* Where one element lies: in a page, in a frame's rows, or out of bounds. */
typedef struct {
    Page *page;
    Frame *frame;
    uint32_t offset, bytes;
    unsigned lane;
} Element;

static Element element_at(Sim *sim, PtxSpace space, unsigned lane, uint64_t address, unsigned bytes)
{
    Element element = {.bytes = bytes, .lane = lane};
    size_t hint = 0;
    RowIndex row;
    space = space == PTX_GENERIC ? address_space(address) : space;
    if (address % bytes)
        return element;
    if (space == PTX_LOCAL) {
        element.frame = local_find(sim, address, bytes, &row);
        element.offset = element.frame ? 4 * row + (uint32_t)(address % 4) : 0;
    } else if (space == PTX_SHARED) {
        element.offset = (uint32_t)shared_offset((uint32_t)address);
        element.page =
            (uint64_t)element.offset + bytes <= sim->shared.bytes ? &sim->shared.page : NULL;
    } else {
        Allocation *allocation = heap_search(&sim->heap, address, bytes, &hint);
        uint64_t within = allocation ? address - allocation->address : 0;
        element.page = allocation ? allocation_page(sim, allocation, within) : NULL;
        element.offset = within % PAGE_BYTES;
    }
    return element;
}

static Doubt word_of(const Element *element, unsigned half)
{
    if (element->frame)
        return junk_of(element->frame, element->offset / 4 + half, element->lane);
    const Page *page = element->page;
    return page && page->doubts ? page->doubts[element->offset / 4 + half] : sure[0];
}

static void read_element(const Element *element, Doubt doubts[2])
{
    doubts[0] = word_of(element, 0);
    doubts[0].bits =
        (uint32_t)extend(doubts[0].bits >> element->offset % 4 * 8, element->bytes, false);
    doubts[1] = element->bytes > 4 ? word_of(element, 1) : sure[0];
}

static void write_element(Sim *sim, const Element *element, const Doubt doubts[2])
{
    if (element->page)
        junk_set_memory(sim, element->page, element->offset, element->bytes, doubts);
    for (unsigned half = 0; element->frame && 4 * half < element->bytes; half++)
        junk_set(sim, element->frame, element->offset / 4 + half, element->lane,
                 merged(word_of(element, half), element->offset, element->bytes, doubts[half]));
}

static void follow_element(Sim *sim, const Op *op, const Element *element, unsigned number)
{
    const Site *site = op->site;
    Doubt old[2], stored[2];
    read_element(element, old);
    for (unsigned half = 0; site->is_store && half < 2; half++) {
        stored[half] = 4 * half < element->bytes
                           ? junk_of(sim->frame, op->in[1 + number] + half, element->lane)
                           : sure[0];
        if (site->is_atomic && !HAS(&op->form, exch) && old[half].bits)
            stored[half] = old[half];
    }
    if (site->is_store)
        write_element(sim, element, stored);
    if (number < op->output_count)
        junk_set_output(sim, op, number, element->lane, old);
}

static bool may_meet_junk(const Sim *sim, const Op *op)
{
    bool stores_junk = false;
    for (unsigned input = 1; input < op->input_count; input++)
        stores_junk |= doubtful_lanes(sim, op, input) != 0;
    return stores_junk || (op->detail == PTX_SHARED   ? sim->shared.page.doubts != NULL
                           : op->detail == PTX_GLOBAL ? sim->junk.doubtful_pages > 0
                                                      : true);
}

static void follow_access(Sim *sim, const Op *op, const Row *rows)
{
    const Site *site = op->site;
    uint32_t misled = doubtful_lanes(sim, op, 0);
    sim->junk.misled = misled ? op : NULL;
    if (misled) {
        char where[200];
        TEXT_SET(where, "becomes an address on %s", position_words(sim_line(sim)).text);
        junk_report(sim, origin_of_input(sim, op, 0, first_lane(misled)), SEVERITY_ERROR, where);
    }
    if (!may_meet_junk(sim, op)) {
        clear_outputs(sim, op);
        return;
    }
    FOR_EACH_BIT (lane, sim->lanes) {
        uint64_t address = access_address(op, rows, lane);
        FOR_EACH_BIT (number, site->used_elements) {
            Element element =
                element_at(sim, (PtxSpace)op->detail, lane, address + number * site->element_bytes,
                           site->element_bytes);
            follow_element(sim, op, &element, number);
        }
    }
}

void junk_check_printed(Sim *sim, unsigned lane, uint64_t address)
{
    Element element = element_at(sim, PTX_GENERIC, lane, address, 1);
    Doubt doubts[2];
    read_element(&element, doubts);
    if (!doubts[0].bits)
        return;
    char where[200];
    TEXT_SET(where, "is printed on %s", position_words(sim_line(sim)).text);
    junk_report(sim, doubts[0].origin, SEVERITY_ERROR, where);
}

/* Arithmetic */

static void make_twin(const Sim *sim, RowIndex row, uint32_t origins[WARP_LANES])
{
    const RowDoubts *doubts = &sim->frame->doubts[row];
    Row *twin = &sim->junk.twins[row];
    *twin = sim->frame->rows[row];
    FOR_EACH_BIT (lane, doubts->lanes & sim->lanes) {
        origins[lane] = doubts->lane[lane].origin;
        if (doubts->is_predicate)
            twin->lane[0] ^= 1U << lane;
        else
            twin->lane[lane] ^= doubts->lane[lane].bits;
    }
}

static void compare_twin(Sim *sim, RowIndex row, bool is_predicate, const uint32_t *origins)
{
    const Row *real = &sim->frame->rows[row], *twin = &sim->junk.twins[row];
    sim->frame->doubts[row].is_predicate = is_predicate;
    FOR_EACH_BIT (lane, sim->lanes) {
        uint32_t bits = is_predicate ? (real->lane[0] ^ twin->lane[0]) >> lane & 1
                                     : real->lane[lane] ^ twin->lane[lane];
        if (bits)
            junk_set(sim, sim->frame, row, lane, (Doubt){bits, origins[lane]});
    }
}

static void run_twice(Sim *sim, const Op *op, Row *rows, Handler run)
{
    Junk *junk = &sim->junk;
    uint32_t origins[WARP_LANES] = {0};
    if (junk->twin_count < sim->frame->routine->row_count) {
        free(junk->twins);
        junk->twin_count = sim->frame->routine->row_count;
        junk->twins = memory_zeroed(junk->twin_count, sizeof(Row));
    }
    memcpy(junk->twins, rows, FIXED_ROWS * sizeof(Row));
    for (unsigned i = 0; i < op->input_count; i++)
        for (unsigned half = 0; half <= (op->wide_inputs >> i & 1U); half++)
            make_twin(sim, op->in[i] + half, origins);
    FOR_ALL_LANES (i)
        origins[i] |= op->form.mnemonic == DO_mov ? 0 : JUNK_COMPUTED;
    (op->run_unchecked ? op->run_unchecked : run)(sim, op, junk->twins);
    clear_outputs(sim, op);
    run(sim, op, rows);
    for (unsigned i = 0; i < op->output_count; i++)
        for (unsigned half = 0; half <= (op->wide_outputs >> i & 1U); half++)
            compare_twin(sim, op->out[i] + half, op->output_types[i] == PTX_PRED, origins);
}

void junk_run(Sim *sim, const Op *op, Row *rows, Handler run)
{
    uint32_t doubtful = 0;
    for (unsigned input = 0; input < op->input_count; input++)
        doubtful |= doubtful_lanes(sim, op, input);
    sim->op = op;
    if (op->site) {
        follow_access(sim, op, rows);
    } else if (doubtful && (op->evaluate || op->form.mnemonic == DO_mov)) {
        run_twice(sim, op, rows, run);
        return;
    } else {
        clear_outputs(sim, op);
    }
    run(sim, op, rows);
}

void junk_check_guard(Sim *sim, const Op *op)
{
    const RowDoubts *doubts = sim->frame->doubts;
    uint32_t lanes = doubts && op->is_guarded ? doubts[op->guard].lanes & sim->lanes : 0;
    if (!lanes)
        return;
    char where[200];
    sim->op = op;
    TEXT_SET(where, "decides a branch on %s", position_words(sim_line(sim)).text);
    junk_report(sim, doubts[op->guard].lane[first_lane(lanes)].origin, SEVERITY_WARNING, where);
}

void junk_start_block(Sim *sim)
{
    Junk *junk = &sim->junk;
    for (size_t i = 0; junk->is_followed && i < sim->frame_count; i++)
        junk_free_frame(sim, sim->frames[i]);
    page_forget_doubts(sim, &sim->shared.page);
    free(junk->origins);
    junk->origins = NULL;
    junk->origin_count = 0;
    junk->misled = NULL;
    junk->is_followed = junk->doubtful_pages > 0;
}

void junk_free(Junk *junk)
{
    free(junk->origins);
    free(junk->twins);
    findings_free(&junk->stored);
}
