/* grid.h: grid.sync(), for which the blocks of a cooperative launch have to exist all at once.
 *
 * Cooperative groups build it from a __syncthreads(), an atomic by which one thread arrives at a
 * word of the driver's, a loop in which it waits for that word to flip, and a __syncthreads(). The
 * simulator plays the word. A block that waits for it is parked, with its registers and its shared
 * memory, and the next block starts. When all have arrived, they go on one after another:
 *
 *     phase 0    block 0 up to the grid.sync(), block 1 up to it, block 2 up to it
 *     phase 1    block 0 from there on,         block 1 from there on, ...
 *
 * For the race check each phase is a launch of its own. So nothing races with an earlier phase, and
 * within one the blocks are as unordered as ever. */
#ifndef SIM_RUN_GRID_H
#define SIM_RUN_GRID_H
#include "sim/machine.h"

/* The handler of a volatile or atomic access that may be one to that word. */
void run_unless_grid_barrier(Sim *sim, const Op *op, Row *rows);
bool grid_is_barrier(const Sim *sim, const Op *op, const Row *rows); /* whether it is */

/* Puts away the running block, which has just started and waits. Its place is left empty. */
void grid_park_block(Sim *sim);
void grid_run_phases(Sim *sim); /* once every block has started */
void grid_end_launch(Sim *sim); /* also after a halt */

#endif
