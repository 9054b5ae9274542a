/* form.h: an opcode taken apart, "ld.global.v4.f32" into its mnemonic, modifiers and types. */
#ifndef SIM_FORM_H
#define SIM_FORM_H
#include "ptx/types.h"

/* clang-format off */
#define MNEMONIC_TABLE(X) \
    X(abs) X(activemask) X(add) X(addc) X(and) X(atom) X(bar) X(barrier) X(bfe) X(bfi) X(bfind) \
    X(bmsk) X(bra) X(brev) X(call) X(clz) X(cnot) X(copysign) X(cos) X(cp) X(cvt) X(cvta) X(div) \
    X(discard) X(dp2a) X(dp4a) X(elect) X(ex2) X(exit) X(fence) X(fma) X(fns) \
    X(griddepcontrol) X(isspacep) X(ld) X(ldu) X(lg2) X(lop3) \
    X(mad) X(mad24) X(madc) X(match) X(max) X(membar) X(min) X(mma) X(mov) X(mul) X(mul24) \
    X(nanosleep) \
    X(neg) X(not) X(or) X(popc) X(prefetch) X(prefetchu) X(prmt) X(rcp) X(red) X(redux) X(rem) \
    X(ret) X(rsqrt) X(sad) X(selp) X(set) X(setp) X(shf) X(shfl) X(shl) X(shr) X(sin) X(slct) \
    X(sqrt) X(st) X(sub) X(subc) X(szext) X(tanh) X(testp) X(trap) X(vabsdiff) X(vabsdiff2) \
    X(vabsdiff4) X(vadd) X(vadd2) X(vadd4) X(vavrg2) X(vavrg4) X(vmax) X(vmax2) X(vmax4) X(vmin) \
    X(vmin2) X(vmin4) X(vote) X(vset2) X(vset4) X(vsub) X(vsub2) X(vsub4) X(xor)

#define MODIFIER_TABLE(X) \
    X(abs) X(acq_rel) X(acquire) X(add) X(aligned) X(all) X(and) X(any) X(approx) X(arrive) \
    X(async) X(ballot) X(bfly) X(cas) X(cc) X(clamp) X(cta) X(dec) X(down) X(exch) X(ftz) X(full) \
    X(hi) X(idx) X(inc) X(l) X(lo) X(max) X(min) X(NaN) X(noftz) X(or) X(popc) X(r) X(red) \
    X(relaxed) X(release) X(relu) X(sat) X(satfinite) X(sc) X(shiftamt) X(sync) X(to) X(uni) X(up) \
    X(rna) X(tf32) X(volatile) X(warp) X(wide) X(wrap) X(xor) X(xorsign) \
    /* Each of these stands for several words. */ \
    X(cache_hint) X(far_scope) X(group) X(proxy)
/* clang-format on */

#define AS_ENUM(name) DO_##name,
typedef enum { DO_UNKNOWN, MNEMONIC_TABLE(AS_ENUM) MNEMONIC_COUNT } Mnemonic;
#undef AS_ENUM

#define AS_ENUM(name) MODIFIER_##name,
enum { MODIFIER_TABLE(AS_ENUM) MODIFIER_COUNT };
#undef AS_ENUM

#define MOD(name) ((uint64_t)1 << MODIFIER_##name)
#define HAS(form, name) (((form)->modifiers >> MODIFIER_##name & 1) != 0)

typedef enum { ROUND_UNSAID, ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

/* A comparison is the set of relations for which it holds. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };
/* testp's question is a set of classes. */
enum { IS_NORMAL = 1, IS_SUBNORMAL = 2, IS_INFINITE = 4, IS_NAN = 8 };
enum {
    PERMUTE_FREELY,
    PERMUTE_F4E,
    PERMUTE_B4E,
    PERMUTE_RC8,
    PERMUTE_ECL,
    PERMUTE_ECR,
    PERMUTE_RC16
};

typedef struct {
    uint64_t modifiers;
    Mnemonic mnemonic;
    PtxType type, source_type, third_type; /* in the order written */
    PtxSpace space;
    Rounding rounding;
    bool rounds_to_integer;
    uint8_t mode;     /* the comparison, testp's classes or prmt's mode */
    uint8_t elements; /* 1, or the length of a vector */
} Form;

/* False if any word of the opcode is unknown. */
bool form_parse(const char *opcode, Form *form);

static inline unsigned type_bytes(PtxType type)
{
    return ptx_types[type].bytes;
}

static inline bool type_is_signed(PtxType type)
{
    return ptx_types[type].class == PTX_SIGNED;
}

static inline bool type_is_float(PtxType type)
{
    return ptx_types[type].class == PTX_FLOAT;
}

/* The type of each half of a pair such as f16x2; any other type is its own. */
PtxType type_of_halves(PtxType type);

#endif
