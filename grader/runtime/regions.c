/* regions.c: a sorted table of address ranges. */
#include "runtime/regions.h"

#include <string.h>

#include "base/memory.h"
#include "device/touches.h"

static size_t count_up_to(const Regions *regions, uint64_t address)
{
    size_t low = 0, high = regions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (regions->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds(const Region *region, uint64_t address)
{
    return address - region->address < region->bytes;
}

Region *regions_add(Regions *regions, Region region)
{
    size_t index = count_up_to(regions, region.address);
    regions->items = memory_grow(regions->items, regions->count, sizeof region);
    Region *slot = &regions->items[index];
    memmove(slot + 1, slot, (regions->count++ - index) * sizeof region);
    *slot = region;
    regions->mirrored_count += region.is_mirrored;
    return slot;
}

void regions_remove(Regions *regions, const Region *region)
{
    size_t index = (size_t)(region - regions->items);
    regions->mirrored_count -= region->is_mirrored;
    if (region->kind != REGION_REGISTERED)
        regions->removed[regions->removed_count++ % REGIONS_REMEMBERED] = *region;
    memmove(&regions->items[index], region + 1, (--regions->count - index) * sizeof *region);
}

Region *regions_before(const Regions *regions, uint64_t address)
{
    size_t count = count_up_to(regions, address);
    return count > 0 ? &regions->items[count - 1] : NULL;
}

Region *regions_find(const Regions *regions, uint64_t address)
{
    Region *region = regions_before(regions, address);
    return region && holds(region, address) ? region : NULL;
}

Region *regions_find_span(const Regions *regions, uint64_t start)
{
    Region *region = regions_before(regions, start + 31);
    return region && touched_base(region->address) == start ? region : regions_find(regions, start);
}

/* Counting bytes where elements were meant overshoots by at most the size of an element. */
const Region *regions_overrun(const Regions *regions, uint64_t address)
{
    enum { LARGEST_ELEMENT_BYTES = 16 };
    const Region *region = regions_before(regions, address);
    if (!region || region->kind == REGION_REGISTERED || holds(region, address))
        return NULL;
    return (address - region->address) / LARGEST_ELEMENT_BYTES <= region->bytes ? region : NULL;
}

const Region *regions_find_removed(const Regions *regions, uint64_t address)
{
    for (size_t i = 0; i < REGIONS_REMEMBERED; i++)
        if (holds(&regions->removed[i], address))
            return &regions->removed[i];
    return NULL;
}

bool region_is_on_host(const Region *region)
{
    return region->kind >= REGION_MANAGED;
}

bool region_is_managed(const Region *region)
{
    return region->kind == REGION_MANAGED || region->kind == REGION_MANAGED_VARIABLE;
}

const char *region_noun(const Region *region)
{
    static const char *const nouns[] = {
        [REGION_DEVICE] = "device allocation",          [REGION_GRADERS] = "device buffer",
        [REGION_VARIABLE] = "device variable",          [REGION_MANAGED] = "managed allocation",
        [REGION_MANAGED_VARIABLE] = "managed variable", [REGION_PINNED] = "pinned allocation",
        [REGION_REGISTERED] = "registered host range",
    };
    return nouns[region->kind];
}
