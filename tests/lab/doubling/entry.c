/* entry.c: lets the grader call the example lab's entry inside the student's process. */
#include "entry.h"
#include "scale.h"

#pragma weak twice

static int call_twice(const uint64_t *a)
{
    return twice((const float *)a[0], (float *)a[1], (int)a[2]);
}

const EntryPoint entry_points[] = {ENTRY_POINT(twice), {0}};
