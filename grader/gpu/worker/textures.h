/* textures.h: the worker's texture and surface objects.
 *
 * labcheck keeps an array's texels in a plain allocation. A card needs a real array, so each such
 * allocation gets one as its twin, which is brought up to date round the launches. */
#ifndef GPU_WORKER_TEXTURES_H
#define GPU_WORKER_TEXTURES_H
#include "device/texture.h"

bool textures_add(const Texture *texture, uint64_t *handle);
bool textures_remove(uint64_t handle, bool is_surface);
bool textures_release(DeviceAddress allocation); /* frees its twin, if it has one */
bool textures_clear(void);

void textures_note_write(DeviceAddress address); /* by a copy or a fill */
/* These queue the copies to the twins that are out of date, and back from those with surfaces. */
bool textures_before_launch(void);
bool textures_after_launch(void);

#endif
