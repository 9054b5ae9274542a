/* draft.h: what a topic uses to write one drill. */
#ifndef DRILL_DRAFT_H
#define DRILL_DRAFT_H
#include "device/trace.h"
#include "drill/drill.h"
#include "report/terminal_style.h"
#include "toolchain/program.h"

enum { DRAFT_LANES = 32, DRAFT_MOST_ARRAYS = 3 };

/* What the simulator saw of a draft's kernel. Its lines count from the kernel's first. */
typedef struct {
    const KernelResources *resources;
    Traffic traffic;
    /* One for each block that was traced, in order. That block is the first of its only launch. */
    Trace *traces;
    size_t trace_count;
} Sighting;

/* How one kind of question is answered from a run, and drawn. */
typedef struct {
    int (*measure)(Draft *draft, const Sighting *seen);
    void (*draw)(const Draft *draft, const Sighting *seen, const Terminal *terminal);
    enum { TRACE_NO_RUN, TRACE_FIRST_BLOCK, TRACE_ALL_BLOCKS } traces;
} View;

struct Draft {
    Random *random;
    const Architecture *architecture;

    /* The kernel is named k. It takes only pointers, which get zeroed arrays of 64 KB. */
    Text code;
    int line_count;
    const char *parameters[DRAFT_MOST_ARRAYS];
    Dim3 grid, block;
    int dynamic_bytes;

    char question[600];
    int expected; /* by reasoning about the source */
    const View *view;
    int line; /* the question is about the accesses of this kind on this line */
    AccessKind access;
    /* For a view that draws arrays as matrices. */
    struct DraftMatrix {
        const char *name;
        int rows, columns;
    } matrices[2];
};

/* Opens `k(const TYPE *in, TYPE *out)` with `t = threadIdx.x`, for one block of so many threads. */
void draft_begin(Draft *draft, const char *type, int threads);
/* The same with `x` and `y` in place of `t`, on floats. */
void draft_begin_2d(Draft *draft, int width, int height);
/* Adds lines to the kernel's body, and returns the number of the last. */
int draft_add(Draft *draft, const char *format, ...) PRINTF_LIKE(2);
void draft_ask(Draft *draft, const View *view, AccessKind access, const char *format, ...)
    PRINTF_LIKE(4);
int draft_draw(Draft *draft, int low, int high);
#define DRAFT_PICK(draft, ...)              \
    ((const int[]){__VA_ARGS__}[draft_draw( \
        (draft), 0, (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int)) - 1)])
/* What one warp's access costs, where lane n takes element `elements[n]`; below 0, it is idle. */
int draft_sectors(const int elements[DRAFT_LANES], int element_bytes);
int draft_wavefronts(const int elements[DRAFT_LANES], int element_bytes);

/* views.c. The first six look at the draft's line. */
extern const View view_sectors, view_banks;
extern const View view_requests, view_request_costs, view_strays; /* as a table of warps */
extern const View view_busiest_address;
extern const View view_global_floats; /* that the launch loads */
extern const View view_shared_floats; /* that thread 0 loads */

/* The topics' levels, in access_drills.c, launch_drills.c, race_drills.c and design_drills.c. */
typedef void DraftWriter(Draft *draft);
DraftWriter sectors_strided, sectors_shifted, sectors_of_rows;
DraftWriter banks_strided, banks_of_a_tile, banks_wide;
DraftWriter launch_guard, launch_guard_2d, launch_overrun;
DraftWriter occupancy_by_shared, occupancy_by_registers, occupancy_by_all;
DraftWriter races_short, races_long, races_with_reuse;
DraftWriter reductions_contention, reductions_divergence, reductions_conflicts;
DraftWriter tiles_none, tiles_shared, tiles_in_registers;

#endif
