#include "call.h"

#include <stdlib.h>
#include <string.h>

#include "lab/problem.h"

enum { ALIGNMENT = 256 };

static const Entry *find_entry(const char *lab, const char *name)
{
    for (const OwnCase *form = lab_find(lab)->own_cases; form->usual.entry; form++)
        if (strcmp(form->usual.entry->name, name) == 0)
            return form->usual.entry;
    abort(); /* a slip in entries.cu */
}

/* Returns the bytes that the arrays span. */
static size_t place(const Array *arrays, size_t count, const void *start, uint64_t *addresses)
{
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        size_t offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        addresses[i] = (uintptr_t)start + offset;
        end = offset + array_bytes(&arrays[i]);
    }
    return end;
}

Call call_lay_out(const char *lab, const char *entry, const int sizes[3], const void *input,
                  void *output)
{
    const Case test = {.entry = find_entry(lab, entry), sizes[0], sizes[1], sizes[2]};
    const Problem problem = problem_set_up(&test);
    uint64_t inputs[PROBLEM_MOST_INPUTS], outputs[PROBLEM_MOST_OUTPUTS];
    Call call = {.input_bytes = place(problem.inputs, problem.input_count, input, inputs),
                 .output_bytes = place(problem.outputs, problem.output_count, output, outputs)};
    problem_arguments(&problem, inputs, outputs, call.arguments);
    return call;
}
