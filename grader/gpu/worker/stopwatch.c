#include "gpu/worker/stopwatch.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "gpu/worker/context.h"
#include "gpu/worker/helper_kernels.h"
#include "gpu/worker/recording.h"

#define GATE_LEAST_NS 5000000 /* longer than a process's turn on a shared card */
#define GATE_MOST_NS 50000000 /* a span too long for the driver's queue must not wait for ever */
#define FOREIGN_TURN_NS 250000
#define FLUSH_TIMES_L2 3

/* An element that a replay leaves unwritten changes from one replay to the next. */
static const uint8_t junk_bytes[] = {JUNK_BYTE, 0x7b, 0xf3, 0x5a};

static struct Stopwatch {
    Handle helpers, digest_kernel, gate_kernel;
    Gate *gate;
    DeviceRows *inputs, *outputs; /* one array */
    size_t input_count, output_count;
    DeviceRows flush;
    DeviceAddress sum, copy_from, copy_to;
    size_t copy_bytes, replays;
    uint64_t key, input_digest;
} stopwatch;

/* The whole 8-byte words that cover the rows and the padding between them. */
static DeviceRows words_of(DeviceRows rows)
{
    size_t bytes = rows.rows ? (rows.rows - 1) * rows.pitch + rows.row_bytes : 0;
    DeviceAddress begin = rows.address & ~(DeviceAddress)7;
    DeviceAddress end = (rows.address + bytes + 7) & ~(DeviceAddress)7;
    return (DeviceRows){begin, 0, end - begin, 1};
}

static bool enqueue_digest(DeviceRows rows)
{
    DeviceRows words = words_of(rows);
    DeviceAddress end = words.address + words.row_bytes;
    void *parameters[] = {&words.address, &end, &stopwatch.key, &stopwatch.sum};
    unsigned blocks = 4 * (unsigned)context.report.info.multiprocessors;
    return CALL(cuLaunchKernel, stopwatch.digest_kernel, blocks, 1, 1, 256, 1, 1, 0, context.stream,
                parameters, NULL);
}

static bool digest_of(const DeviceRows *rows, size_t count, uint64_t *digest)
{
    bool queued = context_fill((DeviceRows){stopwatch.sum, 0, sizeof *digest, 1}, 0);
    for (size_t i = 0; queued && i < count; i++)
        queued = enqueue_digest(rows[i]);
    return queued &&
           CALL(cuMemcpyDtoHAsync_v2, digest, stopwatch.sum, sizeof *digest, context.stream) &&
           CALL(cuCtxSynchronize, );
}

static bool load_helpers(void)
{
    return CALL(cuModuleLoadData, &stopwatch.helpers, helper_kernels_ptx) &&
           CALL(cuModuleGetFunction, &stopwatch.digest_kernel, stopwatch.helpers, "digest") &&
           CALL(cuModuleGetFunction, &stopwatch.gate_kernel, stopwatch.helpers, "gate") &&
           CALL(cuMemHostAlloc, (void **)&stopwatch.gate, sizeof(Gate), HOST_MEMORY_MAPPED);
}

static bool is_among(DeviceRows rows, const DeviceRows *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].address == rows.address)
            return true;
    return false;
}

/* Of those that are no outputs too. */
static bool digest_inputs(uint64_t *digest)
{
    *digest = 0;
    for (const DeviceRows *input = stopwatch.inputs; input < stopwatch.outputs; input++) {
        uint64_t part = 0;
        if (!is_among(*input, stopwatch.outputs, stopwatch.output_count) &&
            !digest_of(input, 1, &part))
            return false;
        *digest += part;
    }
    return true;
}

static bool keep_inputs(void)
{
    for (size_t i = 0; i < stopwatch.input_count; i++) {
        DeviceRows words = words_of(stopwatch.inputs[i]);
        if (!recording_keep(words.address, words.row_bytes))
            return false;
    }
    return digest_inputs(&stopwatch.input_digest);
}

bool stopwatch_prepare(const WorkerRequest *request, const DeviceRows *rows)
{
    if (!recording_is_whole())
        return driver_check(RESULT_TOO_MUCH_RECORDED, "recording");
    stopwatch_clear();
    stopwatch.input_count = request->input_count;
    stopwatch.output_count = request->output_count;
    stopwatch.inputs =
        memory_copy(rows, (request->input_count + request->output_count) * sizeof *rows);
    stopwatch.outputs = stopwatch.inputs + request->input_count;
    stopwatch.copy_bytes = request->bytes;
    stopwatch.flush = (DeviceRows){0, 0, FLUSH_TIMES_L2 * context.report.info.l2_bytes, 1};
    stopwatch.key = random_next(&(Random){(uint64_t)(1e9 * clock_seconds())});
    return load_helpers() && context_allocate(sizeof(uint64_t), &stopwatch.sum) &&
           context_allocate(stopwatch.flush.row_bytes, &stopwatch.flush.address) &&
           context_allocate(stopwatch.copy_bytes, &stopwatch.copy_from) &&
           context_allocate(stopwatch.copy_bytes, &stopwatch.copy_to) && keep_inputs();
}

/* The whole span is queued behind a closed gate, so the card never waits for the host inside it.
 * The cache is flushed by reading: writing would leave dirty lines for the span to pay for. */
static bool time_span(bool (*enqueue_work)(void))
{
    uint64_t least_ns = GATE_LEAST_NS, most_ns = GATE_MOST_NS;
    void *parameters[] = {&stopwatch.gate, &least_ns, &most_ns};
    stopwatch.gate->is_open = false;
    bool queued = CALL(cuLaunchKernel, stopwatch.gate_kernel, 1, 1, 1, 1, 1, 1, 0, context.stream,
                       parameters, NULL) &&
                  enqueue_digest(stopwatch.flush) && context_open_span() && enqueue_work() &&
                  context_close_span();
    stopwatch.gate->is_open = true;
    if (!queued || !context_await_span(&reply.seconds))
        return false;
    reply.card_was_shared = stopwatch.gate->longest_pause_ns > FOREIGN_TURN_NS;
    return true;
}

static bool enqueue_copy(void)
{
    return context_copy(stopwatch.copy_to, stopwatch.copy_from, stopwatch.copy_bytes);
}

bool stopwatch_time_copy(void)
{
    return time_span(enqueue_copy);
}

bool stopwatch_time_replay(void)
{
    uint8_t junk = junk_bytes[stopwatch.replays++ % COUNT_OF(junk_bytes)];
    bool queued = recording_rewind(junk);
    for (size_t i = 0; queued && i < stopwatch.output_count; i++)
        queued = is_among(stopwatch.outputs[i], stopwatch.inputs, stopwatch.input_count) ||
                 context_fill(stopwatch.outputs[i], junk);
    uint64_t input_digest = 0;
    bool done = queued && time_span(recording_enqueue) && digest_inputs(&input_digest) &&
                digest_of(stopwatch.outputs, stopwatch.output_count, &reply.output_digest);
    reply.input_changed = input_digest != stopwatch.input_digest;
    return done;
}

void stopwatch_clear(void)
{
    if (stopwatch.gate)
        CALL(cuMemFreeHost, stopwatch.gate);
    if (stopwatch.helpers)
        CALL(cuModuleUnload, stopwatch.helpers);
    free(stopwatch.inputs);
    stopwatch = (struct Stopwatch){0};
}
