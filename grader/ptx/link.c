/* The files are cut into their top-level items, and each item is either dropped, as a second copy
 * of something shared, or written out token by token. Prototypes come first, then variables, then
 * bodies, so that whatever is named has been declared. */
#include "ptx/link.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/lexer.h"
#include "ptx/scopes.h"
#include "ptx/types.h"

/* Takes the place of every inlined function's name, which only a debugger would read. */
#define INLINED_LABEL "$L__inlined"

typedef enum { ITEM_PROTOTYPE, ITEM_VARIABLE, ITEM_BODY, ITEM_FILE, ITEM_KIND_COUNT } ItemKind;

typedef struct {
    ItemKind kind;
    uint32_t unit;
    Token name;
    const char *start, *end; /* without its linkage */
    bool is_extern, is_visible, is_weak, is_kernel, is_dynamic_shared;
    bool is_dropped;
} Item;

typedef struct {
    const PtxUnit *units;
    Item *items;
    size_t item_count;
    int version, target;    /* the latest of any file; 8.4 is 804 */
    char target_suffix[2];  /* as in sm_90a */
    uint64_t *file_offsets; /* for each unit, what is added to its numbers of source files */
    NameTable names;        /* in the scopes below */
} Linker;

/* The index of a name is that of its item. Unit n's changed names are in scope RENAMED + n. */
enum { TAKEN, DEFINED, DECLARED, RENAMED };

char *ptx_name_in_unit(const char *name, uint64_t unit_id)
{
    return text_format("%s$%016" PRIx64, name, unit_id);
}

/* With -dc, nvcc calls a static kernel "__nv_static_21_", 21 characters, "_" and its own name. */
void ptx_strip_unit(char *symbol)
{
    unsigned id_length;
    int digits_end = 0;
    symbol[strcspn(symbol, "$")] = '\0';
    if (sscanf(symbol, "__nv_static_%4u_%n", &id_length, &digits_end) != 1 || !digits_end)
        return;
    size_t prefix = (size_t)digits_end + id_length + 1;
    if (prefix < strlen(symbol))
        memmove(symbol, symbol + prefix, strlen(symbol + prefix) + 1);
}

static bool is(Token token, const char *text)
{
    return ptx_word_is(token.start, token.length, text);
}

static void skip_line(Lexer *lexer)
{
    lexer->at += strcspn(lexer->at, "\n");
}

/* Reads on to the semicolon or the brace that ends the item. Its name is its first word outside
 * parentheses, which hold a function's results. */
static void read_declaration(Lexer *lexer, Token token, Item *item)
{
    bool is_function = false;
    item->is_dynamic_shared = item->is_extern && is(token, ".shared");
    for (int parentheses = 0, braces = 0; token.kind != TOKEN_END; token = lexer_next(lexer)) {
        item->is_kernel |= is(token, ".entry");
        is_function |= item->is_kernel || is(token, ".func");
        parentheses += is(token, "(") - is(token, ")");
        braces += is(token, "{") - is(token, "}");
        if (token.kind == TOKEN_WORD && parentheses == 0 && !item->name.start)
            item->name = token;
        if (braces == 0 && (is(token, ";") || (is_function && is(token, "}"))))
            break;
    }
    item->kind = !is_function ? ITEM_VARIABLE : is(token, ";") ? ITEM_PROTOTYPE : ITEM_BODY;
}

static void read_header(Linker *linker, const char *text)
{
    const char *version = strstr(text, ".version "), *target = strstr(text, ".target sm_");
    int major = 0, minor = 0, number = 0;
    char suffix[2] = "";
    if (version && sscanf(version, ".version %3d.%2d", &major, &minor) == 2 &&
        100 * major + minor > linker->version)
        linker->version = 100 * major + minor;
    if (target && sscanf(target, ".target sm_%4d%1[af]", &number, suffix) >= 1 &&
        (number > linker->target || (number == linker->target && *suffix))) {
        linker->target = number;
        memcpy(linker->target_suffix, suffix, sizeof suffix);
    }
}

static void read_unit(Linker *linker, uint32_t unit)
{
    const char *text = linker->units[unit].text;
    Lexer lexer = {text, text + strlen(text), 1};
    uint64_t *next_offset = &linker->file_offsets[unit + 1];
    *next_offset = linker->file_offsets[unit];
    read_header(linker, text);
    Item item = {.unit = unit};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (is(token, ".version") || is(token, ".target") || is(token, ".address_size")) {
            skip_line(&lexer);
        } else if (is(token, ".section")) {
            while (token.kind != TOKEN_END && !is(token, "}"))
                token = lexer_next(&lexer);
        } else if (is(token, ".extern")) {
            item.is_extern = true;
        } else if (is(token, ".visible") || is(token, ".weak") || is(token, ".common")) {
            item.is_visible = true;
            item.is_weak = !is(token, ".visible");
        } else {
            if (is(token, ".file")) {
                item.kind = ITEM_FILE;
                uint64_t number = linker->file_offsets[unit] + lexer_next(&lexer).value;
                *next_offset = number > *next_offset ? number : *next_offset;
                skip_line(&lexer);
            } else {
                read_declaration(&lexer, token, &item);
            }
            item.start = token.start;
            item.end = lexer.at;
            *APPEND(linker->items, linker->item_count) = item;
            item = (Item){.unit = unit};
        }
    }
}

static NameKey key_of(uint32_t scope, Token name)
{
    return (NameKey){scope, name.start, name.length};
}

static Item *find(const Linker *linker, uint32_t scope, Token name)
{
    const Name *found = scopes_find(&linker->names, key_of(scope, name));
    return found ? &linker->items[found->index] : NULL;
}

static void note(Linker *linker, uint32_t scope, const Item *item)
{
    scopes_define(&linker->names, key_of(scope, item->name), NAME_VARIABLE,
                  (uint32_t)(item - linker->items));
}

/* Whether its name means the same in other files. Without -dc, only the driver's functions do. */
static bool is_shared(const Linker *linker, const Item *item)
{
    if (linker->units[item->unit].is_relocatable)
        return item->is_extern || item->is_visible;
    return item->is_extern && !item->is_dynamic_shared;
}

static bool is_declaration(const Item *item)
{
    return item->is_extern || item->kind == ITEM_PROTOTYPE;
}

/* Keeps one definition of each shared name: the strong one, or else the first. */
static bool choose_definition(Linker *linker, Item *item, Error *error)
{
    Item *earlier = find(linker, DEFINED, item->name);
    if (earlier && !earlier->is_weak && !item->is_weak)
        return FAIL(error, "both %s and %s define %.*s", linker->units[earlier->unit].source,
                    linker->units[item->unit].source, (int)item->name.length, item->name.start);
    if (earlier)
        (item->is_weak ? item : earlier)->is_dropped = true;
    if (!item->is_dropped)
        note(linker, DEFINED, item);
    return true;
}

/* C++ names are the program's own. Any other function may be the driver's, as printf is. */
static bool keep_one_declaration(Linker *linker, Item *item, Error *error)
{
    bool is_defined = find(linker, DEFINED, item->name) != NULL;
    bool is_needed = item->kind == ITEM_VARIABLE ? !item->is_dynamic_shared
                                                 : text_starts_with(item->name.start, "_Z");
    if (!is_defined && is_needed)
        return FAIL(error,
                    "the device code of %s uses %.*s, which no file defines for it. Is the file "
                    "that defines it linked too, and compiled with -dc?",
                    linker->units[item->unit].source, (int)item->name.length, item->name.start);
    item->is_dropped =
        find(linker, DECLARED, item->name) || (is_defined && item->kind == ITEM_VARIABLE);
    item->is_extern = !is_defined;
    note(linker, DECLARED, item);
    return true;
}

static void claim_private_name(Linker *linker, const Item *item)
{
    const Item *owner = find(linker, TAKEN, item->name);
    if (!owner)
        note(linker, TAKEN, item);
    else if (owner->unit != item->unit || is_shared(linker, owner))
        note(linker, RENAMED + item->unit, item);
}

static bool resolve(Linker *linker, Error *error)
{
    Item *end = linker->items + linker->item_count;
    for (Item *item = linker->items; item < end; item++) {
        if (!item->name.start || !is_shared(linker, item))
            continue;
        note(linker, TAKEN, item);
        if (!is_declaration(item) && !choose_definition(linker, item, error))
            return false;
    }
    for (Item *item = linker->items; item < end; item++) {
        if (item->name.start && !is_shared(linker, item))
            claim_private_name(linker, item);
        else if (item->name.start && is_declaration(item) &&
                 !keep_one_declaration(linker, item, error))
            return false;
    }
    return true;
}

/* -maxrregcount holds for a whole file, but a module takes only one. So it is written on each
 * kernel, except where the kernel's own bounds would have overruled it. */
static void write_register_limit(const Linker *linker, const Item *item, const char *brace,
                                 Text *out)
{
    int limit = linker->units[item->unit].register_limit;
    size_t length = (size_t)(brace - item->start);
    if (limit && item->is_kernel && !memmem(item->start, length, ".maxn", strlen(".maxn")))
        text_addf(out, ".maxnreg %d\n", limit);
}

static void write_item(const Linker *linker, const Item *item, Text *out)
{
    Lexer lexer = {item->start, item->end, 1};
    const char *written = item->start;
    bool is_in_body = false;
    text_add(out, item->is_extern ? ".extern " : "");
    for (Token token, before = {0}; (token = lexer_next(&lexer)).kind != TOKEN_END;
         before = token) {
        text_add_bytes(out, written, (size_t)(token.start - written));
        written = token.start + token.length;
        if (is(token, "{") && !is_in_body)
            write_register_limit(linker, item, token.start, out);
        is_in_body |= is(token, "{");
        if (token.kind == TOKEN_INTEGER &&
            (is(before, ".loc") || is(before, ".file") || is(before, "inlined_at")))
            text_addf(out, "%" PRIu64, token.value + linker->file_offsets[item->unit]);
        else if (is(before, "function_name") && *token.start == '$')
            text_add(out, INLINED_LABEL);
        else
            text_add_bytes(out, token.start, token.length);
        if (token.kind == TOKEN_WORD && find(linker, RENAMED + item->unit, token)) {
            char *suffix = ptx_name_in_unit("", linker->units[item->unit].id);
            text_add(out, suffix);
            free(suffix);
        }
    }
    text_add(out, "\n");
}

static void write_module(const Linker *linker, Text *out)
{
    text_addf(out, ".version %d.%d\n.target sm_%d%s\n.address_size 64\n", linker->version / 100,
              linker->version % 100, linker->target, linker->target_suffix);
    for (ItemKind kind = 0; kind < ITEM_KIND_COUNT; kind++)
        for (const Item *item = linker->items; item < linker->items + linker->item_count; item++)
            if (item->kind == kind && !item->is_dropped)
                write_item(linker, item, out);
    if (strstr(out->data, INLINED_LABEL))
        text_add(out, ".section .debug_str\n{\n" INLINED_LABEL ":\n.b8 102,0\n}\n");
}

bool ptx_link(const PtxUnit *units, size_t count, Text *out, Error *error)
{
    /* What CUDA 12.0 writes for the oldest card: all that a program without device code needs. */
    Linker linker = {.units = units,
                     .version = 800,
                     .target = 75,
                     .file_offsets = memory_zeroed(count + 1, sizeof(uint64_t))};
    for (uint32_t unit = 0; unit < count; unit++)
        read_unit(&linker, unit);
    bool is_linked = resolve(&linker, error);
    if (is_linked)
        write_module(&linker, out);
    free(linker.names.slots);
    free(linker.items);
    free(linker.file_offsets);
    return is_linked;
}

void ptx_list_shared_names(const char *text, Words *offered, Words *needed)
{
    Linker linker = {.units = &(PtxUnit){.text = text}, .file_offsets = (uint64_t[2]){0}};
    read_unit(&linker, 0);
    for (const Item *item = linker.items; item < linker.items + linker.item_count; item++)
        if (item->name.start && (item->is_extern || (item->is_visible && !is_declaration(item))))
            words_addf(item->is_extern ? needed : offered, "%.*s", (int)item->name.length,
                       item->name.start);
    free(linker.items);
}
