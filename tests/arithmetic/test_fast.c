/* test_fast.c: every whole-row handler gives what the evaluator gives. */
#include <criterion/criterion.h>

#include "arithmetic/rig.h"
#include "base/memory.h"
#include "base/text.h"
#include "sim/arithmetic/general.h"
#include "sim/arithmetic/rules.h"
#include "support/shell.h"

enum { ROUNDS = TESTS_SANITIZED ? 12 : 120 };

static void fill(Rig *rig, const Op *op, Random *random)
{
    FOR_ALL_LANES (lane) {
        rig_set(rig, op->out[0], lane, random_next(random));
        uint64_t value = 0;
        for (unsigned i = 0; i < op->input_count; i++) {
            if (i != 1 || random_next(random) % 8 != 0) /* or else the first two are equal */
                value = awkward_value(random, op->input_types[i]);
            rig_set(rig, op->in[i], lane, value);
        }
    }
}

/* Above a narrow result there may be junk, but only in the active lanes, and not after cvt. */
static void expect_same(const Op *op, const Rig *before, uint32_t lanes)
{
    Rig fast = *before, general = *before;
    rig_run(&fast, op, op->run, lanes);
    rig_run(&general, op, general_run, lanes);
    if (type_bytes(op->output_types[0]) == 2 && op->form.mnemonic != DO_cvt) {
        FOR_EACH_BIT (lane, lanes) {
            fast.rows[op->out[0]].lane[lane] &= 0xffff;
            general.rows[op->out[0]].lane[lane] &= 0xffff;
        }
    }
    general.rows[SINK_ROW] = fast.rows[SINK_ROW];
    if (memcmp(&fast, &general, sizeof fast) == 0)
        return;
    FOR_ALL_LANES (lane) {
        uint64_t got = row_wide(&fast.rows[op->out[0]], lane);
        uint64_t wanted = row_wide(&general.rows[op->out[0]], lane);
        cr_assert_eq(got, wanted, "%s of %lx, %lx, %lx in lane %d: %lx, not %lx", op->name,
                     row_wide(&before->rows[op->in[0]], lane),
                     row_wide(&before->rows[op->in[1]], lane),
                     row_wide(&before->rows[op->in[2]], lane), lane, got, wanted);
    }
    cr_assert_fail("%s changed a row that is not its output", op->name);
}

static void try_form(const Op *bound, Random *random)
{
    Rig rig = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Op op = *bound;
        if (round % 3 == 0)
            op.out[0] = op.in[random_next(random) % op.input_count];
        for (unsigned i = 0; i < op.input_count; i++)
            if (op.input_types[i] == PTX_PRED || (op.form.mnemonic == DO_fma && i != 1))
                op.negated_inputs |= (random_next(random) % 4 == 0) << i;
        arithmetic_bind(&op);
        fill(&rig, &op, random);
        uint32_t few = 1U << random_between(random, 0, 31);
        expect_same(&op, &rig, round % 2 ? ALL_LANES : (uint32_t)random_next(random) | few);
        expect_same(&op, &rig, few);
        /* One tiny value sends a whole row to the evaluator, so each lane runs alone too. */
        for (int lane = 0; op.run_unflushed && lane < WARP_LANES; lane++)
            expect_same(&op, &rig, 1U << lane);
    }
}

static int try_each_type(const char *start, bool has_source, Random *random)
{
    int tried = 0;
    for (int type = PTX_PRED; type < PTX_TYPE_COUNT; type++) {
        for (int source = has_source; source < (has_source ? PTX_TYPE_COUNT : 1); source++) {
            char opcode[48];
            Op op;
            TEXT_SET(opcode, "%s.%s%s%s", start, ptx_types[type].name, source ? "." : "",
                     ptx_types[source].name);
            if (rig_bind(opcode, &op) && op.run != general_run) {
                try_form(&op, random);
                tried++;
            }
        }
    }
    return tried;
}

Test(fast, handlers_equal_the_evaluators)
{
#define AS_NAME(name) #name,
    static const char *const mnemonics[] = {MNEMONIC_TABLE(AS_NAME)};
    static const char *const modifiers[] = {
        "",         ".lo",      ".hi",       ".wide",   ".rn",         ".rz",      ".rni",
        ".rzi",     ".rmi",     ".rpi",      ".ftz",    ".rn.ftz",     ".sat",     ".cc",
        ".relu",    ".NaN",     ".approx",   ".full",   ".approx.ftz", ".l.wrap",  ".r.wrap",
        ".l.clamp", ".r.clamp", ".eq",       ".ne",     ".lt",         ".le",      ".gt",
        ".ge",      ".equ",     ".neu",      ".ltu",    ".leu",        ".gtu",     ".geu",
        ".num",     ".nan",     ".lt.and",   ".rz.ftz", ".rm.ftz",     ".rzi.ftz", ".rmi.ftz",
        ".rpi.ftz", ".ftz.sat", ".full.ftz", ".lt.ftz", ".eq.ftz",     ".geu.ftz"};
    Random random = {1};
    int tried = 0;
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) {
        for (size_t k = 0; k < COUNT_OF(modifiers); k++) {
            char start[32];
            TEXT_SET(start, "%s%s", mnemonics[i], modifiers[k]);
            tried += try_each_type(start, strstr("cvt dp4a", mnemonics[i]) != NULL, &random);
        }
    }
    cr_expect_gt(tried, 500);
}

Test(fast, the_forms_of_the_labs_and_of_fast_math_have_handlers)
{
    static const char *const opcodes[] = {"add.s32",
                                          "add.s64",
                                          "mad.lo.s32",
                                          "mul.wide.s32",
                                          "mul.hi.u32",
                                          "mul.lo.s64",
                                          "shl.b64",
                                          "shr.u16",
                                          "div.s32",
                                          "rem.u32",
                                          "min.s32",
                                          "abs.s32",
                                          "setp.ge.s32",
                                          "setp.lt.u64",
                                          "setp.geu.f32",
                                          "selp.b32",
                                          "or.pred",
                                          "cvt.s64.s32",
                                          "cvt.u16.u32",
                                          "cvt.rn.f32.s32",
                                          "cvt.rzi.u32.f32",
                                          "cvt.rmi.f32.f32",
                                          "add.f32",
                                          "fma.rn.f32",
                                          "div.rn.f32",
                                          "fma.rn.f64",
                                          "mov.u64",
                                          "add.ftz.f32",
                                          "fma.rn.ftz.f32",
                                          "setp.lt.ftz.f32",
                                          "div.approx.ftz.f32",
                                          "sqrt.approx.ftz.f32",
                                          "cvt.rzi.ftz.s32.f32",
                                          "cvt.ftz.f64.f32"};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        Op op;
        cr_expect(rig_bind(opcodes[i], &op) && op.run != general_run, "%s", opcodes[i]);
    }
}

Test(fast, slower_forms_count_for_more_toward_the_limit)
{
    static const char *const rising[] = {"fma.rn.f32", "ex2.approx.f32", "div.rz.f64",
                                         "fma.rn.bf16x2"};
    int previous = -1;
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        Op op;
        cr_assert(rig_bind(rising[i], &op));
        cr_expect(i ? op.surcharge > previous : op.surcharge == 0, "%s", rising[i]);
        previous = op.surcharge;
    }
}

Test(fast, packing_then_unpacking_keeps_the_pieces_and_the_idle_lanes)
{
    Rig rig = {0};
    Op pack = {.form.type = PTX_B64, .out = {REGISTER(4)}, .input_count = 4};
    Op unpack = {.form.type = PTX_B64,
                 .in = {REGISTER(4)},
                 .output_count = 2,
                 .out = {REGISTER(4), REGISTER(5)}};
    for (unsigned i = 0; i < 4; i++) {
        pack.in[i] = REGISTER(i);
        row_fill(&rig.rows[REGISTER(i)], 0xffff1111 + 0x1111 * i);
    }
    rig_run(&rig, &pack, arithmetic_pack(), 2);
    cr_expect_eq(row_wide(&rig.rows[REGISTER(4)], 1), 0x4444333322221111);
    cr_expect_eq(row_wide(&rig.rows[REGISTER(4)], 0), 0);
    rig_run(&rig, &unpack, arithmetic_unpack(), 2);
    cr_expect_eq(rig.rows[REGISTER(4)].lane[1], 0x22221111);
    cr_expect_eq(rig.rows[REGISTER(5)].lane[1], 0x44443333);
}
