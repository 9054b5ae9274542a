/* run_json.c: a run as the JSON that docs/run.md describes. */
#include "analysis/coverage.h"
#include "base/version.h"
#include "report/reports.h"

static const char *const status_names[RUN_STATUS_COUNT] = {
    [RUN_SUCCEEDED] = "succeeded",     [RUN_FAILED] = "failed",
    [RUN_UNSUPPORTED] = "unsupported", [RUN_NOT_RUN] = "not_run",
    [RUN_INCOMPLETE] = "incomplete",
};
static const char *const cause_names[STOP_CAUSE_COUNT] = {
    [STOP_SIGNAL] = "signal",
    [STOP_INSTRUCTION_LIMIT] = "instruction_limit",
    [STOP_TIME_LIMIT] = "time_limit",
};
static const char *const basis_names[] = {
    [BASIS_WHOLE] = "whole",
    [BASIS_UNFINISHED] = "unfinished",
    [BASIS_SAMPLE] = "sample",
    [BASIS_GUESS] = "guess",
};

static void put_null(Json *json, const char *key)
{
    json_put_string(json, key, NULL);
}

/* A card counts nothing, and a zero would read as a count. */
static void put_counted(Json *json, const RunResult *result, const char *key, uint64_t count)
{
    if (result->is_simulated)
        json_put_count(json, key, count);
    else
        put_null(json, key);
}

static void put_shape(Json *json, const char *key, Dim3 shape)
{
    json_begin_array(json, key);
    json_one_line(json);
    json_put_count(json, NULL, shape.x);
    json_put_count(json, NULL, shape.y);
    json_put_count(json, NULL, shape.z);
    json_end(json);
}

static size_t groups_before(const RunResult *result, size_t kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel; i++)
        count += result->kernels[i].groups.count;
    return count;
}

static void put_launch(Json *json, const RunResult *result, const RunLaunch *launch)
{
    json_begin_object(json, NULL);
    json_one_line(json);
    json_put_string(json, "kernel", result->kernels[launch->kernel].name);
    put_shape(json, "grid", launch->grid);
    put_shape(json, "block", launch->block);
    json_put_count(json, "dynamic_shared_bytes", launch->dynamic_shared_bytes);
    json_put_count(json, "group", groups_before(result, launch->kernel) + launch->group);
    json_put_string(json, "basis", basis_names[launch->basis]);
    put_counted(json, result, "blocks_run", launch->blocks_run);
    json_put_number(json, "seconds", launch->seconds);
    put_counted(json, result, "warp_instructions", launch->traffic.warp_instructions);
    put_counted(json, result, "matrix_instructions", launch->traffic.matrix_instructions);
    for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        char key[48];
        TEXT_SET(key, "%s_%s", access_ids[kind], access_units[kind]);
        put_counted(json, result, key, launch->traffic.access[kind].cost);
    }
    json_estimate(json, &launch->estimate, &result->card);
    json_end(json);
}

static void put_group(Json *json, const RunResult *result, const char *kernel,
                      const LaunchGroup *group)
{
    json_begin_object(json, NULL);
    json_put_string(json, "kernel", kernel);
    put_shape(json, "grid", group->most.grid);
    put_shape(json, "block", group->most.block);
    json_put_count(json, "launches", group->launch_count);
    json_put_count(json, "first_launch", group->launches[0]);
    json_put_boolean(json, "alike", !group->is_mixed);
    json_put_string(json, "basis", basis_names[group->basis]);
    put_counted(json, result, "warp_instructions", group->warp_instructions);
    json_lines(json, &group->lines);
    json_end(json);
}

static void put_stop(Json *json, const RunResult *result)
{
    const RunStop *stop = &result->stop;
    const RunLaunch *launch = coverage_stopped_launch(result);
    Text words = {0};
    coverage_describe_stop(result, &words);
    json_begin_object(json, "stopped");
    json_put_string(json, "by", cause_names[stop->cause]);
    if (stop->cause == STOP_SIGNAL)
        json_put_number(json, "signal", stop->signal);
    if (launch) {
        json_put_count(json, "launch", result->launch_count);
        json_put_string(json, "kernel", result->kernels[launch->kernel].name);
        put_counted(json, result, "blocks_done", launch->blocks_run);
        json_put_count(json, "blocks", coverage_blocks(launch));
    }
    json_put_boolean(json, "endless", stop->is_endless);
    json_put_string(json, "message", words.data);
    json_end(json);
    text_free(&words);
}

void run_json_start(const RunResult *result, size_t most_launches, Text *out)
{
    Json json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_number(&json, "format", RUN_RESULT_FORMAT);
    json_put_string(&json, "status", status_names[result->status]);
    json_put_string(&json, "reason", result->status == RUN_NOT_RUN ? result->reason.message : NULL);
    if (result->has_exited)
        json_put_number(&json, "exit_status", result->exit_status);
    else
        put_null(&json, "exit_status");
    if (result->stop.cause != STOP_NONE)
        put_stop(&json, result);
    else
        put_null(&json, "stopped");
    json_put_boolean(&json, "sampled", coverage_sampled_launches(result) > 0);
    json_put_string(&json, "file", result->file);
    json_put_string(&json, "grader", LABS_VERSION);
    json_put_string(&json, "toolkit", result->toolkit);
    json_put_string(&json, "architecture", result->architecture ? result->architecture->name : "");
    json_put_string(&json, "device", result->device);
    json_put_boolean(&json, "simulated", result->is_simulated);
    json_findings(&json, &result->findings);
    json_kernels(&json, result->kernels, result->kernel_count);
    json_put_string(&json, "machine_code_gap", result->machine_code_gap);
    json_lines(&json, &result->lines);
    json_begin_array(&json, "groups");
    for (size_t i = 0; i < result->kernel_count; i++)
        for (size_t k = 0; k < result->kernels[i].groups.count; k++)
            put_group(&json, result, result->kernels[i].name, &result->kernels[i].groups.items[k]);
    json_end(&json);
    json_begin_array(&json, "launches");
    for (size_t i = 0; i < result->launch_count && i < most_launches; i++)
        put_launch(&json, result, &result->launches[i]);
    json_end(&json);
    json_end(&json);
}

void run_json_report(const RunResult *result, Text *out)
{
    run_json_start(result, SIZE_MAX, out);
}
