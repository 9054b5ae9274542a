/* --slurm, against a real Slurm that slurm.sh starts and stops. */
#include "class/term.h"

static const char *on_cluster(const char *script)
{
    scratch_write("cluster.sh", script);
    ShellResult run = at_desk("\"$PROJECT/tests/class/slurm.sh\" sh -e cluster.sh 2>&1");
    if (run.status == 77)
        SKIP_TEST("Slurm could not be kept to loopback here");
    cr_assert_eq(run.status, 0, "%s", run.out);
    return run.out;
}

Test(slurm, an_array_grades_the_class_with_the_sites_options)
{
    hand_in("ada.cu", "10");
    hand_in("$(touch pwned)'`touch pwned`.cu", "20");
    hand_in("cy.cu", "30 die");
    hand_in("di.cu", "40");
    scratch_write("it's `touch pwned` $HOME %j.conf", "");
    const char *said =
        on_cluster("ln -s \"it's; \\$(touch pwned) %j\" out && mkdir \"$(readlink out)\"\n" GRADE
                   " --slurm -- --partition=nowhere || echo refused $?\n" GRADE
                   " --course it*.conf --slurm --jobs 3 -- --comment='two words' || echo ended $?\n"
                   "squeue --noheader --array --states=all --format='%j %k %T' | uniq -c\n");
    expect_contains(said, "invalid partition");
    expect_contains(said, "refused 3");
    expect_contains(said, "cy: labcheck was killed by signal 9");
    expect_contains(said, "ended 3");
    expect_contains(said, "3 labgrade-lab3 two words COMPLETED");
    expect_text(scores("score"), " 10 20 40");
    expect_text(calls(), "10 sim,20 sim,30 sim,40 sim");
    expect_text(must("find . -name pwned; ls out/state/work"), "");
}

Test(slurm, a_job_outlives_labgrade_and_a_cancelled_one_is_not_graded, .disabled = TESTS_SANITIZED)
{
    hand_in("ada.cu", "10 wait");
    const char *said = on_cluster(
        "await() { for _ in $(seq 600); do [ -e $1 ] && return; sleep 0.1; done; false; }\n" GRADE
        " --slurm & await waiting; await out/state/slurm-job; kill -9 $!; touch go\n" GRADE
        " --slurm\n"
        "rm go waiting; echo '// 20 wait' >in/bob.cu\n" GRADE
        " --slurm & await waiting; scancel --me; wait $! || echo ended $?\n");
    expect_contains(said, "which an earlier run submitted");
    expect_contains(said, "ended 3");
    expect_text(scores("id,status,score"), "ada:graded:10 bob:not-graded:");
    expect_text(calls(), "10 sim,20 sim");
}

Test(slurm, without_sbatch_nothing_is_graded)
{
    hand_in("ada.cu", "10");
    ShellResult run = at_desk("PATH=$SCRATCH " GRADE " --slurm");
    cr_expect_eq(run.status, 3);
    expect_contains(run.err, "no job was submitted: sbatch could not start");
    expect_refusal("-- --time=5", 2, "need --slurm");
}

Test(slurm, a_sites_filters_hide_no_job_and_its_throttle_stays, .disabled = TESTS_SANITIZED)
{
    hand_in("ada.cu", "10");
    hand_in("bob.cu", "20");
    const char *said =
        on_cluster("SQUEUE_PARTITION=other SQUEUE_USERS=nobody " GRADE " --slurm -- --array=%1\n"
                   "scontrol show job | grep -o -m1 'ArrayTaskThrottle=[0-9]*'\n");
    expect_contains(said, "ArrayTaskThrottle=1");
    expect_text(scores("score"), "10 20");
}
