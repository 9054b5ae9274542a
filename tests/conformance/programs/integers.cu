// Every integer form, at every width, on edge values.
// On purpose: division-by-zero
#include "forms.cuh"

#define ARITHMETIC(W, T)                                                                     \
    BINARY(W, W, W, "add" T) BINARY(W, W, W, "sub" T) BINARY(W, W, W, "min" T)               \
    BINARY(W, W, W, "max" T) BINARY(W, W, W, "div" T) BINARY(W, W, W, "rem" T)               \
    BINARY(W, W, W, "mul.lo" T) BINARY(W, W, W, "mul.hi" T) BINARY(W, W, r, "shr" T)         \
    TERNARY(W, W, W, W, "mad.lo" T) TERNARY(W, W, W, W, "mad.hi" T) TERNARY(W, W, W, W, "sad" T) \
    COMPARE(W, "setp.eq" T) COMPARE(W, "setp.ne" T) COMPARE(W, "setp.lt" T)                  \
    COMPARE(W, "setp.le" T) COMPARE(W, "setp.gt" T) COMPARE(W, "setp.ge" T)

#define ANY_WIDTH(W, N)                                                                      \
    ARITHMETIC(W, ".s" N) ARITHMETIC(W, ".u" N)                                              \
    UNARY(W, W, "neg.s" N) UNARY(W, W, "abs.s" N) UNARY(W, W, "not.b" N)                     \
    UNARY(W, W, "cnot.b" N) BINARY(W, W, W, "and.b" N) BINARY(W, W, W, "or.b" N)             \
    BINARY(W, W, W, "xor.b" N) BINARY(W, W, r, "shl.b" N) BINARY(W, W, r, "shr.b" N)         \
    COMPARE(W, "setp.lo.u" N) COMPARE(W, "setp.ls.u" N) COMPARE(W, "setp.hi.u" N)            \
    COMPARE(W, "setp.hs.u" N) COMPARE(W, "setp.eq.b" N)                                      \
    BINARY(r, W, W, "set.lt.u32.s" N) BINARY(r, W, W, "set.ge.f32.u" N)                      \
    TERNARY(W, W, W, r, "slct.b" N ".s32")                                                   \
    FORM("selp.b" N, W, W, W, W,                                                             \
         "{ .reg .pred p; setp.lt.s" N " p, %3, 0; selp.b" N " %0, %1, %2, p; }")

#define WIDENING(WIDE, W, N)                                                                 \
    BINARY(WIDE, W, W, "mul.wide.s" N) BINARY(WIDE, W, W, "mul.wide.u" N)                    \
    TERNARY(WIDE, W, W, WIDE, "mad.wide.s" N) TERNARY(WIDE, W, W, WIDE, "mad.wide.u" N)

// PTX defines a field's position and length only from 0 to 255.
#define FIELD(W, op, operands)                                                               \
    FORM(op, W, W, W, W, "{ .reg .b32 at, n; cvt.u32.u8 at, %2; cvt.u32.u8 n, %3; "          \
                         op " %0, " operands ", at, n; }")

#define BIT_FIELDS(W, N)                                                                     \
    UNARY(r, W, "popc.b" N) UNARY(r, W, "clz.b" N) UNARY(W, W, "brev.b" N)                   \
    UNARY(r, W, "bfind.u" N) UNARY(r, W, "bfind.s" N) UNARY(r, W, "bfind.shiftamt.u" N)      \
    UNARY(r, W, "bfind.shiftamt.s" N) FIELD(W, "bfe.u" N, "%1") FIELD(W, "bfe.s" N, "%1")    \
    FIELD(W, "bfi.b" N, "%1, %3")

#define CHAIN(W, T, name, text) FORM(name T, W, W, W, W, "{ .reg " T " t; " text " }")
#define CARRIES(W, T)                                                                        \
    CHAIN(W, T, "add.cc+addc", "add.cc" T " t, %1, %2; addc" T " %0, %3, 0;")                \
    CHAIN(W, T, "addc.cc", "add.cc" T " t, %1, %2; addc.cc" T " t, %2, %3; addc" T " %0, t, 0;") \
    CHAIN(W, T, "sub.cc+subc", "sub.cc" T " t, %1, %2; subc" T " %0, %3, 0;")                \
    CHAIN(W, T, "subc.cc", "sub.cc" T " t, %1, %2; subc.cc" T " t, %2, %3; subc" T " %0, t, 0;") \
    CHAIN(W, T, "mad.lo.cc+madc.hi", "mad.lo.cc" T " t, %1, %2, %3; madc.hi" T " %0, %1, %2, t;") \
    CHAIN(W, T, "mad.hi.cc+madc.lo.cc",                                                      \
          "mad.hi.cc" T " t, %1, %2, %3; madc.lo.cc" T " t, %1, %3, t; addc" T " %0, t, 0;")

FORMS(bits_16)
{
    ANY_WIDTH(h, "16")
    WIDENING(r, h, "16")
    FORM("mov.b32{a,b}", r, h, h, h, "mov.b32 %0, {%1, %2};")
    FORM("mov.b64{a,b,c,a}", l, h, h, h, "mov.b64 %0, {%1, %2, %3, %1};")
}

#define LOGIC(table) FORM("lop3.b32/" table, r, r, r, r, "lop3.b32 %0, %1, %2, %3, " table ";")
#define TWO_TESTS "setp.lt.s32 p, %1, %2; setp.lt.u32 q, %2, %3; "

FORMS(bits_32)
{
    ANY_WIDTH(r, "32")
    WIDENING(l, r, "32")
    BIT_FIELDS(r, "32")
    CARRIES(r, ".u32") CARRIES(r, ".s32")
    BINARY(r, r, r, "add.sat.s32") BINARY(r, r, r, "sub.sat.s32")
    TERNARY(r, r, r, r, "mad.hi.sat.s32")
    BINARY(r, r, r, "mul24.lo.s32") BINARY(r, r, r, "mul24.lo.u32")
    BINARY(r, r, r, "mul24.hi.s32") BINARY(r, r, r, "mul24.hi.u32")
    TERNARY(r, r, r, r, "mad24.lo.s32") TERNARY(r, r, r, r, "mad24.hi.u32")
    TERNARY(r, r, r, r, "shf.l.wrap.b32") TERNARY(r, r, r, r, "shf.r.wrap.b32")
    TERNARY(r, r, r, r, "shf.l.clamp.b32") TERNARY(r, r, r, r, "shf.r.clamp.b32")
    LOGIC("0x96") LOGIC("0xe8") LOGIC("0xca") LOGIC("0x1b")
    FORM("mov.b64{a,b}", l, r, r, r, "mov.b64 %0, {%1, %2};")
    FORM("mov.b32{_,d}", h, r, r, r, "{ .reg .b16 t; mov.b32 {t, %0}, %1; }")
    PREDICATE("and.pred", r, TWO_TESTS "and.pred p, p, q;")
    PREDICATE("or.pred", r, TWO_TESTS "or.pred p, p, q;")
    PREDICATE("xor.pred", r, TWO_TESTS "xor.pred p, p, q;")
    PREDICATE("not.pred", r, TWO_TESTS "not.pred p, q;")
    PREDICATE("setp.gt.and", r, TWO_TESTS "setp.gt.and.s32 p, %1, %3, !q;")
    PREDICATE("setp.gt.or", r, TWO_TESTS "setp.gt.or.s32 p, %1, %3, q;")
    PREDICATE("setp.gt.xor", r, TWO_TESTS "setp.gt.xor.s32 p, %1, %3, q;")
    PREDICATE("setp.q|p", r, "setp.gt.s32 q|p, %1, %2;")
}

FORMS(bits_64)
{
    ANY_WIDTH(l, "64")
    BIT_FIELDS(l, "64")
    CARRIES(l, ".u64")
    FORM("mov.b64{_,d}", r, l, l, l, "{ .reg .b32 t; mov.b64 {t, %0}, %1; }")
}

#ifdef __CUDA_ARCH__
#define INTRINSIC(name, ...) *p.result = (unsigned)name(__VA_ARGS__), p.result += p.cases;
#else
#define INTRINSIC(name, ...) *p.form++ = {#name};
#endif
#define OF_ONE(name) INTRINSIC(name, (unsigned)p.a)
#define OF_TWO(name) INTRINSIC(name, (unsigned)p.a, (unsigned)p.b)
#define PACKED(N)                                                                            \
    OF_ONE(__vabs##N) OF_ONE(__vabsss##N) OF_ONE(__vneg##N) OF_ONE(__vnegss##N)              \
    OF_TWO(__vadd##N) OF_TWO(__vaddss##N) OF_TWO(__vaddus##N) OF_TWO(__vsub##N)              \
    OF_TWO(__vsubss##N) OF_TWO(__vsubus##N) OF_TWO(__vavgs##N) OF_TWO(__vavgu##N)            \
    OF_TWO(__vhaddu##N) OF_TWO(__vabsdiffs##N) OF_TWO(__vabsdiffu##N) OF_TWO(__vsads##N)     \
    OF_TWO(__vsadu##N) OF_TWO(__vmaxs##N) OF_TWO(__vmaxu##N) OF_TWO(__vmins##N)              \
    OF_TWO(__vminu##N) OF_TWO(__vcmpeq##N) OF_TWO(__vcmpne##N) OF_TWO(__vcmpges##N)          \
    OF_TWO(__vcmpgtu##N) OF_TWO(__vcmplts##N) OF_TWO(__vcmpleu##N) OF_TWO(__vseteq##N)       \
    OF_TWO(__vsetgts##N) OF_TWO(__vsetltu##N)

FORMS(packed_bytes)
{
    PACKED(4) PACKED(2)
    OF_ONE(__ffs) OF_TWO(__hadd) OF_TWO(__rhadd) OF_TWO(__uhadd) OF_TWO(__urhadd)
    INTRINSIC(__byte_perm, (unsigned)p.a, (unsigned)p.b, (unsigned)p.c)
    TERNARY(r, r, r, r, "prmt.b32") TERNARY(r, r, r, r, "prmt.b32.f4e")
    TERNARY(r, r, r, r, "prmt.b32.b4e") TERNARY(r, r, r, r, "prmt.b32.rc8")
    TERNARY(r, r, r, r, "prmt.b32.ecl") TERNARY(r, r, r, r, "prmt.b32.ecr")
    TERNARY(r, r, r, r, "prmt.b32.rc16")
    TERNARY(r, r, r, r, "dp4a.u32.u32") TERNARY(r, r, r, r, "dp4a.s32.s32")
    TERNARY(r, r, r, r, "dp4a.u32.s32") TERNARY(r, r, r, r, "dp4a.s32.u32")
    TERNARY(r, r, r, r, "dp2a.lo.u32.u32") TERNARY(r, r, r, r, "dp2a.hi.s32.s32")
    TERNARY(r, r, r, r, "dp2a.lo.s32.u32") TERNARY(r, r, r, r, "dp2a.hi.u32.s32")
    TERNARY(r, r, r, r, "vabsdiff4.u32.u32.u32") TERNARY(r, r, r, r, "vabsdiff4.u32.u32.u32.add")
    TERNARY(r, r, r, r, "vabsdiff4.s32.s32.s32") TERNARY(r, r, r, r, "vabsdiff4.s32.s32.s32.add")
}

static void run_all()
{
    const uint64_t edges_16[] = {0, 1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 0x7f, 0x80, 0xff, 0x100,
                                 0x1234, 0x7ffe, 0x7fff, 0x8000, 0x8001, 0xabcd, 0xfff9, 0xfffe,
                                 0xffff};
    const uint64_t edges_32[] = {0, 1, 2, 7, 8, 31, 32, 33, 64, 0xff, 0x100, 0xffff, 0x10000,
                                 0x7fffff, 0x800000, 0x12345678, 0x7ffffffe, 0x7fffffff,
                                 0x80000000, 0x80000001, 0xdeadbeef, 0xfffffff9, 0xfffffffe,
                                 0xffffffff};
    const uint64_t edges_64[] = {0, 1, 2, 7, 31, 32, 33, 63, 64, 65, 0x100, 0x7fffffff, 0x80000000,
                                 0xffffffff, 0x100000000, 0x123456789abcdef0, 0x7fffffffffffffff,
                                 0x8000000000000000, 0x8000000000000001, 0xdeadbeef01234567,
                                 0xffffffff00000000, 0xfffffffffffffff9, 0xfffffffffffffffe,
                                 0xffffffffffffffff};
    const uint64_t edges_packed[] = {0, 0x01010101, 0x7f7f7f7f, 0x80808080, 0xffffffff, 0x007f80ff,
                                     0xff807f00, 0x80007fff, 0x7fff8000, 0x00010002, 0xfe0281c8,
                                     0x3210, 0x7654, 0xba98, 0x5c1e};
    Operands narrow(edges_16, true, random_bits), middle(edges_32, true, random_bits);
    Operands wide(edges_64, true, random_integer), packed(edges_packed, true, random_bits);
    RUN_FORMS(bits_16, narrow);
    RUN_FORMS(bits_32, middle);
    RUN_FORMS(bits_64, wide);
    RUN_FORMS(packed_bytes, packed);
}
