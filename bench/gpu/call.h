/* call.h: an entry's arguments, as its lab's check.c describes them. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H
#include <stddef.h>
#include <stdint.h>

#include "runtime/entry.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t input_bytes, output_bytes; /* up to the end of the last array */
    uint64_t arguments[ENTRY_MOST_ARGUMENTS];
} Call;

/* The entry's inputs lie one after another from `input`, each at a multiple of 256 bytes, and its
 * outputs likewise from `output`. The sizes are a case's width, height and parameter. */
Call call_lay_out(const char *lab, const char *entry, const int sizes[3], const void *input,
                  void *output);

#ifdef __cplusplus
}
#endif
#endif
