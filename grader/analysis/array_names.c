#include "analysis/array_names.h"

#include <ctype.h>
#include <string.h>

enum { MOST_HEADING_BYTES = 2000 };

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Just after the bracket that follows the kernel's name; NULL if there is none near its start. */
static const char *find_parameters(const char *heading, const char *kernel)
{
    size_t length = strcspn(kernel, "<(");
    for (const char *colon; (colon = memchr(kernel, ':', length)); kernel = colon + 1)
        length -= (size_t)(colon + 1 - kernel);
    for (const char *at = heading; at && *at && *at != '{' && at - heading < MOST_HEADING_BYTES;) {
        const size_t word = word_length(at);
        const char *next = at + word + strspn(at + word, " \t\n");
        if (word == length && strncmp(at, kernel, length) == 0 && *next == '(')
            return next + 1;
        at += word ? word : 1;
    }
    return NULL;
}

/* A pointer's name is its last word outside any brackets. */
static void name_after_parameter(TraceArray *array, const char *at)
{
    const char *name = NULL;
    bool is_pointer = false;
    for (int index = 0, depth = 0; *at && depth >= 0 && index <= array->parameter; at++) {
        if (text_starts_with(at, "//") || text_starts_with(at, "/*")) {
            at = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
            if (!at)
                return;
            continue;
        }
        depth += (strchr("([<", *at) != NULL) - (strchr(")]>", *at) != NULL);
        index += depth == 0 && *at == ',';
        is_pointer |= index == array->parameter && (*at == '*' || *at == '[');
        if (word_length(at) && depth == 0 && index == array->parameter)
            name = at;
        at += word_length(at) ? word_length(at) - 1 : 0;
    }
    if (name && is_pointer)
        TEXT_SET(array->name, "%.*s", (int)word_length(name), name);
}

void array_names_apply(Trace *trace, const KernelResult *kernels, const char *source,
                       const Headers *headers)
{
    for (size_t i = 0; i < trace->launch_count; i++) {
        const TraceLaunch *launch = &trace->launches[i];
        const KernelResult *kernel = &kernels[launch->kernel];
        const char *parameters =
            find_parameters(headers_line_at(headers, source, kernel->line), kernel->name);
        for (size_t k = 0; parameters && k < launch->array_count; k++)
            if (!launch->arrays[k].is_labs && launch->arrays[k].parameter != TRACE_NONE)
                name_after_parameter(&launch->arrays[k], parameters);
    }
}
