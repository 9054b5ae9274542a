/* test_ptxas_report.c: ptxas's own words, as three toolkits print them, and forgeries of them. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "support/shell.h"
#include "toolchain/readers.h"

#define ENTRY "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
#define FRAME "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
#define USED "ptxas info    : Used 4 registers\n"

static const char *report_of(const char *toolkit)
{
    char name[64];
    TEXT_SET(name, "tests/toolchain/reports/cuda-%s.txt", toolkit);
    return contents_of(project_path(name));
}

static void expect_figures(const char *report, const char *expected)
{
    Assembly assembly = {0};
    Error error;
    Text figures = {0};
    cr_expect(ptxas_report_read(report, &assembly, &error), "%s", error.message);
    for (size_t i = 0; i < assembly.kernel_count; i++) {
        const KernelResources *kernel = &assembly.kernels[i];
        text_addf(&figures, "%s %d %d %d/%d %d; ", kernel->symbol, kernel->registers,
                  kernel->stack_bytes, kernel->spill_store_bytes, kernel->spill_load_bytes,
                  kernel->shared_bytes);
    }
    cr_expect_str_eq(text_string(&figures), expected);
    text_free(&figures);
    assembly_free(&assembly);
}

/* The recursive function's frame counts toward its kernel, and the cumulative size not twice. */
Test(ptxas_report, gives_registers_stack_spills_and_shared_bytes)
{
    expect_figures(report_of("12.0"),
                   "recurses 24 24 20/20 0; spills 32 448 640/800 0; tiled 10 0 0/0 256; ");
    static const char later[] =
        "recurses 24 24 20/20 0; spills 32 104 192/200 0; tiled 10 0 0/0 256; ";
    expect_figures(report_of("12.8"), later);
    expect_figures(report_of("13.0"), later);
    expect_figures("ptxas info    : 0 bytes gmem\n", "");
    expect_figures(ENTRY FRAME "ptxas info    : Used 99999999999999999999 registers\n",
                   "k 1073741824 8 0/0 0; ");
}

Test(ptxas_report, with_a_warning_in_it_proves_nothing)
{
    cr_expect(ptxas_report_is_bare(report_of("13.0")));
    cr_expect_not(ptxas_report_is_bare(report_of("12.0")));
}

Test(ptxas_report, must_give_each_figure_once_and_in_turn)
{
    static const char *const wrong[] = {
        ENTRY,
        ENTRY FRAME,
        ENTRY USED,
        ENTRY FRAME FRAME USED,
        ENTRY FRAME USED USED,
        ENTRY FRAME USED ENTRY FRAME USED,
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        Assembly assembly = {0};
        cr_expect_not(ptxas_report_read(wrong[i], &assembly, &(Error){0}), "%s", wrong[i]);
        assembly_free(&assembly);
    }
}

Test(ptx_text, a_line_from_a_header_belongs_to_the_place_that_inlined_it)
{
    static const char ptx[] = "\t.loc 1 7 3\nadd;\n\t.loc 2 400 1, inlined_at 1 7 3\natom;\n"
                              "\t.loc 1 0 0\nmov;\n\t.loc 1 9 1\nret;\n"
                              "\t.file 2 \"/include/not-a.cu\"\n\t.file 1 \"/scratch/a.cu\"\n";
    cr_expect_eq(ptx_text_source_line(ptx, 4, "a.cu"), 7);
    cr_expect_eq(ptx_text_source_line(ptx, 6, "a.cu"), 7);
    cr_expect_eq(ptx_text_source_line(ptx, 8, "a.cu"), 9);
    cr_expect_eq(ptx_text_source_line(ptx, 8, "b.cu"), 0);
}

Test(ptx_text, is_adapted_without_moving_a_line)
{
    Text out = {0};
    ptx_text_adapt(&out, ".target sm_90\n.global .attribute(.managed) .u32 n;\n.maxntid 64\nret;\n",
                   "sm_86", true);
    cr_expect_str_eq(out.data, ".target sm_86\n.global  .u32 n;\n\nret;\n");
    text_free(&out);
    ptx_text_adapt(&out, ".target sm_75\n.maxntid 64\n", "sm_100", false);
    cr_expect_str_eq(out.data, ".target sm_75\n.maxntid 64\n");
    text_free(&out);
    ptx_text_adapt(&out, "\t.loc\t1 7 5\n\t.local .b8 a[4];\n", "sm_90", false);
    cr_expect_str_eq(out.data, "\n\t.local .b8 a[4];\n");
    text_free(&out);
}
