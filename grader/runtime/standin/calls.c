/* calls.c: the runtime functions that go to the session as they come. */
#include <stdbool.h>
#include <stdlib.h>

#include "runtime/standin/standin.h"

/* On x86-64 and aarch64 every integer or pointer parameter takes one 64-bit register or slot. */
#define TAKES_0 void
#define TAKES_1 uint64_t a
#define TAKES_2 TAKES_1, uint64_t b
#define TAKES_3 TAKES_2, uint64_t c
#define TAKES_4 TAKES_3, uint64_t d
#define TAKES_5 TAKES_4, uint64_t e
#define TAKES_6 TAKES_5, uint64_t f
#define TAKES_7 TAKES_6, uint64_t g
#define TAKES_8 TAKES_7, uint64_t h
#define TAKES_9 TAKES_8, uint64_t i
#define PASSES_0
#define PASSES_1 a
#define PASSES_2 PASSES_1, b
#define PASSES_3 PASSES_2, c
#define PASSES_4 PASSES_3, d
#define PASSES_5 PASSES_4, e
#define PASSES_6 PASSES_5, f
#define PASSES_7 PASSES_6, g
#define PASSES_8 PASSES_7, h
#define PASSES_9 PASSES_8, i

#define AS_FUNCTION(name, count)                          \
    int name(TAKES_##count)                               \
    {                                                     \
        return STANDIN_CALL(CALL_##name, PASSES_##count); \
    }                                                     \
    WITH_OWN_STREAM(name, (TAKES_##count), (PASSES_##count))
FORWARDED_CALLS(AS_FUNCTION)

ALSO_NAMED(cudaEventElapsedTime, _v2);
ALSO_NAMED(cudaMemAdvise, _v2);
ALSO_NAMED(cudaStreamGetCaptureInfo, _v2);
ALSO_CALLED(cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_v2_ptsz);
ALSO_NAMED(cudaMemPrefetchAsync, _v2);
ALSO_NAMED(cudaMemPrefetchAsync, _v2_ptsz);

/* Each text has a place of its own, because the program may keep the pointer. */
static const char *error_text(int code, bool wants_name)
{
    enum { CODES = 1000 };
    static char texts[CODES + 1][2][PROTOCOL_TEXT_BYTES];
    char *text = texts[code >= 0 && code < CODES ? code : CODES][wants_name];
    STANDIN_CALL(CALL_ERROR_TEXT, (uint64_t)code, wants_name, ADDRESS(text));
    return text;
}

const char *cudaGetErrorName(int code)
{
    return error_text(code, true);
}

const char *cudaGetErrorString(int code)
{
    return error_text(code, false);
}

/* For properties.c, which is compiled apart. */
int standin_device_name(char *name, size_t *memory_bytes, int device)
{
    return STANDIN_CALL(CALL_DEVICE_NAME, ADDRESS(name), ADDRESS(memory_bytes), (uint64_t)device);
}

/* A stream is always idle, so a function queued on one runs at once. It may wake any thread, so
 * from then on the host counts as having waited for the stream. */
int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    int is_captured = false;
    int status = STANDIN_CALL(CALL_HOST_FUNCTION, ADDRESS(stream), ADDRESS(function), ADDRESS(data),
                              ADDRESS(&is_captured));
    if (status == 0 && !is_captured)
        function(data);
    return status;
}
WITH_OWN_STREAM(cudaLaunchHostFunc, (void *stream, void (*function)(void *), void *data),
                (stream, function, data))

int cudaStreamAddCallback(void *stream, void (*function)(void *, int, void *), void *data)
{
    int status = cudaStreamQuery(ADDRESS(stream));
    if (status == 0)
        function(stream, status, data);
    return status;
}
WITH_OWN_STREAM(cudaStreamAddCallback,
                (void *stream, void (*function)(void *, int, void *), void *data),
                (stream, function, data))

/* The values are the program's to read and change, so they are never freed. */
int cudaGraphKernelNodeGetParams(void *node, void *parameters)
{
    size_t bytes = 0;
    int status = STANDIN_CALL(CALL_KERNEL_NODE, ADDRESS(node), 0, 0, ADDRESS(&bytes));
    return status != 0 ? status
                       : STANDIN_CALL(CALL_KERNEL_NODE, ADDRESS(node), ADDRESS(parameters),
                                      ADDRESS(malloc(bytes + 1)));
}
