/* status.h: the CUDA runtime's error codes, without needing its headers. */
#ifndef DEVICE_STATUS_H
#define DEVICE_STATUS_H

/* X(name, code, the runtime's name, what cudaGetErrorString answers) */
/* clang-format off */
#define DEVICE_STATUS_TABLE(X) \
X(OK, 0, "cudaSuccess", "no error") \
X(INVALID_VALUE, 1, "cudaErrorInvalidValue", "invalid argument") \
X(OUT_OF_MEMORY, 2, "cudaErrorMemoryAllocation", "out of memory") \
X(INITIALIZATION, 3, "cudaErrorInitializationError", "initialization error") \
X(INVALID_CONFIGURATION, 9, "cudaErrorInvalidConfiguration", "invalid configuration argument") \
X(INVALID_PITCH, 12, "cudaErrorInvalidPitchValue", "invalid pitch argument") \
X(INVALID_SYMBOL, 13, "cudaErrorInvalidSymbol", "invalid device symbol") \
X(INVALID_HOST_POINTER, 16, "cudaErrorInvalidHostPointer", "invalid host pointer") \
X(INVALID_DEVICE_POINTER, 17, "cudaErrorInvalidDevicePointer", "invalid device pointer") \
X(INVALID_CHANNELS, 20, "cudaErrorInvalidChannelDescriptor", "invalid channel descriptor") \
X(INVALID_DIRECTION, 21, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy") \
X(INVALID_FILTER, 26, "cudaErrorInvalidFilterSetting", \
  "linear filtering not supported for non-float type") \
X(INVALID_NORM, 27, "cudaErrorInvalidNormSetting", \
  "read as normalized float not supported for data type") \
X(INSUFFICIENT_DRIVER, 35, "cudaErrorInsufficientDriver", \
  "CUDA driver version is insufficient for CUDA runtime version") \
X(MISSING_CONFIGURATION, 52, "cudaErrorMissingConfiguration", \
  "__global__ function call is not configured") \
X(INVALID_FUNCTION, 98, "cudaErrorInvalidDeviceFunction", "invalid device function") \
X(NO_DEVICE, 100, "cudaErrorNoDevice", "no CUDA-capable device is detected") \
X(INVALID_DEVICE, 101, "cudaErrorInvalidDevice", "invalid device ordinal") \
X(NO_KERNEL_IMAGE, 209, "cudaErrorNoKernelImageForDevice", \
  "no kernel image is available for execution on the device") \
X(UNSUPPORTED_LIMIT, 215, "cudaErrorUnsupportedLimit", \
  "limit is not supported on this architecture") \
X(INVALID_HANDLE, 400, "cudaErrorInvalidResourceHandle", "invalid resource handle") \
X(ILLEGAL_STATE, 401, "cudaErrorIllegalState", \
  "the operation cannot be performed in the present state") \
X(NOT_READY, 600, "cudaErrorNotReady", "device not ready") \
X(ILLEGAL_ADDRESS, 700, "cudaErrorIllegalAddress", "an illegal memory access was encountered") \
X(OUT_OF_RESOURCES, 701, "cudaErrorLaunchOutOfResources", \
  "too many resources requested for launch") \
X(LAUNCH_TIMEOUT, 702, "cudaErrorLaunchTimeout", "the launch timed out and was terminated") \
X(ASSERT, 710, "cudaErrorAssert", "device-side assert triggered") \
X(ALREADY_REGISTERED, 712, "cudaErrorHostMemoryAlreadyRegistered", \
  "part or all of the requested memory range is already mapped") \
X(NOT_REGISTERED, 713, "cudaErrorHostMemoryNotRegistered", \
  "pointer does not correspond to a registered memory region") \
X(STACK_ERROR, 714, "cudaErrorHardwareStackError", "hardware stack error") \
X(ILLEGAL_INSTRUCTION, 715, "cudaErrorIllegalInstruction", \
  "an illegal instruction was encountered") \
X(MISALIGNED_ADDRESS, 716, "cudaErrorMisalignedAddress", "misaligned address") \
X(INVALID_ADDRESS_SPACE, 717, "cudaErrorInvalidAddressSpace", \
  "operation not supported on global/shared address space") \
X(INVALID_PC, 718, "cudaErrorInvalidPc", "invalid program counter") \
X(LAUNCH_FAILURE, 719, "cudaErrorLaunchFailure", "unspecified launch failure") \
X(COOPERATIVE_TOO_LARGE, 720, "cudaErrorCooperativeLaunchTooLarge", \
  "too many blocks in cooperative launch") \
X(NOT_PERMITTED, 800, "cudaErrorNotPermitted", "operation not permitted") \
X(NOT_SUPPORTED, 801, "cudaErrorNotSupported", "operation not supported") \
X(CAPTURE_UNSUPPORTED, 900, "cudaErrorStreamCaptureUnsupported", \
  "operation not permitted when stream is capturing") \
X(CAPTURE_INVALIDATED, 901, "cudaErrorStreamCaptureInvalidated", \
  "operation failed due to a previous error during capture") \
X(CAPTURE_MERGE, 902, "cudaErrorStreamCaptureMerge", \
  "operation would result in a merge of separate capture sequences") \
X(CAPTURE_UNMATCHED, 903, "cudaErrorStreamCaptureUnmatched", \
  "capture was not ended in the same stream as it began") \
X(CAPTURE_UNJOINED, 904, "cudaErrorStreamCaptureUnjoined", \
  "capturing stream has unjoined work") \
X(CAPTURE_ISOLATION, 905, "cudaErrorStreamCaptureIsolation", \
  "dependency created on uncaptured work in another stream") \
X(CAPTURE_IMPLICIT, 906, "cudaErrorStreamCaptureImplicit", \
  "operation would make the legacy stream depend on a capturing blocking stream") \
X(CAPTURED_EVENT, 907, "cudaErrorCapturedEvent", \
  "operation not permitted on an event last recorded in a capturing stream") \
X(CAPTURE_WRONG_THREAD, 908, "cudaErrorStreamCaptureWrongThread", \
  "attempt to terminate a thread-local capture sequence from another thread") \
X(UPDATE_FAILURE, 910, "cudaErrorGraphExecUpdateFailure", \
  "the graph update was not performed because it included changes which violated constraints " \
  "specific to instantiated graph update") \
X(UNKNOWN, 999, "cudaErrorUnknown", "unknown error")
/* clang-format on */

/* Two codes are never the program's doing: DEVICE_NOT_SUPPORTED is a gap in the simulator, and
 * DEVICE_UNKNOWN a failure of the back end or the machine. */
#define AS_ENUM(name, code, ...) DEVICE_##name = (code),
typedef enum { DEVICE_STATUS_TABLE(AS_ENUM) } DeviceStatus;
#undef AS_ENUM

const char *device_status_name(int code); /* "cudaErrorInvalidValue"; never NULL */
const char *device_status_text(int code); /* "invalid argument"; never NULL */

#endif
