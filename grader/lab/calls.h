/* calls.h: writes the C file that calls a lab's entries inside the student's process.
 *
 * An argument arrives there as 64 bits, and a union reads it as its parameter's type. For
 * {"twice", "float *data, int n"} the file holds:
 *
 *     static int call_twice(const uint64_t *a)
 *     {
 *         return twice((union { uint64_t bits_; float *data; }){a[0]}.data,
 *                      (union { uint64_t bits_; int n; }){a[1]}.n);
 *     } */
#ifndef LAB_CALLS_H
#define LAB_CALLS_H
#include "lab/lab.h"

/* The caller frees it. A lab whose folder has an entry.c gets that instead. */
char *calls_source(const Lab *lab);

#endif
