/* transfer.h: moves bytes between the process and the device. Callers have checked the ranges.
 * A failure has been dealt with when its status comes back. */
#ifndef RUNTIME_TRANSFER_H
#define RUNTIME_TRANSFER_H
#include "runtime/state.h"

/* One side of a copy. */
typedef struct {
    uint64_t address;
    size_t pitch;
    bool is_device;
} Place;

DeviceStatus transfer_copy(Session *session, Place to, Place from, size_t row_bytes, size_t rows);
/* Repeats the word's bytes along each row, which must be a multiple of their period. */
DeviceStatus transfer_fill(Session *session, Place to, uint32_t word, size_t row_bytes,
                           size_t rows);

DeviceStatus transfer_forbid(Session *session,
                             const char *what); /* ends an entry that uses `what` */
/* From now on, kernels may use this region of the host's. */
DeviceStatus transfer_share(Session *session, Region *region);

#endif
