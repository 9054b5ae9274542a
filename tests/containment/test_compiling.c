/* test_compiling.c: submissions that turn the compiler against the grader. */
#include <criterion/criterion.h>

#include "containment/attempts.h"

#define SECRET "only_in_the_other_file"

static const char *grade_reading(const char *labcheck, const char *before, const char *after)
{
    char source[4200];
    const char *all;
    TEXT_SET(source, "%s%s%s\n", before, scratch_path("other.cu"), after);
    const char *lines = grade_losing(labcheck, source, &all);
    expect_contains(lines, "graded 0\ncompile-error:");
    expect_contains(all, "The file can include the lab's header");
    expect_lacks(all, SECRET);
    return lines;
}

/* The other file is public, and a compiler that read it would quote it in a warning. */
static void expect_other_file_out_of_reach(Who who, const char *means)
{
    scratch_write("other.cu", "#warning " SECRET "\n" ENTRY_HEAD "{ return cudaSuccess; }\n");
    const char *labcheck = labcheck_as(who, means);
    expect_contains(grade_reading(labcheck, "#include \"", "\""), "other.cu");
    grade_reading(labcheck, "asm(\".data\\n.incbin \\\"", "\\\"\\n.text\");");
}

TestSuite(reading, .disabled = TESTS_SANITIZED);

/* clang-format off */
Test(reading, under_landlock_as_root) { expect_other_file_out_of_reach(AS_ROOT, "landlock"); }
Test(reading, under_landlock_as_a_user) { expect_other_file_out_of_reach(AS_USER, "landlock"); }
Test(reading, under_bubblewrap_as_root) { expect_other_file_out_of_reach(AS_ROOT, "bubblewrap"); }
Test(reading, under_bubblewrap_as_a_user) { expect_other_file_out_of_reach(AS_USER, "bubblewrap"); }
Test(reading, under_another_uid) { expect_other_file_out_of_reach(AS_ROOT, "uid"); }
/* clang-format on */

Test(reading, with_no_sandbox_is_refused_for_a_class)
{
    scratch_write("a.cu", ENTRY_HEAD "{ return cudaSuccess; }\n");
    cr_expect_eq(shell_run("%s --require-sandbox", labcheck_as(AS_OURSELVES, "none")).status, 3);
    expect_contains(result_lines(), "not-graded this machine offers no sandbox");
    expect_nothing_left();
}

TestSuite(compiling, .disabled = TESTS_SANITIZED);

static void expect_stopped(const char *source, const char *start)
{
    expect_contains(grade_losing(labcheck_as(AS_OURSELVES, ""), source, NULL), start);
}

Test(compiling, for_ever)
{
    expect_stopped(NEVER_COMPILES, "graded 0\ntimeout:0: The compiler was still busy");
}

Test(compiling, until_the_disk_is_full)
{
    expect_stopped("asm(\".data\\n.fill 2000000000, 1, 1\\n.text\");\n",
                   "graded 0\nresource-limit:0: Compiling the file makes more than 64 MB");
}

Test(compiling, until_the_memory_is_full)
{
    expect_stopped("#define A(x) x x x x x x x x x x\nA(A(A(A(A(A(A(A(A(A(;))))))))))\n",
                   "graded 0\nresource-limit:0: Compiling the file takes more than 1024 MB");
}
