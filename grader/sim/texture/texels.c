/* texels.c: reaches texels with plain global accesses, and counts what a request touches. */
#include "sim/memory/access.h"
#include "sim/memory/places.h"
#include "sim/memory/shadow.h"
#include "sim/run/run.h"
#include "sim/texture/textures.h"

enum { SECTOR_SHIFT = 5 };

static uint64_t address_of(const Texels *texels, TexelPlace place)
{
    return texels->address + place.byte +
           ((uint64_t)place.slice * texel_rows(texels) + place.row) * texels->pitch;
}

/* A card keeps an array in tiles, so that a sector has 16 bytes of each of two rows. */
static uint64_t place_on_card(const Texels *texels, TexelPlace place)
{
    if (texels->layout != TEXELS_ARRAY)
        return address_of(texels, place);
    uint64_t sector = (uint64_t)place.slice << 36 | (uint64_t)place.row / 2 << 20 | place.byte / 16;
    return sector << SECTOR_SHIFT | place.row % 2 * 16 | place.byte % 16;
}

/* The texture cache never hears of a store, so not even a barrier makes such a read safe. */
static void check_fresh(Sim *sim, unsigned lane, uint64_t address, size_t *hint)
{
    Allocation *allocation = heap_find(&sim->heap, address, 1, hint);
    if (!allocation || allocation->writable_in != sim->order.launch_start)
        return;
    uint64_t offset = address - allocation->address;
    Stamp writer = page_writer(sim, allocation_page(sim, allocation, offset), offset % PAGE_BYTES);
    if (writer < sim->order.launch_start || stamp_line(writer) == HOST_LINE ||
        sim_repeats(sim, FINDING_RACE_GLOBAL, sim_line(sim)))
        return;
    sim_report(sim, FINDING_RACE_GLOBAL, sim_line(sim),
               "%s read %s through the texture cache, and the same launch wrote it on %s; that "
               "cache may still hold the old value",
               name_of_lane(sim, lane).text, place_of_byte(sim, address).text,
               position_words(stamp_line(writer)).text);
    sim_hint(sim, FINDING_RACE_GLOBAL, sim_line(sim),
             "No barrier helps here. Could this launch write to a second buffer?");
}

void texels_access(Sim *sim, const Op *op, Row *rows, Op *access, uint32_t lanes,
                   const TexelPlace places[WARP_LANES], const TexelRequest *request)
{
    const uint32_t all = sim->lanes;
    const bool is_store = access->form.mnemonic == DO_st;
    Site site = {.element_bytes = (uint8_t)type_bytes(access->form.type),
                 .bytes = (uint8_t)request->bytes,
                 .used_elements = (uint8_t)((1U << access->form.elements) - 1),
                 .is_store = is_store,
                 .is_free = true,
                 .touch = is_store ? TOUCH_WRITE : TOUCH_READ};
    if (!lanes)
        return;
    FOR_EACH_BIT (lane, lanes) {
        uint64_t address = address_of(request->texels, places[lane]);
        rows[op->detail].lane[lane] = (uint32_t)address;
        rows[op->detail + 1].lane[lane] = (uint32_t)(address >> 32);
        if (!is_store)
            check_fresh(sim, lane, address, &site.allocation);
    }
    access->site = &site;
    access->detail = access->form.space = PTX_GLOBAL;
    access->in[0] = op->detail;
    access->wide_inputs |= 1;
    sim_set_lanes(sim, lanes);
    watch_op(sim, access, rows, access_handler(access, PTX_GLOBAL));
    sim_set_lanes(sim, all);
    access->site = NULL;
    sim->op = op;
    sim->spent += CHARGE_LANE_BY_LANE;
}

void texels_start(TexelRequest *request, const Texels *texels, unsigned bytes, unsigned group_lanes)
{
    request->texels = texels;
    request->bytes = bytes;
    request->group_lanes = group_lanes;
    memset(request->counts, 0, sizeof request->counts);
}

void texels_note(TexelRequest *request, uint32_t lanes, const TexelPlace places[WARP_LANES])
{
    FOR_EACH_BIT (lane, lanes)
        request->places[lane][request->counts[lane]++] =
            place_on_card(request->texels, places[lane]);
}

static void add_group(const TexelRequest *request, unsigned first, Cost *cost)
{
    uint64_t seen[MOST_TAPS * WARP_LANES];
    unsigned count = 0;
    for (unsigned lane = first; lane < first + request->group_lanes; lane++) {
        for (unsigned tap = 0; tap < request->counts[lane]; tap++) {
            uint64_t place = request->places[lane][tap], nearest = UINT64_MAX;
            for (unsigned i = 0; i < count; i++)
                nearest = (seen[i] ^ place) < nearest ? seen[i] ^ place : nearest;
            cost->actual += nearest >> SECTOR_SHIFT != 0;
            if (nearest)
                seen[count++] = place;
        }
    }
    cost->ideal += (int)((count * request->bytes + 31) >> SECTOR_SHIFT);
}

void texels_count(Sim *sim, const Op *op, AccessKind kind, const TexelRequest *request, int passes)
{
    Cost cost = {0};
    for (unsigned first = 0; first < WARP_LANES; first += request->group_lanes)
        add_group(request, first, &cost);
    count_requests(op, kind, 1, lane_count(sim->lanes), request->bytes,
                   (Cost){.actual = passes * cost.actual, .ideal = passes * cost.ideal});
}
