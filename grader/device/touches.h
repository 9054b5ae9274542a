/* touches.h: which bytes a launch or a copy read and wrote, for checking the order of streams. */
#ifndef DEVICE_TOUCHES_H
#define DEVICE_TOUCHES_H
#include "base/position.h"
#include "device/device.h"

enum { TOUCHED_SPAN_BYTES = 4096, TOUCHED_WORDS = TOUCHED_SPAN_BYTES / 64 };

/* The atomic ones include volatile accesses. */
typedef enum {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_ATOMIC_READ,
    TOUCH_ATOMIC_WRITE,
} Touch;

/* What one line did to one span. An allocation is cut into spans from its start. */
typedef struct {
    DeviceAddress start;
    Position line;
    Touch touch;
    bool keeps_values; /* a write of what was there already; see sim_note_kept_values */
    bool signals_host; /* volatile or of system scope, so meant to be seen while it runs */
    uint64_t *bytes;   /* TOUCHED_WORDS, with a bit for each byte; NULL if it touched them all */
} Touched;

static inline bool touch_writes(Touch touch)
{
    return touch & TOUCH_WRITE;
}

static inline uint64_t touched_word(const Touched *touched, uint32_t word)
{
    return touched->bytes ? touched->bytes[word] : UINT64_MAX;
}

static inline void touched_add(Touched *touched, uint32_t from, uint32_t until)
{
    while (touched->bytes && from < until) {
        uint32_t count = until - from < 64 - from % 64 ? until - from : 64 - from % 64;
        touched->bytes[from / 64] |= UINT64_MAX >> (64 - count) << from % 64;
        from += count;
    }
}

/* Its first byte, and the one after its last. It must have some. */
static inline void touched_bounds(const Touched *touched, uint32_t *first, uint32_t *end)
{
    uint32_t low = 0, high = TOUCHED_WORDS - 1;
    while (!touched_word(touched, low))
        low++;
    while (!touched_word(touched, high))
        high--;
    *first = 64 * low + (uint32_t)__builtin_ctzll(touched_word(touched, low));
    *end = 64 * high + 64 - (uint32_t)__builtin_clzll(touched_word(touched, high));
}

/* Host memory may start anywhere, and its spans are cut from the 32-byte boundary before it. */
static inline DeviceAddress touched_base(DeviceAddress allocation)
{
    return allocation & ~(DeviceAddress)31;
}

#endif
