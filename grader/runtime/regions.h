/* regions.h: the memory that the runtime knows, by address. Any other address is the host's own. */
#ifndef RUNTIME_REGIONS_H
#define RUNTIME_REGIONS_H
#include "device/device.h"

typedef enum {
    /* On the device alone. */
    REGION_DEVICE,
    REGION_GRADERS,
    REGION_VARIABLE,
    /* In the process, with a twin on the device that is only up to date while a kernel runs. */
    REGION_MANAGED,
    REGION_MANAGED_VARIABLE,
    REGION_PINNED,
    REGION_REGISTERED, /* the one kind whose twin has another address */
} RegionKind;

typedef struct {
    uint64_t address;
    size_t bytes;
    RegionKind kind;
    DeviceAddress twin; /* where the device has it; 0 for registered memory that no kernel needs */
    bool is_mirrored;   /* kernels on a GPU may use it, so it is copied round every launch */
    /* For messages: the calls that made it and that last filled it, and their sites. */
    uint32_t made_by, made_at, filled_by, filled_at;
    size_t filled_row_bytes;
} Region;

enum { REGIONS_REMEMBERED = 64 };

/* Start from {0}; free the items. Pointers to regions last until the next addition or removal. */
typedef struct {
    Region *items; /* sorted by address */
    size_t count;
    size_t mirrored_count;
    Region removed[REGIONS_REMEMBERED]; /* the latest, to recognise a stale pointer */
    size_t removed_count;
} Regions;

Region *regions_add(Regions *regions, Region region);
void regions_remove(Regions *regions, const Region *region);
Region *regions_find(const Regions *regions, uint64_t address);    /* that holds it, or NULL */
Region *regions_find_span(const Regions *regions, uint64_t start); /* of a Touched; or NULL */
/* The last one that starts at or before the address, or NULL. */
Region *regions_before(const Regions *regions, uint64_t address);
/* The same, but only if the address looks like an overrun of it. */
const Region *regions_overrun(const Regions *regions, uint64_t address);
const Region *regions_find_removed(const Regions *regions, uint64_t address);

bool region_is_on_host(const Region *region);
bool region_is_managed(const Region *region);
const char *region_noun(const Region *region); /* "device allocation" */

#endif
