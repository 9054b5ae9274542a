/* test_link.c: joining the PTX of several files. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "ptx/link.h"
#include "ptx/module.h"
#include "support/shell.h"

#define HEAD ".version 8.0\n.target sm_80\n.address_size 64\n"
#define USES_F ".extern .func _Z1fv();\n.visible .entry k() { call _Z1fv; ret; }\n"
#define DEFINES_F ".visible .func _Z1fv() { ret; }\n"

static Text linked;
static Error error;
static PtxModule *module;

static void release(void)
{
    text_free(&linked);
    ptx_free(module);
}

TestSuite(link, .fini = release);

static bool link_two(const char *first, const char *second, bool are_relocatable)
{
    const PtxUnit units[] = {{first, "a.cu", 0xa, are_relocatable, 0},
                             {second, "b.cu", 0xb, are_relocatable, 40}};
    if (!ptx_link(units, 2, &linked, &error))
        return false;
    module = ptx_parse(linked.data, linked.length, "b.cu", &error);
    cr_assert_not_null(module, "%s in\n%s", error.message, linked.data);
    return true;
}

Test(link, without_dc_each_file_keeps_its_own_namesake)
{
    const char text[] = HEAD ".visible .const .u32 c;\n"
                             ".visible .entry k() { .reg .u32 %r; ld.const.u32 %r, [c]; }\n";
    cr_assert(link_two(text, text, false));
    cr_assert_eq(module->symbol_count, 2);
    cr_expect_str_eq(module->symbols[0].name, "c");
    cr_expect_str_eq(module->symbols[1].name, "c$000000000000000b");
    cr_expect_str_eq(module->kernels[1].name, "k$000000000000000b");
    cr_expect_eq(module->functions[0].terms[1].index, 0);
    cr_expect_eq(module->functions[1].terms[1].index, 1);
}

Test(link, with_dc_a_function_may_come_after_its_caller)
{
    cr_assert(link_two(HEAD USES_F, HEAD DEFINES_F, true));
    cr_assert_eq(module->function_count, 2);
    cr_expect(module->functions[0].is_defined && module->functions[1].is_defined);
    expect_lacks(linked.data, ".extern");
}

Test(link, without_dc_another_file_does_not_help)
{
    cr_assert_not(link_two(HEAD USES_F, HEAD DEFINES_F, false));
    expect_contains(error.message, "a.cu uses _Z1fv, which no file defines");
}

Test(link, two_strong_definitions_are_refused)
{
    cr_assert_not(link_two(HEAD DEFINES_F, HEAD DEFINES_F, true));
    cr_expect_str_eq(error.message, "both a.cu and b.cu define _Z1fv");
}

Test(link, a_strong_definition_wins_over_a_weak_one)
{
    cr_assert(
        link_two(HEAD ".weak .global .u8 v = 1;\n", HEAD ".visible .global .u8 v = 2;\n", true));
    cr_assert_eq(module->variable_count, 1);
    cr_expect_eq(module->variables[0].initial.data[0], 2);
}

Test(link, a_private_name_gives_way_to_a_later_shared_one)
{
    cr_assert(link_two(HEAD ".global .u8 v = 1;\n", HEAD ".visible .global .u8 v = 2;\n", true));
    cr_expect_str_eq(module->variables[0].name, "v$000000000000000a");
    cr_expect_str_eq(module->variables[1].name, "v");
}

Test(link, lines_stay_with_their_files)
{
    cr_assert(link_two(HEAD ".entry a() { .loc 1 5 0\n ret; }\n.file 1 \"/x/a.cu\"\n",
                       HEAD ".entry b() { .loc 1 7 0\n ret; }\n.file 1 \"/x/b.cu\"\n", false));
    cr_expect_eq(module->kernels[0].line, 0);
    cr_expect_eq(module->kernels[1].line, 7);
}

Test(link, a_files_register_limit_yields_to_launch_bounds)
{
    cr_assert(link_two(HEAD ".entry a() { ret; }\n",
                       HEAD ".entry b() { ret; }\n.entry c() .maxntid 64 { ret; }\n", false));
    cr_expect_eq(module->kernels[0].bounds.max_registers, 0);
    cr_expect_eq(module->kernels[1].bounds.max_registers, 40);
    cr_expect_eq(module->kernels[2].bounds.max_registers, 0);
}

Test(link, a_shown_name_has_no_marks_of_its_file)
{
    char symbol[] = "__nv_static_21__e8730a2b_4_a_cu_main__Z1kPi$000000000000000b";
    ptx_strip_unit(symbol);
    cr_expect_str_eq(symbol, "_Z1kPi");
}
