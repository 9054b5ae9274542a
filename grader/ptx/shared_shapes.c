/* shared_shapes.c: reads the declarations of shared arrays in a CUDA source.
 *
 * It is no C++ parser. It knows `__shared__ float tile[N][N + 1];`, where N is a number in a
 * #define or a constant, and it believes a declaration only if that gives the bytes that the PTX
 * has. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/module.h"

enum {
    MOST_DECLARATION_BYTES = 400,
    MOST_LOOKUPS = 500, /* in the whole source, since each reads it again */
    MOST_DECLARATIONS = 256,
    LARGEST = 1 << 20
};

/* An expression being read. A value that cannot be worked out is -1. */
typedef struct {
    const char *source, *at;
    int lookups;
} Reader;

typedef struct {
    const char *name;
    size_t name_length;
    long element_bytes, sizes[2]; /* each -1 if unknown */
    int dimensions;
} Declaration;

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* The text after the first "#define NAME" or "NAME =", or NULL. */
static const char *definition_of(const char *source, const char *name, size_t length)
{
    const char *before = "";
    for (const char *at = source; *at;) {
        size_t own = word_length(at);
        const char *next = after_blanks(at + own);
        if (own == length && strncmp(at, name, length) == 0) {
            if (text_starts_with(before, "define "))
                return next;
            if (next[0] == '=' && next[1] != '=')
                return next + 1;
        }
        before = own ? at : before;
        at += own ? own : 1;
    }
    return NULL;
}

static long read_sum(Reader *reader);

/* factor = number | name | "(" sum ")" */
static long read_factor(Reader *reader)
{
    const char *at = after_blanks(reader->at);
    size_t length = word_length(at);
    reader->at = at + length;
    if (isdigit((unsigned char)*at)) {
        long number = strtol(at, NULL, 0);
        return number <= LARGEST ? number : -1;
    }
    if (++reader->lookups > MOST_LOOKUPS || (!length && *at != '('))
        return -1;
    reader->at = length ? definition_of(reader->source, at, length) : at + 1;
    long value = reader->at ? read_sum(reader) : -1;
    reader->at = length ? at + length : reader->at + (*reader->at == ')');
    return value;
}

/* product = factor {("*" | "/") factor} */
static long read_product(Reader *reader)
{
    long value = read_factor(reader);
    while (*(reader->at = after_blanks(reader->at)) == '*' ||
           (*reader->at == '/' && !strchr("/*", reader->at[1]))) {
        char sign = *reader->at++;
        long other = read_factor(reader);
        value = value < 0 || other <= 0 ? -1 : sign == '*' ? value * other : value / other;
        value = value <= LARGEST ? value : -1;
    }
    return value;
}

/* sum = product {("+" | "-") product} */
static long read_sum(Reader *reader)
{
    long value = read_product(reader);
    while (*reader->at == '+' || *reader->at == '-') {
        char sign = *reader->at++;
        long other = read_product(reader);
        value = value < 0 || other < 0 ? -1 : sign == '+' ? value + other : value - other;
        value = value <= LARGEST ? value : -1;
    }
    return value;
}

/* Of the last word before an array's name: "int" in "unsigned int". */
static long bytes_of_type(const char *word, size_t length)
{
    static const struct {
        const char *names;
        long bytes;
    } types[] = {
        {" char bool int8_t uint8_t ", 1},
        {" short half __half int16_t uint16_t uchar2 ", 2},
        {" float int unsigned int32_t uint32_t uchar4 half2 __half2 ", 4},
        {" double long size_t int64_t uint64_t float2 int2 uint2 ", 8},
        {" float3 int3 uint3 ", 12},
        {" float4 int4 uint4 double2 ", 16},
    };
    char spaced[24];
    TEXT_SET(spaced, " %.*s ", (int)length, word);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strstr(types[i].names, spaced))
            return types[i].bytes;
    return -1;
}

static const char *read_sizes(Declaration *array, Reader *reader, const char *at)
{
    for (; *at == '['; array->dimensions++) {
        reader->at = at + 1;
        long size = read_sum(reader);
        if (array->dimensions < 2)
            array->sizes[array->dimensions] = *reader->at == ']' && size > 0 ? size : -1;
        at += strcspn(at, "];\n");
        at = after_blanks(at + (*at == ']'));
    }
    return at;
}

/* Adds each array of a statement such as "volatile float a[8], b[4][4];". */
static void read_statement(Reader *reader, const char *at, Declaration **all, size_t *count)
{
    const char *end = at + strnlen(at, MOST_DECLARATION_BYTES);
    long element_bytes = -1;
    bool has_type = false;
    while (at < end && *count < MOST_DECLARATIONS && !strchr(";{", *at)) {
        size_t length = word_length(at);
        const char *next = after_blanks(at + length);
        if (*at == '*')
            return;
        if (length && *next == '[') {
            Declaration *array = APPEND(*all, *count);
            *array =
                (Declaration){.name = at, .name_length = length, .element_bytes = element_bytes};
            at = read_sizes(array, reader, next);
            has_type = true;
            continue;
        }
        has_type |= *at == ',' || (length && *next == ',');
        if (length && !has_type && !text_starts_with(at, "volatile"))
            element_bytes = bytes_of_type(at, length);
        at += length ? length : 1;
    }
}

/* A mangled name ends in the variable's own, after its length: _ZZ6filterPfE4tile, or ...4tile_0.
 */
static bool is_named(const PtxVariable *variable, const Declaration *array)
{
    char own[80];
    TEXT_SET(own, "%zu%.*s", array->name_length, (int)array->name_length, array->name);
    if (!text_starts_with(variable->name, "_Z"))
        return strcmp(variable->name, own + strspn(own, "0123456789")) == 0;
    for (const char *at = variable->name; (at = strstr(at, own)); at++) {
        const char *rest = at + strlen(own);
        if (!*rest || strcmp(rest, "E") == 0 || (*rest == '_' && strlen(rest) == 2))
            return true;
    }
    return false;
}

/* Works out the one figure that may be unknown. False if the declaration does not fit. */
static bool fit(const PtxVariable *variable, const Declaration *array, long *element, long *columns)
{
    long bytes = (long)variable->bytes, rows = array->dimensions == 2 ? array->sizes[0] : 1;
    *element = array->element_bytes;
    *columns = array->sizes[array->dimensions == 2];
    if (variable->is_extern)
        return *element > 0 && (array->dimensions == 1 || *columns > 0);
    if ((*element < 0) + (rows < 0) + (*columns < 0) > 1)
        return false;
    long missing = bytes / labs(*element * rows * *columns);
    *element = *element < 0 ? missing : *element;
    *columns = *columns < 0 ? missing : *columns;
    return bytes && *element * (rows < 0 ? missing : rows) * *columns == bytes;
}

/* Of namesakes, a kernel's own is the first after its start. */
static const Declaration *find_declaration(const PtxModule *module, const PtxVariable *variable,
                                           const char *source, const Declaration *all, size_t count)
{
    const char *start = NULL;
    if (variable->function != PTX_NONE &&
        !*position_header(module->functions[variable->function].line))
        start = text_line(source, module->functions[variable->function].line);
    const Declaration *found = NULL;
    for (const Declaration *array = all; array < all + count; array++) {
        if (!is_named(variable, array))
            continue;
        if (start && array->name > start)
            return array;
        if (found && !variable->is_extern)
            return NULL;
        found = array;
    }
    return found;
}

void ptx_read_shared_shapes(PtxModule *module, const char *source)
{
    Reader reader = {.source = source};
    Declaration *all = NULL;
    size_t count = 0;
    for (const char *at = source; count < MOST_DECLARATIONS && (at = strstr(at, "__shared__"));
         at++)
        read_statement(&reader, at + strlen("__shared__"), &all, &count);
    for (size_t i = 0; all && i < module->variable_count; i++) {
        PtxVariable *variable = &module->variables[i];
        const Declaration *array = variable->space == PTX_SHARED
                                       ? find_declaration(module, variable, source, all, count)
                                       : NULL;
        long element, columns;
        if (array && array->dimensions <= 2 && fit(variable, array, &element, &columns)) {
            variable->element_bytes = (uint32_t)element;
            variable->columns = array->dimensions == 2 ? (uint32_t)columns : 0;
        }
    }
    free(all);
}
