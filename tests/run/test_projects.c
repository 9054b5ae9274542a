/* test_projects.c: a project's own build with `labcheck nvcc`, and `labcheck run` with flags. */
#include <criterion/criterion.h>

#include "support/shell.h"

/* The folder's name has a space, and labcheck is found on the PATH. */
#define IN_PROJECT "cd \"$SCRATCH/my project\" && PATH=${LABCHECK%%/*}:$PATH && unset MAKEFLAGS && "

static void copy_project(void)
{
    cr_assert_eq(shell_run("cp -r tests/run/project \"$SCRATCH/my project\"").status, 0);
}

TestSuite(projects, .init = copy_project);

static void expect_faults_with_their_files(void)
{
    ShellResult run = shell_run(IN_PROJECT "LABCHECK_OPTIONS='--json \"a b.json\"' ./app 3 free");
    cr_expect_eq(run.status, 1);
    expect_contains(run.err, "\nsrc/main.cpp:20: error: A runtime call failed");
    expect_contains(run.err, "\ninclude/parts.h:15: error: Access outside a global allocation");
    expect_contains(run.err, "15 | values[threadIdx.x] = value;");
    expect_contains(contents_of(scratch_path("my project/a b.json")), "\"../include/parts.h\"");
}

static void expect_bad_builds_to_be_named(void)
{
    ShellResult link = shell_run(IN_PROJECT "labcheck nvcc -Xcompiler -fopenmp -o broken main.o "
                                            "letter.o first.o second.o; test -e broken");
    cr_expect_neq(link.status, 0);
    expect_contains(link.err, "the device code of first.cu uses add_offset, which no file defines");

    /* The real runtime is on this line too, and must not take the stand-in's place. */
    ShellResult stale = shell_run(
        IN_PROJECT "nvcc -Iinclude -c src/second.cu && nvcc -Xcompiler -fopenmp -nodlink -o mixed "
                   "main.o letter.o first.o second.o liboffsets.a && ./mixed");
    cr_expect_eq(stale.status, 3, "%s", stale.err);
    expect_contains(stale.err, "an object that the real nvcc compiled");
}

Test(projects, a_makefile_builds_a_program_that_runs_on_the_simulator)
{
    ShellResult build = shell_run(IN_PROJECT "make NVCC='labcheck nvcc'");
    cr_assert_eq(build.status, 0, "%s", build.err);
    expect_contains(contents_of(scratch_path("my project/second.d")), "include/parts.h");

    ShellResult run = shell_run(IN_PROJECT "NVCC='labcheck nvcc' ./app");
    cr_expect_eq(run.status, 0, "%s", run.err);
    /* 10 plus the offsets; the other file's 3 plus __CUDA_ARCH__. */
    cr_expect_str_eq(run.out, "./app: 11 12 803 803, 3 threads, 4 in C, two words\n");
    expect_contains(run.err, "== src/main.cpp on the simulator (sm_80");
    cr_expect_eq(shell_run(IN_PROJECT "./app 2").status, 7);

    ShellResult wrong = shell_run(IN_PROJECT "LABCHECK_OPTIONS=--jason ./app");
    cr_expect_eq(wrong.status, 2);
    expect_contains(wrong.err, "LABCHECK_OPTIONS: unknown option --jason");
    expect_faults_with_their_files();
    if (!TESTS_SANITIZED)
        expect_bad_builds_to_be_named();
}

Test(projects, cmake_takes_the_one_word_form, .disabled = TESTS_SANITIZED)
{
    ShellResult build =
        shell_run(IN_PROJECT "cmake -S . -B out -DCMAKE_CUDA_COMPILER=labcheck-nvcc "
                             "-DCMAKE_CXX_FLAGS=-g && cmake --build out");
    cr_assert_eq(build.status, 0, "%s%s", build.out, build.err);
    ShellResult run = shell_run(IN_PROJECT "out/app 2 free");
    cr_expect_eq(run.status, 1);
    cr_expect_str_eq(run.out, "out/app: 11 12 903 903, 1 threads, 4 in C, from CMake\n");
    expect_contains(run.err, "src/main.cpp:20: error: A runtime call failed");
}

Test(projects, run_takes_files_and_flags_and_the_variables)
{
    scratch_write("my project/main.cu",
                  "#include <cstdio>\n\n"
                  "__global__ void k(float x) { printf(\"%g %d\\n\", x * 1e-30f, SIZE); }\n"
                  "extern \"C\" { int size_of_a_letter(); int cublasCreate_v2(void *); }\n"
                  "int main() {\n"
                  "    k<<<1, size_of_a_letter() / 4>>>(1e-10f);\n"
                  "    cudaDeviceSynchronize();\n"
                  "    cublasCreate_v2(nullptr);\n"
                  "}\n");
    ShellResult run = shell_run(IN_PROJECT "NVCC_APPEND_FLAGS='-DSIZE=5 --use_fast_math' labcheck "
                                           "run src/letter.c main.cu -arch sm_60 -lcublas");
    cr_expect_eq(run.status, 3, "%s", run.err);
    cr_expect_str_eq(run.out, "0 5\n"); /* fast math flushes 1e-40 to zero */
    expect_contains(run.err, "the simulator has no sm_60, so this is compiled for sm_75");
    expect_contains(run.err, "main.cu:8: warning: The simulator cannot run this");
    expect_contains(run.err, "cublasCreate_v2");
}

Test(projects, a_compile_error_has_its_file_and_line)
{
    scratch_write("my project/src/bad.c", "int f(void)\n{\n    return missing;\n}\n");
    ShellResult run = shell_run(IN_PROJECT "labcheck run src/letter.c src/bad.c");
    cr_expect_eq(run.status, 1);
    expect_contains(run.err, "src/bad.c:3: error: ");
    expect_contains(run.err, "3 | return missing;");
}

Test(projects, a_wrong_call_is_refused_before_any_build)
{
    ShellResult run = shell_run(IN_PROJECT "labcheck run src/first.cu 1024");
    cr_expect_eq(run.status, 2);
    expect_contains(run.err, "unexpected argument '1024'");
    run = shell_run(IN_PROJECT "labcheck-nvcc -dlto src/first.cu");
    cr_expect_eq(run.status, 2);
    expect_contains(run.err, "does not support nvcc's -dlto");
}

Test(projects, a_link_called_nvcc_finds_the_real_one)
{
    ShellResult run =
        shell_run(IN_PROJECT "ln -s $LABCHECK nvcc && PATH=$PWD:$PATH nvcc --version");
    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_contains(run.out, "nvcc: NVIDIA (R) Cuda compiler driver");
}
