/* program.h: a kernel and the functions it calls, decoded for execution.
 *
 * Every operand is a row of the running function's frame, constants included. A frame's rows are
 * the fixed ones below, then registers, local variables, parameters of calls, and constants. */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H
#include "device/touches.h"
#include "device/traffic.h"
#include "ptx/module.h"
#include "sim/form.h"
#include "sim/lanes.h"

typedef uint32_t RowIndex;

enum {
    ZERO_ROW = 0, /* two rows; stands for any operand that is left out */
    SINK_ROW = 2, /* two rows */
    MASK_ROW = 4, /* all ones in each active lane */
    CARRY_ROW,
    FIXED_ROWS,
};

/* The operands of an arithmetic op in one lane, each extended to 64 bits as its type says. */
typedef struct {
    uint64_t a, b, c, d;
    uint64_t second; /* receives a second result, such as the carry */
} Values;
typedef uint64_t (*Evaluator)(const Form *form, Values *values);

/* How a warp's addresses lie relative to its first active lane's. An op mostly meets the same
 * shape again and again, which makes its bounds and its cost known without a look at each lane. */
typedef struct {
    Row delta; /* signed; 0 in inactive lanes */
    uint32_t lanes;
    AccessKind kind;
    int32_t lowest, highest;
    uint32_t delta_bits; /* of all deltas, ORed */
    /* If the lanes form a few such runs at rising addresses, the first lane of each; or else 0. */
    uint32_t run_starts;
    bool is_dense;    /* neighbouring lanes access whole elements, in order and with no gap */
    bool is_word_run; /* 32 lanes access 32 words in order */
    uint8_t ideal, cost[32];     /* by the first address modulo 32; 0 until known */
    uint8_t leaps, pairing_cost; /* see Cost */
    uint32_t logged_as;          /* see read_log.h */
    uint64_t logged_in;
} Shape;

/* What a load, store or atomic needs besides its operands. */
typedef struct {
    Shape shape;
    uint64_t offset;
    uint8_t element_bytes, bytes;
    uint8_t used_elements; /* a bit each: the rest of a widened load goes unchecked */
    bool is_store, is_atomic;
    bool is_free;           /* it costs no traffic: a parameter, as a rule */
    bool is_poll;           /* its result decides whether a loop goes on */
    bool is_update;         /* a volatile store of what a volatile load from there led to */
    bool signals_host;      /* see Touched */
    bool is_mbarrier;       /* it acts on the word of one */
    bool may_join_grid;     /* it may be part of grid.sync(); see grid.h */
    bool moves_matrix_rows; /* as ldmatrix does: eight lanes at a time, whatever they read */
    bool is_async;          /* the store of an asynchronous copy */
    RowIndex byte_row;      /* of a load that may stop short: a row for it to work in; else 0 */
    const PtxVariable *extern_array; /* that it goes through, if the kernel has several */
    Touch touch, shared_touch;
    PtxMachineAccesses machine;
    /* What ptxas makes of a shared access: this many requests of this width, this far off. */
    uint8_t fused_requests, fused_bytes;
    int8_t fused_offset;
    uint8_t round_mask;   /* if several rounds of a loop share that request: its bytes, less 1 */
    size_t allocation;    /* index of the last one that it touched: only a hint */
    uint64_t last_offset; /* in that one: likewise */
    uint64_t last_poll;
    unsigned same_polls;
    uint32_t number; /* in its kernel */
} Site;

/* Of the rounds that share a request, the one that reads its first bytes pays. */
static inline unsigned site_shared_requests(const Site *site, uint32_t address)
{
    return (address + (uint32_t)site->fused_offset) & site->round_mask ? 0 : site->fused_requests;
}

typedef enum {
    FLOW_ON, /* to the next op of its block */
    FLOW_BRANCH,
    FLOW_RESUME, /* its handler schedules the lanes, which later go on with the next block */
    FLOW_END,    /* the lanes leave the function */
} Flow;

typedef struct Routine Routine;
typedef union MatrixStep MatrixStep;

/* Rows of a frame that hold one parameter of a call. */
typedef struct {
    RowIndex first;
    uint32_t count;
} RowSpan;

typedef struct {
    Routine *callee; /* NULL: the op's first input points at it */
    RowSpan *spans;  /* results, then arguments */
    size_t result_count, span_count;
} FunctionCall;

enum { MOST_OUTPUTS = 4, MOST_INPUTS = 5 };

/* A memory op's first input is its address, and the rest are the values that it stores. */
struct Op {
    Handler run;
    RowIndex out[MOST_OUTPUTS], in[MOST_INPUTS];
    uint8_t output_count, input_count;
    uint8_t wide_outputs, wide_inputs, negated_inputs; /* a bit for each operand */
    uint8_t spare_bits;                                /* of a 32-bit row, above the inputs' type */
    uint32_t detail;                                   /* whatever else its handler needs */
    Site *site;
    Traffic *traffic; /* of its line */

    Form form;
    uint8_t output_types[2], input_types[MOST_INPUTS]; /* PtxType */
    Evaluator evaluate;
    Flow flow;
    bool has_effect;   /* besides its outputs */
    uint8_t surcharge; /* toward the instruction limit, if it is slow to simulate */
    bool loads_parameter, is_guarded;
    bool reads_lane; /* a special register that differs from lane to lane */
    RowIndex guard;
    uint32_t guard_flip; /* all ones for @!p, and for no guard */
    Handler run_unguarded;
    Handler run_unflushed;           /* of a .ftz form: `run` takes it unless a value is tiny */
    Handler run_unchecked;           /* of a division: `run` looks for a zero first */
    const PtxVariable *extern_array; /* the extern __shared__ array among its operands, if any */
    FunctionCall *call;
    MatrixStep *matrix;
    struct FloatCheck *check; /* see nonfinite.h; NULL for most ops */
    const char *name;         /* its opcode, or what is unsupported about it */
    int line;
    bool is_groups_own;     /* see PtxInstruction */
    bool forbids_unrolling; /* likewise */
    bool has_own_line;      /* rather than one that the parser guessed */
    bool is_instruction;    /* false for the further ops of an instruction that takes several */
};

typedef struct Block Block;

/* Of the lanes of a warp that can run, those whose edge has the lowest rank go first. */
typedef struct {
    Block *to;
    uint32_t rank;
} Edge;

/* Ops that run in a row. Those from `first` to `dead` do; those from there to `end` compute what
 * nothing uses, or are the `last` op, which decides where the lanes go. */
struct Block {
    Op *first, *dead, *end;
    const Op *last; /* NULL: on to `next` */
    Edge next, taken;
    uint32_t charge;           /* toward the instruction limit */
    uint32_t rank, loops_rank; /* its own, and the last of the outermost loop around it */
    uint64_t runs, lanes_run;
    uint64_t visited_at; /* the barrier after which it last ran, and a thread that ran it */
    uint32_t visitor;
    uint32_t number; /* in its kernel */
    bool decides_loop;
    int access_line; /* of a global or shared access with a line of its own, if it has one */
};

typedef struct {
    RowIndex row; /* two rows */
    uint64_t value;
    PtxSpace space; /* of a variable's address; a local one is as the outermost frame sees it */
} Constant;

enum { AREA_LOCALS, AREA_PARAMETERS, AREA_COUNT };

typedef struct Frame Frame;

struct Routine {
    const PtxFunction *function;
    Op *ops;
    Block *blocks; /* the first is the entry */
    Constant *constants;
    size_t op_count, block_count, constant_count, row_count;
    RowIndex area_row[AREA_COUNT];
    uint32_t area_bytes[AREA_COUNT];
    RowSpan *spans;         /* results, then parameters */
    uint32_t *array_starts; /* where each local array lies in its area; see addresses.h */
    size_t array_count;
    Frame *spare_frames;
};

/* Where one shared variable may be accessed, as 32-bit shared addresses. */
typedef struct {
    uint32_t start, end;
    const PtxVariable *variable; /* NULL: the launch's dynamic bytes */
} Window;

/* The global memory that some of a kernel's accesses can touch. */
typedef struct {
    uint32_t *parameters; /* the offsets of those that point at it */
    size_t parameter_count;
    bool is_anywhere;
} Reach;

typedef struct {
    const PtxKernel *kernel;
    Routine *routines;  /* the kernel's, then those of the functions that it can reach */
    Routine **by_index; /* of the function; NULL where there is none to call */
    size_t routine_count;
    uint32_t block_count, site_count; /* in all of them */
    uint64_t *addresses;              /* by the variable's index */
    Window *windows;                  /* the last is the dynamic one */
    size_t window_count;
    uint64_t static_shared_bytes;
    size_t extern_array_count;
    const PtxVariable *only_extern_array; /* NULL if there is none, or several */
    bool uses_reserved_window, uses_grid_workspace, fences_system;
    LineTable lines; /* every line that has code, with the counts of the running launch */
    Reach writes, plain_accesses; /* the second: all but read-modify-write atomics */
} DecodedKernel;

#endif
