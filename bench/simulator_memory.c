/* simulator_memory.c: the simulator's peak memory beside the device bytes that a program touches,
 * with the options of `labcheck run`. Usage: bench-simulator-memory PTX [KERNEL [MB]]. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "model/estimator.h"
#include "sim/sim.h"

enum { THREADS = 256, TILE = 32, MOST_PTX_BYTES = 1 << 20, CHUNK_BYTES = 1 << 16, MB = 1000000 };

typedef struct {
    const char *kernel;
    unsigned element_bytes, elements_per_thread;
    bool runs_twice; /* on one element less, while the first launch's output is kept for repeats */
} Workload;

static const Workload workloads[] = {
    {"transpose", 4, 0, false},      {"triad", 8, 3, false},
    {"in_place", 4, 1, true},        {"in_place_bytes", 1, 64, false},
    {"random_atomics", 4, 8, false}, {"random_stores", 4, 8, false},
};

static _Noreturn void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

/* In pieces, so that the peak is the simulator's and not this program's. */
static DeviceAddress upload(Device *device, size_t bytes)
{
    static const char zeros[CHUNK_BYTES];
    DeviceAddress address;
    device->ops->allocate(device, bytes, &address);
    for (size_t at = 0; at < bytes; at += CHUNK_BYTES)
        device->ops->write(device, address + at, zeros,
                           bytes - at < CHUNK_BYTES ? bytes - at : CHUNK_BYTES);
    return address;
}

/* These return the bytes that they touched, or 0 if the launch failed. */
static size_t run_transpose(Device *device, size_t bytes)
{
    const uint32_t width = 125 * TILE,
                   height = (uint32_t)(bytes / 2 / sizeof(float) / width / TILE * TILE);
    bytes = (size_t)width * height * sizeof(float);
    uint64_t arguments[] = {upload(device, bytes), 0, (uint64_t)height << 32 | width};
    device->ops->allocate(device, bytes, &arguments[1]);
    Launch launch = {.kernel = "transpose",
                     .grid = {width / TILE, height / TILE, 1},
                     .block = {TILE, THREADS / TILE, 1},
                     .parameters = arguments,
                     .parameter_bytes = sizeof arguments};
    return device->ops->launch(device, &launch, NULL) == DEVICE_OK ? 2 * bytes : 0;
}

static size_t run_on_table(Device *device, const Workload *workload, size_t bytes)
{
    uint64_t count = bytes / workload->element_bytes, arguments[] = {upload(device, bytes), count};
    uint64_t threads = count / workload->elements_per_thread;
    Launch launch = {.kernel = workload->kernel,
                     .grid = {(uint32_t)((threads + THREADS - 1) / THREADS), 1, 1},
                     .block = {THREADS, 1, 1},
                     .parameters = arguments,
                     .parameter_bytes = sizeof arguments};
    for (int i = 0; i <= workload->runs_twice; i++, arguments[1]--)
        if (device->ops->launch(device, &launch, NULL) != DEVICE_OK)
            return 0;
    return bytes;
}

static void measure(const PtxModule *module, const Workload *workload, size_t bytes)
{
    static const Assembly no_report;
    CardProfile card;
    Error error;
    if (!profile_read("h100", "", &card, &error))
        fail("the card", error.message);
    FindingList findings = {0};
    Device *device = sim_open(&(SimOptions){.module = module,
                                            .findings = &findings,
                                            .listener = estimator_open(&card, &no_report, false),
                                            .info = sim_default_info(architecture_find("sm_90")),
                                            .forgets_writers = true,
                                            .skips_repeats = true});
    bytes = workload->elements_per_thread ? run_on_table(device, workload, bytes)
                                          : run_transpose(device, bytes);
    if (!bytes || findings.count)
        fail(workload->kernel, findings.count ? findings.items[0].message : "the launch failed");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double peak = 1024.0 * (double)usage.ru_maxrss;
    printf("%-16s %10.0f %8.0f %6.2f %8.1f\n", workload->kernel, (double)bytes / MB, peak / MB,
           peak / (double)bytes, (double)clock() / CLOCKS_PER_SEC);
}

/* In a process of its own, so that the peak is its own. */
static void measure_apart(const PtxModule *module, const Workload *workload, size_t bytes)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        measure(module, workload, bytes);
        fflush(stdout);
        _exit(0);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        fail(workload->kernel, "the run failed");
}

int main(int argc, char **argv)
{
    Text ptx = {0};
    Error error;
    if (argc < 2 || argc > 4)
        fail("usage", "bench-simulator-memory PTX [KERNEL [MB]]");
    PtxModule *module = file_read(argv[1], MOST_PTX_BYTES, &ptx, &error)
                            ? ptx_parse(ptx.data, ptx.length, "simulator.cu", &error)
                            : NULL;
    if (!module)
        fail(argv[1], error.message);
    puts("memory           touched MB  peak MB  times  seconds");
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        if (argc > 2 && strcmp(argv[2], workloads[i].kernel) != 0)
            continue;
        measure_apart(module, &workloads[i], (argc == 4 ? strtoul(argv[3], NULL, 10) : 100) * MB);
        if (argc < 4)
            measure_apart(module, &workloads[i], (size_t)1000 * MB);
    }
    ptx_free(module);
    text_free(&ptx);
    return 0;
}
