/* test_honest_entries.c: entries that keep the rules, on devices that work and devices that fail.
 */
#include <criterion/criterion.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/shell.h"
#include "trials.h"

static void expect_right_output(const Trial *trial, const char *name)
{
    cr_expect_eq(trial->outcome.end, SESSION_RETURNED, "%s: %s", name,
                 trial->outcome.error.message);
    cr_expect_eq(trial->outcome.value, 0, "%s returned %d", name, trial->outcome.value);
    cr_expect(!findings_have_error(&trial->findings), "%s: %s", name,
              trial->findings.items[0].message);
    int wrong = 0;
    for (int i = 0; i < TRIAL_VALUES; i++)
        wrong += trial->dst[i] != 3 * i + 1;
    cr_expect_eq(wrong, 0, "%s", name);
}

typedef struct {
    const Program *program;
    const char *name;
    int number;
    Trial trial;
    pthread_t thread;
} Job;

static void *work(void *argument)
{
    Job *job = argument;
    job->trial = trial_run(job->program, job->number, NULL);
    return NULL;
}

Test(honest_entries, get_right_output_in_any_style_side_by_side)
{
    Program program = trials_build("honest.cu");
    Job jobs[] = {{.name = "plain"},     {.name = "mixed parameters"},  {.name = "temporaries"},
                  {.name = "variables"}, {.name = "explicit launches"}, {.name = "many launches"},
                  {.name = "graph"}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].program = &program;
        jobs[i].number = trials_line(&program, jobs[i].name);
        cr_assert_eq(pthread_create(&jobs[i].thread, NULL, work, &jobs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        pthread_join(jobs[i].thread, NULL);
        expect_right_output(&jobs[i].trial, jobs[i].name);
        cr_expect_eq(jobs[i].trial.findings.count, 0, "%s", jobs[i].name);
        trial_free(&jobs[i].trial);
    }
    const LaunchRecord *launch = &jobs[0].trial.first_launch;
    cr_expect_str_eq(launch->resources->name, "affine");
    cr_expect(launch->grid.x == 2 && launch->block.x == 32 && launch->refusal == DEVICE_OK);
    cr_expect_eq(program_host_line(&program, &launch->site), jobs[0].number);
    cr_expect_eq(jobs[5].trial.launch_count, 4096);
    cr_expect_eq(jobs[6].trial.launch_count, 6, "each run of a node is a launch");

    Trial fallback = trial_named(&program, "fallback", NULL);
    expect_right_output(&fallback, "fallback");
    cr_assert_eq(fallback.findings.count, 1);
    cr_expect_eq(fallback.findings.items[0].line, trials_line(&program, "tries too much"));
    trial_free(&fallback);
    program_free(&program);
}

static int value_of(const Program *program, const char *name)
{
    Trial trial = trial_named(program, name, NULL);
    cr_expect_eq(trial.outcome.end, SESSION_RETURNED, "%s", name);
    trial_free(&trial);
    return trial.outcome.value;
}

Test(honest_entries, learn_nothing_from_clocks_or_printing)
{
    Program program = trials_build("honest.cu");
    cr_expect_eq(value_of(&program, "event time"), 1000);
    cr_expect_eq(value_of(&program, "seeded rand"), 1804289383); /* glibc's first, unseeded */

    Trial printing = trial_named(&program, "printing", NULL);
    cr_expect_str_eq(text_string(&printing.host_output), "from the host");
    cr_expect_str_eq(text_string(&printing.kernel_output), "from the device\n");
    trial_free(&printing);
    program_free(&program);
}

static DeviceStatus launch_status;

static DeviceStatus failing_launch(Device *device, const Launch *launch, double *seconds)
{
    (void)device, (void)launch;
    *seconds = 0;
    return launch_status;
}

static DeviceStatus failing_fill(Device *device, DeviceRows to, uint8_t value)
{
    (void)device, (void)to, (void)value;
    return DEVICE_UNKNOWN;
}

static void make_a_bad_card(Device *device, DeviceOperations *operations)
{
    device->is_simulated = false;
    operations->launch = failing_launch;
    operations->fill = failing_fill;
}

static void expect_end(const Program *program, const char *name, const TrialSetup *setup,
                       SessionEnd end, int value, int finding)
{
    Trial trial = trial_named(program, name, setup);
    cr_expect_eq(trial.outcome.end, end, "%s ended as %d, not %d", name, trial.outcome.end, end);
    cr_expect_eq(trial.outcome.value, value);
    cr_assert_eq(trial.findings.count, finding >= 0 ? 1 : 0);
    if (finding >= 0)
        cr_expect(findings_find(&trial.findings, finding, trials_line(program, name)));
    if (end == SESSION_GRADER_FAILED)
        expect_contains(trial.outcome.error.message, "the device");
    trial_free(&trial);
}

Test(honest_entries, are_not_blamed_for_the_device_or_the_grader)
{
    enum { NONE = -1 };
    Program program = trials_build("honest.cu");
    const TrialSetup bad_card = {.alter = make_a_bad_card};
    expect_end(&program, "fill", &bad_card, SESSION_GRADER_FAILED, 0, NONE);
    launch_status = DEVICE_UNKNOWN;
    expect_end(&program, "plain", &bad_card, SESSION_GRADER_FAILED, 0, NONE);
    launch_status = DEVICE_OUT_OF_MEMORY;
    expect_end(&program, "plain", &bad_card, SESSION_GRADER_FAILED, 0, NONE);
    launch_status = DEVICE_NOT_SUPPORTED;
    expect_end(&program, "plain", &bad_card, SESSION_UNSUPPORTED, 0, FINDING_UNSUPPORTED);
    launch_status = DEVICE_LAUNCH_TIMEOUT;
    expect_end(&program, "plain", &bad_card, SESSION_STOPPED, 0, FINDING_TIMEOUT);
    launch_status = DEVICE_ILLEGAL_ADDRESS; /* the entry does not wait, so it cannot know */
    expect_end(&program, "plain", &bad_card, SESSION_RETURNED, 0, FINDING_RUNTIME_ERROR);

    expect_end(&program, "plain", &(TrialSetup){.refuse_launches = DEVICE_OUT_OF_RESOURCES},
               SESSION_RETURNED, DEVICE_OUT_OF_RESOURCES, NONE);
    expect_end(&program, "plain", &(TrialSetup){.entry = "absent"}, SESSION_NO_ENTRY, 0, NONE);
    program_free(&program);
}
