/* volumes.c: the 3-D allocation, copy and fill, as 2-D calls slice by slice. */
#include "runtime/standin/standin.h"

/* Laid out as cudaExtent, cudaPos, cudaPitchedPtr and cudaMemcpy3DParms. Along x they count bytes.
 */
typedef struct {
    size_t x, y, z;
} Triple;

typedef struct {
    char *data;
    size_t pitch, row_bytes, rows;
} Volume;

typedef struct {
    void *array;
    Triple origin;
    Volume volume;
} VolumePart;

typedef struct {
    VolumePart from, to;
    Triple extent;
    int kind;
} VolumeCopy;

static uint64_t slice_address(const VolumePart *part, size_t slice)
{
    size_t row = (part->origin.z + slice) * part->volume.rows + part->origin.y;
    return ADDRESS(part->volume.data) + row * part->volume.pitch + part->origin.x;
}

int cudaMalloc3D(Volume *volume, Triple extent)
{
    volume->row_bytes = extent.x;
    volume->rows = extent.y;
    return STANDIN_CALL(CALL_cudaMallocPitch, ADDRESS(&volume->data), ADDRESS(&volume->pitch),
                        extent.x, extent.y * extent.z);
}

static int copy_volume(Call call, const VolumeCopy *copy, void *stream)
{
    if (copy->from.array || copy->to.array)
        return standin_unsupported("cudaMemcpy3D with a cudaArray");
    int status = 0;
    for (size_t slice = 0; slice < copy->extent.z && status == 0; slice++)
        status =
            STANDIN_CALL(call, slice_address(&copy->to, slice), copy->to.volume.pitch,
                         slice_address(&copy->from, slice), copy->from.volume.pitch, copy->extent.x,
                         copy->extent.y, (uint64_t)copy->kind, ADDRESS(stream));
    return status;
}

int cudaMemcpy3D(const VolumeCopy *copy)
{
    return copy_volume(CALL_cudaMemcpy2D, copy, NULL);
}
ALSO_NAMED(cudaMemcpy3D, _ptds);

int cudaMemcpy3DAsync(const VolumeCopy *copy, void *stream)
{
    return copy_volume(CALL_cudaMemcpy2DAsync, copy, stream);
}
ALSO_NAMED(cudaMemcpy3DAsync, _ptsz);

static int fill_volume(Call call, Volume volume, int value, Triple extent, void *stream)
{
    const VolumePart part = {.volume = volume};
    int status = 0;
    for (size_t slice = 0; slice < extent.z && status == 0; slice++)
        status = STANDIN_CALL(call, slice_address(&part, slice), volume.pitch, (uint64_t)value,
                              extent.x, extent.y, ADDRESS(stream));
    return status;
}

int cudaMemset3D(Volume volume, int value, Triple extent)
{
    return fill_volume(CALL_cudaMemset2D, volume, value, extent, NULL);
}
ALSO_NAMED(cudaMemset3D, _ptds);

int cudaMemset3DAsync(Volume volume, int value, Triple extent, void *stream)
{
    return fill_volume(CALL_cudaMemset2DAsync, volume, value, extent, stream);
}
ALSO_NAMED(cudaMemset3DAsync, _ptsz);
