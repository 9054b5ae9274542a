/* test_run.c: `labcheck run` as its user meets it. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/shell.h"

#define RUN "$LABCHECK run --json $SCRATCH/run.json "
#define PROGRAMS "tests/run/programs/"

static json_t *document;

static void release_document(void)
{
    json_decref(document);
}

TestSuite(run, .fini = release_document);

static void load_json(const char *status)
{
    json_error_t error;
    release_document();
    document = json_load_file(scratch_path("run.json"), JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(document, "%s", error.text);
    cr_expect_str_eq(json_string_value(json_object_get(document, "status")), status);
}

static json_t *item(const char *list, size_t index)
{
    return json_array_get(json_object_get(document, list), index);
}

static long number(const json_t *object, const char *key)
{
    cr_assert(json_is_integer(json_object_get(object, key)), "%s is no whole number", key);
    return (long)json_integer_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key)
{
    cr_assert(json_is_string(json_object_get(object, key)), "%s is no string", key);
    return json_string_value(json_object_get(object, key));
}

static void expect_only_finding(const char *id, const char *severity, long line)
{
    cr_assert_eq(json_array_size(json_object_get(document, "findings")), 1);
    cr_expect_str_eq(string(item("findings", 0), "id"), id);
    cr_expect_str_eq(string(item("findings", 0), "severity"), severity);
    cr_expect_eq(number(item("findings", 0), "line"), line);
}

static void expect_plain_and_narrow(const char *text)
{
    expect_lacks(text, "\033");
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        cr_expect_leq(strcspn(line, "\n"), 100, "too wide: %.120s", line);
}

/* Every field of the first format is still there, with its type. */
static void expect_fields_of(json_t *sample, json_t *actual, const char *name)
{
    cr_assert(actual && (json_typeof(sample) == json_typeof(actual) ||
                         (json_is_number(sample) && json_is_number(actual))),
              "%s", name);
    const char *key;
    json_t *value;
    json_object_foreach(sample, key, value)
        expect_fields_of(value, json_object_get(actual, key), key);
    if (json_array_size(sample) > 0)
        expect_fields_of(json_array_get(sample, 0), json_array_get(actual, 0), name);
}

Test(run, passes_streams_through_and_counts_each_line)
{
    ShellResult run = shell_run("echo 2.5 | " RUN PROGRAMS "transpose.cu -- 'a b' --json ''");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, "[a b][--json][]2.5\n");
    expect_plain_and_narrow(run.err);
    /* 128 warps. A row of 32 floats is 4 sectors; a column of the tile is one bank, 32 deep. */
    expect_contains(
        run.err,
        "    13  shared load        128   32.0     4  32.00   1.00 wavefronts  float value");
    expect_contains(run.err, "transpose.cu:13: warning: Shared-memory bank conflict");
    expect_contains(run.err, "are estimates for");

    load_json("succeeded");
    expect_only_finding("bank-conflict", "warning", 13);
    cr_expect_eq(number(item("kernels", 0), "shared_bytes"), 4096);
    const json_t *launch = item("launches", 0);
    cr_expect_str_eq(string(launch, "kernel"), "transpose");
    cr_expect_eq(number(launch, "global_load_sectors"), 512);
    cr_expect_eq(number(launch, "global_store_sectors"), 512);
    cr_expect_eq(number(launch, "shared_load_wavefronts"), 4096);
    cr_expect_eq(number(launch, "shared_store_wavefronts"), 128);
    cr_expect(number(launch, "warp_instructions") > 0 &&
              number(launch, "warp_instructions") % 128 == 0);

    json_t *sample = json_load_file(project_path("tests/run/format-1.json"), 0, NULL);
    cr_assert_not_null(sample);
    expect_fields_of(sample, document, "the top");
    json_decref(sample);
}

Test(run, serves_every_kind_of_memory)
{
    ShellResult run = shell_run(RUN PROGRAMS "memory_kinds.cu");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, "managed 1144 1144\n" /* 1000 + 30 + 100 + 14 */
                              "mapped 6 8 5 12\n"
                              "rows 0 0\n"
                              "volume -bc def -hi jkl\n"
                              "variable 1 4 6 8\n"
                              "threads 1024 3072\n"
                              "settings 1 -5 2 10 0 -5\n"
                              "block 1024\n");
    expect_plain_and_narrow(run.err);
    expect_lacks(run.err, "event times");
}

Test(run, takes_common_idioms_as_a_card_does, .disabled = TESTS_SANITIZED)
{
    ShellResult run = shell_run(RUN PROGRAMS "idioms.cu");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, "256 -512 255 256 7\n");
}

Test(run, an_own_header_has_its_errors_and_traffic_on_its_own_lines)
{
    scratch_write("own.cuh", "\n__global__ void last(int *out) { *out = threadIdx.x; }\n");
    scratch_write("a.cu", "#include \"own.cuh\"\n"
                          "int main() { int *p; cudaMalloc(&p, 4); last<<<1, 2>>>(p); }\n");
    ShellResult run = shell_run(RUN "\"$SCRATCH/a.cu\"");
    cr_expect_eq(run.status, 1, "%s", run.err);
    expect_contains(run.err, "own.cuh:2: error: Race on global memory");
    expect_contains(run.err, "2 | __global__ void last");
    load_json("failed");
    expect_only_finding("race-global", "error", 2);
    cr_expect_str_eq(string(item("findings", 0), "file"), "own.cuh");
    cr_expect_str_eq(string(item("lines", 0), "file"), "own.cuh");
}

Test(run, sees_what_a_lab_sees, .disabled = TESTS_SANITIZED)
{
    const char *kernel =
        "__global__ void k(const float *src, float *dst, int width) {\n"
        "    __shared__ float s[64];\n"
        "    int x = blockIdx.x * 32 + threadIdx.x, at = blockIdx.y * width + x;\n"
        "    s[2 * threadIdx.x] = x < width ? src[at] : 0;\n"
        "    if (x < width) dst[at] = s[2 * (threadIdx.x ^ 1)];\n"
        "}\n"
        "extern \"C\" cudaError_t row_sum(const float *src, float *dst, int w, int h, int) {\n"
        "    k<<<dim3((w + 31) / 32, h), 32>>>(src, dst, w);\n"
        "    return cudaGetLastError();\n"
        "}\n"
        "int main(int, char **words) {\n"
        "    float *p; int w = atoi(words[1]);\n"
        "    cudaMalloc(&p, 64 * w), cudaMemset(p, 0, 32 * w), row_sum(p, p + 8 * w, w, 8, 8);\n"
        "    return cudaDeviceSynchronize();\n"
        "}\n";
    scratch_write("both.cu", kernel);
    shell_run("$LABCHECK lab2 $SCRATCH/both.cu --json $SCRATCH/lab.json");
    json_t *lab = json_load_file(scratch_path("lab.json"), 0, NULL);
    cr_assert_not_null(lab);
    shell_run(RUN "$SCRATCH/both.cu -- %ld", strtol(string(lab, "traffic_case"), NULL, 10));
    load_json("failed");
    cr_expect_geq(json_array_size(json_object_get(lab, "lines")), 3);
    cr_expect(json_equal(json_object_get(lab, "lines"), json_object_get(document, "lines")));
    const json_t *first = json_array_get(json_object_get(lab, "findings"), 0);
    cr_expect_str_eq(string(first, "id"), "race-shared");
    cr_expect_str_eq(string(item("findings", 0), "id"), "race-shared");
    cr_expect_eq(number(first, "line"), number(item("findings", 0), "line"));
    json_decref(lab);
}

Test(run, takes_the_toolkits_libraries_as_each_architecture_has_them, .disabled = TESTS_SANITIZED)
{
    static const char *const calls[] = {"groups.cu", "groups.cu --architecture sm_80",
                                        "number_formats.cu"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ShellResult run = shell_run(RUN PROGRAMS "%s", calls[i]);
        cr_expect_eq(run.status, 0, "%s: %s%s", calls[i], run.out, run.err);
        expect_lacks(run.err, "[uninitialized");
    }
}

Test(run, answers_good_and_bad_calls_as_a_real_runtime_did)
{
    ShellResult run = shell_run(RUN PROGRAMS "host_errors.cu | diff - " PROGRAMS "host_errors.txt");
    cr_expect_eq(run.status, 0, "%s", run.out);
}

static ShellResult end_by(const char *ending, int exit_status, const char *status)
{
    ShellResult run =
        shell_run(RUN "--instruction-limit 100000 " PROGRAMS "endings.cu -- %s", ending);
    cr_expect_eq(run.status, exit_status, "%s", run.err);
    expect_plain_and_narrow(run.err);
    load_json(status);
    return run;
}

Test(run, fails_with_the_program_and_keeps_kernel_output_in_its_place, .disabled = TESTS_SANITIZED)
{
    ShellResult run = end_by("status", 1, "failed");
    cr_expect_str_eq(run.out, "before\nhost\nkernel 1\nafter\nkernel 2\n");
    expect_contains(run.err, "exited with status 7; 0 errors, 0 warnings");
    cr_expect_eq(number(document, "exit_status"), 7);
}

Test(run, fails_on_an_error_that_the_program_survives, .disabled = TESTS_SANITIZED)
{
    expect_contains(end_by("overrun", 1, "failed").err, "data[index] = 1;");
    expect_only_finding("out-of-bounds-global", "error", 8);
}

Test(run, a_refused_launch_is_an_error_unless_it_is_handled, .disabled = TESTS_SANITIZED)
{
    end_by("ignored", 1, "failed");
    expect_only_finding("launch-config", "error", 32);
    cr_expect_null(item("launches", 0));
    cr_expect_str_eq(end_by("handled", 0, "succeeded").out, "before\ninvalid argument\n");
    expect_only_finding("launch-config", "warning", 32);
}

Test(run, names_a_crash_and_keeps_what_was_printed)
{
    cr_expect_str_eq(end_by("crash", 1, "failed").out, "before\n");
    expect_only_finding("host-crash", "error", 36);
    cr_expect(json_is_null(json_object_get(document, "exit_status")));
}

Test(run, stops_an_endless_kernel)
{
    ShellResult run = end_by("endless", 1, "failed");
    cr_expect_str_eq(run.out, "before\n");
    expect_contains(run.err, "Block 0 would never have ended");
    cr_expect_str_eq(string(item("findings", 0), "id"), "timeout");
}

Test(run, does_not_blame_the_program_for_our_gaps_or_the_machine, .disabled = TESTS_SANITIZED)
{
    expect_contains(end_by("graph", 3, "unsupported").err, "cudaGraphDebugDotPrint");
    expect_only_finding("unsupported", "warning", 40);
    expect_contains(end_by("killed", 3, "not_run").err, "was killed");
    cr_expect_null(item("findings", 0));
}

Test(run, reports_a_file_that_does_not_compile)
{
    scratch_write("broken.cu", "int main()\n{\n    return missing;\n}\n");
    ShellResult run = shell_run(RUN "$SCRATCH/broken.cu");
    cr_expect_eq(run.status, 1);
    expect_contains(run.err, "did not compile");
    load_json("failed");
    expect_only_finding("compile-error", "error", 3);
}

Test(run, simulates_the_architecture_asked_for_with_per_thread_streams, .disabled = TESTS_SANITIZED)
{
    scratch_write("neighbour.h", "#define LARGE (100 * 1024)\n");
    scratch_write("own.cu",
                  "#include <stdio.h>\n#include \"neighbour.h\"\n"
                  "extern \"C\" int cudaMemset_ptds(void *, int, size_t);\n"
                  "int main() {\n"
                  "    cudaDeviceProp p;\n"
                  "    cudaGetDeviceProperties(&p, 0);\n"
                  "    printf(\"%d.%d %d\", p.major, p.minor, p.sharedMemPerBlockOptin >= LARGE);\n"
                  "    return cudaMemset_ptds(NULL, 0, 0);\n"
                  "}\n");
    ShellResult run = shell_run(RUN "$SCRATCH/own.cu --architecture sm_86");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, "8.6 0");
}

Test(run, warns_of_a_stack_frame_only_if_it_is_used, .disabled = TESTS_SANITIZED)
{
    scratch_write("frames.cu", "__global__ void wave(float *p) { *p = sinf(*p) + cosf(p[1]); }\n"
                               "__global__ void table(float *p, int i) {\n"
                               "    float a[500] = {};\n"
                               "    for (int j = 0; j < i; j++) a[j * i] = p[j], *p = a[j / 2];\n"
                               "}\n"
                               "int main() {\n"
                               "    float *p;\n"
                               "    cudaMalloc(&p, 20), cudaMemset(p, 0, 20);\n"
                               "    wave<<<1, 1>>>(p);\n"
                               "    table<<<1, 1>>>(p, 5);\n"
                               "    return cudaDeviceSynchronize();\n"
                               "}\n");
    cr_expect_eq(shell_run(RUN "$SCRATCH/frames.cu").status, 0);
    load_json("succeeded");
    cr_expect_gt(number(item("kernels", 0), "stack_bytes"), 0);
    cr_expect_str_eq(string(item("findings", 0), "id"), "single-thread"); /* it clears the array */
    json_array_remove(json_object_get(document, "findings"), 0);
    expect_only_finding("local-memory", "warning", 4);
}

Test(run, refuses_wrong_calls_before_doing_anything)
{
    static const char *const calls[][2] = {
        {"", "needs a program"},
        {"missing.cu", "missing.cu"},
        {"a.cu b.cu", "cannot read a.cu"},
        {"a.cu --json b.cpp", "not 'b.cpp'"},
        {"a.cu --device auto", "sim or gpu"},
        {"a.cu --architecture sm_60", "sm_75, sm_80"},
        {"a.cu --architecture sm_86 --device gpu", "a GPU has its own"},
        {"a.cu --instruction-limit lots", "whole number"},
        {"a.cu --json a.cu", "not 'a.cu'"},
        {"a.cu --json $SCRATCH/nowhere/run.json", "does not exist"},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ShellResult run = shell_run("$LABCHECK run %s", calls[i][0]);
        cr_expect_eq(run.status, 2, "%s", calls[i][0]);
        expect_contains(run.err, calls[i][1]);
    }
    ShellResult help = shell_run("$LABCHECK run --help");
    cr_expect_eq(help.status, 0);
    expect_contains(help.out, "--instruction-limit");
}

Test(run, says_so_when_there_is_no_compiler)
{
    ShellResult run = shell_run("NVCC=$SCRATCH/nvcc " RUN PROGRAMS "transpose.cu");
    cr_expect_eq(run.status, 3);
    load_json("not_run");
    expect_contains(string(document, "reason"), "nvcc");
}

#define WITH_FAKE_CARD "LD_LIBRARY_PATH=$(dirname $LABCHECK)/fake-cuda LABCHECK_LOCK_DIR=$SCRATCH "

/* The fake card runs no kernel. Its small allocations share pages, as a real card's do. */
Test(run, on_a_card_mirrors_managed_memory_and_counts_nothing)
{
    scratch_write("card.cu", "#include <stdio.h>\n"
                             "__global__ void k(int *p) { *p = 1; }\n"
                             "int main() {\n"
                             "    int *p[40], *d, sum = 0;\n"
                             "    for (int i = 0; i < 40; i++)\n"
                             "        cudaMallocManaged(&p[i], 300), *p[i] = i;\n"
                             "    for (int i = 0; i < 40; i += 2)\n"
                             "        cudaFree(p[i]);\n"
                             "    cudaMalloc(&d, 4);\n"
                             "    k<<<2, 3>>>(d);\n"
                             "    for (int i = 1; i < 40; i += 2)\n"
                             "        sum += *p[i], cudaFree(p[i]);\n"
                             "    printf(\"%d\", sum);\n"
                             "    return cudaGetLastError();\n"
                             "}\n");
    ShellResult run = shell_run(WITH_FAKE_CARD RUN "--device gpu $SCRATCH/card.cu");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, "400");
    expect_contains(run.err, "milliseconds");
    load_json("succeeded");
    cr_expect(json_is_false(json_object_get(document, "simulated")));
    cr_expect(json_is_null(json_object_get(item("launches", 0), "global_load_sectors")));
}

Test(run, says_so_when_the_card_cannot_be_used)
{
    ShellResult run = shell_run(WITH_FAKE_CARD "FAKE_CUDA_FAIL=cuInit:100 " RUN
                                               "--device gpu " PROGRAMS "transpose.cu");
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "no GPU");
    load_json("not_run");
}
