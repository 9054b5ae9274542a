/* The forms that are understood:
 *   halo.cu(12): error #940-D: words          nvcc's front end, with indented lines after it
 *   halo.cu:12:3: fatal error: words          gcc and clang, after "In file included from ..."
 *   halo.cu:12: Error: words                  the assembler
 *   ptxas halo.ptx, line 58; error   : words
 *   ld: /tmp/x/halo.cu:12: undefined reference to `f()'
 *   gcc: fatal error: words */
#include "toolchain/diagnostics.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_OF_A_LEVEL = 200, DETAIL_INDENT = 10, LONGEST_LINE = 2000 };

typedef struct {
    const char *text;
    DiagnosticLevel level;
    bool is_part_of_words; /* the linker names no level, so its phrases stand in for one */
} Marker;

static const Marker markers[] = {
    {": error", DIAGNOSTIC_ERROR, false},
    {": Error", DIAGNOSTIC_ERROR, false},
    {"; error", DIAGNOSTIC_ERROR, false},
    {"ptxas error", DIAGNOSTIC_ERROR, false},
    {": fatal error", DIAGNOSTIC_FATAL, false},
    {"nvcc fatal", DIAGNOSTIC_FATAL, false},
    {": Fatal error", DIAGNOSTIC_FATAL, false},
    {": catastrophic error", DIAGNOSTIC_FATAL, false},
    {": internal compiler error", DIAGNOSTIC_FATAL, false},
    {"; fatal", DIAGNOSTIC_FATAL, false},
    {"ptxas fatal", DIAGNOSTIC_FATAL, false},
    {": warning", DIAGNOSTIC_WARNING, false},
    {": Warning", DIAGNOSTIC_WARNING, false},
    {"; warning", DIAGNOSTIC_WARNING, false},
    {"ptxas warning", DIAGNOSTIC_WARNING, false},
    {": undefined reference to", DIAGNOSTIC_ERROR, true},
    {": multiple definition of", DIAGNOSTIC_ERROR, true},
    {": relocation truncated", DIAGNOSTIC_ERROR, true},
};

/* Lines that only sum up the others. */
static const char *const summaries[] = {"Ptx assembly aborted", "ld returned", "linker command"};

static int number_at(const char *text)
{
    long number = isdigit((unsigned char)*text) ? strtol(text, NULL, 10) : 0;
    return number < 100000000 ? (int)number : 0;
}

/* The number before " of ", if that is what comes before `at`. */
static int number_before_of(const char *text, const char *at)
{
    if (at - text <= 4 || !text_starts_with(at - 4, " of "))
        return 0;
    const char *digits = at - 4;
    while (digits > text && isdigit((unsigned char)digits[-1]))
        digits--;
    return number_at(digits);
}

/* Tries each word as a path. An absolute one or an own header's may have spaces in it. */
Position diagnostics_line_named(const char *text, const char *source_name)
{
    Position position = 0;
    for (const char *at = text; *at && !position; at += *at != '\0') {
        size_t length = strcspn(at, " \t:(");
        if (memmem(at, length, OWN_HEADERS "/", strlen(OWN_HEADERS "/")) || *at == '/')
            length = strcspn(at, "\t:(");
        int line = at[length] == ':' || at[length] == '(' ? number_at(at + length + 1) : 0;
        char *path = memory_copy(at, length);
        position = position_in_path(path, line ? line : number_before_of(text, at), source_name);
        free(path);
        at += length;
    }
    return position;
}

/* Reads "file(12)", "file:12:3" or "ptxas file, line 12". Anything else names a program. */
static void read_place(const char *place, Diagnostic *diagnostic)
{
    const char *program_end = strstr(place, "ld: ");
    const char *start = program_end ? program_end + 4 : place;
    start += text_starts_with(start, "ptxas ") ? strlen("ptxas ") : 0;
    for (const char *at = start; *at; at++) {
        size_t gap = text_starts_with(at, ", line ") ? 7 : *at == '(' || *at == ':' ? 1 : 0;
        if (gap && isdigit((unsigned char)at[gap])) {
            TEXT_SET(diagnostic->file, "%.*s", (int)(at - start), start);
            diagnostic->file_line = number_at(at + gap);
            return;
        }
    }
}

static bool read_diagnostic(const char *line, const char *source_name, Diagnostic *diagnostic)
{
    const Marker *marker = NULL;
    const char *at = NULL;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const char *found = strstr(line, markers[i].text);
        if (found && (!at || found < at)) {
            marker = &markers[i];
            at = found;
        }
    }
    const char *colon = !marker ? NULL : marker->is_part_of_words ? at : strchr(at + 1, ':');
    if (!colon)
        return false;
    *diagnostic = (Diagnostic){.level = marker->level};
    /* nvcc's back end writes "Error" too, but after "file(12)". */
    diagnostic->is_assemblers = isupper((unsigned char)at[2]) && at > line && at[-1] != ')';
    TEXT_SET(diagnostic->words, "%s", colon + 1 + strspn(colon + 1, " "));
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (text_starts_with(diagnostic->words, summaries[i]))
            return false;

    char *place = memory_copy(line, (size_t)(at - line));
    read_place(place, diagnostic);
    free(place);
    diagnostic->is_in_source = position_in_path(diagnostic->file, 1, source_name) != 0;
    diagnostic->line = position_in_path(diagnostic->file, diagnostic->file_line, source_name);
    return true;
}

/* The front end goes on, far indented, with the argument types or the template's caller. */
static void read_detail(const char *line, const char *source_name, Diagnostic *diagnostic)
{
    const char *detail = line + strspn(line, " ");
    if (!diagnostic->line)
        diagnostic->line = diagnostics_line_named(line, source_name);
    if (text_starts_with(detail, "argument types are") ||
        text_starts_with(detail, "operand types are")) {
        char *before = memory_string(diagnostic->words);
        TEXT_SET(diagnostic->words, "%s; %s", before, detail);
        free(before);
    }
}

Diagnostics diagnostics_read(const char *output, const char *source_name)
{
    Diagnostics all = {0};
    size_t counts[DIAGNOSTIC_FATAL + 1] = {0};
    Diagnostic *latest = NULL, next;
    int included_at = 0;
    for (size_t length; *output; output += length + (output[length] != '\0')) {
        length = strcspn(output, "\n");
        char *line = memory_copy(output, length < LONGEST_LINE ? length : LONGEST_LINE);
        size_t indent = strspn(line, " ");
        if (text_starts_with(line, "In file included from ") ||
            text_starts_with(line + indent, "from ")) {
            included_at = diagnostics_line_named(line, source_name);
        } else if (latest && (indent >= DETAIL_INDENT || text_ends_with(line, "): here"))) {
            read_detail(line, source_name, latest);
        } else if (indent == 0 && read_diagnostic(line, source_name, &next)) {
            next.line = next.line ? next.line : included_at;
            included_at = 0;
            latest = counts[next.level]++ < MOST_OF_A_LEVEL ? APPEND(all.items, all.count) : NULL;
            if (latest)
                *latest = next;
        }
        free(line);
    }
    return all;
}

const Diagnostic *diagnostics_first_error(const Diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->count; i++)
        if (diagnostics->items[i].level != DIAGNOSTIC_WARNING)
            return &diagnostics->items[i];
    return NULL;
}
