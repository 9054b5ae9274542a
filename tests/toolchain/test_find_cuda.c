/* test_find_cuda.c: make and the scripts find the toolkit that labcheck does, in every layout. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/shell.h"
#include "toolchain/toolkit.h"

TestSuite(find_cuda, .disabled = TESTS_SANITIZED);

static void expect_answer(const char *question, const char *wanted)
{
    ShellResult run = shell_run("scripts/find-cuda.sh %s | tr -d '\\n'", question);
    cr_expect_str_eq(run.out, wanted, "%s: \"%s\", not \"%s\"", question, run.out, wanted);
}

static void expect_both_find(const char *nvcc, const char *root, const char *headers)
{
    setenv("NVCC", nvcc, 1);
    expect_answer("nvcc", nvcc);
    expect_answer("root", root);
    expect_answer("headers", headers);
    Toolkit toolkit;
    Error error;
    toolkit_find(&toolkit, &error); /* a mock has no host compiler to go with it */
    cr_expect_str_eq(toolkit.root, root);
    cr_expect_str_eq(toolkit.include, headers);
}

static void mock_toolkit_with_headers_in(const char *folder)
{
    shell_run("cd \"$SCRATCH\" && mkdir -p bin cuda/bin %s && : >%s/cuda_runtime.h && "
              "printf '#!/bin/sh\\necho release 12.0, V12.0.76\\n' >cuda/bin/nvcc && "
              "chmod +x cuda/bin/nvcc && ln -s ../cuda/bin/nvcc bin/nvcc",
              folder, folder);
}

Test(find_cuda, through_a_link)
{
    mock_toolkit_with_headers_in("cuda/include");
    expect_both_find(scratch_path("bin/nvcc"), scratch_path("cuda"), scratch_path("cuda/include"));
}

Test(find_cuda, in_the_layout_of_conda)
{
    static const char headers[] = "cuda/targets/" MACHINE "-linux/include";
    mock_toolkit_with_headers_in(headers);
    expect_both_find(scratch_path("cuda/bin/nvcc"), scratch_path("cuda"), scratch_path(headers));
}

Test(find_cuda, in_the_layout_of_debian)
{
    mock_toolkit_with_headers_in("usr/include");
    shell_run("cd \"$SCRATCH\" && mkdir usr/lib && mv cuda usr/lib/nvidia-cuda-toolkit");
    expect_both_find(scratch_path("usr/lib/nvidia-cuda-toolkit/bin/nvcc"), scratch_path("usr"),
                     scratch_path("usr/include"));
}

static void mock_compiler(const char *path, const char *version)
{
    shell_run("cd \"$SCRATCH\" && mkdir -p $(dirname %s) && printf '#!/bin/sh\\necho %s\\n' >%s && "
              "chmod +x %s",
              path, version, path, path);
}

/* The mock toolkit takes gcc 7 and 8, and only mock compilers are on the PATH. */
static void mock_machine(void)
{
    mock_toolkit_with_headers_in("cuda/include");
    scratch_write("cuda/include/crt/host_config.h", "#if __GNUC__ > 8\n");
    scratch_write("choose", "unset NVCC_CCBIN NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS\n"
                            "export NVCC=$SCRATCH/bin/nvcc PATH=$SCRATCH/bin\n"
                            "echo \"script: $(scripts/find-cuda.sh compiler)\"\n"
                            "\"$LABCHECK\" doctor | tr -s ' \\n' ' '\n");
    shell_run("for tool in dirname grep head readlink sed seq tr uname; do "
              "ln -s $(command -v $tool) \"$SCRATCH/bin\"; done");
}

static void expect_both_choose(const char *start, const char *path, int major)
{
    const char *out = shell_run("%s sh \"$SCRATCH/choose\"", start).out;
    char words[PATH_MAX];
    TEXT_SET(words, "script: %s\n", path);
    expect_contains(out, words);
    TEXT_SET(words, "Host compiler gcc %d, %s ", major, path);
    expect_contains(out, *path ? words : "PROBLEM Host compiler");
}

Test(find_cuda, the_script_and_labcheck_choose_the_same_compiler)
{
    static const struct {
        const char *added, *version, *chosen;
        int major;
    } steps[] = {
        {"bin/g++", "6.3.0", NULL, 0},
        {"bin/g++", "15", NULL, 0},
        {"bin/g++-7", "7", "bin/g++-7", 7},
        {"bin/g++-9", "9", "bin/g++-7", 7},
        {"bin/g++-8", "8.5.0", "bin/g++-8", 8},
        {"bin/g++", "7", "bin/g++", 7},
        {"cuda/bin/" CONDA_TRIPLE "-g++", "9.1.0", "bin/g++", 7},
        {"cuda/bin/" CONDA_TRIPLE "-g++", "8.1.0", "cuda/bin/" CONDA_TRIPLE "-g++", 8},
    };
    mock_machine();
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        mock_compiler(steps[i].added, steps[i].version);
        expect_both_choose("", steps[i].chosen ? scratch_path(steps[i].chosen) : "",
                           steps[i].major);
    }
}

Test(find_cuda, both_look_among_red_hats_toolsets)
{
    if (shell_run("unshare --mount mount --bind \"$SCRATCH\" /opt").status != 0)
        SKIP_TEST("this machine lets no test mount anything");
    mock_machine();
    mock_compiler("bin/g++-7", "7");
    mock_compiler("rh/gcc-toolset-8/root/usr/bin/g++", "8");
    expect_both_choose("unshare --mount sh -c 'mount --bind \"$SCRATCH\" /opt && exec \"$@\"' -",
                       "/opt/rh/gcc-toolset-8/root/usr/bin/g++", 8);
}

Test(find_cuda, behind_a_wrapper_script_so_that_the_tests_build)
{
    Toolkit real;
    Error error;
    cr_assert(toolkit_find(&real, &error), "%s", error.message);
    shell_run("cd \"$SCRATCH\" && mkdir bin && printf '#!/bin/sh\\nexec %s \"$@\"\\n' >bin/nvcc && "
              "chmod +x bin/nvcc",
              real.nvcc);
    expect_both_find(scratch_path("bin/nvcc"), real.root, real.include);
    ShellResult run = shell_run("make NVCC=\"$NVCC\" BUILD=\"$SCRATCH\" "
                                "\"$SCRATCH/obj/tests/device/test_architecture.o\"");
    cr_expect_eq(run.status, 0, "%s", run.err);
}

Test(find_cuda, says_what_to_do_without_a_toolkit)
{
    ShellResult run = shell_run("make native LAB=3 NVCC=/nowhere/nvcc");
    cr_expect_neq(run.status, 0);
    expect_contains(run.err, "the CUDA Toolkit was not found: run `make setup`");
}
