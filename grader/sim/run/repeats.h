/* repeats.h: spares a timing loop all but its first launch.
 *
 * What a launch does follows from its kernel, shape and parameters, and from the pages that it
 * reads. So a launch leaves a Memo: the fingerprints that those pages had, the images of the pages
 * that it changed, and its counts, estimate, touches and printed text. A later launch that matches
 * a memo gets all that put back, and does not run.
 *
 *     memset(c); add<<<...>>>(a, b, c);      runs; it reads a and b, and writes all of c
 *     memset(c); add<<<...>>>(a, b, c);      a and b are as they were: c gets its images back
 *     memcpy(a, the same bytes); add(...)    a has the same fingerprints again: likewise
 *     scale<<<...>>>(a); scale<<<...>>>(a)   both run, since the first changed what it read
 *
 * A launch leaves no memo if it fails, makes a new finding, allocates, or sets `is_unrepeatable`,
 * as any op must that depends on something else. With no forgets_writers, all these do nothing. */
#ifndef SIM_RUN_REPEATS_H
#define SIM_RUN_REPEATS_H
#include "sim/machine.h"

/* Before each launch. True if it is done, and sim->result is filled. It may halt. */
bool repeats_start_launch(Sim *sim);
void repeats_end_launch(Sim *sim, DeviceStatus status); /* also after a halt */

/* The running launch comes to this page for the first time. */
void repeats_note_page(Sim *sim, const Allocation *allocation, Page *page);
void repeats_note_printed(Sim *sim, const Text *printed);
void repeats_note_free(Sim *sim, const Allocation *allocation);
/* Drops the memos that were used longest ago, until they fit their share of memory. */
void repeats_make_room(Sim *sim);
/* Drops them all. Call it when something outside the heap changes that kernels can see. */
void repeats_forget(Sim *sim);

#endif
