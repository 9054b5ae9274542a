/* steps.h: the ops that matrix instructions are made of, besides moves, loads and stores.
 *
 * They have too many operands for an op to name. So those are first moved to a run of rows, the
 * stage, and the op's `matrix` says what to do there. Its `detail` is the stage's first row. */
#ifndef SIM_MATRIX_STEPS_H
#define SIM_MATRIX_STEPS_H
#include "sim/matrix/product.h"
#include "sim/program.h"

/* A rearrangement reads the first half of the stage, and writes the second. */
enum { STAGE_ROWS = 48, STAGE_HALF = STAGE_ROWS / 2 };

typedef struct {
    unsigned row_count;
    uint16_t sources[MOST_FRAGMENT_ROWS * ROW_BYTES]; /* of each byte of those rows */
} Rearrangement;

union MatrixStep {
    Rearrangement rearrangement;
    Product product;
    TileAccess access;
};

/* Sees that all 32 lanes are there. With a `detail` of 1, it orders their accesses as well. */
void run_whole_warp(Sim *sim, const Op *op, Row *rows);
/* Gives each lane's bytes from the tile's start. The input is the stride, in `detail` bytes each.
 */
void run_tile_offsets(Sim *sim, const Op *op, Row *rows);
void run_rearrangement(Sim *sim, const Op *op, Row *rows);
void run_product(Sim *sim, const Op *op, Row *rows);

#endif
