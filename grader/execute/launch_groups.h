/* launch_groups.h: sorts one kernel's launches into a few groups of like ones.
 *
 * Launches are alike if they have one shape, do about as much work, and pay about the same for a
 * request on each busy line. So a timing loop of 500 launches is one group, and a sweep of strides
 * from 1 to 32 is eight: 4, 8 and so on to 28 sectors a request, and then all that take 32. Past
 * MOST_LAUNCH_GROUPS, or past MOST_LAUNCH_SIZES that differ in size alone, the two groups that
 * differ least are joined. */
#ifndef EXECUTE_LAUNCH_GROUPS_H
#define EXECUTE_LAUNCH_GROUPS_H
#include "device/device.h"
#include "device/estimate.h"

enum { MOST_LAUNCH_GROUPS = 10, MOST_LAUNCH_SIZES = 4 };

typedef struct {
    Dim3 grid, block;
    size_t dynamic_shared_bytes;
} LaunchShape;

/* What a launch's counts rest on. Launches that differ in this are never alike. */
typedef enum {
    BASIS_WHOLE,
    BASIS_UNFINISHED, /* the blocks that ran before it ended early */
    BASIS_SAMPLE,     /* scaled up from some of its blocks */
    BASIS_GUESS,      /* its addresses came from values that an earlier sample left out */
} CountBasis;

typedef struct {
    LaunchShape least, most; /* of its launches with the fewest and the most threads */
    CountBasis basis;
    bool is_mixed;    /* unlike launches were joined */
    size_t *launches; /* their numbers in the run, from 1 and in order */
    size_t launch_count;
    /* Sums over them. */
    uint64_t warp_instructions;
    double seconds, estimated_seconds;
    LineTable lines;
    Estimate longest;
} LaunchGroup;

/* In the order of their first launches. Start from {0}; release with launch_groups_free. */
typedef struct {
    LaunchGroup *items;
    size_t count;
} LaunchGroups;

/* Takes a group of one launch, and owns its arrays from then on. */
void launch_groups_add(LaunchGroups *groups, LaunchGroup launch);
void launch_groups_free(LaunchGroups *groups);

double launch_shape_threads(LaunchShape shape); /* of the whole grid */
/* Whether a request costs about the same in both, and has about as many lanes. */
bool launch_accesses_are_alike(const AccessCounts *one, const AccessCounts *other);

/* Adds "<<<4096, 32 x 8>>>", or "<<<1 to 64, 256>>>" for launches of several shapes. */
void launch_group_add_shape(const LaunchGroup *group, Text *out);
/* Adds "launch 3", "launches 3 and 5", "launches 3 to 9" or "7 launches from 3 to 40". */
void launch_group_add_numbers(const LaunchGroup *group, Text *out);

#endif
