/* trace.h: what the warps of some blocks did, step by step, as plain data.
 *
 * A step is one warp's load, store or atomic, or its arrival at a barrier. Take 8 threads that run
 * `tile[t] = src[t]` on line 5, and `__syncthreads()` on line 6:
 *
 *     line 5  global load   lanes 0xff  src   offsets 0, 4, ... 28  with the values that came back
 *     line 5  shared store  lanes 0xff  tile  offsets 0, 4, ... 28  with the values that went
 *     line 6  barrier       lanes 0xff
 *
 * A whole launch would be far too long, so the simulator keeps the blocks that are worth a look.
 * Start from {0} with a request, give it to the simulator, and release it with trace_free. */
#ifndef DEVICE_TRACE_H
#define DEVICE_TRACE_H
#include "base/error.h"
#include "base/findings.h"
#include "device/device.h"
#include "device/traffic.h"
#include "ptx/types.h"

enum { TRACE_LANES = 32, TRACE_WARPS = 32, TRACE_VALUE_BYTES = 16, TRACE_NONE = -1 };

typedef struct {
    /* Keep the first, a middle and the last block of each kernel's first launches, and each block
     * in which something new goes wrong. */
    bool surveys;
    /* Keep this block of the first launches that have it, with many steps of this thread's warp. */
    bool has_thread;
    Dim3 block, thread;
    /* Keep the block that writes this byte of a lab's output. */
    bool has_output_byte;
    uint64_t output_byte;
} TraceRequest;

/* Something that a launch's addresses point into. */
typedef struct {
    char name[96];
    PtxSpace space;
    uint64_t address; /* in shared memory, the offset within the block's bytes */
    uint64_t bytes;
    size_t element_bytes;
    bool is_element_guessed; /* from the narrowest access */
    size_t pitch, row_bytes; /* 0 unless it is known to have rows */
    bool is_labs;
    int parameter; /* of the kernel, which points at its start; or TRACE_NONE */
} TraceArray;

typedef enum { STEP_ACCESS, STEP_BARRIER, STEP_WARP_BARRIER } StepKind;

typedef struct {
    StepKind kind;
    Position line;
    unsigned warp;
    unsigned phase; /* how many barriers the block had passed */
    uint32_t lanes;
    int finding; /* the FindingId that first showed here, or TRACE_NONE */
    int race;    /* the index of the race that it takes part in, or TRACE_NONE */

    /* The rest is for an access. */
    AccessKind access;
    PtxType type;
    int elements, bytes; /* of each lane */
    int cost, ideal;     /* of one request, in the unit of the access's kind */
    /* ptxas joins neighbouring shared accesses: this one stands for so many requests of that width,
     * which start that far from its own offsets. With no requests, another step pays for it. */
    int joined_requests, joined_bytes, joined_offset;
    uint32_t junk_lanes, stray_lanes; /* whose value nothing set; that are out of bounds */
    bool has_values;                  /* false for a load that ended the launch */
    uint16_t arrays[TRACE_LANES];
    int64_t offsets[TRACE_LANES]; /* in bytes from the start of the lane's array */
    uint8_t values[TRACE_LANES][TRACE_VALUE_BYTES];
} TraceStep;

typedef struct {
    Dim3 index;
    TraceStep *steps; /* in the order in which the simulator ran them */
    size_t step_count;
    uint64_t left_out[TRACE_WARPS]; /* each warp's steps beyond its share */
    bool lacks_stores;              /* some of those were stores */
    uint32_t notable_warps;         /* with a fault, the asked thread or the asked byte */
} TraceBlock;

typedef struct {
    uint64_t number; /* counts all launches from 1 */
    size_t kernel;   /* its index in the module */
    Dim3 grid, block;
    TraceArray *arrays;
    TraceBlock *blocks;
    size_t array_count, block_count;
} TraceLaunch;

typedef struct {
    Dim3 block;
    unsigned thread;
    Position line;
    bool writes;
} RaceSide;

typedef struct {
    FindingId finding;
    Position line; /* of the finding */
    uint64_t launch;
    size_t array;
    int64_t offset;
    RaceSide sides[2]; /* the one that the simulator ran first, then the other */
} TraceRace;

typedef struct {
    TraceRequest request;
    TraceLaunch *launches; /* those with a block that was kept */
    TraceRace *races;
    size_t launch_count, race_count;
    uint64_t all_launches;
    Dim3 last_grid, last_block; /* of the last of them */
    bool is_full;               /* it had no room for a block that it would have kept */
} Trace;

typedef struct {
    char text[160];
} TraceWords;

/* "1.5", "(1, 2)", "junk", or "?" if the access did not happen. */
TraceWords trace_value(const TraceStep *step, unsigned lane);
/* "tile[9]", or "src[2][7]" in an array with rows; "byte 6 of tile" between elements. */
TraceWords trace_place(const TraceArray *array, int64_t offset);
/* The asked thread's number within such a block; TRACE_NONE if the block has no such thread. */
int trace_asked_thread(const TraceRequest *request, Dim3 block);
bool trace_is_asked_block(const TraceRequest *request, Dim3 index);
bool trace_step_writes(const TraceStep *step);
/* Whether a step of that side's block holds its access. */
bool trace_step_is_side(const TraceStep *step, const TraceRace *race, const RaceSide *side);
/* An array that is local in the PTX is in registers after all if ptxas gave the kernel no stack. */
bool trace_step_is_in_registers(const TraceStep *step, int stack_bytes);
/* Sets the asked thread from "0:5" or "1,2:3,0". An index may stand in brackets, as in a report. */
bool trace_parse_thread(const char *text, TraceRequest *request, Error *error);
void trace_free(Trace *trace);

#endif
