/* counts.h: the measures that rubrics take of a trial's traffic, and the lines behind bad ones.
 * Each is summed over all launches and related to the problem's size, which no extra work changes.
 */
#ifndef LAB_COUNTS_H
#define LAB_COUNTS_H
#include "lab/marking.h"
#include "sim/cost.h"
#include "sim/lanes.h"

double counts_load_sectors(const Trial *trial);
double counts_store_sectors(const Trial *trial); /* atomics too */
/* Against reading the inputs once, and writing the output once. */
double counts_load_ratio(const Trial *trial);
double counts_store_ratio(const Trial *trial);
/* Wavefronts above the ideal. A pairing cost (see AccessCounts) counts a quarter. */
double counts_conflicts(const Trial *trial);
/* The share of neighbouring lanes whose global accesses are rows apart, from 0 to 1. */
double counts_leaps(const Trial *trial, AccessKind kind);
/* The cost above that of full warps on well-placed data: a warp of one lane replays too. */
double counts_replays(const Trial *trial, AccessKind kind);
double counts_active_lanes(const Trial *trial, AccessKind kind); /* of an average request */
double counts_per_warp_of_outputs(const Trial *trial, double count);

/* Each adds a finding on the line that wastes most. */
void blame_idle_lanes(Marking *marking, const Trial *trial, AccessKind kind);
void blame_loads(Marking *marking, const Trial *trial);  /* serial, scattered or repeated */
void blame_stores(Marking *marking, const Trial *trial); /* scattered or repeated */
void blame_scatter(Marking *marking, const Trial *trial, AccessKind kind);
void blame_leaps(Marking *marking, const Trial *trial, AccessKind kind);
void blame_conflicts(Marking *marking, const Trial *trial);
void blame_constant_reads(Marking *marking, const Trial *trial);

#endif
