/* architecture.c: the table of GPU generations, and the arithmetic of occupancy. */
#include "device/architecture.h"

#include <string.h>

#include "base/memory.h"

enum {
    KB = 1024,
    /* An SM's registers lie in four equal files, and a warp lives wholly in one of them. */
    REGISTER_FILES = 4,
    REGISTER_STEP = 8, /* a thread's registers are rounded up to this */
    MOST_THREAD_REGISTERS = 256,
};

/* clang-format off */
static const Architecture architectures[] = {
    /* name  version  threads blocks  shared: SM  opt-in  reserved */
    {"sm_75",   7, 5,    1024,    16,   64 * KB,  64 * KB,  0},
    {"sm_80",   8, 0,    2048,    32,  164 * KB, 163 * KB, KB},
    {"sm_86",   8, 6,    1536,    16,  100 * KB,  99 * KB, KB},
    {"sm_87",   8, 7,    1536,    16,  164 * KB, 163 * KB, KB},
    {"sm_88",   8, 8,    1536,    16,  100 * KB,  99 * KB, KB},
    {"sm_89",   8, 9,    1536,    24,  100 * KB,  99 * KB, KB},
    {"sm_90",   9, 0,    2048,    32,  228 * KB, 227 * KB, KB},
    {"sm_100", 10, 0,    2048,    32,  228 * KB, 227 * KB, KB},
    {"sm_103", 10, 3,    2048,    32,  228 * KB, 227 * KB, KB},
    {"sm_110", 11, 0,    1536,    24,  228 * KB, 227 * KB, KB},
    {"sm_120", 12, 0,    1536,    24,  100 * KB,  99 * KB, KB},
    {"sm_121", 12, 1,    1536,    24,  100 * KB,  99 * KB, KB},
};
/* clang-format on */

const Architecture *architecture_all(size_t *count)
{
    *count = COUNT_OF(architectures);
    return architectures;
}

const Architecture *architecture_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (strcmp(architectures[i].name, name) == 0)
            return &architectures[i];
    return NULL;
}

int architecture_number(const Architecture *architecture)
{
    return 10 * architecture->major + architecture->minor;
}

static int round_up(int value, int step)
{
    return (value + step - 1) / step * step;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int warps_in(int threads)
{
    return round_up(threads, ARCHITECTURE_WARP_THREADS) / ARCHITECTURE_WARP_THREADS;
}

static int warps_by_registers(int registers)
{
    if (registers > MOST_THREAD_REGISTERS)
        return 0;
    int per_thread = round_up(registers < 1 ? 1 : registers, REGISTER_STEP);
    int per_file = ARCHITECTURE_REGISTERS / REGISTER_FILES;
    return per_file / (per_thread * ARCHITECTURE_WARP_THREADS) * REGISTER_FILES;
}

static int blocks_by_shared_memory(const Architecture *architecture, size_t shared_bytes)
{
    if (shared_bytes > (size_t)architecture->shared_bytes_opt_in)
        return 0;
    int step_bytes = architecture->major < 8 ? 256 : 128;
    int taken = round_up((int)shared_bytes + architecture->shared_bytes_reserved, step_bytes);
    return taken > 0 ? architecture->shared_bytes_per_sm / taken : architecture->blocks_per_sm;
}

int architecture_most_threads(int registers)
{
    return smaller(warps_by_registers(registers) * ARCHITECTURE_WARP_THREADS,
                   ARCHITECTURE_BLOCK_THREADS);
}

int architecture_most_registers(int threads, int blocks)
{
    int registers = ARCHITECTURE_THREAD_REGISTERS;
    while (registers > 0 && warps_by_registers(registers) < blocks * warps_in(threads))
        registers--;
    return registers;
}

int architecture_blocks_per_sm(const Architecture *architecture, int registers, int threads,
                               size_t shared_bytes)
{
    if (threads < 1 || threads > ARCHITECTURE_BLOCK_THREADS)
        return 0;
    int warps = smaller(warps_in(architecture->threads_per_sm), warps_by_registers(registers));
    int blocks = smaller(warps / warps_in(threads), architecture->blocks_per_sm);
    return smaller(blocks, blocks_by_shared_memory(architecture, shared_bytes));
}

double architecture_occupancy(const Architecture *architecture, int registers, int threads,
                              size_t shared_bytes)
{
    int blocks = architecture_blocks_per_sm(architecture, registers, threads, shared_bytes);
    if (blocks == 0)
        return 0;
    return (double)(blocks * warps_in(threads)) / warps_in(architecture->threads_per_sm);
}
