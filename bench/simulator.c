/* simulator.c: the simulator's speed and memory with all checks on, beside plain C.
 * Usage: bench-simulator PTX [KERNEL]. Times are the processor's, and the least of a few runs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "model/estimator.h"
#include "sim/sim.h"

enum { WIDTH = 1024, RADIUS = 32, REPEATS = 5, GROWTH = 10, MOST_PTX_BYTES = 1 << 20 };

static void row_sum(const void *input, void *output, int height)
{
    const float *in = input;
    float *out = output, row[WIDTH + 2 * RADIUS];
    for (int y = 0; y < height; y++, in += WIDTH, out += WIDTH) {
        for (int i = 0; i < WIDTH + 2 * RADIUS; i++)
            row[i] = in[i - RADIUS < WIDTH ? abs(i - RADIUS) : 2 * (WIDTH - 1) - (i - RADIUS)];
        for (int x = 0; x < WIDTH; x++) {
            float sum = 0;
            for (int k = 0; k <= 2 * RADIUS; k++)
                sum += row[x + k];
            out[x] = sum;
        }
    }
}

static void resize(const void *input, void *output, int height)
{
    const uint8_t *in = input;
    uint8_t *out = output;
    for (int y = 0; y < height; y += 2) {
        for (int x = 0; x < WIDTH; x += 2) {
            int sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    sum += in[(y + dy < 0 ? 0 : y + dy) * WIDTH + (x + dx < 0 ? 0 : x + dx)] *
                           (2 - abs(dx)) * (2 - abs(dy));
            *out++ = (uint8_t)(sum / 16);
        }
    }
}

static void transpose(const void *input, void *output, int height)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < WIDTH; x++)
            ((float *)output)[x * height + y] = ((const float *)input)[y * WIDTH + x];
}

static void collatz(const void *input, void *output, int height)
{
    for (int i = 0; i < WIDTH * height; i++) {
        int steps = 0;
        for (unsigned n = (unsigned)((const float *)input)[i] + 1; n != 1; steps++)
            n = n % 2 ? 3 * n + 1 : n / 2;
        ((float *)output)[i] = (float)steps;
    }
}

typedef struct {
    const char *kernel;
    void (*in_c)(const void *input, void *output, int height);
    int height;
    size_t element_bytes, inputs_per_output;
    Dim3 block, covered; /* a block's threads, and the part of the input that it takes */
    int radius;          /* 0: the kernel's last argument is the height */
} Workload;

static const Workload workloads[] = {
    {"row_sum", row_sum, 1024, 4, 1, {256, 1, 1}, {256, 1, 1}, RADIUS},
    {"resize", resize, 4096, 1, 4, {32, 8, 1}, {64, 16, 1}, 0},
    {"transpose", transpose, 1024, 4, 1, {32, 8, 1}, {32, 32, 1}, 0},
    {"collatz", collatz, 128, 4, 1, {256, 1, 1}, {256, 1, 1}, 0},
};

typedef struct {
    const Workload *workload;
    int height;
    size_t input_bytes, output_bytes;
    void *input, *expected;
    uint64_t instructions;
} Run;

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static _Noreturn void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static double simulate(const PtxModule *module, Run *run, const CardProfile *card)
{
    static const Assembly no_report;
    struct SimListener *estimator = card ? estimator_open(card, &no_report, false) : NULL;
    const Workload *workload = run->workload;
    FindingList findings = {0};
    Device *device = sim_open(&(SimOptions){.module = module,
                                            .findings = &findings,
                                            .listener = estimator,
                                            .info = sim_default_info(architecture_find("sm_90"))});
    struct {
        DeviceAddress in, out;
        int width, last;
    } arguments = {0, 0, WIDTH, workload->radius ? workload->radius : run->height};
    device->ops->allocate(device, run->input_bytes, &arguments.in);
    device->ops->allocate(device, run->output_bytes, &arguments.out);
    device->ops->write(device, arguments.in, run->input, run->input_bytes);
    Launch launch = {
        .kernel = workload->kernel,
        .grid = {WIDTH / workload->covered.x, (uint32_t)run->height / workload->covered.y, 1},
        .block = workload->block,
        .dynamic_shared_bytes =
            workload->radius ? (workload->block.x + 2 * RADIUS) * sizeof(float) : 0,
        .parameters = &arguments,
        .parameter_bytes = sizeof arguments};
    double start = processor_seconds();
    DeviceStatus status = device->ops->launch(device, &launch, NULL);
    double seconds = processor_seconds() - start;

    void *output = memory_zeroed(run->output_bytes, 1);
    device->ops->read(device, arguments.out, output, run->output_bytes);
    if (status != DEVICE_OK || findings.count ||
        memcmp(output, run->expected, run->output_bytes) != 0)
        fail(workload->kernel, findings.count ? findings.items[0].message : "wrong output");
    size_t count;
    run->instructions = sim_launches(device, &count)->traffic.warp_instructions;
    free(output);
    device->ops->close(device);
    estimator_close(estimator);
    return seconds;
}

static void measure(const PtxModule *module, const Workload *workload, int height)
{
    size_t count = (size_t)WIDTH * (size_t)height, bytes = count * workload->element_bytes;
    Run run = {workload, height, bytes, bytes / workload->inputs_per_output, NULL, NULL, 0};
    run.input = memory_zeroed(run.input_bytes, 1);
    run.expected = memory_zeroed(run.output_bytes, 1);
    Random random = {1};
    for (size_t i = 0; i < count; i++) {
        if (workload->element_bytes == 1)
            ((uint8_t *)run.input)[i] = (uint8_t)random_next(&random);
        else
            ((float *)run.input)[i] = (float)random_between(&random, 0, 255);
    }
    CardProfile card;
    Error error;
    if (!profile_read("h100", "", &card, &error))
        fail("the card", error.message);
    double in_c = 1e9, simulated = 1e9, estimated = 1e9;
    for (int i = 0; i < REPEATS; i++) {
        double start = processor_seconds();
        workload->in_c(run.input, run.expected, height);
        double plain = processor_seconds() - start, seconds = simulate(module, &run, NULL);
        estimated = fmin(estimated, simulate(module, &run, &card));
        in_c = plain < in_c ? plain : in_c;
        simulated = seconds < simulated ? seconds : simulated;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-10s %4d x %-6d %10.1f %9.3f %10.1f %9.1f %8ld %10.2f\n", workload->kernel, WIDTH,
           height, (double)run.instructions / 1e6, simulated,
           (double)run.instructions / 1e6 / simulated, simulated / in_c, usage.ru_maxrss / 1024,
           estimated / simulated);
    profile_free(&card);
    free(run.input);
    free(run.expected);
}

/* In a process of its own, so that the peak of memory is its own. */
static void measure_apart(const PtxModule *module, const Workload *workload, int height)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        measure(module, workload, height);
        exit(0);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        fail(workload->kernel, "the run failed");
}

int main(int argc, char **argv)
{
    Text ptx = {0};
    Error error;
    if (argc != 2 && argc != 3)
        fail("usage", "bench-simulator PTX [KERNEL]");
    PtxModule *module = file_read(argv[1], MOST_PTX_BYTES, &ptx, &error)
                            ? ptx_parse(ptx.data, ptx.length, "simulator.cu", &error)
                            : NULL;
    if (!module)
        fail(argv[1], error.message);
    puts(
        "simulator  input          million warp  seconds  million a  times a  peak MB  times that\n"
        "                          instructions              second   C loop           to "
        "estimate");
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        if (argc == 3 && strcmp(argv[2], workloads[i].kernel) != 0)
            continue;
        measure_apart(module, &workloads[i], workloads[i].height);
        measure_apart(module, &workloads[i], GROWTH * workloads[i].height);
    }
    ptx_free(module);
    text_free(&ptx);
    return 0;
}
