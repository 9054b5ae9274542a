/* system.h: what the sandbox needs to know of Linux's calls, descriptors and executables. */
#ifndef SANDBOX_SYSTEM_H
#define SANDBOX_SYSTEM_H
#include <stdint.h>

/* Such as "open a file (system call openat)". The caller frees it. */
char *call_describe(uint64_t number);

void descriptors_close_from(int first);
void descriptors_close(int *descriptor); /* unless it is -1, which it then becomes */

/* The memory that a program needs before it runs, for its code and its static and
 * thread-local variables. 0 if the file cannot be read. */
uint64_t footprint_bytes(const char *executable);

#endif
