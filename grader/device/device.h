/* device.h: the one interface behind which the simulator and the GPU sit.
 *
 * Every operation is complete when it returns, so streams never overlap. Callers validate ranges
 * and launches first (runtime/ does, for the student's calls); a back end still fails safely. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H
#include <stdbool.h>
#include <stdint.h>

#include "device/architecture.h"
#include "device/status.h"

typedef uint64_t DeviceAddress;

typedef struct {
    uint32_t x, y, z;
} Dim3;

typedef struct {
    const char *kernel; /* mangled */
    Dim3 grid, block;
    uint32_t dynamic_shared_bytes;
    const void *parameters; /* laid out as the kernel's PtxParameter list says */
    size_t parameter_bytes;
    bool is_cooperative; /* all blocks run at once, so they may call grid.sync() */
    uint64_t heap_bytes; /* for malloc in kernels; 0: the simulator is not to support it */
} Launch;

/* Rows of bytes in device memory. A plain range is one row. */
typedef struct {
    DeviceAddress address;
    size_t pitch, row_bytes, rows;
} DeviceRows;

/* What device queries answer. */
typedef struct {
    char name[128];
    Architecture architecture;
    int multiprocessors;
    size_t l2_bytes, memory_bytes;
    int clock_khz, memory_clock_khz, memory_bus_bits; /* 0: queries answer with typical figures */
} DeviceInfo;

typedef struct Device Device;
typedef struct Texture Texture; /* see texture.h */

typedef struct {
    /* Aligned to 512 bytes, and full of junk. */
    DeviceStatus (*allocate)(Device *, size_t bytes, DeviceAddress *address);
    DeviceStatus (*release)(Device *, DeviceAddress address);
    DeviceStatus (*write)(Device *, DeviceAddress to, const void *data, size_t bytes);
    DeviceStatus (*read)(Device *, DeviceAddress from, void *data, size_t bytes);
    DeviceStatus (*copy)(Device *, DeviceRows to, DeviceAddress from, size_t from_pitch);
    DeviceStatus (*fill)(Device *, DeviceRows to, uint8_t value);
    DeviceStatus (*find_symbol)(Device *, const char *name, DeviceAddress *address, size_t *bytes);
    /* Returns what cudaDeviceSynchronize would after it, and how long the kernel ran. */
    DeviceStatus (*launch)(Device *, const Launch *launch, double *seconds);
    void (*close)(Device *);
    /* Texture and surface objects. A handle is what kernels are given. */
    DeviceStatus (*add_texture)(Device *, const Texture *texture, uint64_t *handle);
    DeviceStatus (*remove_texture)(Device *, uint64_t handle, bool is_surface);
} DeviceOperations;

/* A back end's own state begins with this. */
struct Device {
    const DeviceOperations *ops;
    DeviceInfo info;
    bool is_simulated;
};

/* Receives what kernels print. */
typedef struct {
    void (*write)(void *context, const char *bytes, size_t length); /* NULL: drop it */
    void *context;
} DeviceOutput;

#endif
