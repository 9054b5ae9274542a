/* driver.h: the part of the CUDA driver's interface that we use, without its header. */
#ifndef GPU_WORKER_DRIVER_H
#define GPU_WORKER_DRIVER_H
#include "gpu/protocol.h"

typedef void *Handle; /* a context, module, function, stream, event or array */

enum {
    MEMORY_TYPE_DEVICE = 2,
    MEMORY_TYPE_ARRAY = 3,
    HOST_MEMORY_MAPPED = 2,
    FUNCTION_DYNAMIC_SHARED_LIMIT = 8
};

enum {
    ATTRIBUTE_CLOCK_KHZ = 13,
    ATTRIBUTE_MULTIPROCESSORS = 16,
    ATTRIBUTE_MEMORY_CLOCK_KHZ = 36,
    ATTRIBUTE_MEMORY_BUS_BITS = 37,
    ATTRIBUTE_L2_BYTES = 38,
    ATTRIBUTE_THREADS_PER_SM = 39,
    ATTRIBUTE_MAJOR = 75,
    ATTRIBUTE_MINOR = 76,
    ATTRIBUTE_SHARED_PER_SM = 81,
    ATTRIBUTE_SHARED_OPT_IN = 97,
    ATTRIBUTE_BLOCKS_PER_SM = 106,
    ATTRIBUTE_SHARED_RESERVED = 111,
};

/* CUDA_MEMCPY2D */
typedef struct {
    struct {
        size_t x_bytes, y;
        int memory_type;
        void *host;
        DeviceAddress address;
        Handle array;
        size_t pitch;
    } from, to;
    size_t row_bytes, rows;
} RowCopy;

/* CUDA_MEMCPY3D */
typedef struct {
    size_t x_bytes, y, z, level;
    int memory_type;
    void *host;
    DeviceAddress address;
    Handle array, reserved;
    size_t pitch, rows;
} VolumeSide;

typedef struct {
    VolumeSide from, to;
    size_t row_bytes, rows, slices;
} VolumeCopy;

/* CUDA_ARRAY3D_DESCRIPTOR */
typedef struct {
    size_t width, height, depth;
    int format;
    unsigned channels, flags;
} ArrayShape;

/* CUDA_RESOURCE_DESC */
typedef struct {
    int layout;
    union {
        Handle array;
        DeviceAddress address;
    };
    int format;
    unsigned channels;
    size_t width; /* of linear memory, in bytes */
    size_t height, pitch;
    int reserved[23];
} Resource;

/* CUDA_TEXTURE_DESC */
enum { SAMPLING_READS_INTEGERS = 1, SAMPLING_NORMALISED = 2 };
typedef struct {
    int address_modes[3], filters;
    unsigned flags, mipmap_settings[5];
    float border[4];
    int reserved[12];
} Sampling;

/* X(symbol, parameters). Each returns a result code. */
/* clang-format off */
#define DRIVER_TABLE(X) \
    X(cuInit, (unsigned flags)) \
    X(cuGetErrorName, (int result, const char **name)) \
    X(cuDriverGetVersion, (int *version)) \
    X(cuDeviceGetCount, (int *count)) \
    X(cuDeviceGet, (int *card, int ordinal)) \
    X(cuDeviceGetName, (char *name, int size, int card)) \
    X(cuDeviceGetUuid_v2, (uint8_t *uuid, int card)) \
    X(cuDeviceTotalMem_v2, (size_t *bytes, int card)) \
    X(cuDeviceGetAttribute, (int *value, int attribute, int card)) \
    X(cuDevicePrimaryCtxRetain, (Handle *context, int card)) \
    X(cuCtxSetCurrent, (Handle context)) \
    X(cuCtxSetLimit, (int limit, size_t value)) \
    X(cuCtxSynchronize, (void)) \
    X(cuStreamCreate, (Handle *stream, unsigned flags)) \
    X(cuEventCreate, (Handle *event, unsigned flags)) \
    X(cuEventRecord, (Handle event, Handle stream)) \
    X(cuEventElapsedTime, (float *milliseconds, Handle start, Handle stop)) \
    X(cuModuleLoadData, (Handle *module, const void *image)) \
    X(cuModuleUnload, (Handle module)) \
    X(cuModuleGetFunction, (Handle *function, Handle module, const char *name)) \
    X(cuModuleGetGlobal_v2, (DeviceAddress *address, size_t *bytes, Handle module, \
                             const char *name)) \
    X(cuFuncGetAttribute, (int *value, int attribute, Handle function)) \
    X(cuFuncSetAttribute, (Handle function, int attribute, int value)) \
    X(cuLaunchKernel, (Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
                       unsigned block_x, unsigned block_y, unsigned block_z, \
                       unsigned shared_bytes, Handle stream, void **parameters, void **extra)) \
    X(cuLaunchCooperativeKernel, (Handle function, unsigned grid_x, unsigned grid_y, \
                                  unsigned grid_z, unsigned block_x, unsigned block_y, \
                                  unsigned block_z, unsigned shared_bytes, Handle stream, \
                                  void **parameters)) \
    X(cuMemAlloc_v2, (DeviceAddress *address, size_t bytes)) \
    X(cuMemFree_v2, (DeviceAddress address)) \
    X(cuMemHostAlloc, (void **memory, size_t bytes, unsigned flags)) \
    X(cuMemFreeHost, (void *memory)) \
    X(cuMemHostRegister_v2, (void *memory, size_t bytes, unsigned flags)) \
    X(cuMemcpyHtoDAsync_v2, (DeviceAddress to, const void *from, size_t bytes, Handle stream)) \
    X(cuMemcpyDtoHAsync_v2, (void *to, DeviceAddress from, size_t bytes, Handle stream)) \
    X(cuMemcpyDtoDAsync_v2, (DeviceAddress to, DeviceAddress from, size_t bytes, Handle stream)) \
    X(cuMemcpy2DAsync_v2, (const RowCopy *copy, Handle stream)) \
    X(cuMemcpy3DAsync_v2, (const VolumeCopy *copy, Handle stream)) \
    X(cuArray3DCreate_v2, (Handle *array, const ArrayShape *shape)) \
    X(cuArrayDestroy, (Handle array)) \
    X(cuTexObjectCreate, (uint64_t *texture, const Resource *resource, const Sampling *sampling, \
                          const void *view)) \
    X(cuTexObjectDestroy, (uint64_t texture)) \
    X(cuSurfObjectCreate, (uint64_t *surface, const Resource *resource)) \
    X(cuSurfObjectDestroy, (uint64_t surface)) \
    X(cuMemsetD8Async, (DeviceAddress to, uint8_t value, size_t bytes, Handle stream)) \
    X(cuMemsetD2D8Async, (DeviceAddress to, size_t pitch, uint8_t value, size_t row_bytes, \
                          size_t rows, Handle stream))
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declarator */
#define AS_POINTER(symbol, parameters) int(*symbol) parameters;
typedef struct {
    DRIVER_TABLE(AS_POINTER)
} Driver;
#undef AS_POINTER

extern Driver driver;

/* The reply to the request in hand. */
extern Reply reply;

/* Notes the request's first failure in the reply. Yields whether the result is a success. */
bool driver_check(int result, const char *call);
#define CALL(symbol, ...) driver_check(driver.symbol(__VA_ARGS__), #symbol)

/* Loads and initialises the driver, and picks the first visible card that is new enough. */
bool driver_find_card(int *card, CardReport *report);

#endif
