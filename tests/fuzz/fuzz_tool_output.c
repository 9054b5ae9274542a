/* fuzz_tool_output.c: ptxas's report, the compilers' diagnostics, and the other texts that the
 * toolchain scans. Each reader gets the same input. */
#include <stdlib.h>
#include <string.h>

#include "targets.h"
#include "toolchain/blame.h"
#include "toolchain/readers.h"

static bool read_report(const char *text)
{
    Assembly assembly = {0};
    Error error = {0};
    bool is_read = ptxas_report_read(text, &assembly, &error);
    REQUIRE(is_read || *error.message);
    for (size_t i = 0; is_read && i < assembly.kernel_count; i++) {
        const KernelResources *kernel = &assembly.kernels[i];
        REQUIRE(assembly_find(&assembly, kernel->symbol) == kernel);
        REQUIRE(kernel->registers >= 0 && kernel->stack_bytes >= 0 && kernel->shared_bytes >= 0);
        /* Reports add the two up. */
        REQUIRE(kernel->spill_load_bytes + kernel->spill_store_bytes >= 0);
    }
    bool has_kernels = is_read && assembly.kernel_count > 0;
    assembly_free(&assembly);
    return ptxas_report_is_bare(text) && has_kernels;
}

static bool read_diagnostics(const Text *output)
{
    Diagnostics diagnostics = diagnostics_read(output->data, "k.cu");
    for (size_t i = 0; i < diagnostics.count; i++) {
        const Diagnostic *diagnostic = &diagnostics.items[i];
        REQUIRE(diagnostic->line >= 0 && diagnostic->file_line >= 0);
        REQUIRE(strlen(diagnostic->file) < sizeof diagnostic->file);
        REQUIRE(strlen(diagnostic->words) < sizeof diagnostic->words);
    }
    REQUIRE(diagnostics_line_named(output->data, "k.cu") >= 0);

    Text reason = {0};
    ToolOutcome outcome = {.output = *output};
    blame_failure(&outcome, &diagnostics);
    blame_add_reason(&reason, &outcome);
    REQUIRE(reason.length == 0 || fuzz_is_message(reason.data));
    text_free(&reason);

    bool has_error = diagnostics_first_error(&diagnostics) != NULL;
    free(diagnostics.items);
    return has_error;
}

static void scan_as_ptx_and_source(const Text *text)
{
    Text adapted = {0};
    ptx_text_adapt(&adapted, text->data, "sm_75", true);
    text_free(&adapted);
    REQUIRE(ptx_text_source_line(text->data, 6, "k.cu") >= 0);

    FindingList findings = {0};
    lookalikes_report(text, &findings);
    fuzz_check_and_free_findings(&findings);
}

bool fuzz_tool_output(const char *bytes, size_t length)
{
    const Text text = {(char *)bytes, length, 0};
    scan_as_ptx_and_source(&text);
    bool is_report = read_report(bytes), has_error = read_diagnostics(&text);
    return is_report || has_error;
}
