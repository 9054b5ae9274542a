/* test_build.c: files through the real nvcc, ptxas and linker. NVCC chooses the toolkit. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/shell.h"
#include "toolchain/program.h"

#define ENTRY "cudaError_t twice(const float *in, float *out, int n) "

static Program program;
static FindingList findings;

static void release(void)
{
    program_free(&program);
    findings_free(&findings);
}

TestSuite(build, .fini = release);

static void build_file(const char *path, BuildStatus expected)
{
    Toolkit toolkit;
    Error error = {0};
    cr_assert(toolkit_find(&toolkit, &error), "%s", error.message);
    const BuildRequest request = {.path = path,
                                  .architecture = architecture_find("sm_90"),
                                  .header_path = project_path("tests/lab/doubling/scale.h"),
                                  .entry_source =
                                      contents_of(project_path("tests/lab/doubling/entry.c"))};
    BuildStatus status = program_build(&toolkit, &request, &program, &findings, &error);
    cr_assert_eq(status, expected, "status %d: %s", status,
                 findings.count ? findings.items[0].message : error.message);
}

static KernelResources only_kernel(void)
{
    cr_expect_eq(program.assembly.kernel_count, 1);
    return program.assembly.kernels ? program.assembly.kernels[0] : (KernelResources){0};
}

static const Finding *expect_finding(FindingId id, int line, const char *words)
{
    const Finding *finding = findings_find(&findings, id, line);
    cr_assert_not_null(finding, "none on line %d; the first is on %d: %s", line,
                       findings.count ? findings.items[0].line : -1,
                       findings.count ? findings.items[0].message : "");
    expect_contains(finding->message, words);
    expect_lacks(finding->message, "cuda-labs-");
    return finding;
}

static const Finding *expect_error(const char *source, int line, const char *words)
{
    build_file(scratch_write("scale.cu", source), BUILD_REJECTED);
    return expect_finding(FINDING_COMPILE_ERROR, line, words);
}

Test(build, of_a_windows_file_with_its_own_main_and_an_awkward_name)
{
    scratch_write("utf8", "// 核函数\r\n"
                          "template <int N> __global__ void tile(float *out) {\r\n"
                          "    __shared__ float s[N]; int unused;\r\n"
                          "    s[threadIdx.x] = 1; __syncthreads(); *out = s[5]; }\r\n" ENTRY
                          "{ tile<32><<<1, 32>>>(out); return cudaSuccess; }\r\n"
                          "int main() { twice(0, 0, 0); }\r\n");
    shell_run("cd \"$SCRATCH\"; iconv -f UTF-8 -t UTF-16 utf8 >'-my $(lab) (1).CU'");
    build_file(scratch_path("-my $(lab) (1).CU"), BUILD_OK);
    const KernelResources kernel = only_kernel();
    cr_expect_str_eq(kernel.name, "tile<32>");
    cr_expect_eq(kernel.shared_bytes, 32 * 4);
    cr_expect_eq(findings.count, 1);
    expect_finding(FINDING_COMPILER_WARNING, 3, "unused");
}

Test(build, a_register_limit_takes_the_place_of_the_files_bounds, .disabled = TESTS_SANITIZED)
{
    build_file(project_path("tests/toolchain/reports/kernels.cu"), BUILD_OK);
    const KernelResources *bounded = assembly_find(&program.assembly, "spills");
    cr_expect_eq(bounded->registers, 65536 / (1024 * 2));
    cr_expect_gt(bounded->spill_store_bytes, 0);
    Assembly roomy;
    Error error;
    cr_assert(program_assemble(&program, "sm_80", 255, &roomy, &error), "%s", error.message);
    cr_expect_geq(assembly_find(&roomy, "spills")->registers, 40);
    cr_expect_eq(assembly_find(&roomy, "spills")->spill_store_bytes, 0);
    assembly_free(&roomy);
    cr_expect_not(program_assemble(&program, "sm_7", 0, &roomy, &error));
    expect_contains(error.message, "cannot assemble the kernels for sm_7");
}

Test(build, a_full_width_semicolon_comes_before_the_compilers_guesses)
{
    expect_error(ENTRY "{\n    return cudaSuccess；\n}\n", 2, "U+FF1B");
    expect_contains(findings.items[0].message, "U+FF1B");
}

Test(build, a_forgotten_return_is_an_error)
{
    const Finding *finding = expect_error(ENTRY "{\n    cudaGetLastError();\n}\n", 3, "return");
    expect_contains(finding->hint, "last brace");
}

Test(build, a_wrong_parameter_type_is_found_as_an_overload, .disabled = TESTS_SANITIZED)
{
    build_file(scratch_write("scale.cu", "\ncudaError_t twice(float *in, float *out, int n)\n"
                                         "{ return cudaSuccess; }\n"),
               BUILD_OK);
    int line = 0;
    Text signature = {0};
    cr_assert(program_find_overload(&program, "twice", &line, &signature));
    cr_expect_str_eq(signature.data, "twice(float*, float*, int)");
    cr_expect(line == 2 || line == 3, "line %d", line); /* compilers name the head or the brace */
    cr_expect_not(program_find_overload(&program, "ice", &line, &signature));
    text_free(&signature);
}

Test(build, a_wrong_return_type_points_at_the_header)
{
    const Finding *finding =
        expect_error("\nvoid twice(const float *in, float *out, int n) {}\n", 2, "return type");
    expect_contains(finding->hint, "lab's header");
}

Test(build, an_intrinsic_newer_than_the_portable_target_compiles, .disabled = TESTS_SANITIZED)
{
    build_file(scratch_write("scale.cu", "__global__ void sum(int *n)\n"
                                         "{ *n = __reduce_add_sync(~0u, *n); }\n"),
               BUILD_OK);
    cr_expect_eq(findings.count, 0);
    const KernelResources kernel = only_kernel();
    cr_expect_str_eq(kernel.name, "sum");
}

Test(build, a_file_may_rely_on_all_that_nvcc_includes, .disabled = TESTS_SANITIZED)
{
    build_file(scratch_write("scale.cu", "double f(double x) { return std::riemann_zeta(x); }\n"
                                         "static_assert(__CUDA_ARCH_LIST__ == 900);\n"),
               BUILD_OK);
    cr_expect_eq(findings.count, 0);
}

Test(build, a_missing_header_says_what_may_be_included)
{
    const Finding *finding = expect_error("\n#include \"helper.h\"\n", 2, "helper.h");
    expect_contains(finding->hint, "your own .h and .cuh files");
}

Test(build, own_headers_come_from_beside_the_file_and_have_their_own_lines)
{
    shell_run("mkdir $SCRATCH/parts && printf '\\357\\273\\277#include \"inner.h\"\\r\\n' "
              ">$SCRATCH/parts/outer.cuh");
    scratch_write(
        "parts/inner.h",
        "#include \"scale.h\"\n#include \"entry.h\"\nint f() { return ONE + missing; }\n");
    scratch_write("entry.h", "#define ONE 1\n");
    scratch_write("scale.h", "#error the student's copy of the contract\n");
    expect_error("#include \"parts/outer.cuh\"\n", position_at("parts/inner.h", 3), "missing");
    cr_expect_eq(findings.count, 1);
    Headers headers = program_take_headers(&program);
    cr_expect_eq(headers.count, 3);
    headers_free(&headers);
}

Test(build, no_header_comes_from_outside_the_files_folder, .disabled = TESTS_SANITIZED)
{
    scratch_write("secret.h", "#error was read\n");
    shell_run("mkdir $SCRATCH/own && ln -s ../secret.h $SCRATCH/own/leads_out.h");
    static const char *const sources[] = {"#include \"leads_out.h\"\n",
                                          "#include \"../secret.h\"\n"};
    for (size_t i = 0; i < 2; i++) {
        program_free(&program);
        findings_free(&findings);
        build_file(scratch_write("own/scale.cu", sources[i]), BUILD_REJECTED);
        expect_contains(findings.items[0].message, "No such file");
    }
}

Test(build, too_many_headers_are_refused_at_once)
{
    shell_run("cd $SCRATCH && for i in $(seq 65); do : >$i.h; echo \"#include \\\"$i.h\\\"\"; done "
              ">scale.cu");
    build_file(scratch_path("scale.cu"), BUILD_REJECTED);
    expect_contains(findings.items[0].message, "65.h cannot be taken");
}

Test(build, an_error_of_ptxas_is_on_the_kernels_line, .disabled = TESTS_SANITIZED)
{
    expect_error(
        "\n__global__ void big(float *p) { __shared__ float s[20000]; s[threadIdx.x] = *p; "
        "__syncthreads(); *p = s[7]; }\n",
        2, "'big' uses too much shared data");
}

Test(build, an_error_in_inline_ptx_is_on_its_line, .disabled = TESTS_SANITIZED)
{
    expect_error("__global__ void k(int *p) {\n    *p = 1;\n    asm volatile(\"nonsense;\");\n}\n",
                 3, "nonsense");
}

Test(build, an_error_of_the_linker_is_on_the_line_of_the_call, .disabled = TESTS_SANITIZED)
{
    expect_error("void helper(int);\n" ENTRY "{\n    helper(n);\n    return cudaSuccess;\n}\n", 3,
                 "undefined reference to `helper(int)'");
}

/* These are the names of files that the build makes or brings along. */
Test(build, a_file_may_have_any_name, .disabled = TESTS_SANITIZED)
{
    build_file(scratch_write("entry.cu", ENTRY "{ return cudaSuccess; }\n"), BUILD_OK);
}
