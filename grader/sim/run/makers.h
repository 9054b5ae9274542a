/* makers.h: the search for the op that made a NaN or an infinity. nonfinite.h has the whole idea.
 */
#ifndef SIM_RUN_MAKERS_H
#define SIM_RUN_MAKERS_H
#include "sim/decode/sources.h"

/* A register. Of a double only the high word matters, which is `row + half`. */
typedef struct {
    RowIndex row;
    unsigned half;
    PtxType type;
} Value;

typedef struct {
    const Op *op; /* NULL: none was found */
    unsigned thread;
    bool is_nan, had_infinities;
    Position line; /* 0 until nonfinite.c has looked it up */
} Maker;

typedef struct {
    uint32_t search, lanes;
} Seen;

/* A math function has no lines of its own: all its ops stand on the line that calls it. */
typedef struct {
    bool is_known, calls_math;
    unsigned argument_count;
    Value arguments[4]; /* the latest floats that came from outside the line */
} LineView;

typedef struct WatchedRoutine {
    Sources sources;
    Seen *seen;        /* by row */
    LineView *views;   /* by op */
    bool *has_finding; /* of its kernel */
    struct FloatCheck *checks;
    struct WatchedRoutine *next;
    bool is_reported;
} WatchedRoutine;

struct FloatCheck {
    Handler run;
    WatchedRoutine *routine;
    struct FloatCheck *next;
    /* Of a store: the type of each input, and whether it is only known to come out of memory. */
    PtxType types[MOST_INPUTS];
    bool only_relays, feeds_printf;
    /* Of other ops: where they have failed, in the block that started then. */
    Stamp block_start;
    uint32_t lanes[MOST_WARPS];
    bool is_nan;
};

struct FloatWatch {
    WatchedRoutine *routines;
    uint32_t search;
    uint64_t steps;
    bool has_reported;
    Stamp parked_in; /* the block in which `parked` made a value that went into memory of its own */
    Maker parked;
};

static const struct {
    uint32_t exponent, fraction;
    bool is_pair;
} float_masks[PTX_TYPE_COUNT] = {
    [PTX_F16] = {0x7c00, 0x3ff, false},        [PTX_F16X2] = {0x7c00, 0x3ff, true},
    [PTX_BF16] = {0x7f80, 0x7f, false},        [PTX_BF16X2] = {0x7f80, 0x7f, true},
    [PTX_F32] = {0x7f800000, 0x7fffff, false}, [PTX_F64] = {0x7ff00000, 0xfffff, false},
};

INLINE Value value_in(RowIndex row, PtxType type)
{
    return (Value){row, type == PTX_F64, type};
}

INLINE bool is_nan(uint32_t word, PtxType type)
{
    uint32_t exponent = float_masks[type].exponent, both = exponent | float_masks[type].fraction;
    return (word & both) > exponent ||
           (float_masks[type].is_pair && (word >> 16 & both) > exponent);
}

INLINE bool is_nonfinite(uint32_t word, PtxType type)
{
    uint32_t low = float_masks[type].exponent, high = low << (float_masks[type].is_pair ? 16 : 0);
    return ((word & low) == low) | ((word & high) == high);
}

INLINE uint32_t nonfinite_lanes(const Row *rows, Value value)
{
    uint32_t lanes = 0;
    FOR_ALL_LANES (i)
        lanes |= all_ones_if(is_nonfinite(rows[value.row + value.half].lane[i], value.type)) &
                 lane_bits.lane[i];
    return lanes;
}

INLINE uint32_t word_of(const Row *rows, Value value, unsigned lane)
{
    return rows[value.row + value.half].lane[lane];
}

/* Of float arithmetic, or another op that can fail. */
INLINE Value result_of(const Op *op)
{
    return value_in(op->out[0], op->form.mnemonic == DO_xor ? PTX_F32 : op->output_types[0]);
}

INLINE bool is_float_arithmetic(const Op *op)
{
    return op->evaluate && !op->site && type_is_float(op->output_types[0]) &&
           op->form.mnemonic != DO_mov && op->form.mnemonic != DO_selp;
}

/* 0 unless the register holds one constant throughout. */
uint64_t makers_constant(const Sources *sources, RowIndex row);
/* The lanes in which the math function that the op is part of got such a value; else 0. */
uint32_t makers_bad_arguments(const WatchedRoutine *routine, const Op *op, const Row *rows);
/* Whether the op can give such a value from ordinary numbers, as a division can. */
bool makers_can_fail(const WatchedRoutine *routine, const Op *op);
/* For a register of the running frame, which holds such a value in these lanes. */
Maker makers_find(Sim *sim, const WatchedRoutine *routine, Value value, uint32_t lanes);

#endif
