#include "toolchain/readers.h"

#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"

enum { MOST_REPORTED = 5, FULL_WIDTH_OFFSET = 0xff01 - '!' };

typedef struct {
    uint32_t first, last;
    const char *kind;
    char meant; /* 0: nothing belongs there */
} Lookalike;

static const Lookalike lookalikes[] = {
    {0x00a0, 0x00a0, "a no-break space", ' '},
    {0x00ad, 0x00ad, "an invisible character", 0},
    {0x00d7, 0x00d7, "a multiplication sign", '*'},
    {0x037e, 0x037e, "a Greek question mark", ';'},
    {0x2000, 0x200a, "a typographic space", ' '},
    {0x200b, 0x200f, "an invisible character", 0},
    {0x2010, 0x2015, "a typographic dash", '-'},
    {0x2018, 0x2019, "a curly quote", '\''},
    {0x201c, 0x201e, "a curly quote", '"'},
    {0x2028, 0x202e, "an invisible character", 0},
    {0x202f, 0x202f, "a no-break space", ' '},
    {0x2060, 0x2060, "an invisible character", 0},
    {0x2212, 0x2212, "a typographic minus", '-'},
    {0x2217, 0x2217, "a typographic asterisk", '*'},
    {0x3000, 0x3000, "a full-width space", ' '},
    {0x3001, 0x3001, "a full-width comma", ','},
    {0x3002, 0x3002, "a full-width full stop", '.'},
    {0x300a, 0x300a, "a full-width bracket", '<'},
    {0x300b, 0x300b, "a full-width bracket", '>'},
    {0x3010, 0x3010, "a full-width bracket", '['},
    {0x3011, 0x3011, "a full-width bracket", ']'},
    {0xfeff, 0xfeff, "an invisible character", 0},
};

static Lookalike classify(uint32_t code)
{
    if (code >= '!' + FULL_WIDTH_OFFSET && code <= '~' + FULL_WIDTH_OFFSET)
        return (Lookalike){code, code, "a full-width character", (char)(code - FULL_WIDTH_OFFSET)};
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (code >= lookalikes[i].first && code <= lookalikes[i].last)
            return lookalikes[i];
    return (Lookalike){0};
}

static const char *after_or_end(const char *text, const char *closing)
{
    const char *found = strstr(text, closing);
    return found ? found + strlen(closing) : text + strlen(text);
}

/* The end of the comment, literal or `#if 0` block that starts here; else `at` itself. */
static const char *skip_free_text(const char *at)
{
    if (text_starts_with(at, "//"))
        return after_or_end(at, "\n");
    if (text_starts_with(at, "/*"))
        return after_or_end(at + 2, "*/");
    if (text_starts_with(at, "#if 0"))
        return after_or_end(at, "#e");
    if (*at != '"' && *at != '\'')
        return at;
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end ? end + 1 : end;
}

static void report(FindingList *findings, int line, uint32_t code, const Lookalike *lookalike)
{
    Text shown = {0};
    char advice[48];
    if (lookalike->meant > ' ') {
        unicode_convert(&shown, (const char *)&code, sizeof code, "WCHAR_T", "UTF-8");
        text_add(&shown, ", ");
        TEXT_SET(advice, "Type a plain %c in its place", lookalike->meant);
    } else {
        TEXT_SET(advice, "%s", lookalike->meant ? "Type a plain space in its place" : "Delete it");
    }
    Finding *finding = findings_add(findings, FINDING_COMPILE_ERROR, line,
                                    "This line has %s (%sU+%04X), which C does not accept. %s.",
                                    lookalike->kind, text_string(&shown), code, advice);
    TEXT_SET(finding->hint, "Was an input method on, or was the line pasted from a document?");
    text_free(&shown);
}

void lookalikes_report(const Text *source, FindingList *findings)
{
    const char *at = text_string(source), *end = at + source->length;
    for (int line = 1, reported = 0; at < end && reported < MOST_REPORTED;) {
        const char *next = skip_free_text(at);
        if (next == at) {
            uint32_t code;
            next += text_read_character(at, (size_t)(end - at), &code);
            const Lookalike lookalike = classify(code);
            if (lookalike.kind && !findings_find(findings, FINDING_COMPILE_ERROR, line)) {
                report(findings, line, code, &lookalike);
                reported++;
            }
        }
        for (; at < next; at++)
            line += *at == '\n';
    }
}
