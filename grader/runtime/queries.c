/* queries.c: questions about the device, the runtime and its errors. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/module.h"
#include "runtime/calls.h"
#include "runtime/failures.h"

static DeviceStatus check_ordinal(Session *session, int ordinal)
{
    if (ordinal == 0)
        return DEVICE_OK;
    return failure_fail(session, DEVICE_INVALID_DEVICE, "the only device is number 0, not %d",
                        ordinal);
}

DeviceStatus serve_device_count(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[0], 1);
}

DeviceStatus serve_get_device(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[0], 0);
}

DeviceStatus serve_set_device(Session *session, const uint64_t *arguments)
{
    return check_ordinal(session, (int)arguments[0]);
}

DeviceStatus serve_device_name(Session *session, const uint64_t *arguments)
{
    const DeviceInfo *info = &session->options.device->info;
    DeviceStatus status = check_ordinal(session, (int)arguments[2]);
    if (status == DEVICE_OK)
        status = call_result(session, arguments[0], info->name, strlen(info->name) + 1);
    if (status == DEVICE_OK)
        status = call_result_word(session, arguments[1], info->memory_bytes);
    return status;
}

static int or_typical(int value, int typical)
{
    return value > 0 ? value : typical;
}

/* Features that we lack, such as cubemaps, answer 0. */
static int attribute_value(const DeviceInfo *info, int attribute)
{
    const Architecture *architecture = &info->architecture;
    const bool has_l2_hints = architecture->major >= 8; /* their sizes are those of an H100 */
    /* By the values of enum cudaDeviceAttr. */
    const int values[] = {
        [1] = ARCHITECTURE_BLOCK_THREADS,                   /* MaxThreadsPerBlock */
        [2] = ARCHITECTURE_BLOCK_THREADS,                   /* MaxBlockDimX */
        [3] = ARCHITECTURE_BLOCK_THREADS,                   /* MaxBlockDimY */
        [4] = ARCHITECTURE_BLOCK_DEPTH,                     /* MaxBlockDimZ */
        [5] = ARCHITECTURE_GRID_WIDTH,                      /* MaxGridDimX */
        [6] = ARCHITECTURE_GRID_HEIGHT,                     /* MaxGridDimY */
        [7] = ARCHITECTURE_GRID_HEIGHT,                     /* MaxGridDimZ */
        [8] = ARCHITECTURE_SHARED_BYTES,                    /* MaxSharedMemoryPerBlock */
        [9] = ARCHITECTURE_CONSTANT_BYTES,                  /* TotalConstantMemory */
        [10] = ARCHITECTURE_WARP_THREADS,                   /* WarpSize */
        [11] = INT32_MAX,                                   /* MaxPitch */
        [12] = ARCHITECTURE_REGISTERS,                      /* MaxRegistersPerBlock */
        [13] = or_typical(info->clock_khz, 1500000),        /* ClockRate */
        [14] = ARCHITECTURE_PITCH_BYTES,                    /* TextureAlignment */
        [15] = 1,                                           /* GpuOverlap */
        [16] = info->multiprocessors,                       /* MultiProcessorCount */
        [19] = 1,                                           /* CanMapHostMemory */
        [21] = TEXTURE_MOST_WIDTH,                          /* MaxTexture1DWidth */
        [22] = TEXTURE_MOST_WIDTH,                          /* MaxTexture2DWidth */
        [23] = TEXTURE_MOST_HEIGHT,                         /* MaxTexture2DHeight */
        [24] = TEXTURE_MOST_3D_SIDE,                        /* MaxTexture3DWidth */
        [25] = TEXTURE_MOST_3D_SIDE,                        /* MaxTexture3DHeight */
        [26] = TEXTURE_MOST_3D_SIDE,                        /* MaxTexture3DDepth */
        [27] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxTexture2DLayeredWidth */
        [28] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxTexture2DLayeredHeight */
        [29] = TEXTURE_MOST_LAYERS,                         /* MaxTexture2DLayeredLayers */
        [30] = ARCHITECTURE_PITCH_BYTES,                    /* SurfaceAlignment */
        [31] = 1,                                           /* ConcurrentKernels */
        [36] = or_typical(info->memory_clock_khz, 1500000), /* MemoryClockRate */
        [37] = or_typical(info->memory_bus_bits, 4096),     /* GlobalMemoryBusWidth */
        [38] = (int)info->l2_bytes,                         /* L2CacheSize */
        [39] = architecture->threads_per_sm,                /* MaxThreadsPerMultiProcessor */
        [40] = 2,                                           /* AsyncEngineCount */
        [41] = 1,                                           /* UnifiedAddressing */
        [42] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxTexture1DLayeredWidth */
        [43] = TEXTURE_MOST_LAYERS,                         /* MaxTexture1DLayeredLayers */
        [45] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxTexture2DGatherWidth */
        [46] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxTexture2DGatherHeight */
        [51] = TEXTURE_PITCH_STEP_BYTES,                    /* TexturePitchAlignment */
        [55] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxSurface1DWidth */
        [56] = TEXTURE_MOST_WIDTH,                          /* MaxSurface2DWidth */
        [57] = TEXTURE_MOST_HEIGHT,                         /* MaxSurface2DHeight */
        [58] = TEXTURE_MOST_3D_SIDE,                        /* MaxSurface3DWidth */
        [59] = TEXTURE_MOST_3D_SIDE,                        /* MaxSurface3DHeight */
        [60] = TEXTURE_MOST_3D_SIDE,                        /* MaxSurface3DDepth */
        [61] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxSurface1DLayeredWidth */
        [62] = TEXTURE_MOST_LAYERS,                         /* MaxSurface1DLayeredLayers */
        [63] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxSurface2DLayeredWidth */
        [64] = TEXTURE_MOST_LAYER_SIDE,                     /* MaxSurface2DLayeredHeight */
        [65] = TEXTURE_MOST_LAYERS,                         /* MaxSurface2DLayeredLayers */
        [69] = TEXTURE_MOST_LINEAR_WIDTH,                   /* MaxTexture1DLinearWidth */
        [70] = TEXTURE_MOST_WIDTH,                          /* MaxTexture2DLinearWidth */
        [71] = TEXTURE_MOST_PITCHED_HEIGHT,                 /* MaxTexture2DLinearHeight */
        [72] = TEXTURE_MOST_PITCH_BYTES,                    /* MaxTexture2DLinearPitch */
        [75] = architecture->major,                         /* ComputeCapabilityMajor */
        [76] = architecture->minor,                         /* ComputeCapabilityMinor */
        [78] = 1,                                           /* StreamPrioritiesSupported */
        [79] = 1,                                           /* GlobalL1CacheSupported */
        [80] = 1,                                           /* LocalL1CacheSupported */
        [81] = architecture->shared_bytes_per_sm,           /* MaxSharedMemoryPerMultiprocessor */
        [82] = ARCHITECTURE_REGISTERS,                      /* MaxRegistersPerMultiprocessor */
        [83] = 1,                                           /* ManagedMemory */
        [89] = 1,                                           /* ConcurrentManagedAccess */
        [95] = 1,                                           /* CooperativeLaunch */
        [97] = architecture->shared_bytes_opt_in,           /* MaxSharedMemoryPerBlockOptin */
        [99] = 1,                                           /* HostRegisterSupported */
        [106] = architecture->blocks_per_sm,                /* MaxBlocksPerMultiprocessor */
        [108] = has_l2_hints ? (int)(info->l2_bytes / 8 * 5) : 0, /* MaxPersistingL2CacheSize */
        [109] = has_l2_hints ? 128 << 20 : 0,                     /* MaxAccessPolicyWindowSize */
        [111] = architecture->shared_bytes_reserved,              /* ReservedSharedMemoryPerBlock */
        [115] = 1,                                                /* MemoryPoolsSupported */
    };
    return (size_t)attribute < COUNT_OF(values) ? values[attribute] : 0;
}

DeviceStatus serve_attribute(Session *session, const uint64_t *arguments)
{
    enum { BEYOND_ALL_ATTRIBUTES = 256 }; /* leaves room for those of later toolkits */
    int attribute = (int)arguments[1];
    DeviceStatus status = check_ordinal(session, (int)arguments[2]);
    if (status != DEVICE_OK)
        return status;
    if (attribute < 1 || attribute >= BEYOND_ALL_ATTRIBUTES)
        return failure_fail(session, DEVICE_INVALID_VALUE, "%d is not a cudaDeviceAttr", attribute);
    return call_result_int(session, arguments[0],
                           attribute_value(&session->options.device->info, attribute));
}

static DeviceStatus check_limit(Session *session, int limit)
{
    if (limit >= 0 && limit < SESSION_DEVICE_LIMITS)
        return DEVICE_OK;
    return failure_fail(session, DEVICE_INVALID_VALUE, "%d is not a cudaLimit", limit);
}

enum { LIMIT_HEAP = 2, DEFAULT_HEAP_BYTES = 8 << 20 };

size_t session_heap_bytes(const Session *session)
{
    size_t bytes = session->device_limits[LIMIT_HEAP];
    return bytes ? bytes : DEFAULT_HEAP_BYTES;
}

static bool calls_malloc(const PtxModule *module, size_t kernel)
{
    size_t count;
    uint32_t *reached = ptx_reachable(module, module->kernel_functions[kernel], &count);
    bool calls = false;
    for (size_t i = 0; i < count; i++)
        calls |= strcmp(module->functions[reached[i]].name, "malloc") == 0;
    free(reached);
    return calls;
}

/* A card rounds the size up, and keeps it once a kernel has used the heap. */
static DeviceStatus set_heap_limit(Session *session, size_t bytes)
{
    const size_t least = 4 << 20, step = 64 << 10,
                 most = session->options.device->info.memory_bytes;
    const PtxModule *module = session->options.program->module;
    for (size_t i = 0; i < module->kernel_count; i++)
        if (session->kernels[i].has_run && calls_malloc(module, i))
            return failure_fail(session, DEVICE_INVALID_VALUE,
                                "the heap's size has to be set before the first launch of a kernel "
                                "that calls malloc");
    bytes = bytes < least ? least : bytes > most ? most : bytes;
    session->device_limits[LIMIT_HEAP] = (bytes + step - 1) / step * step;
    return DEVICE_OK;
}

/* The other limits are only kept for cudaDeviceGetLimit: the back ends size those themselves. */
DeviceStatus serve_set_limit(Session *session, const uint64_t *arguments)
{
    int limit = (int)arguments[0];
    DeviceStatus status = check_limit(session, limit);
    if (limit == LIMIT_HEAP)
        return set_heap_limit(session, arguments[1]);
    if (status == DEVICE_OK)
        session->device_limits[limit] = arguments[1];
    return status;
}

DeviceStatus serve_get_limit(Session *session, const uint64_t *arguments)
{
    /* Stack, printf buffer, heap, launch depth, pending launches, L2 fetch, persisting L2. */
    static const size_t defaults[SESSION_DEVICE_LIMITS] = {
        1024, 1 << 20, DEFAULT_HEAP_BYTES, 2, 2048, 64, 0};
    int limit = (int)arguments[1];
    DeviceStatus status = check_limit(session, limit);
    if (status != DEVICE_OK)
        return status;
    size_t value = session->device_limits[limit];
    return call_result_word(session, arguments[0], value ? value : defaults[limit]);
}

DeviceStatus serve_set_flags(Session *session, const uint64_t *arguments)
{
    session->device_flags = (int)arguments[0];
    return DEVICE_OK;
}

DeviceStatus serve_get_flags(Session *session, const uint64_t *arguments)
{
    enum { MAPS_HOST_MEMORY = 8 }; /* always, with unified addressing */
    return call_result_int(session, arguments[0], session->device_flags | MAPS_HOST_MEMORY);
}

DeviceStatus serve_set_cache(Session *session, const uint64_t *arguments)
{
    session->cache_preference = (int)arguments[0];
    return DEVICE_OK;
}

DeviceStatus serve_get_cache(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[0], session->cache_preference);
}

DeviceStatus serve_bank_size(Session *session, const uint64_t *arguments)
{
    enum { FOUR_BYTE_BANKS = 1 }; /* no card since Kepler has any other */
    return call_result_int(session, arguments[0], FOUR_BYTE_BANKS);
}

/* A device is not its own peer. */
DeviceStatus serve_peer_access(Session *session, const uint64_t *arguments)
{
    DeviceStatus status = check_ordinal(session, (int)arguments[1]);
    if (status == DEVICE_OK)
        status = check_ordinal(session, (int)arguments[2]);
    return status != DEVICE_OK ? status : call_result_int(session, arguments[0], 0);
}

DeviceStatus serve_version(Session *session, const uint64_t *arguments)
{
    return call_result_int(session, arguments[0],
                           or_typical(session->options.runtime_version, 12000));
}

DeviceStatus serve_peek_last_error(Session *session, const uint64_t *arguments)
{
    (void)arguments;
    failure_noticed(session, session->last_error);
    return session->last_error;
}

DeviceStatus serve_get_last_error(Session *session, const uint64_t *arguments)
{
    DeviceStatus status = serve_peek_last_error(session, arguments);
    session->last_error = DEVICE_OK;
    return status;
}

DeviceStatus serve_error_text(Session *session, const uint64_t *arguments)
{
    int code = (int)arguments[0];
    char text[PROTOCOL_TEXT_BYTES];
    TEXT_SET(text, "%s", arguments[1] ? device_status_name(code) : device_status_text(code));
    failure_noticed(session, code);
    return call_result(session, arguments[2], text, strlen(text) + 1);
}
