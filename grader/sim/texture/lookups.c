/* lookups.c: a warp's lookup in a texture. */
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/texture/textures.h"

typedef struct {
    Footprint footprint;
    TapValues values, twins; /* had the junk among them been different; see junk.h */
    Doubt doubt;             /* of any of them */
} LaneLookup;

static LookupKind kind_of(const Op *op)
{
    return op->form.mode & TEXTURE_KIND_MASK;
}

static void report_unsuited(Sim *sim, const Op *op, const Texels *texels)
{
    static const char *const lookups[] = {"tex1Dfetch", "tex1D or tex2D", "tex2Dgather", "tex3D"};
    const char *made_of = texels->layout == TEXELS_LINEAR ? "linear memory, which needs tex1Dfetch"
                          : texels_are_volume(texels)     ? "a 3-D array, which needs tex3D"
                          : texels->height                ? "2-D data, which needs tex2D"
                                                          : "a 1-D array, which needs tex1D";
    REPORT(sim, FINDING_TEXTURE_USE, sim_line(sim),
           "%s used %s on a texture made of %s; a GPU gives 0",
           name_of_lane(sim, first_lane(sim->lanes)).text, lookups[kind_of(op)], made_of);
}

/* A card gives 0 there, and some programs count on that. */
static void warn_of_fetch_outside(Sim *sim, unsigned lane, int32_t index, uint32_t width)
{
    const FindingId id = FINDING_TEXTURE_RANGE;
    REPORT(sim, id, sim_line(sim), "%s fetched element %d of a texture that has %u, and got 0",
           name_of_lane(sim, lane).text, index, width);
}

static Footprint footprint_of(Sim *sim, const Op *op, const Row *rows, const Texture *texture,
                              unsigned lane)
{
    uint32_t coordinates[3];
    for (unsigned axis = 0; axis < 3; axis++)
        coordinates[axis] = rows[op->in[1 + axis]].lane[lane];
    Footprint footprint = sampler_find(texture, kind_of(op), coordinates,
                                       op->form.mode & TEXTURE_LAYERED ? coordinates[2] : 0);
    if (kind_of(op) == LOOKUP_FETCH && footprint.border_taps)
        warn_of_fetch_outside(sim, lane, (int32_t)coordinates[0], texture->texels.width);
    return footprint;
}

static Op load_of(const Op *op, const Texels *texels)
{
    Op load = {.form = {.mnemonic = DO_ld, .elements = texels->channels},
               .output_count = texels->channels,
               .input_count = 1,
               .traffic = op->traffic,
               .name = op->name,
               .line = op->line};
    load.form.type = texels->channel_bytes == 1       ? PTX_U8
                     : texels->channel_bytes == 2     ? PTX_U16
                     : texels->kind == CHANNELS_FLOAT ? PTX_F32
                                                      : PTX_U32;
    for (unsigned i = 0; i < MOST_CHANNELS; i++)
        load.out[i] = op->detail + 2 + i;
    return load;
}

static void load_tap(Sim *sim, const Op *op, Row *rows, unsigned tap, LaneLookup *lookups,
                     TexelRequest *request)
{
    TexelPlace places[WARP_LANES];
    uint32_t lanes = 0, border_lanes = 0;
    FOR_EACH_BIT (lane, sim->lanes) {
        const Footprint *own = &lookups[lane].footprint;
        lanes |= ((own->taps & ~own->border_taps) >> tap & 1U) << lane;
        border_lanes |= (own->border_taps >> tap & 1U) << lane;
        places[lane] = (TexelPlace){(uint32_t)own->indexes[0][tap & 1] * request->bytes,
                                    (uint32_t)own->indexes[1][tap >> 1 & 1],
                                    (uint32_t)own->indexes[2][tap >> 2]};
    }
    /* For a tap in the border, a card still asks for the nearest texel. */
    texels_note(request, lanes | (kind_of(op) == LOOKUP_FETCH ? 0 : border_lanes), places);
    Op load = load_of(op, request->texels);
    texels_access(sim, op, rows, &load, lanes, places, request);
    for (unsigned channel = 0; channel < load.output_count; channel++) {
        FOR_EACH_BIT (lane, lanes) {
            LaneLookup *own = &lookups[lane];
            own->values.of[tap][channel] = own->twins.of[tap][channel] =
                rows[load.out[channel]].lane[lane];
            Doubt doubt =
                sim->junk.is_followed ? junk_of(sim->frame, load.out[channel], lane) : (Doubt){0};
            own->twins.of[tap][channel] ^= doubt.bits;
            own->doubt = doubt.bits ? doubt : own->doubt;
        }
    }
}

/* A junk coordinate does no harm by itself, but the value that it picks is junk too. */
static void follow_junk(Sim *sim, const Op *op, const Texture *texture, unsigned lane,
                        const LaneLookup *lookup, const uint32_t result[MOST_CHANNELS])
{
    uint32_t twin[MOST_CHANNELS], origin = lookup->doubt.origin, spoilt = 0;
    memcpy(twin, result, sizeof twin);
    if (lookup->doubt.bits)
        sampler_combine(texture, kind_of(op), op->form.mode >> TEXTURE_CHOICE_SHIFT,
                        &lookup->footprint, &lookup->twins, twin);
    for (unsigned input = 1; input < op->input_count; input++) {
        Doubt doubt = junk_of(sim->frame, op->in[input], lane);
        origin = doubt.bits ? doubt.origin : origin;
        spoilt |= doubt.bits ? 0x32323232 : 0;
    }
    for (unsigned i = 0; i < MOST_CHANNELS; i++)
        junk_set(sim, sim->frame, op->out[i], lane,
                 (Doubt){(twin[i] ^ result[i]) | spoilt, origin});
}

static bool blends(const Op *op, const Texture *texture)
{
    return texture->filters && (kind_of(op) == LOOKUP_FLAT || kind_of(op) == LOOKUP_VOLUME);
}

/* For the largest footprints a card's groups vary, and pairs come closest to its counts. */
static unsigned group_lanes(const Op *op, const Texture *texture)
{
    const unsigned bytes = texel_bytes(&texture->texels);
    if (blends(op, texture) && (bytes == 16 || kind_of(op) == LOOKUP_VOLUME))
        return 2;
    return kind_of(op) == LOOKUP_FETCH && bytes <= 4 ? 8 : 4;
}

static void look_up(Sim *sim, const Op *op, Row *rows, const Texture *texture)
{
    if (!sampler_suits(texture, kind_of(op))) {
        report_unsuited(sim, op, &texture->texels);
        textures_give_zeros(op, rows, sim->lanes);
        return;
    }
    LaneLookup lookups[WARP_LANES];
    TexelRequest request;
    const unsigned bytes = texel_bytes(&texture->texels);
    const int passes = blends(op, texture) && bytes == 16 ? 2 : 1; /* the filter takes 8 bytes */
    texels_start(&request, &texture->texels, bytes, group_lanes(op, texture));
    uint32_t taps = 0;
    FOR_EACH_BIT (lane, sim->lanes) {
        lookups[lane].footprint = footprint_of(sim, op, rows, texture, lane);
        lookups[lane].doubt = (Doubt){0};
        taps |= lookups[lane].footprint.taps;
    }
    FOR_EACH_BIT (tap, taps)
        load_tap(sim, op, rows, tap, lookups, &request);
    texels_count(sim, op, ACCESS_TEXTURE_LOAD, &request, passes);
    FOR_EACH_BIT (lane, sim->lanes) {
        uint32_t result[MOST_CHANNELS];
        sampler_combine(texture, kind_of(op), op->form.mode >> TEXTURE_CHOICE_SHIFT,
                        &lookups[lane].footprint, &lookups[lane].values, result);
        if (sim->junk.is_followed)
            follow_junk(sim, op, texture, lane, &lookups[lane], result);
        for (unsigned i = 0; i < MOST_CHANNELS; i++)
            op_output(op, rows, i, lane, result[i]);
    }
}

void run_texture_lookup(Sim *sim, const Op *op, Row *rows)
{
    textures_visit(sim, op, rows, false, look_up);
}
