/* test_native.c: `make native` and its driver, as far as they go without a GPU. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/shell.h"

/* In another folder, so that a test neither replaces the user's program nor races with another
 * test. */
static ShellResult make_native(const char *arguments)
{
    return shell_run(
        "env -u MAKEFLAGS -u MAKELEVEL make native NATIVE_FOLDER=$SCRATCH/build/native %s",
        arguments);
}

static void expect_run(const char *command, int status, const char *message)
{
    const ShellResult run =
        shell_run("CUDA_VISIBLE_DEVICES= \"$SCRATCH\"/build/native/%s", command);
    cr_expect_eq(run.status, status, "%s: status %d\n%s", command, run.status, run.err);
    expect_contains(run.err, message);
}

static void expect_built(ShellResult made, const char *usage)
{
    cr_assert_eq(made.status, 0, "%s", made.err);
    expect_contains(made.out, usage);
}

Test(native, builds_the_starter_and_says_how_to_run_it)
{
    const ShellResult made = make_native("LAB=3");
    expect_built(made, "build/native/lab3 [width: 4096] [height: 1024] [radius: 32]");
    expect_contains(made.out, "from labs/lab3/halo.cu");
    expect_contains(made.out, "ncu --set full");
    expect_contains(made.out, "compute-sanitizer --tool racecheck");

    expect_run("lab3", 3, "needs an NVIDIA GPU");
    expect_run("lab3 7 1 0", 3, "needs an NVIDIA GPU");
    expect_run("lab3 row_filter 7 1 512", 3, "needs an NVIDIA GPU");
    expect_run("lab3 7 1 513", 2, "radius must be a whole number from 0 to 512, not \"513\"");
    expect_run("lab3 1e3", 2, "width must be a whole number");
    expect_run("lab3 7 1 ''", 2, "radius must be a whole number");
    expect_run("lab3 7 1 2 3", 2, "[radius: 32]");
    expect_run("lab3 1048576 512", 2, "Too large");
}

Test(native, takes_a_file_with_its_own_main_and_only_some_entries)
{
    scratch_write("Zoë's try (1).cu",
                  "\xef\xbb\xbf#include \"banks.h\"\r\n"
                  "cudaError_t records(const double *, double *, int) { return cudaSuccess; }\r\n"
                  "cudaError_t transpose(float *, float *, int, int) { return cudaSuccess; }\r\n"
                  "int main() { return 77; }\r\n");
    expect_built(make_native("LAB=lab5 FILE=\"$SCRATCH/Zoë's try (1).cu\""),
                 "lab5 records [n: 1048576]");

    expect_run("lab5 records 5", 3, "needs an NVIDIA GPU");
    expect_run("lab5 transpose", 1, "does not define transpose.");
    expect_run("lab5 transpose_wide", 1, "does not define transpose_wide.");
    expect_run("lab5", 2, "lab5 transpose_wide [width: 2048]");
}

Test(native, drives_lab_1)
{
    expect_built(make_native("LAB=1"), "lab1 [width: 4096] [height: 4096]");
    expect_run("lab1 65536 1", 3, "needs an NVIDIA GPU");
}

Test(native, drives_lab_2)
{
    expect_built(make_native("LAB=2"), "lab2 [width: 4096] [height: 1024] [radius: 8]");
    expect_run("lab2 8 1 8", 2, "a radius below the width");
}

Test(native, drives_lab_4)
{
    expect_built(make_native("LAB=4"), "lab4 two_rings [n: 262144] [rounds: 20]");
    expect_run("lab4 lookup 100 3", 3, "needs an NVIDIA GPU");
}

static void expect_refusal(const char *arguments, const char *message)
{
    const ShellResult made = make_native(arguments);
    cr_expect_neq(made.status, 0, "%s", arguments);
    expect_contains(made.err, message);
}

Test(native, refuses_what_nvcc_cannot_build)
{
    expect_refusal("", "one of 1 2 3 4 5 6");
    expect_refusal("LAB=0", "one of 1 2 3 4 5");
    expect_refusal("LAB=3 FILE=nowhere.cu", "nowhere.cu: there is no such file");

    scratch_write("`echo a`.cu", "");
    expect_refusal("LAB=3 FILE=$SCRATCH/'`echo a`.cu'", "`echo a`.cu: nvcc cannot take a name");
    scratch_write("$HOME.cu", "");
    expect_refusal("LAB=3 FILE=$SCRATCH/'$HOME.cu'", "$HOME.cu: nvcc cannot take a name");

    shell_run("printf '\\377\\376/\\000/\\000' >\"$SCRATCH/wide.cu\"");
    expect_refusal("LAB=3 FILE=$SCRATCH/wide.cu", "Save it as UTF-8");
}
