/* standin.h: what the parts of the stand-in for libcudart share.
 *
 * This code runs inside the student's process, so nothing in it is trusted, and it is built
 * without CUDA's headers: its functions match the runtime's only as the linker sees them. */
#ifndef RUNTIME_STANDIN_STANDIN_H
#define RUNTIME_STANDIN_STANDIN_H
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/auxv.h>

#include "runtime/protocol.h"

#define ADDRESS(pointer) ((uint64_t)(uintptr_t)(pointer))

/* The runtime's headers rename many functions, by version or for the per-thread default stream. */
#define ALSO_CALLED(name, other) extern __typeof__(name)(other) __attribute__((alias(#name)))
#define ALSO_NAMED(name, suffix) ALSO_CALLED(name, name##suffix)

/* Defines the two versions of a function that nvcc calls with `--default-stream per-thread`. */
#define WITH_OWN_STREAM(name, parameters, arguments) \
    int name##_ptsz parameters                       \
    {                                                \
        standin_means_own_stream = true;             \
        int status = name arguments;                 \
        standin_means_own_stream = false;            \
        return status;                               \
    }                                                \
    ALSO_CALLED(name##_ptsz, name##_ptds);
extern _Thread_local bool standin_means_own_stream;

/* Fills a request's frames with where the program is. A signal's handler may call it. */
void standin_trace(uint64_t *frames);
/* As the line table has it: a project's executable may be loaded anywhere. */
uint64_t standin_code_address(uint64_t address);
int standin_send(Request *request); /* returns the call's status */
int standin_call(Request request);  /* the same, from the caller's place */
#define STANDIN_CALL(which, ...) \
    standin_call((Request){.call = (which), .arguments = {__VA_ARGS__}})

bool standin_is_in_call(void);

/* The linker's mark at the start of the executable or library that holds this code. */
extern const ElfW(Ehdr) standin_image __asm__("__ehdr_start") __attribute__((visibility("hidden")));

static inline bool standin_is_in_executable(void)
{
    return getauxval(AT_PHDR) == ADDRESS(&standin_image) + standin_image.e_phoff;
}

/* blocks.c */
void standin_prepare_blocks(void);
HostBlock standin_measure(uint64_t address);
/* accesses.c */
void standin_watch(const Watch *watches, size_t count);
void standin_unset(uint64_t start, size_t bytes, uint64_t word);

void standin_report_crash(int signal, const void *address);
/* Stands in for every runtime function that we lack. The session ends the process there. */
int standin_unsupported(const char *name);

#endif
