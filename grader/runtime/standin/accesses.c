/* accesses.c: tells the session when host code touches memory that the device may be working on.
 *
 * The host compiler is asked to call a hook before each load and store, as it would for an address
 * sanitizer. The linker sends the C library's block functions here too. Nearly every access lies
 * outside what is watched, and costs two comparisons. */
#include <stdio.h>

#include "runtime/standin/standin.h"

typedef struct {
    uint64_t start, end;
} Range;

static Watch watches[PROTOCOL_WATCHES];
static size_t watch_count;
static Range watched, unset; /* around all watches; around all managed memory */
static uint64_t unset_word;

static void widen(Range *range, uint64_t start, uint64_t end)
{
    range->start = range->end && range->start < start ? range->start : start;
    range->end = range->end > end ? range->end : end;
}

void standin_watch(const Watch *latest, size_t count)
{
    watched = (Range){0};
    for (size_t i = 0; i < count; i++) {
        watches[i] = latest[i];
        widen(&watched, latest[i].start, latest[i].end);
    }
    watch_count = count;
}

void standin_unset(uint64_t start, size_t bytes, uint64_t word)
{
    for (uint64_t at = start; at < start + bytes; at += sizeof word)
        *(uint64_t *)(uintptr_t)at = word;
    unset_word = word;
    widen(&unset, start, start + bytes);
}

static void check_watches(uint64_t address, size_t bytes, bool is_write)
{
    for (size_t i = 0; i < watch_count && !standin_is_in_call(); i++) {
        if (address < watches[i].end && address + bytes > watches[i].start &&
            (is_write || watches[i].includes_reads)) {
            STANDIN_CALL(CALL_HOST_ACCESS, address, bytes, is_write);
            return;
        }
    }
}

static inline void check(uint64_t address, size_t bytes, bool is_write)
{
    if (address < watched.end && address + bytes > watched.start)
        check_watches(address, bytes, is_write);
}

/* One report says enough, so the search ends with it. */
static inline void check_load(uint64_t address, size_t bytes)
{
    check(address, bytes, false);
    if (address >= unset.start && address < unset.end &&
        *(const uint64_t *)(uintptr_t)(address & ~(uint64_t)7) == unset_word) {
        unset = (Range){0};
        STANDIN_CALL(CALL_UNSET_READ, address);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the compiler's and the linker's. */
#define DEFINE_HOOKS(bytes)                              \
    void __asan_load##bytes##_noabort(uint64_t address)  \
    {                                                    \
        check_load(address, bytes);                      \
    }                                                    \
    void __asan_store##bytes##_noabort(uint64_t address) \
    {                                                    \
        check(address, bytes, true);                     \
    }
DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

void __asan_loadN_noabort(uint64_t address, size_t bytes)
{
    check(address, bytes, false);
}

void __asan_storeN_noabort(uint64_t address, size_t bytes)
{
    check(address, bytes, true);
}

void __asan_handle_no_return(void)
{
}
ALSO_CALLED(__asan_handle_no_return, __asan_before_dynamic_init);
ALSO_CALLED(__asan_handle_no_return, __asan_after_dynamic_init);

void *__real_memmove(void *, const void *, size_t), *__real_memset(void *, int, size_t);
int __real_memcmp(const void *, const void *, size_t);
size_t __real_fread(void *, size_t, size_t, FILE *),
    __real_fwrite(const void *, size_t, size_t, FILE *);

void *__wrap_memmove(void *to, const void *from, size_t bytes)
{
    check(ADDRESS(from), bytes, false);
    check(ADDRESS(to), bytes, true);
    return __real_memmove(to, from, bytes);
}
ALSO_CALLED(__wrap_memmove, __wrap_memcpy);

void *__wrap_memset(void *to, int value, size_t bytes)
{
    check(ADDRESS(to), bytes, true);
    return __real_memset(to, value, bytes);
}

int __wrap_memcmp(const void *left, const void *right, size_t bytes)
{
    check(ADDRESS(left), bytes, false);
    check(ADDRESS(right), bytes, false);
    return __real_memcmp(left, right, bytes);
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file)
{
    size_t items = __real_fread(to, size, count, file);
    check(ADDRESS(to), size * items, true);
    return items;
}

size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *file)
{
    check(ADDRESS(from), size * count, false);
    return __real_fwrite(from, size, count, file);
}
/* NOLINTEND(bugprone-reserved-identifier) */
