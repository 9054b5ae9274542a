#include "toolchain/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* A short copy without its indent: sscanf would measure the whole rest of the text each time. */
#define COPY_LINE(copy, line)                                                \
    TEXT_SET(copy, "%.*s", (int)strcspn((line) + strspn(line, " \t"), "\n"), \
             (line) + strspn(line, " \t"))

/* The position of a line in the PTX's file of this number; 0 unless that file is the user's. */
static Position position_in_file(const char *ptx, int file, int number, const char *source_name)
{
    char copy[4200], path[4096];
    for (const char *line = ptx; (line = strstr(line, ".file")); line = next_line(line)) {
        int own_number;
        COPY_LINE(copy, line);
        if (sscanf(copy, ".file %9d \"%4095[^\"]", &own_number, path) == 2 && own_number == file)
            return position_in_path(path, number, source_name);
    }
    return 0;
}

/* Code from a toolkit's header comes after a .loc for the place where it was inlined. */
Position ptx_text_source_line(const char *ptx, int ptx_line, const char *source_name)
{
    enum { LOCATIONS_KEPT = 32 };
    int files[LOCATIONS_KEPT], numbers[LOCATIONS_KEPT], count = 0;
    for (const char *line = ptx; *line && --ptx_line > 0; line = next_line(line)) {
        char copy[48];
        int at = count % LOCATIONS_KEPT;
        COPY_LINE(copy, line);
        count += sscanf(copy, ".loc %9d %9d", &files[at], &numbers[at]) == 2;
    }
    Position found = 0;
    for (int i = count - 1; !found && i >= 0 && count - i < LOCATIONS_KEPT; i--)
        found = position_in_file(ptx, files[i % LOCATIONS_KEPT], numbers[i % LOCATIONS_KEPT],
                                 source_name);
    return found;
}

static bool is_bound(const char *line)
{
    static const char *const directives[] = {".maxntid", ".minnctapersm", ".maxnreg"};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (text_starts_with(line, directives[i]))
            return true;
    return false;
}

/* Launches from a kernel need a library of NVIDIA's. The simulator names such a call if it is made,
 * and ptxas only has to find some function there. */
static bool is_of_device_runtime(const char *line, const char *end)
{
    if (!text_starts_with(line, ".extern .func"))
        return false;
    const char *name = (const char *)memrchr(line, ' ', (size_t)(end - line)) + 1;
    return text_starts_with(name, "cuda") || text_starts_with(name, "__cuda");
}

void ptx_text_adapt(Text *out, const char *ptx, const char *architecture, bool drop_bounds)
{
    static const char target[] = ".target sm_", managed[] = ".attribute(.managed)";
    bool needs_body = false;
    for (const char *line = ptx, *next; *line; line = next) {
        next = next_line(line);
        const char *attribute = memmem(line, (size_t)(next - line), managed, strlen(managed));
        if (text_starts_with(line, target) &&
            atoi(line + strlen(target)) > atoi(architecture + strlen("sm_"))) {
            text_addf(out, ".target %s\n", architecture);
        } else if (text_starts_with(line, "\t.loc\t") || (drop_bounds && is_bound(line))) {
            text_add(out, "\n");
        } else if (is_of_device_runtime(line, next)) {
            needs_body = true;
            text_add_bytes(out, line + strlen(".extern"),
                           (size_t)(next - line) - strlen(".extern"));
        } else if (needs_body && text_starts_with(line, ";\n")) {
            needs_body = false;
            text_add(out, "{ trap; }\n");
        } else if (attribute) {
            text_add_bytes(out, line, (size_t)(attribute - line));
            attribute += strlen(managed);
            text_add_bytes(out, attribute, (size_t)(next - attribute));
        } else {
            text_add_bytes(out, line, (size_t)(next - line));
        }
    }
}
