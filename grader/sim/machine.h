/* machine.h: the simulator's state, which all of its parts share.
 *
 * Blocks run one after another. Within one, a warp runs until it waits, and within a warp the
 * lanes that are at the same place run together as a Path. A fault that ends the launch jumps
 * straight back to the device operation, so no handler holds memory of its own. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H
#include <setjmp.h>

#include "sim/addresses.h"
#include "sim/listener.h"
#include "sim/memory/heap.h"
#include "sim/memory/order.h"
#include "sim/memory/read_log.h"
#include "sim/memory/strips.h"

/* With trace_values, the lanes of a row whose value came from a global load. */
typedef struct {
    uint32_t direct, via_shared;
} Taint;

/* The doubts of one row. For a register, only those of `lanes` count. */
typedef struct {
    Doubt lane[WARP_LANES];
    uint32_t lanes;
    bool is_predicate;
} RowDoubts;

/* One call of a function, made by some lanes of a warp together. */
struct Frame {
    Row *rows;
    Taint *taints;           /* one for each row; NULL without trace_values */
    RowDoubts *doubts;       /* one for each row; NULL until junk is followed */
    uint32_t *local_writers; /* for each row of the local arrays, the lanes that have set it */
    Routine *routine;
    Frame *caller;           /* or the next spare frame */
    const Block *call_block; /* where the caller waits */
    uint32_t lanes;          /* that are in it, or in a call that it made */
    uint32_t depth;
    uint32_t masked_lanes; /* what MASK_ROW says */
    size_t reserved_bytes;
};

typedef enum { PATH_READY, PATH_AT_BARRIER, PATH_AT_COLLECTIVE } PathState;

/* A ready path is about to run its block; one that waits is at that block's last op. */
typedef struct {
    Frame *frame;
    Block *block;
    uint32_t lanes, rank;
    PathState state;
    const Routine *callee; /* that it has just left, if it called that through a pointer */
} Path;

/* One lane's asynchronous copy into shared memory, until something waits for it. */
typedef struct {
    Stamp issued;
    uint32_t offset, bytes;
    uint32_t group;   /* how many groups the lane had committed before it */
    uint32_t barrier; /* the shared address of the mbarrier that it reports to, or 0 */
    bool is_bulk;
} PendingCopy;

typedef struct {
    PendingCopy *copies;
    size_t copy_count;
    uint32_t committed[WARP_LANES];
    Row thread_index[3];
    Path paths[WARP_LANES];
    unsigned index, path_count;
    uint64_t ops_run;
    uint32_t live_lanes;
    uint32_t spinning_lanes; /* they let the others go first */
    uint32_t meeting_lanes;  /* they wait at a collective */
    bool has_started;
} Warp;

typedef struct {
    uint32_t arrived_warps, waiting_warps;
    uint32_t threads; /* that it waits for; 0: all that are left */
    Path first;       /* to arrive */
    unsigned first_thread;
    Knowledge knowledge;
} Barrier;

enum { BARRIER_COUNT = 16 };

/* The block that is running. */
typedef struct {
    Warp warps[MOST_WARPS];
    Dim3 index;
    uint64_t number, ordinal; /* in the grid, and among the blocks that have started */
    uint32_t live_warps, ready_warps, busy_barriers; /* a bit each */
    uint32_t parked_warps;                           /* they wait at grid.sync(); see grid.h */
    uint64_t grid_arrivals;
    uint64_t loaded_bytes, stored_bytes, input_bytes; /* see SimLaunch */
    Barrier barriers[BARRIER_COUNT];
    Stamp started_at, last_exit;
    uint64_t idle_turns;
    bool
        polls_memory; /* in those turns, a thread has waited for something other than an mbarrier */
    bool is_followed; /* by the listener */
    bool has_waited;  /* a thread has polled, or used an atomic, and so may have taken its turn */
    /* A barrier that was passed after some threads had returned, and one of them. */
    int deserted_line;
    unsigned deserter;
} ThreadBlock;

typedef struct {
    Page page;
    /* With trace_values, for each byte that came from a global load: 1 + the thread that stored it.
     */
    uint16_t *taints;
    struct ExternUse *extern_uses; /* for each byte, if the kernel has several extern arrays */
    ReadLog *log;
    Window windows[1 << (32 - WINDOW_SHIFT)];
    uint32_t bytes, touched_bytes;
    uint32_t quiet_low, quiet_high; /* these bytes were all written before the last barrier */
    Stamp written_at;               /* of the latest store */
    /* Each block starts with junk in every byte, and no store is pending. So a word that holds
     * anything else has been written. */
    bool starts_as_junk;
} SharedMemory;

typedef struct ParkedBlock ParkedBlock;

/* The blocks of the running launch. See grid.h. */
typedef struct {
    ParkedBlock **parked;
    size_t parked_count;
    uint64_t started_blocks, phase, arrivals;
    Position line; /* of the latest arrival */
} Grid;

typedef struct Malloc Malloc;

/* See kernel_heap.h. */
typedef struct {
    Malloc *mallocs; /* by address */
    size_t count;
    uint64_t used_bytes;
    Position refused_on;
} KernelHeap;

/* Where a piece of junk came from. */
typedef struct {
    FindingId id;
    int line;
    unsigned thread, element_bytes;
    uint64_t place; /* an address, a shared or local offset, or a lane */
    bool may_be_padding;
} JunkOrigin;

typedef struct {
    bool is_followed;    /* in the running block */
    JunkOrigin *origins; /* of that block */
    FindingList stored;  /* about the junk in global memory, should it reach the host */
    size_t origin_count, doubtful_pages, twin_count;
    Row *twins;
    const Op *misled; /* the access whose address was junk */
} Junk;

/* Where in the list this launch has put a finding. */
typedef struct {
    int line;
    uint32_t index_plus_one;
} Reported;

enum { REPORTED_LINES = 16 };

typedef struct Recorder Recorder;
typedef struct SimTexture SimTexture;
typedef struct Repeats Repeats;

struct Sim {
    Device device;
    SimOptions options;

    /* What is running. `op` is only set on the way to a finding. */
    uint32_t lanes;
    Warp *warp;
    Frame *frame;
    Block *code;
    const Op *op;
    uint64_t spent, pause_at; /* toward the instruction limit */
    bool is_watching;         /* all ops go through watch_op */
    bool is_recording;        /* the running block; see recorder.h */

    DecodedKernel *program;
    Launch launch;
    SimLaunch *result;
    uint8_t *parameters;
    uint64_t launch_blocks, launch_number, reserved_bytes;
    uint32_t launch_attempts; /* repeats and failures too */
    uint64_t launches_bytes;  /* what `launches` has reserved */
    Text printed;
    double progress_shown_at;
    Reported reported[FINDING_COUNT][REPORTED_LINES];
    jmp_buf halt;
    DeviceStatus halt_status;
    const char *obstacle; /* to an estimate of this launch, or NULL */

    Heap heap;
    KernelHeap kernel_heap;
    Strips strips;
    uint8_t blank[PAGE_BYTES]; /* stands in for a page that has no data */
    Order order;
    SharedMemory shared;
    ThreadBlock block;
    Grid grid;
    Junk junk;
    SimHost host;
    bool notes_touches, notes_kept_values, has_one_stream;
    bool borrows_touches; /* from a memo; see repeats.h */
    Touched *touches;
    uint32_t *earlier_touch; /* for each of those, 1 + the one before it in its page, or 0 */
    size_t touch_count;
    Finding padding_read;
    SimSample sample;
    SimStop stop;
    Recorder *recorder;
    Repeats *repeats;
    uint64_t spared;      /* what repeated launches would have added to `spent` */
    bool is_unrepeatable; /* the running launch; see repeats.h */
    /* Each is NULL until it is needed. */
    struct Sampling *sampling;
    struct Probe *probe; /* see stopping.h */
    struct FloatWatch *float_watch;

    uint64_t *variable_addresses; /* of the module's global and constant variables */
    bool variables_fit;
    DecodedKernel **programs; /* by the kernel's index */
    Frame **frames;
    SimLaunch *launches;
    size_t frame_count, launch_count;
    Traffic copy_traffic;
    SimTexture *textures; /* and surfaces */
    size_t texture_count;
};

/* What work that is slow to simulate adds to `spent`, in instructions. */
enum { CHARGE_WARP_START = 8, CHARGE_LANE_BY_LANE = 8, CHARGE_PRINTF = 32, CHARGE_MADE_PAGE = 128 };

/* faults.c. Findings go to the line of sim->op unless a line is given. */
_Noreturn void sim_halt(Sim *sim, DeviceStatus status);
_Noreturn void sim_time_out(Sim *sim);
_Noreturn void sim_unsupported(Sim *sim, const char *what);
void sim_note_guess(Sim *sim); /* see SimSample */
/* Counts host memory toward the limit, or halts. */
void sim_reserve(Sim *sim, uint64_t bytes);
int sim_line(const Sim *sim);
/* Counts one more of a finding that this launch has already made; false if it has not. */
bool sim_repeats(Sim *sim, FindingId id, int line);
void sim_report(Sim *sim, FindingId id, int line, const char *format, ...) PRINTF_LIKE(4);
/* Gives a better hint to a finding that has just had its first occurrence. */
void sim_hint(Sim *sim, FindingId id, int line, const char *hint);
/* Builds the message only if it is new. */
#define REPORT(sim, id, line, ...) \
    (sim_repeats((sim), (id), (line)) ? (void)0 : sim_report((sim), (id), (line), __VA_ARGS__))

/* What a page's records count toward that limit: as much as they could take if none were packed. */
INLINE uint64_t sim_limited_bytes(const Sim *sim, uint64_t bytes)
{
    return sim->options.forgets_writers ? 0 : bytes;
}

INLINE bool sim_is_out_of_time(const Sim *sim)
{
    return sim->options.instruction_limit && sim->spent > sim->options.instruction_limit;
}

/* Whether the host or another stream could change what the running launch has touched. */
INLINE bool sim_has_company(const Sim *sim)
{
    return sim->touch_count > 0 && (sim->heap.hosts_count > 0 || !sim->has_one_stream);
}

INLINE void sim_set_lanes(Sim *sim, uint32_t lanes)
{
    sim->lanes = lanes;
    if (sim->frame->masked_lanes != lanes)
        row_from_mask(&sim->frame->rows[MASK_ROW], lanes);
    sim->frame->masked_lanes = lanes;
}

/* The stamps around a cell of a page that has cells. Valid until the next call. */
INLINE Cells *page_cells(Sim *sim, Page *page, uint32_t cell)
{
    if (page->cells)
        return page->cells;
    uint32_t entry = page->strips[cell / STRIP_CELLS];
    return entry & STRIP_IS_OPEN ? &sim->strips.open[entry - STRIP_IS_OPEN]->cells
                                 : strips_open(sim, page, cell / STRIP_CELLS);
}

/* For a plain store, which learns nothing from the page. */
INLINE Page *allocation_page_to_store(Sim *sim, Allocation *allocation, uint64_t offset)
{
    size_t index = offset >> PAGE_SHIFT;
    if (allocation->pages && allocation->pages[index].seen_in == sim->heap.epoch)
        return &allocation->pages[index];
    return allocation_come_to_page(sim, allocation, index, false);
}

INLINE Page *allocation_page(Sim *sim, Allocation *allocation, uint64_t offset)
{
    size_t index = offset >> PAGE_SHIFT;
    if (allocation->pages && allocation->pages[index].read_in == sim->heap.epoch)
        return &allocation->pages[index];
    return allocation_come_to_page(sim, allocation, index, true);
}

INLINE unsigned sim_thread(const Sim *sim, unsigned lane)
{
    return sim->warp->index * WARP_LANES + lane;
}

INLINE uint32_t op_guard_lanes(const Op *op, const Row *rows)
{
    return rows[op->guard].lane[0] ^ op->guard_flip;
}

INLINE uint32_t op_predicate(const Op *op, const Row *rows, unsigned input)
{
    return rows[op->in[input]].lane[0] ^ all_ones_if(op->negated_inputs >> input & 1);
}

INLINE uint64_t op_input(const Op *op, const Row *rows, unsigned input, unsigned lane)
{
    const Row *row = &rows[op->in[input]];
    return op->wide_inputs >> input & 1 ? row_wide(row, lane) : row->lane[lane];
}

INLINE void op_output(const Op *op, Row *rows, unsigned output, unsigned lane, uint64_t value)
{
    Row *row = &rows[op->out[output]];
    row[0].lane[lane] = (uint32_t)value;
    if (op->wide_outputs >> output & 1)
        row[1].lane[lane] = (uint32_t)(value >> 32);
}

/* Gives every active lane the same value. */
INLINE void op_output_all(const Op *op, Row *rows, unsigned output, uint64_t value)
{
    Row same;
    for (int half = 0; half <= (op->wide_outputs >> output & 1); half++) {
        row_fill(&same, (uint32_t)(value >> 32 * half));
        row_blend(&rows[op->out[output] + half], &same, &rows[MASK_ROW]);
    }
}

INLINE void predicate_set(Row *predicate, uint32_t lanes, uint32_t value)
{
    predicate->lane[0] = blend(lanes, value, predicate->lane[0]);
}

#endif
