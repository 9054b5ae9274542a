/* details.c: what the explorer needs beyond the result: occupancy, machine code and recordings. */
#include <limits.h>

#include "report/html/parts.h"
#include "report/reports.h"

static void put_titles(Json *json)
{
    json_begin_object(json, "finding_titles");
    for (int id = 0; id < FINDING_COUNT; id++)
        json_put_string(json, finding_kinds[id].id, finding_kinds[id].title);
    json_end(json);
}

/* How many blocks each resource would allow, if an SM had no other limit. */
static void put_occupancy(Json *json, const Architecture *real, const KernelResult *kernel)
{
    const size_t shared_bytes = (size_t)kernel->shared_bytes + (size_t)kernel->dynamic_shared_bytes;
    const int warps = (kernel->threads - 1) / ARCHITECTURE_WARP_THREADS + 1;
    const int most_warps = real->threads_per_sm / ARCHITECTURE_WARP_THREADS;
    const int by_threads = most_warps / warps;
    Architecture roomy = *real;
    roomy.threads_per_sm = roomy.blocks_per_sm = INT_MAX / 2;
    json_begin_object(json, "occupancy");
    json_put_number(json, "most_warps", most_warps);
    json_put_number(json, "sm_registers", ARCHITECTURE_REGISTERS);
    json_put_number(json, "sm_shared_bytes", real->shared_bytes_per_sm);
    json_put_number(json, "reserved_bytes", real->shared_bytes_reserved);
    json_put_number(json, "by_blocks", real->blocks_per_sm);
    json_put_number(json, "by_threads", by_threads);
    json_put_number(json, "by_shared", architecture_blocks_per_sm(&roomy, 1, 1, shared_bytes));
    roomy.shared_bytes_reserved = 0;
    json_put_number(json, "by_registers",
                    architecture_blocks_per_sm(&roomy, kernel->registers, kernel->threads, 0));
    json_end(json);
}

/* Returns the bytes that the code took. */
static size_t put_code(Json *json, const MachineCode *code, size_t budget_bytes)
{
    Text text = {0};
    Json listing = {.out = &text};
    json_begin_object(&listing, NULL);
    json_one_line(&listing);
    json_machine_code(&listing, "code", code);
    json_end(&listing);
    const size_t bytes = text.length <= budget_bytes ? text.length : 0;
    json_put_written(json, "listing", bytes ? text.data : "null");
    text_free(&text);
    return bytes;
}

void details_add(Slots *page, const Result *result, size_t budget_bytes)
{
    const Architecture *architecture = architecture_find(result->architecture);
    Text text = {0};
    Json json = {.out = &text};
    json_begin_object(&json, NULL);
    json_one_line(&json);
    put_titles(&json);
    json_begin_array(&json, "kernels");
    /* Room for the user's kernels, and for those of libraries. What they leave goes to the
     * recordings. */
    size_t code_bytes[2] = {budget_bytes / 2, budget_bytes / 8};
    for (size_t i = 0; i < result->kernel_count; i++) {
        json_begin_object(&json, NULL);
        if (architecture && result->kernels[i].threads > 0)
            put_occupancy(&json, architecture, &result->kernels[i]);
        size_t *room = &code_bytes[result->kernels[i].line == 0];
        *room -= put_code(&json, &result->kernels[i].code, *room);
        json_end(&json);
    }
    json_end(&json);
    steps_put_recordings(&json, result,
                         text.length < budget_bytes ? budget_bytes - text.length : 0);
    json_end(&json);
    slots_json(page, "details", &text);
    text_free(&text);
}
