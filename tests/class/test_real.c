/* Classes that the real labcheck grades. */
#include "class/term.h"

#define REAL "mkdir -p tmp && TMPDIR=$SCRATCH/tmp \"$LABGRADE\" lab3 in --out out --device sim"
#define MODEL "\"$PROJECT/solutions/lab3/halo.cu\""
/* Whatever still runs in a folder under tmp/, and whatever lies there. */
#define LEFTOVERS "ls tmp; ls -l /proc/*/cwd /proc/*/exe 2>/dev/null | grep \"$SCRATCH/tmp\""

TestSuite(real, .disabled = TESTS_SANITIZED);

Test(real, make_grade_takes_a_class_with_hostile_files_to_the_upload)
{
    scratch_write("the book.csv", CANVAS_BOOK);
    scratch_write("in/okaforben_4102_2_halo.cu",
                  "#include <signal.h>\n#include <unistd.h>\n#include \"halo.h\"\n"
                  "int stopped = kill(getppid(), SIGKILL);\n"
                  "cudaError_t row_filter(const float *, float *, int, int, int)\n"
                  "{ return cudaSuccess; }\n");
    must("cp " MODEL " in/quillmara_4101_1_halo.cu && "
         "echo \"#include \\\"$SCRATCH/in/quillmara_4101_1_halo.cu\\\"\" "
         ">in/núñezinés_4103_3_halo.cu");
    const char *said =
        must("mkdir tmp && TMPDIR=$SCRATCH/tmp make -C \"$PROJECT\" grade LAB=3 DEVICE=sim "
             "SUBMISSIONS=\"$SCRATCH/in\" GRADEBOOK=\"$SCRATCH/the book.csv\" "
             "OUT=\"$SCRATCH/out\" PENDING=full");
    expect_contains(said, "Compile errors (1)\n  4103");
    expect_contains(output("students/4102/result.json"), "forbidden-call");
    expect_text(uploaded(), "4101=100 4102=0");
    expect_contains(said, "does not include halo.h");
    expect_contains(output("copies.csv"), "solutions/lab3/halo.cu,100,");
    expect_contains(output("answers.csv"), "4101,Q5,,,");
    expect_text(at_desk(LEFTOVERS).out, "");
    expect_contains(must(REAL), "0 to grade, 0 to time, 3 unchanged");

    /* The fake card runs no student's kernel, so everyone loses the speed points alone. */
    must("export LD_LIBRARY_PATH=${LABCHECK%%/*}/fake-cuda LABCHECK_LOCK_DIR=$SCRATCH; " REAL
         " --device gpu");
    expect_text(scores("id,score,pending,speed"), "4101:85:0:0 4102:0:0:0 4103:0:0:0");
    expect_contains(output("students/4101/result.json"), "gpu-mismatch");
}

Test(real, a_killed_compiler_is_not_graded_and_a_killed_run_leaves_nothing)
{
    must("mkdir in && cp " MODEL " in/ada.cu");
    const char *find_compiler =
        "compiling() { for process in /proc/[0-9]*; do "
        "  read -r name <$process/comm && [ \"$name\" = cicc ] && "
        "  readlink $process/cwd | grep -q \"^$SCRATCH/tmp\" && compiler=${process#/proc/} && "
        "  return; done 2>/dev/null; false; }; mkdir -p tmp; export TMPDIR=$SCRATCH/tmp; "
        "\"$LABGRADE\" lab3 in --out out --device sim & await compiling";
    ShellResult run = at_desk("%s && kill -9 $compiler; wait $!", find_compiler);
    cr_expect_eq(run.status, 3, "%s", run.out);
    expect_text(scores("status,score"), "not-graded:");

    must("%s; kill -9 $!; is_tidy() { [ -z \"$(" LEFTOVERS ")\" ]; }; await is_tidy",
         find_compiler);
}

Test(real, without_a_compiler_no_one_gets_a_zero)
{
    scratch_write("book.csv", "id\nada\n");
    must("mkdir in && cp " MODEL " in/ada.cu");
    ShellResult run = at_desk("export NVCC=$SCRATCH/none; " REAL " --gradebook book.csv");
    cr_expect_eq(run.status, 3);
    expect_contains(run.out, "NVCC");
    expect_text(scores("status,score"), "not-graded:");
    expect_text(output("upload.csv"), "id,lab3\n");
}
