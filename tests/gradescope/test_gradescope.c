/* test_gradescope.c: the autograder, in a local copy of Gradescope's layout. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "support/shell.h"

#define SEED "987654321012"
#define AUTOGRADER "$SCRATCH/autograder"
#define BUNDLE "make -s -o labcheck gradescope LABCHECK=$LABCHECK ZIP=$SCRATCH/lab.zip "
#define WITH_STAND_INS "PATH=$SCRATCH/bin:$(dirname \"$(command -v ${NVCC:-nvcc})\"):$PATH "

static void must(ShellResult run)
{
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
}

/* A program that only records that it was called. With these, no test can reach the network. */
static void stand_in_for(const char *programs)
{
    scratch_write("bin/recorder", "#!/bin/sh\necho \"${0##*/} $*\" >>\"$SCRATCH/calls\"\n");
    must(shell_run("cd $SCRATCH/bin && chmod +x recorder && for p in %s; do cp recorder $p; done",
                   programs));
}

static void unpack(const char *settings)
{
    must(shell_run(BUNDLE "LAB=3 SEED=" SEED " %s && mkdir " AUTOGRADER " && cd " AUTOGRADER
                          " && unzip -q ../lab.zip -d source && cp source/run_autograder .",
                   settings));
}

static void replace_labcheck(const char *script)
{
    char *program = text_format("#!/bin/sh\n%s\n", script);
    must(shell_run("chmod +x %s",
                   scratch_write("autograder/source/project/build/labcheck", program)));
    free(program);
}

typedef struct {
    int status;
    double score; /* -1 if there is none */
    int test_count;
    const char *text; /* of results.json */
} Outcome;

/* `upload` is a shell command that fills the submission's folder. $ROOT is the project. */
static Outcome submit(const char *upload)
{
    must(shell_run("ROOT=$PWD; cd " AUTOGRADER "; rm -rf submission results; "
                   "mkdir submission results; cd submission; %s",
                   upload));
    Outcome outcome = {.status = shell_run("cd " AUTOGRADER " && ./run_autograder").status};
    outcome.text = contents_of(scratch_path("autograder/results/results.json"));
    json_t *root = json_loads(outcome.text, 0, NULL);
    cr_assert_not_null(root, "not JSON: %s", outcome.text);
    const json_t *score = json_object_get(root, "score");
    outcome.score = score ? json_number_value(score) : -1;
    outcome.test_count = (int)json_array_size(json_object_get(root, "tests"));
    json_decref(root);
    expect_lacks(outcome.text, SEED);
    return outcome;
}

static void expect_not_graded(Outcome outcome, const char *reason)
{
    cr_expect(outcome.status != 0 && outcome.score == -1 && outcome.test_count == 0, "%s",
              outcome.text);
    expect_contains(outcome.text, "NOT GRADED");
    expect_contains(outcome.text, reason);
}

Test(gradescope, the_zip_has_its_scripts_on_top_and_no_solution, .disabled = TESTS_SANITIZED)
{
    ShellResult run = shell_run("MINUTES=many " BUNDLE "LAB=lab3");
    must(run);
    expect_contains(run.out, " 85 points");
    const char *names = shell_run("echo; unzip -Z1 $SCRATCH/lab.zip").out;
    expect_contains(names, "\nsetup.sh\n");
    expect_contains(names, "\nrun_autograder\n");
    const char *const absent[] = {".cu\n", "solutions", "tests/", "handouts", ".git", "labgrade"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        expect_lacks(names, absent[i]);
}

Test(gradescope, bad_settings_make_no_zip, .disabled = TESTS_SANITIZED)
{
    const char *const calls[][2] = {
        {"", "LAB=3"},
        {"LAB=9", "lab9"},
        {"LAB=3 SEED='1;x'", "SEED"},
        {"LAB=3 SEED=99999999999999999999", "SEED"},
        {"LAB=3 MINUTES=41", "MINUTES"},
        {"LAB=3 COURSE=absent.conf", "absent.conf"},
        {"LAB=3 COURSE=$SCRATCH/vague.conf", "which CUDA release"},
    };
    scratch_write("vague.conf", "format = 1\ntoolkit = 99\n");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ShellResult run = shell_run(BUNDLE "%s || test ! -e $SCRATCH/lab.zip", calls[i][0]);
        must(run);
        expect_contains(run.err, calls[i][1]);
    }
}

Test(gradescope, set_up_installs_the_toolkit_of_record, .disabled = TESTS_SANITIZED)
{
    scratch_write("course.conf",
                  "\xef\xbb\xbf# Ours\r\nformat = 1\r\nToolkit=12.6.85 # of record\r\n");
    unpack("COURSE=$SCRATCH/course.conf");
    stand_in_for("apt-get curl dpkg make nvcc");
    must(shell_run("sed -i 's|^PATH=.*||' " AUTOGRADER "/source/setup.sh && " WITH_STAND_INS
                   "bash " AUTOGRADER "/source/setup.sh"));
    expect_contains(contents_of(scratch_path("calls")), "cuda-nvcc-12-6 cuda-cudart-dev-12-6\n");
    must(shell_run("cmp $SCRATCH/course.conf " AUTOGRADER "/source/project/labs/course.conf"));
}

Test(gradescope, the_students_file_is_found_or_asked_for, .disabled = TESTS_SANITIZED)
{
    unpack("");
    replace_labcheck("for last; do :; done; echo \"{\\\"score\\\": $(cat \"$2\")}\" >\"$last\"");
    const struct {
        const char *upload, *complaint; /* the file that holds 7 is the right one */
    } uploads[] = {
        {"echo 7 >halo.cu; mkdir old; echo 1 >old/halo.cu", NULL},
        {"mkdir 'my lab' __MACOSX; echo 7 >'my lab/HALO.CU'; echo 1 >__MACOSX/halo.cu", NULL},
        {"mkdir -p k/labs/lab3 k/x; echo 7 >k/labs/lab3/halo.cu; echo 1 >k/x/halo.cu", NULL},
        {"echo 7 >'halo (1).cu'; echo 1 >probe.cu; echo 1 >._halo.cu", NULL},
        {"echo 7 >halo.cu.txt", NULL},
        {"echo 7 >'Übung $(3) \"a\".cu'; echo 1 >halo.h", NULL},
        {"echo 1 >halo-1.cu; echo 2 >'halo\"\\2.cu'", "More than one file"},
        {"echo 1 >report.pdf", "no .cu file in your upload: report.pdf"},
        {"ln -s ../source/settings halo.cu", "no .cu file"},
    };
    for (size_t i = 0; i < COUNT_OF(uploads); i++) {
        Outcome outcome = submit(uploads[i].upload);
        cr_expect_eq(outcome.score, uploads[i].complaint ? 0 : 7, "%s", uploads[i].upload);
        if (uploads[i].complaint)
            expect_contains(outcome.text, uploads[i].complaint);
    }
}

Test(gradescope, labcheck_is_told_who_handed_the_file_in, .disabled = TESTS_SANITIZED)
{
    unpack("");
    replace_labcheck("for last; do :; done; echo \"$last\" >people; echo {} >results/results.json");
    scratch_write("autograder/submission_metadata.json",
                  "{\"users\": [{\"email\": \"ada@example.edu\", \"id\": 7, \"sid\": \"0042\"},\n"
                  "{\"email\":\"bob@example.edu\",\"sid\":null}], \"previous_submissions\": "
                  "[{\"results\": {\"output\": \"\\\"email\\\": \\\"eve@example.edu\\\"\"}}]}");
    submit("touch halo.cu");
    cr_expect_str_eq(contents_of(scratch_path("autograder/people")),
                     " \"ada@example.edu\", \"0042\",\"bob@example.edu\",\n");
}

Test(gradescope, a_grader_that_dies_or_hangs_gives_no_score, .disabled = TESTS_SANITIZED)
{
    unpack("");
    expect_not_graded(submit("touch halo.cu"), "stopped"); /* it was never built */
    replace_labcheck("kill -KILL $$");
    expect_not_graded(submit("touch halo.cu"), "stopped");
    replace_labcheck("exec sleep 60");
    must(shell_run("echo limit_seconds=0.1 >>" AUTOGRADER "/source/settings"));
    expect_not_graded(submit("touch halo.cu"), "did not finish");
}

/* The autograder runs one job: labcheck itself, and beside it a compiler or a graded program. */
static void expect_room_in_the_container(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    cr_expect_lt(2 * usage.ru_maxrss, 768 * 1024, "a process took %ld KB", usage.ru_maxrss);
}

Test(gradescope, the_real_thing_builds_and_grades, .disabled = TESTS_SANITIZED)
{
    unpack("");
    stand_in_for("apt-get curl dpkg");
    must(shell_run("cd / && CFLAGS=-O0 " WITH_STAND_INS "bash " AUTOGRADER "/source/setup.sh"));

    Outcome model = submit("mkdir work; cp $ROOT/solutions/lab3/halo.cu work/Lab3.cu");
    cr_expect(model.status == 0 && model.score == 85 && model.test_count == 14, "%s", model.text);
    expect_contains(model.text, "15 points, not measured here\", \"output\"");

    Outcome broken = submit("echo 'kernel<<<1, 32>>>' >halo.cu");
    cr_expect(broken.status == 0 && broken.score == 0, "%s", broken.text);
    expect_contains(broken.text, "halo.cu:1: error");
    expect_room_in_the_container();

    setenv("LABCHECK_SANDBOX", "none", 1);
    expect_not_graded(submit("cp $ROOT/solutions/lab3/halo.cu ."), "sandbox");
}
