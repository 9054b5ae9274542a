/* mirror.h: memory that both the host and kernels use: managed, pinned and registered.
 *
 * The process holds the true bytes, on pages at the address of a plain device allocation, so that
 * one pointer serves both sides, even inside a linked structure. The simulator fetches the pages
 * that a kernel touches, and what it wrote comes back after the launch. A GPU gets a whole region
 * before each launch and gives it back after, so no back end needs real managed memory.
 *
 * For an entry that would be a way back from the device, so it gets no further than pinned memory
 * that no kernel sees. */
#ifndef RUNTIME_MIRROR_H
#define RUNTIME_MIRROR_H
#include "runtime/transfer.h"

/* Give a region its pages in the process, and take them away. */
bool mirror_map(Session *session, const Region *region);
void mirror_unmap(Session *session, const Region *region);
/* Whether the process has memory of its own at this address. */
bool mirror_is_taken(Session *session, uint64_t address);

/* Shares the host's regions that a launch's parameters point into, and aims those at the twins. */
DeviceStatus mirror_share_parameters(Session *session, const PtxKernel *kernel, char *parameters);

DeviceStatus mirror_copy(Session *session, const Region *region, bool to_device);
DeviceStatus mirror_before_launch(Session *session);
DeviceStatus mirror_after_launch(Session *session);
bool mirror_fetch(void *session, DeviceAddress from, void *to, size_t bytes); /* see SimHost */
bool mirror_has_moved_any(const Session *session); /* to a twin at another address */

#endif
