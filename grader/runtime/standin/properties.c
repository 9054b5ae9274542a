/* properties.c: cudaGetDeviceProperties. Its struct changes from toolkit to toolkit, so this one
 * file ships as source, and is compiled against the user's headers for a program that calls it. */
#include <cuda_runtime_api.h>
#include <stddef.h>
#include <string.h>

int standin_device_name(char *name, size_t *memory_bytes, int device);

#define FIELD(name, attribute)                                                             \
    {                                                                                      \
        offsetof(struct cudaDeviceProp, name), sizeof(((struct cudaDeviceProp *)0)->name), \
            cudaDevAttr##attribute                                                         \
    }

static const struct {
    size_t offset, bytes;
    enum cudaDeviceAttr attribute;
} fields[] = {
    FIELD(major, ComputeCapabilityMajor),
    FIELD(minor, ComputeCapabilityMinor),
    FIELD(multiProcessorCount, MultiProcessorCount),
    FIELD(warpSize, WarpSize),
    FIELD(maxThreadsPerBlock, MaxThreadsPerBlock),
    FIELD(maxThreadsDim[0], MaxBlockDimX),
    FIELD(maxThreadsDim[1], MaxBlockDimY),
    FIELD(maxThreadsDim[2], MaxBlockDimZ),
    FIELD(maxGridSize[0], MaxGridDimX),
    FIELD(maxGridSize[1], MaxGridDimY),
    FIELD(maxGridSize[2], MaxGridDimZ),
    FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor),
    FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor),
    FIELD(regsPerBlock, MaxRegistersPerBlock),
    FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor),
    FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock),
    FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin),
    FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor),
    FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock),
    FIELD(totalConstMem, TotalConstantMemory),
    FIELD(l2CacheSize, L2CacheSize),
    FIELD(persistingL2CacheMaxSize, MaxPersistingL2CacheSize),
    FIELD(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize),
    FIELD(memPitch, MaxPitch),
    FIELD(memoryBusWidth, GlobalMemoryBusWidth),
    FIELD(textureAlignment, TextureAlignment),
    FIELD(texturePitchAlignment, TexturePitchAlignment),
    FIELD(canMapHostMemory, CanMapHostMemory),
    FIELD(concurrentKernels, ConcurrentKernels),
    FIELD(asyncEngineCount, AsyncEngineCount),
    FIELD(unifiedAddressing, UnifiedAddressing),
    FIELD(cooperativeLaunch, CooperativeLaunch),
    FIELD(managedMemory, ManagedMemory),
    FIELD(concurrentManagedAccess, ConcurrentManagedAccess),
    FIELD(streamPrioritiesSupported, StreamPrioritiesSupported),
    FIELD(globalL1CacheSupported, GlobalL1CacheSupported),
    FIELD(localL1CacheSupported, LocalL1CacheSupported),
    FIELD(hostRegisterSupported, HostRegisterSupported),
    FIELD(memoryPoolsSupported, MemoryPoolsSupported),
    FIELD(maxTexture1D, MaxTexture1DWidth),
    FIELD(maxTexture2D[0], MaxTexture2DWidth),
    FIELD(maxTexture2D[1], MaxTexture2DHeight),
    FIELD(maxTexture3D[0], MaxTexture3DWidth),
    FIELD(maxTexture3D[1], MaxTexture3DHeight),
    FIELD(maxTexture3D[2], MaxTexture3DDepth),
    FIELD(maxTexture2DLayered[0], MaxTexture2DLayeredWidth),
    FIELD(maxTexture2DLayered[1], MaxTexture2DLayeredHeight),
    FIELD(maxTexture2DLayered[2], MaxTexture2DLayeredLayers),
    FIELD(maxTexture1DLayered[0], MaxTexture1DLayeredWidth),
    FIELD(maxTexture1DLayered[1], MaxTexture1DLayeredLayers),
    FIELD(maxTexture2DGather[0], MaxTexture2DGatherWidth),
    FIELD(maxTexture2DGather[1], MaxTexture2DGatherHeight),
    FIELD(maxSurface1D, MaxSurface1DWidth),
    FIELD(maxSurface2D[0], MaxSurface2DWidth),
    FIELD(maxSurface2D[1], MaxSurface2DHeight),
    FIELD(maxSurface3D[0], MaxSurface3DWidth),
    FIELD(maxSurface3D[1], MaxSurface3DHeight),
    FIELD(maxSurface3D[2], MaxSurface3DDepth),
    FIELD(maxSurface1DLayered[0], MaxSurface1DLayeredWidth),
    FIELD(maxSurface1DLayered[1], MaxSurface1DLayeredLayers),
    FIELD(maxSurface2DLayered[0], MaxSurface2DLayeredWidth),
    FIELD(maxSurface2DLayered[1], MaxSurface2DLayeredHeight),
    FIELD(maxSurface2DLayered[2], MaxSurface2DLayeredLayers),
    FIELD(maxTexture2DLinear[0], MaxTexture2DLinearWidth),
    FIELD(maxTexture2DLinear[1], MaxTexture2DLinearHeight),
    FIELD(maxTexture2DLinear[2], MaxTexture2DLinearPitch),
    FIELD(surfaceAlignment, SurfaceAlignment),
#if CUDART_VERSION < 13000
    FIELD(maxTexture1DLinear, MaxTexture1DLinearWidth),
    FIELD(clockRate, ClockRate),
    FIELD(memoryClockRate, MemoryClockRate),
    FIELD(deviceOverlap, GpuOverlap),
#endif
};

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    if (!properties)
        return (cudaError_t)standin_device_name(NULL, NULL, device);
    memset(properties, 0, sizeof *properties);
    int status = standin_device_name(properties->name, &properties->totalGlobalMem, device);
    for (size_t i = 0; i < sizeof fields / sizeof *fields && status == 0; i++) {
        int value = 0;
        status = cudaDeviceGetAttribute(&value, fields[i].attribute, device);
        size_t wide = (size_t)value;
        memcpy((char *)properties + fields[i].offset,
               fields[i].bytes == sizeof wide ? (void *)&wide : (void *)&value, fields[i].bytes);
    }
    return (cudaError_t)status;
}
