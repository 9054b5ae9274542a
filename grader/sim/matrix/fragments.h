/* fragments.h: which lane holds which element of a matrix, and who fetches it from memory.
 *
 * The 32 lanes of a warp hold a matrix together, and a lane's share is its fragment. The matrix is
 * cut into patches of 8 lines. Four lanes share a line, and each holds a few neighbouring elements.
 * The left factor of a 16 x 16 x 16 product of halves has four patches, one for each register:
 *
 *              columns 0-7                  columns 8-15
 *     row 0    lanes 0 0 1 1 2 2 3 3        the same lanes
 *     row 1    lanes 4 4 5 5 6 6 7 7
 *     ...      register 0                   register 2
 *     row 8    register 1                   register 3
 *
 * In the right factor, the lines are columns. CUDA documents these layouts for mma.sync. Those of
 * wmma, and the loads that ptxas makes of it, are the ones seen on an H100. */
#ifndef SIM_MATRIX_FRAGMENTS_H
#define SIM_MATRIX_FRAGMENTS_H
#include "sim/form.h"
#include "sim/lanes.h"

enum {
    MOST_FRAGMENT_ROWS = 16,
    MOST_MATRIX_ELEMENTS = 512,
    MOST_TILE_ACCESSES = 16,
    ROW_BYTES = sizeof(Row),
};

typedef enum { LEFT_FACTOR, RIGHT_FACTOR, MATRIX_SUM } MatrixRole;

/* An m x k matrix times a k x n one. */
typedef struct {
    unsigned m, n, k;
} ProductShape;

typedef struct {
    unsigned lines, length; /* the length of a line, in elements */
    unsigned element_bytes;
    unsigned run;     /* the neighbours that one lane holds */
    unsigned stacked; /* so many patches lie below each other before the next one beside them */
    bool lines_are_columns;
} Layout;

Layout layout_of(ProductShape shape, MatrixRole role, PtxType type);
unsigned layout_rows(const Layout *layout); /* that the fragments fill */
/* Where an element lies in those rows, in bytes from their start. */
unsigned layout_place(const Layout *layout, unsigned line, unsigned position);

/* One load or store of a warp. Each lane's bytes lie in one line of a tile in memory. */
typedef struct {
    uint32_t lanes;
    unsigned bytes;
    Row line, offset;
} TileAccess;

/* How fragments get to or from memory. The accesses' values fill rows, one access after another. */
typedef struct {
    TileAccess accesses[MOST_TILE_ACCESSES];
    unsigned access_count;
    /* For each byte of the fragments' rows, its place in those of the accesses. */
    uint16_t places[MOST_FRAGMENT_ROWS * ROW_BYTES];
} TilePlan;

/* `crosses`: the lines in memory run across those of the layout. `by_rows`: as ldmatrix does it,
 * in which a lane names 16 bytes. */
void tile_plan(const Layout *layout, bool crosses, bool by_rows, TilePlan *plan);

static inline unsigned rows_for_bytes(unsigned bytes)
{
    return (bytes + 3) / 4;
}

/* The place of one byte of a lane's value, which starts in that row. */
static inline unsigned place_of_lanes_byte(unsigned row, unsigned lane, unsigned byte)
{
    return (row + byte / 4) * ROW_BYTES + 4 * lane + byte % 4;
}

#endif
