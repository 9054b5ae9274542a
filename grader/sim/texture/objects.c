/* objects.c: the simulator's texture and surface objects. A handle is an index plus one. */
#include <inttypes.h>

#include "base/memory.h"
#include "sim/memory/places.h"
#include "sim/run/repeats.h"
#include "sim/texture/textures.h"

struct SimTexture {
    Texture texture;
    bool is_destroyed;
};

DeviceStatus textures_add(Device *device, const Texture *texture, uint64_t *handle)
{
    Sim *sim = (Sim *)device;
    APPEND(sim->textures, sim->texture_count)->texture = *texture;
    *handle = sim->texture_count;
    return DEVICE_OK;
}

DeviceStatus textures_remove(Device *device, uint64_t handle, bool is_surface)
{
    Sim *sim = (Sim *)device;
    if (handle - 1 >= sim->texture_count ||
        sim->textures[handle - 1].texture.is_surface != is_surface)
        return DEVICE_INVALID_VALUE;
    sim->textures[handle - 1].is_destroyed = true;
    repeats_forget(sim);
    return DEVICE_OK;
}

void textures_give_zeros(const Op *op, Row *rows, uint32_t lanes)
{
    FOR_EACH_BIT (lane, lanes)
        for (unsigned i = 0; i < op->output_count; i++)
            op_output(op, rows, i, lane, 0);
}

static const Texture *find_object(Sim *sim, uint64_t handle, bool wants_surface)
{
    const SimTexture *own = handle - 1 < sim->texture_count ? &sim->textures[handle - 1] : NULL;
    if (own && !own->is_destroyed && own->texture.is_surface == wants_surface)
        return &own->texture;
    REPORT(sim, FINDING_TEXTURE_USE, sim_line(sim), "%s used %" PRIu64 " as a %s object, %s",
           name_of_lane(sim, first_lane(sim->lanes)).text, handle,
           wants_surface ? "surface" : "texture",
           !own                ? "and no such object was created"
           : own->is_destroyed ? "and that object has been destroyed"
           : wants_surface     ? "and it is a texture object"
                               : "and it is a surface object");
    return NULL;
}

void textures_visit(Sim *sim, const Op *op, Row *rows, bool wants_surface,
                    void (*visit)(Sim *, const Op *, Row *, const Texture *))
{
    const uint32_t all = sim->lanes;
    sim->op = op;
    sim->obstacle = "the kernel uses a texture or a surface, whose units the model lacks";
    for (uint32_t left = all; left; left &= ~sim->lanes) {
        uint64_t handle = op_input(op, rows, 0, first_lane(left));
        uint32_t lanes = 0;
        FOR_EACH_BIT (lane, left)
            lanes |= (uint32_t)(op_input(op, rows, 0, lane) == handle) << lane;
        sim_set_lanes(sim, lanes);
        const Texture *texture = find_object(sim, handle, wants_surface);
        if (texture)
            visit(sim, op, rows, texture);
        else
            textures_give_zeros(op, rows, lanes);
    }
    sim_set_lanes(sim, all);
}
