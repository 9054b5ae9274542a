/* arrays.h: what the calls for arrays and for textures share. */
#ifndef RUNTIME_ARRAYS_H
#define RUNTIME_ARRAYS_H
#include "runtime/state.h"

/* Laid out as cudaChannelFormatDesc. */
typedef struct {
    int32_t bits[4], kind;
} ChannelFormat;

/* Each of these fails the call, or ends the session, if it does not return DEVICE_OK. */
DeviceStatus texels_set_format(Session *session, Texels *texels, const ChannelFormat *format);
DeviceStatus array_find(Session *session, uint64_t handle, Texels *texels);
/* A lab counts and times loads of global memory, and a texture would be a way round that. */
DeviceStatus textures_allow(Session *session);

#endif
