/* surfaces.c: a warp's load from a surface, or store to one. Along x, a surface counts bytes. */
#include "sim/memory/junk.h"
#include "sim/memory/places.h"
#include "sim/texture/textures.h"

static bool is_store(const Op *op)
{
    return op->output_count == 0;
}

static _Noreturn void report_misalignment(Sim *sim, const Op *op, unsigned lane, int32_t x,
                                          unsigned bytes)
{
    sim_report(sim, FINDING_MISALIGNED, sim_line(sim),
               "%s %s %u bytes of a surface at x = %d, which is not a multiple of %u",
               name_of_lane(sim, lane).text, is_store(op) ? "wrote" : "read", bytes, x, bytes);
    sim_hint(sim, FINDING_MISALIGNED, sim_line(sim),
             "Along x, a surface counts bytes. Is a sizeof missing?");
    sim_halt(sim, DEVICE_MISALIGNED_ADDRESS);
}

static _Noreturn void report_overrun(Sim *sim, const Op *op, unsigned lane, const int64_t point[3],
                                     const Texels *texels)
{
    sim_report(sim, FINDING_OUT_OF_BOUNDS_GLOBAL, sim_line(sim),
               "%s %s a surface at (%d, %d, %d), and its size is %u bytes x %u x %u",
               name_of_lane(sim, lane).text, is_store(op) ? "wrote" : "read", (int)point[0],
               (int)point[1], (int)point[2], texels->width * texel_bytes(texels),
               texel_rows(texels), texel_slices(texels));
    sim_halt(sim, DEVICE_ILLEGAL_ADDRESS);
}

static void check_for_junk(Sim *sim, const Op *op, unsigned lane)
{
    for (unsigned input = 1; input < op->input_count; input++) {
        Doubt doubt = junk_of(sim->frame, op->in[input], lane);
        if (doubt.bits)
            junk_report(
                sim, doubt.origin, SEVERITY_ERROR,
                phrase("becomes an address on %s", position_words(sim_line(sim)).text).text);
    }
}

/* False if the lane's access is to be left out. */
static bool find_place(Sim *sim, const Op *op, const Row *rows, unsigned lane,
                       const TexelRequest *request, TexelPlace *place)
{
    const Texels *texels = request->texels;
    const Boundary boundary = op->form.mode >> TEXTURE_CHOICE_SHIFT;
    const int64_t bytes = request->bytes, row_bytes = (int64_t)texels->width * texel_bytes(texels);
    const int64_t last[3] = {(row_bytes / bytes - 1) * bytes, texel_rows(texels) - 1,
                             texel_slices(texels) - 1};
    int64_t point[3], within[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        point[axis] = (int32_t)rows[op->in[1 + axis]].lane[lane];
        bool is_past = point[axis] > last[axis] ||
                       (point[axis] < 0 && axis == 2 && op->form.mode & TEXTURE_LAYERED);
        within[axis] = is_past ? last[axis] : point[axis] < 0 ? 0 : point[axis];
    }
    if (point[0] % bytes)
        report_misalignment(sim, op, lane, (int32_t)point[0], request->bytes);
    bool is_inside = last[0] >= 0 && memcmp(point, within, sizeof point) == 0;
    if (!is_inside && boundary == BOUNDARY_TRAP)
        report_overrun(sim, op, lane, point, texels);
    *place = (TexelPlace){(uint32_t)within[0], (uint32_t)within[1], (uint32_t)within[2]};
    return is_inside || (boundary == BOUNDARY_CLAMP && last[0] >= 0);
}

static Op plain_access_of(const Op *op)
{
    Op access = *op;
    access.form.mnemonic = is_store(op) ? DO_st : DO_ld;
    access.input_count = 1;
    access.wide_inputs = 0;
    for (unsigned i = 0; is_store(op) && i < op->form.elements; i++) {
        access.wide_inputs |= (op[-1].wide_inputs >> i & 1) << access.input_count;
        access.in[access.input_count++] = op[-1].in[i];
    }
    return access;
}

static void access_surface(Sim *sim, const Op *op, Row *rows, const Texture *surface)
{
    TexelRequest request;
    const unsigned bytes = type_bytes(op->form.type) * op->form.elements;
    texels_start(&request, &surface->texels, bytes, bytes <= 4 && !surface->texels.depth ? 8 : 4);
    TexelPlace places[WARP_LANES];
    uint32_t lanes = 0;
    FOR_EACH_BIT (lane, sim->lanes) {
        if (sim->junk.is_followed)
            check_for_junk(sim, op, lane);
        lanes |= (uint32_t)find_place(sim, op, rows, lane, &request, &places[lane]) << lane;
    }
    Op access = plain_access_of(op);
    textures_give_zeros(op, rows, sim->lanes & ~lanes);
    texels_access(sim, op, rows, &access, lanes, places, &request);
    texels_note(&request, lanes, places);
    texels_count(sim, op, is_store(op) ? ACCESS_SURFACE_STORE : ACCESS_SURFACE_LOAD, &request, 1);
}

void run_surface_access(Sim *sim, const Op *op, Row *rows)
{
    textures_visit(sim, op, rows, true, access_surface);
}
