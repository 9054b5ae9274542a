/* volumes.c: the calls that take or return a struct: 3-D allocations and fills, and formats. */
#include "runtime/standin/standin.h"

/* Laid out as cudaExtent, cudaPitchedPtr and cudaChannelFormatDesc. */
typedef struct {
    size_t x, y, z;
} Triple;

typedef struct {
    char *data;
    size_t pitch, row_bytes, rows;
} Volume;

typedef struct {
    int x, y, z, w, kind;
} ChannelFormat;

ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind)
{
    return (ChannelFormat){x, y, z, w, kind};
}

int cudaMalloc3DArray(void *array, const ChannelFormat *format, Triple extent, unsigned flags)
{
    return STANDIN_CALL(CALL_MALLOC_3D_ARRAY, ADDRESS(array), ADDRESS(format), extent.x, extent.y,
                        extent.z, flags);
}

int cudaMalloc3D(Volume *volume, Triple extent)
{
    volume->row_bytes = extent.x;
    volume->rows = extent.y;
    return STANDIN_CALL(CALL_cudaMallocPitch, ADDRESS(&volume->data), ADDRESS(&volume->pitch),
                        extent.x, extent.y * extent.z);
}

static int fill_volume(Call call, Volume volume, int value, Triple extent, void *stream)
{
    int status = 0;
    for (size_t slice = 0; slice < extent.z && status == 0; slice++)
        status = STANDIN_CALL(call, ADDRESS(volume.data) + slice * volume.rows * volume.pitch,
                              volume.pitch, (uint64_t)value, extent.x, extent.y, ADDRESS(stream));
    return status;
}

int cudaMemset3D(Volume volume, int value, Triple extent)
{
    return fill_volume(CALL_cudaMemset2D, volume, value, extent, NULL);
}
WITH_OWN_STREAM(cudaMemset3D, (Volume volume, int value, Triple extent), (volume, value, extent))

int cudaMemset3DAsync(Volume volume, int value, Triple extent, void *stream)
{
    return fill_volume(CALL_cudaMemset2DAsync, volume, value, extent, stream);
}
WITH_OWN_STREAM(cudaMemset3DAsync, (Volume volume, int value, Triple extent, void *stream),
                (volume, value, extent, stream))
