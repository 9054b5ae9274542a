/* libcuda.c: the fake driver's functions. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fake.h"

/* The driver sets the signatures, and a fake has no use for most flags, streams and shapes. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define AS_PROTOTYPE(symbol, parameters) int symbol parameters;
DRIVER_TABLE(AS_PROTOTYPE)

typedef struct {
    char name[256];
    int shared_limit;
} Function;

static double now_s;
static int sticky_result, events_recorded;

double fake_setting(const char *name, double otherwise)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : otherwise;
}

void fake_spend(double seconds)
{
    now_s += seconds * (1 + fake_setting("FAKE_CUDA_DRIFT", 0) * 0.5 * events_recorded);
}

static int outcome(const char *call)
{
    const char *crash = getenv("FAKE_CUDA_CRASH"), *fail = getenv("FAKE_CUDA_FAIL");
    size_t length = strlen(call);
    if (crash && strcmp(crash, call) == 0)
        raise(SIGKILL);
    if (fail && strncmp(fail, call, length) == 0 && fail[length] == ':')
        return (int)strtol(fail + length + 1, NULL, 10);
    return sticky_result;
}

static int logged(const char *call, const char *work)
{
    const char *path = getenv("FAKE_CUDA_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", work);
        fclose(log);
    }
    return outcome(call);
}

/* 0 past the last card. */
static int architecture_of(int card)
{
    char *list = getenv("FAKE_CUDA_CARDS");
    long architecture = list ? 0 : card == 0 ? 90 : 0;
    for (int i = 0; list && i <= card; i++)
        architecture = strtol(list, &list, 10);
    return (int)architecture;
}

int cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return visible && !*visible ? RESULT_NO_DEVICE : outcome(__func__);
}

int cuGetErrorName(int result, const char **name)
{
    *name = NULL;
    return RESULT_INVALID_VALUE;
}

int cuDriverGetVersion(int *version)
{
    *version = (int)fake_setting("FAKE_CUDA_DRIVER", 13000);
    return outcome(__func__);
}

int cuDeviceGetCount(int *count)
{
    for (*count = 0; architecture_of(*count);)
        ++*count;
    return outcome(__func__);
}

int cuDeviceGet(int *card, int ordinal)
{
    *card = ordinal;
    return outcome(__func__);
}

int cuDeviceGetName(char *name, int size, int card)
{
    snprintf(name, (size_t)size, "Fake GPU %d", card);
    return outcome(__func__);
}

int cuDeviceGetUuid_v2(uint8_t *uuid, int card)
{
    memset(uuid, card, 16);
    return outcome(__func__);
}

int cuDeviceTotalMem_v2(size_t *bytes, int card)
{
    *bytes = FAKE_MEMORY_BYTES;
    return outcome(__func__);
}

int cuDeviceGetAttribute(int *value, int attribute, int card)
{
    const int values[] = {
        [ATTRIBUTE_MAJOR] = architecture_of(card) / 10,
        [ATTRIBUTE_MINOR] = architecture_of(card) % 10,
        [ATTRIBUTE_MULTIPROCESSORS] = 2,
        [ATTRIBUTE_L2_BYTES] = FAKE_L2_BYTES,
        [ATTRIBUTE_THREADS_PER_SM] = 2048,
        [ATTRIBUTE_BLOCKS_PER_SM] = 32,
        [ATTRIBUTE_SHARED_PER_SM] = 233472,
        [ATTRIBUTE_SHARED_OPT_IN] = 232448,
        [ATTRIBUTE_SHARED_RESERVED] = 1024,
    };
    *value = values[attribute];
    return outcome(__func__);
}

int cuDevicePrimaryCtxRetain(Handle *context, int card)
{
    *context = NULL;
    return logged(__func__, "context");
}

int cuCtxSetCurrent(Handle context)
{
    return outcome(__func__);
}

int cuCtxSynchronize(void)
{
    return logged(__func__, "wait");
}

int cuStreamCreate(Handle *stream, unsigned flags)
{
    *stream = NULL;
    return outcome(__func__);
}

int cuEventCreate(Handle *event, unsigned flags)
{
    *event = calloc(1, sizeof now_s);
    return outcome(__func__);
}

int cuEventRecord(Handle event, Handle stream)
{
    events_recorded++;
    *(double *)event = now_s;
    return logged(__func__, "event");
}

int cuEventElapsedTime(float *milliseconds, Handle start, Handle stop)
{
    *milliseconds = (float)(1e3 * (*(double *)stop - *(double *)start));
    return outcome(__func__);
}

int cuModuleLoadData(Handle *module, const void *image)
{
    *module = &fake_variable;
    if (strncmp(image, ".version", strlen(".version")) != 0)
        fake_variable = 0;
    return outcome(__func__);
}

int cuModuleUnload(Handle module)
{
    return outcome(__func__);
}

int cuModuleGetFunction(Handle *function, Handle module, const char *name)
{
    static Function known[64];
    Function *found = known;
    while (found->name[0] && strcmp(found->name, name) != 0 && found < known + COUNT_OF(known) - 1)
        found++;
    if (strcmp(found->name, name) != 0) {
        snprintf(found->name, sizeof found->name, "%s", name);
        found->shared_limit = 49152;
    }
    *function = found;
    return outcome(__func__);
}

int cuModuleGetGlobal_v2(DeviceAddress *address, size_t *bytes, Handle module, const char *name)
{
    *address = (DeviceAddress)&fake_variable;
    *bytes = sizeof fake_variable;
    return strcmp(name, "variable") == 0 ? outcome(__func__) : RESULT_NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, Handle function)
{
    *value = ((Function *)function)->shared_limit;
    return outcome(__func__);
}

int cuFuncSetAttribute(Handle function, int attribute, int value)
{
    if (value > 232448)
        return RESULT_INVALID_VALUE;
    ((Function *)function)->shared_limit = value;
    return outcome(__func__);
}

int cuLaunchKernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   Handle stream, void **parameters, void **extra)
{
    const Function *kernel = function;
    if (shared_bytes > (unsigned)kernel->shared_limit)
        return RESULT_INVALID_VALUE;
    int result = logged(__func__, kernel->name);
    if (result == RESULT_OK)
        sticky_result = fake_find_kernel(kernel->name)(parameters);
    return result;
}

int cuLaunchCooperativeKernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                              unsigned block_x, unsigned block_y, unsigned block_z,
                              unsigned shared_bytes, Handle stream, void **parameters)
{
    logged(__func__, "together");
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                          stream, parameters, NULL);
}

int cuCtxSetLimit(int limit, size_t value)
{
    return limit == 2 && value ? logged(__func__, "heap") : RESULT_INVALID_VALUE;
}

int cuMemAlloc_v2(DeviceAddress *address, size_t bytes)
{
    *address = (DeviceAddress)calloc(1, bytes);
    fake_spend(FAKE_ALLOCATION_S);
    return *address ? logged(__func__, "allocate") : RESULT_OUT_OF_MEMORY;
}

int cuMemFree_v2(DeviceAddress address)
{
    free((void *)address);
    return logged(__func__, "free");
}

int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    *memory = calloc(1, bytes);
    return outcome(__func__);
}

int cuMemFreeHost(void *memory)
{
    free(memory);
    return outcome(__func__);
}

int cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags)
{
    return outcome(__func__);
}

static void move(DeviceAddress to, DeviceAddress from, size_t bytes)
{
    memmove((void *)to, (const void *)from, bytes);
    fake_spend(2 * FAKE_BYTE_S * (double)bytes);
}

int cuMemcpyHtoDAsync_v2(DeviceAddress to, const void *from, size_t bytes, Handle stream)
{
    move(to, (DeviceAddress)from, bytes);
    return logged(__func__, "write");
}

int cuMemcpyDtoHAsync_v2(void *to, DeviceAddress from, size_t bytes, Handle stream)
{
    move((DeviceAddress)to, from, bytes);
    return logged(__func__, "read");
}

int cuMemcpyDtoDAsync_v2(DeviceAddress to, DeviceAddress from, size_t bytes, Handle stream)
{
    move(to, from, bytes);
    return logged(__func__, "copy");
}

int cuMemcpy2DAsync_v2(const RowCopy *copy, Handle stream)
{
    for (size_t y = 0; y < copy->rows; y++)
        move(copy->to.address + y * copy->to.pitch, copy->from.address + y * copy->from.pitch,
             copy->row_bytes);
    return logged(__func__, "copy");
}

int cuMemsetD8Async(DeviceAddress to, uint8_t value, size_t bytes, Handle stream)
{
    memset((void *)to, value, bytes);
    return logged(__func__, "fill");
}

int cuMemsetD2D8Async(DeviceAddress to, size_t pitch, uint8_t value, size_t row_bytes, size_t rows,
                      Handle stream)
{
    for (size_t y = 0; y < rows; y++)
        memset((void *)(to + y * pitch), value, row_bytes);
    return logged(__func__, "fill");
}

/* An array is plain memory here, and an object's handle is the address of its texels. */
int cuArray3DCreate_v2(Handle *array, const ArrayShape *shape)
{
    enum { MOST_TEXEL_BYTES = 16 };
    *array = calloc(shape->width * (shape->height + 1) * (shape->depth + 1), MOST_TEXEL_BYTES);
    return logged(__func__, "array");
}

int cuArrayDestroy(Handle array)
{
    free(array);
    return logged(__func__, "no array");
}

int cuMemcpy3DAsync_v2(const VolumeCopy *copy, Handle stream)
{
    move(copy->to.address + (DeviceAddress)copy->to.array,
         copy->from.address + (DeviceAddress)copy->from.array,
         copy->row_bytes * copy->rows * copy->slices);
    return logged(__func__, copy->to.array ? "to array" : "from array");
}

int cuTexObjectCreate(uint64_t *texture, const Resource *resource, const Sampling *sampling,
                      const void *view)
{
    *texture = resource->address;
    return outcome(__func__);
}

int cuTexObjectDestroy(uint64_t texture)
{
    return outcome(__func__);
}

int cuSurfObjectCreate(uint64_t *surface, const Resource *resource)
{
    *surface = resource->address;
    return outcome(__func__);
}

int cuSurfObjectDestroy(uint64_t surface)
{
    return outcome(__func__);
}
