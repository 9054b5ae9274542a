/* test_parse.c: what the parser makes of good, odd and damaged PTX. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "ptx/module.h"

#define HEADER ".version 8.0\n.target sm_75\n.address_size 64\n"

static const char sample[] = HEADER
    ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
    ".global .align 4 .b8 table[16] = {1, 0, 0, 0, 2};\n"
    ".global .align 8 .u64 pointer = generic(table)+4;\n"
    ".const .f32 weights[3][5] = {{0f3F800000, -2.5}};\n"
    ".func say() { call.uni vprintf, (); ret; }\n"
    ".visible .entry loud() { call.uni say, (); }\n"
    ".visible .entry quiet(.param .u8 c, .param .align 8 .b8 s[24], .param .u32 n,\n"
    "    .param .u64 .ptr .global .align 16 p) .maxntid 16, 8, 1 .minnctapersm 2 {\n"
    "  .reg .b32 %r<4000000000>; .reg .pred %p<2>;\n"
    "  .loc 1 10 0\n  mov.u32 %r3999999999, %tid.x;\n"
    "  .loc 1 12 5\n  .loc 2 300 1, function_name $L__a, inlined_at 1 12 5\n"
    "  .loc 3 400 1, function_name $L__b+4, inlined_at 2 300 1\n  @!%p1 bra done;\n"
    "  .loc 1 3 1, function_name $L__c, inlined_at 1 12 5\n"
    "  { .reg.b32 t; done: ld.shared::cta.u32 t, [%r1+-8]; bra done; }\n"
    "  .loc 1 0 1\n  later.v4.f32 {%r1, _, _, _}, [%r1 * {%r2, %r2}];\n"
    "done: ret; /* the end */ }\n"
    ".file 1 \"/home/a b/h\\303\\244lo.cu\"\n.file 2 \"/cuda/a.hpp\", 1, 2\n.file 3 \"b.hpp\"\n"
    ".section .debug_str { $L__a: .b8 95, 0 }\n";

static PtxModule *parse(const char *text)
{
    Error error;
    PtxModule *module = ptx_parse(text, strlen(text), "h\303\244lo.cu", &error);
    cr_assert_not_null(module, "%s", error.message);
    return module;
}

Test(parse, parameters_are_laid_out_by_alignment)
{
    PtxModule *module = parse(sample);
    const PtxKernel *kernel = ptx_find_kernel(module, "quiet");
    const PtxParameter expected[] = {{0, 1}, {8, 24}, {32, 4}, {40, 8}};
    cr_assert_eq(kernel->parameter_count, 4);
    cr_expect_arr_eq(kernel->parameters, expected, sizeof expected);
    cr_expect_eq(kernel->parameter_bytes, 48);
    cr_expect_eq(kernel->bounds.max_threads, 128);
    cr_expect_null(ptx_find_kernel(module, "say"));
    ptx_free(module);
}

Test(parse, printing_is_found_through_calls)
{
    PtxModule *module = parse(sample);
    cr_expect(ptx_find_kernel(module, "loud")->prints);
    cr_expect_not(ptx_find_kernel(module, "quiet")->prints);
    ptx_free(module);
}

Test(parse, symbols_have_their_sizes_and_values)
{
    PtxModule *module = parse(sample);
    size_t count;
    const PtxSymbol *symbols = ptx_symbols(module, &count);
    cr_assert_eq(count, 3);
    cr_expect(symbols[0].bytes == 16 && !symbols[0].is_constant);
    cr_expect(symbols[2].bytes == 60 && symbols[2].is_constant);
    const PtxVariable *pointer = &module->variables[4], *weights = &module->variables[5];
    cr_expect_str_eq(module->variables[pointer->relocations[0].target.index].name, "table");
    cr_expect_eq(pointer->relocations[0].target.value, 4);
    const float expected[] = {1, -2.5F};
    cr_assert_eq(weights->initial.length, sizeof expected);
    cr_expect_arr_eq(weights->initial.data, expected, sizeof expected);
    ptx_free(module);
}

Test(parse, inlined_code_takes_the_innermost_line_of_the_students_file)
{
    PtxModule *module = parse(sample);
    const PtxFunction *function = &module->functions[3];
    const int expected[] = {10, 12, 3, 3, 3, 3};
    cr_assert_eq(function->instruction_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_eq(function->instructions[i].line, expected[i], "instruction %zu", i);
    cr_expect_eq(ptx_find_kernel(module, "quiet")->line, 10);
    ptx_free(module);
}

static const PtxTerm *term_of(const PtxFunction *function, size_t instruction, size_t operand)
{
    size_t at = function->instructions[instruction].first_operand + operand;
    return &function->terms[function->operands[at].first_term];
}

Test(parse, labels_and_registers_follow_scopes)
{
    PtxModule *module = parse(sample);
    const PtxFunction *function = &module->functions[3];
    cr_expect_eq(term_of(function, 1, 0)->index, 5);
    cr_expect_eq(term_of(function, 3, 0)->index, 2);
    cr_expect(function->instructions[1].guard.negated);
    cr_expect_eq(term_of(function, 2, 1)->value, (uint64_t)-8);
    cr_expect(function->instructions[4].is_opaque);
    cr_expect_eq(function->register_count, 4);
    ptx_free(module);
}

Test(parse, errors_name_the_line)
{
    static const char *const cases[][2] = {
        {"", "PTX line 1: expected .version, found the end"},
        {HEADER ".entry k() {\n ret;\n", "PTX line 6: expected an instruction, found the end"},
        {HEADER ".global .b8 a[2] = {1, 2, 3};", "no more values than the variable holds"},
        {HEADER ".global .b64 a[4294967296][4294967296];", "at most 64 GiB"},
        {HEADER ".entry k() {}\n.entry k() {}", "PTX line 5: expected a name that is not yet"},
        {HEADER ".entry k(.param .b8 p[40000]) {}", "take more than 32768 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        cr_expect_null(ptx_parse(cases[i][0], strlen(cases[i][0]), "a.cu", &error));
        cr_expect(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

static uint64_t fingerprint(const char *text)
{
    PtxModule *module = parse(text);
    uint64_t hash = ptx_fingerprint(module);
    ptx_free(module);
    return hash;
}

Test(parse, a_load_without_a_line_takes_that_of_its_first_use)
{
    PtxModule *module = parse(HEADER ".entry k() { .reg .b32 a, b, c;\n"
                                     ".loc 1 18 1\n bar.sync 0;\n"
                                     ".loc 1 0 1\n ld.shared.v2.u32 {a, b}, [c];\n"
                                     ".loc 1 20 1\n add.s32 c, c, 8;\n"
                                     ".loc 1 21 1\n add.s32 c, c, b; }\n"
                                     ".file 1 \"h\\303\\244lo.cu\"\n");
    cr_expect_eq(module->functions[0].instructions[1].line, 21);
    ptx_free(module);
}

Test(parse, fingerprint_sees_code_but_not_names_or_order)
{
    uint64_t first = fingerprint(HEADER ".entry a() { .reg .b32 x; L: add.s32 x, x, 1; bra L; }"
                                        ".entry b() { ret; }");
    cr_expect_eq(first,
                 fingerprint(HEADER ".entry c() { ret; } // renamed\n.entry d() {"
                                    ".reg .b32 y; .loc 1 7 1\nM: add.s32 y, y, 1; bra M; }"));
    cr_expect_neq(first, fingerprint(HEADER ".entry a() { .reg .b32 x; L: add.s32 x, x, 2; bra L; }"
                                            ".entry b() { ret; }"));
}

Test(parse, damaged_text_gives_a_module_or_a_message)
{
    Random random = {1};
    for (int round = 0; round < 4000; round++) {
        int length = random_between(&random, 1, (int)sizeof sample - 1);
        char *text = memory_resize(NULL, (size_t)length, 1);
        memcpy(text, sample, (size_t)length);
        for (int i = 0; i < round % 4; i++)
            text[random_between(&random, 0, length - 1)] =
                sample[random_between(&random, 0, (int)sizeof sample - 1)];
        Error error = {""};
        PtxModule *module = ptx_parse(text, (size_t)length, "a.cu", &error);
        cr_assert(module || text_starts_with(error.message, "PTX line "));
        ptx_free(module);
        free(text);
    }
}
