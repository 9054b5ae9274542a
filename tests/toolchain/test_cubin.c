/* test_cubin.c: the shared accesses of real machine code, traced back to the PTX. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "ptx/module.h"
#include "support/shell.h"
#include "toolchain/readers.h"

static Program program;

static void release(void)
{
    program_free(&program);
}

/* Kernel kN stores N bytes a thread and loads as many. */
static void build(void)
{
    Toolkit toolkit;
    Error error = {0};
    FindingList findings = {0};
    cr_assert(toolkit_find(&toolkit, &error), "%s", error.message);
    const BuildRequest request = {
        .path = scratch_write(
            "widths.cu", "#define KERNEL(name, T) extern \"C\" __global__ void name(T *p) { \\\n"
                         "    __shared__ T s[32]; s[threadIdx.x] = p[threadIdx.x]; \\\n"
                         "    __syncthreads(); p[threadIdx.x] = s[threadIdx.x ^ 1]; }\n"
                         "KERNEL(k1, char) KERNEL(k2, short) KERNEL(k4, int)\n"
                         "KERNEL(k8, double) KERNEL(k16, int4)\nint main() {}\n"),
        .architecture = architecture_find("sm_90")};
    cr_assert_eq(program_build(&toolkit, &request, &program, &findings, &error), BUILD_OK, "%s",
                 error.message);
    findings_free(&findings);
}

TestSuite(cubin, .init = build, .fini = release);

/* Also forgets the notes, ready for another cubin. */
static void expect_widths(const char *architecture)
{
    cr_assert_eq(program.module->function_count, 5);
    for (size_t i = 0; i < 5; i++) {
        const PtxFunction *kernel = &program.module->functions[i];
        const unsigned long width = strtoul(kernel->name + 1, NULL, 10);
        for (size_t at = 0; at < kernel->instruction_count; at++) {
            PtxInstruction *found = &kernel->instructions[at];
            const unsigned count = text_starts_with(found->opcode, "ld.shared") ||
                                   text_starts_with(found->opcode, "st.shared");
            cr_expect(found->machine.count == count && found->machine.bytes == count * width &&
                          found->machine.widest == count * width,
                      "%s, %s, %s: %u with %u bytes", architecture, kernel->name, found->opcode,
                      found->machine.count, found->machine.bytes);
            found->machine = (PtxMachineAccesses){0};
        }
    }
}

Test(cubin, each_shared_access_is_noted_at_its_instruction)
{
    expect_widths("the build's own");
    const char *const architectures[] = {"sm_75", "sm_86", "sm_90"};
    for (size_t i = 0; i < 3; i++) {
        Assembly other;
        Error error;
        cr_assert(program_assemble(&program, architectures[i], 0, &other, &error), "%s",
                  error.message);
        cubin_note_shared_accesses(&other.cubin, program.module);
        expect_widths(architectures[i]);
        assembly_free(&other);
    }
}

/* Each copy has no spare room, so that the sanitizers see any read past its end. */
Test(cubin, a_damaged_file_is_read_within_its_bounds)
{
    const Text *whole = &program.assembly.cubin;
    Random random = {1};
    for (int round = 0; round < 3000; round++) {
        Text damaged = {.length = round % 8
                                      ? whole->length
                                      : (size_t)random_between(&random, 1, (int)whole->length)};
        damaged.data = memcpy(malloc(damaged.length), whole->data, damaged.length);
        for (int i = 0; i < 200; i++)
            damaged.data[random_next(&random) % damaged.length] = (char)random_next(&random);
        cubin_note_shared_accesses(&damaged, program.module);
        free(damaged.data);
    }
    for (size_t i = 0; i < program.module->function_count; i++) {
        const PtxFunction *kernel = &program.module->functions[i];
        for (size_t at = 0; at < kernel->instruction_count; at++)
            cr_expect_leq(kernel->instructions[at].machine.widest, 16);
    }
}
