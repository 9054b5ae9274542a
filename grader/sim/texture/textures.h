/* textures.h: the instructions that go through a texture or surface object.
 *
 * Such an op has no Site, since only its object knows where the texels lie and how wide they are.
 * Its handler works their addresses out, and then runs plain global loads or stores on them. So
 * bounds, races and junk are checked as for any other access. Only the counts are its own.
 *
 * The op's inputs are the object, then x, y, and z or the layer. Its `detail` is the first of
 * TEXTURE_SCRATCH_ROWS rows for the handler's use. */
#ifndef SIM_TEXTURE_TEXTURES_H
#define SIM_TEXTURE_TEXTURES_H
#include "sim/machine.h"
#include "sim/texture/sampler.h"

enum { TEXTURE_SCRATCH_ROWS = 2 + MOST_CHANNELS }; /* an address, and a texel */

/* In the op's `form.mode`. The low two bits are a LookupKind. */
enum {
    TEXTURE_KIND_MASK = 3,
    TEXTURE_LAYERED = 4,
    TEXTURE_CHOICE_SHIFT = 4, /* the channel that a gather takes, or a surface's Boundary */
};
typedef enum { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO } Boundary;

/* lookups.c: tex and tld4. */
void run_texture_lookup(Sim *sim, const Op *op, Row *rows);
/* surfaces.c: suld, and sust, which stores the inputs of the op before it. */
void run_surface_access(Sim *sim, const Op *op, Row *rows);

/* objects.c */
DeviceStatus textures_add(Device *device, const Texture *texture, uint64_t *handle);
DeviceStatus textures_remove(Device *device, uint64_t handle, bool is_surface);
/* Calls `visit` once for each object that the active lanes name, with just those lanes active. The
 * lanes that name none get a finding, and zeros. */
void textures_visit(Sim *sim, const Op *op, Row *rows, bool wants_surface,
                    void (*visit)(Sim *, const Op *, Row *, const Texture *));
void textures_give_zeros(const Op *op, Row *rows, uint32_t lanes);

/* texels.c */
typedef struct {
    uint32_t byte, row, slice;
} TexelPlace;

/* A card serves a request in groups of neighbouring lanes. Each group
 * pays for its own distinct sectors. */
typedef struct {
    const Texels *texels;
    unsigned bytes, group_lanes;
    uint8_t counts[WARP_LANES];
    uint64_t places[WARP_LANES][MOST_TAPS]; /* as a card lays the texels out */
} TexelRequest;

void texels_start(TexelRequest *request, const Texels *texels, unsigned bytes,
                  unsigned group_lanes);
void texels_note(TexelRequest *request, uint32_t lanes, const TexelPlace places[WARP_LANES]);
void texels_count(Sim *sim, const Op *op, AccessKind kind, const TexelRequest *request, int passes);
/* Runs `access`, which has a load's or store's form and values, at the places of these lanes. */
void texels_access(Sim *sim, const Op *op, Row *rows, Op *access, uint32_t lanes,
                   const TexelPlace places[WARP_LANES], const TexelRequest *request);

#endif
