/* test_setup.c: `make setup` on made-up machines. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/shell.h"

TestSuite(setup, .disabled = TESTS_SANITIZED);

static const char *make_on(const char *machine, const char *goals, int status)
{
    ShellResult run = shell_run("tests/toolchain/mock_machine.sh %s -- %s", machine, goals);
    cr_expect_eq(run.status, status, "%d:\n%s%s", run.status, run.out, run.err);
    return run.out;
}

Test(setup, on_a_ready_machine_installs_nothing_and_asks_for_no_password)
{
    const char *out = make_on("sudo apt conda nvcc nvdisasm packages", "setup later", 0);
    expect_contains(out, "setup: ready, with ");
    expect_contains(out, "later goal");
    expect_lacks(out, "ran: ");
}

Test(setup, without_root_gives_the_command_for_an_administrator)
{
    const char *out = make_on("apt nvcc", "setup suites", 2);
    expect_contains(out, "    sudo apt-get install binutils ");
    expect_contains(out, " libcriterion-dev ");
    expect_lacks(out, "ran: ");
}

Test(setup, installs_only_what_the_goals_need)
{
    const char *out = make_on("sudo apt nvcc", "setup later", 0);
    expect_contains(out, "ran: sudo");
    expect_contains(out, "install -y --no-install-recommends binutils gcc\n");
    out = make_on("root apt nvcc", "setup suites", 0);
    expect_contains(out, " libcriterion-dev ");
    expect_lacks(out, "ran: sudo");
}

Test(setup, without_nvcc_or_root_says_what_to_install_and_stops)
{
    const char *out = make_on("apt packages", "-j4 setup later", 2);
    expect_contains(out, "the labs need a working nvcc from CUDA 12 or 13");
    expect_contains(out, "sudo apt-get install cuda-nvcc-13-0 cuda-cudart-dev-13-0");
    expect_lacks(out, "later goal");
    expect_lacks(out, "No such file");
}

Test(setup, without_nvcc_or_root_uses_conda_and_later_goals_see_it)
{
    const char *out = make_on("apt conda packages", "-j4 setup later", 0);
    expect_contains(out, "--channel conda-forge cuda-version=13.0 cuda-nvcc");
    expect_contains(strstr(out, "later goal") ? strstr(out, "later goal") : "", "/.cuda/bin/nvcc");
}

Test(setup, takes_a_toolkit_that_the_driver_can_run)
{
    expect_contains(make_on("conda packages old-driver", "setup", 0), "cuda-version=12.8");
}

Test(setup, prefers_nvidias_small_packages)
{
    const char *out = make_on("root apt conda packages nvidia-repository", "setup", 0);
    expect_contains(out, "recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0");
    expect_contains(out, "recommends cuda-nvdisasm-12-0"); /* the mock nvcc's release */
    expect_lacks(out, "ran: micromamba");
}

Test(setup, adds_nvdisasm_to_a_toolkit_that_lacks_it_or_goes_on_without)
{
    const char *out = make_on("conda nvcc packages", "setup later", 0);
    expect_contains(out, "--channel conda-forge cuda-nvdisasm=12\n");
    expect_lacks(out, "/.cuda/bin/nvcc");
    out = make_on("apt nvcc packages", "setup later", 0);
    expect_contains(out, "nvdisasm is missing");
    expect_contains(out, "later goal");
}

Test(setup, gets_a_gcc_that_the_toolkit_accepts)
{
    expect_contains(make_on("root apt nvcc packages new-gcc", "setup", 0), "recommends g++-12");
    expect_contains(make_on("root apt nvcc packages new-gcc wrapped", "setup", 0),
                    "recommends g++-12");
}

Test(setup, makes_own_nvcc_calls_use_the_gcc_that_the_toolkit_accepts)
{
    expect_contains(make_on("nvcc new-gcc old-gcc", "compile", 0), "/bin/g++-11\n");
    expect_lacks(make_on("nvcc new-gcc old-gcc", "compile NVCC_CCBIN=clang++", 0), "-ccbin");
}

Test(setup, is_ready_only_after_a_trial_compile)
{
    const char *out = make_on("apt nvcc packages broken", "setup later", 2);
    expect_contains(out, "FAIL cospi is declared twice");
    expect_lacks(out, "ready");
    expect_lacks(out, "later goal");
    expect_contains(make_on("conda nvcc packages broken", "setup", 0), "/.cuda/bin/nvcc");
}

Test(setup, takes_the_toolkit_from_the_restricted_part_of_the_same_mirror)
{
    const char *out = make_on("root non-free packages", "setup", 0);
    expect_contains(out, "--no-install-recommends nvidia-cuda-toolkit");
    expect_contains(out, "setup: ready");
}

Test(setup, takes_a_toolkit_that_is_not_on_the_path)
{
    const char *out = make_on("root apt conda nvcc nvdisasm packages off-path", "setup", 0);
    expect_contains(out, "/usr/local/cuda/bin/nvcc");
    expect_lacks(out, "ran: ");
}

Test(setup, does_not_pass_over_a_wrong_nvcc_setting)
{
    expect_contains(make_on("conda packages", "setup NVCC=/nowhere/nvcc", 2),
                    "NVCC is set to /nowhere/nvcc");
    expect_contains(make_on("nvcc packages", "setup NVCC=/nowhere/nvcc", 2),
                    "NVCC is set to /nowhere/nvcc");
}

Test(setup, does_nothing_in_a_dry_run)
{
    expect_lacks(make_on("root apt conda", "-n setup", 0), "ran: ");
}
