#include "report/html/template.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const char *name;
    Text markup; /* escaped already */
    Slots **rows;
    size_t row_count;
} Slot;

struct Slots {
    Slot *items;
    size_t count;
};

Slots *slots_new(void)
{
    return memory_zeroed(1, sizeof(Slots));
}

void slots_free(Slots *slots)
{
    for (Slot *slot = slots->items; slot < slots->items + slots->count; slot++) {
        for (size_t i = 0; i < slot->row_count; i++)
            slots_free(slot->rows[i]);
        free(slot->rows);
        text_free(&slot->markup);
    }
    free(slots->items);
    free(slots);
}

static Slot *find(const Slots *slots, const char *name, size_t length)
{
    for (size_t i = 0; i < slots->count; i++)
        if (strncmp(slots->items[i].name, name, length) == 0 && !slots->items[i].name[length])
            return &slots->items[i];
    return NULL;
}

static Slot *emptied(Slots *slots, const char *name)
{
    Slot *slot = find(slots, name, strlen(name));
    if (!slot)
        slot = APPEND(slots->items, slots->count);
    slot->name = name;
    text_free(&slot->markup);
    return slot;
}

static void add_escaped(Text *out, const char *text, const char *special,
                        const char *const *escapes)
{
    for (size_t plain; *text; text += plain + (text[plain] != '\0')) {
        plain = strcspn(text, special);
        text_add_printable(out, text, plain);
        if (text[plain])
            text_add(out, escapes[strchr(special, text[plain]) - special]);
    }
}

void html_escape(Text *out, const char *text)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    add_escaped(out, text, "&<>\"'", entities);
}

void slots_text(Slots *slots, const char *name, const char *text)
{
    html_escape(&emptied(slots, name)->markup, text ? text : "");
}

void slots_set(Slots *slots, const char *name, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    slots_text(slots, name, text.data);
    text_free(&text);
}

void slots_flag(Slots *slots, const char *name, bool is_set)
{
    slots_text(slots, name, is_set ? "yes" : "");
}

void slots_path(Slots *slots, const char *name, const char *path)
{
    Text *out = &emptied(slots, name)->markup;
    for (const unsigned char *at = (const unsigned char *)path; at && *at; at++)
        text_addf(out, isalnum(*at) || strchr("-_./", *at) ? "%c" : "%%%02X", *at);
}

void slots_json(Slots *slots, const char *name, const Text *json)
{
    static const char *const escapes[] = {"\\u003c", ""};
    add_escaped(&emptied(slots, name)->markup, text_string(json), "<\r", escapes);
}

void slots_drawing(Slots *slots, const char *name, const char *svg)
{
    text_add(&emptied(slots, name)->markup, svg);
}

Slots *slots_add(Slots *slots, const char *name)
{
    Slot *slot = emptied(slots, name);
    return *APPEND(slot->rows, slot->row_count) = slots_new();
}

static const char *page_file(const char *name, size_t length)
{
    const PageFile *file = page_files;
    while (file->name && (strncmp(file->name, name, length) != 0 || file->name[length]))
        file++;
    assert(file->name);
    return (const char *)file->text;
}

/* Renders up to the end of the text or of the open section, and returns what follows that. With no
 * slots it only skips. */
static const char *render(const char *at, const Slots *slots, Text *out);

static const char *render_section(char kind, const Slot *slot, const char *body, const Slots *slots,
                                  Text *out)
{
    const bool is_filled = slot && (slot->markup.length || slot->row_count);
    if (kind != '#' || !is_filled)
        return render(body, is_filled == (kind != '^') ? slots : NULL, out);
    for (size_t i = 0; i < slot->row_count; i++)
        render(body, slot->rows[i], out);
    return render(body, NULL, out);
}

static const char *render(const char *at, const Slots *slots, Text *out)
{
    for (const char *open; (open = strstr(at, "{{"));) {
        if (slots)
            text_add_bytes(out, at, (size_t)(open - at));
        const char kind = open[2], *name = open + 2 + !isalpha((unsigned char)kind);
        const size_t length = (size_t)(strstr(name, "}}") - name);
        const Slot *slot = slots ? find(slots, name, length) : NULL;
        at = name + length + 2;
        /* A mark on a line of its own leaves no empty line. */
        at += strchr("#?^/!", kind) && *at == '\n' && (kind == '!' || open[-1] == '\n');
        if (kind == '/')
            return at;
        if (strchr("#?^", kind))
            at = render_section(kind, slot, at, slots, out);
        else if (kind == '>' && slots && text_starts_with(name + length - 5, ".html"))
            render(page_file(name, length), slots, out);
        else if (kind == '>' && slots)
            text_add(out, page_file(name, length));
        else if (slot)
            text_add(out, text_string(&slot->markup));
    }
    if (slots)
        text_add(out, at);
    return at + strlen(at);
}

void template_render(const char *file, const Slots *slots, Text *out)
{
    render(page_file(file, strlen(file)), slots, out);
}
