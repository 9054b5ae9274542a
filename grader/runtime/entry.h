/* entry.h: how the C that lab/calls.h writes tells the stand-in what the grader may call.
 * It is compiled into the student's process, so it includes nothing else of ours. */
#ifndef RUNTIME_ENTRY_H
#define RUNTIME_ENTRY_H
#include <stdint.h>

enum { ENTRY_MOST_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    void (*function)(void); /* a weak reference: NULL if the student's file lacks it */
    int (*call)(const uint64_t *arguments);
} EntryPoint;

/* For `#pragma weak f` and a `static int call_f(const uint64_t *)` that unpacks the arguments. */
#define ENTRY_POINT(f)                    \
    {                                     \
#f, (void (*)(void))(f), call_##f \
    }

extern const EntryPoint entry_points[]; /* ends with a NULL name */

#endif
