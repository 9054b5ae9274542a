/* run_json.c: a run as the JSON that docs/run.md describes. */
#include "base/version.h"
#include "report/reports.h"

static const char *const status_names[RUN_STATUS_COUNT] = {
    [RUN_SUCCEEDED] = "succeeded",
    [RUN_FAILED] = "failed",
    [RUN_UNSUPPORTED] = "unsupported",
    [RUN_NOT_RUN] = "not_run",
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
    json_put_count(json, NULL, shape.x);
    json_put_count(json, NULL, shape.y);
    json_put_count(json, NULL, shape.z);
    json_end(json);
}

static void put_launch(Json *json, const RunResult *result, const RunLaunch *launch)
{
    json_begin_object(json, NULL);
    json_one_line(json);
    json_put_string(json, "kernel", result->kernels[launch->kernel].name);
    put_shape(json, "grid", launch->grid);
    put_shape(json, "block", launch->block);
    json_put_count(json, "dynamic_shared_bytes", launch->dynamic_shared_bytes);
    json_put_number(json, "seconds", launch->seconds);
    put_counted(json, result, "warp_instructions", launch->traffic.warp_instructions);
    for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        char key[48];
        TEXT_SET(key, "%s_%s", access_ids[kind], access_units[kind]);
        put_counted(json, result, key, launch->traffic.access[kind].cost);
    }
    json_estimate(json, &launch->estimate, &result->card);
    json_end(json);
}

void run_json_report(const RunResult *result, Text *out)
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
    json_begin_array(&json, "launches");
    for (size_t i = 0; i < result->launch_count; i++)
        put_launch(&json, result, &result->launches[i]);
    json_end(&json);
    json_end(&json);
}
