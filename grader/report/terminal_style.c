#include "report/terminal_style.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static const char *const escapes[] = {
    [STYLE_BOLD] = "\033[1m",     [STYLE_DIM] = "\033[2m",    [STYLE_GOOD] = "\033[32m",
    [STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[1;31m",
};

bool terminal_wants_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) && !(kind && strcmp(kind, "dumb") == 0);
}

void terminal_print(const Terminal *terminal, Style style, const char *format, ...)
{
    bool styled = terminal->colour && style != STYLE_PLAIN;
    if (styled)
        text_add(terminal->out, escapes[style]);
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(terminal->out, format, arguments);
    va_end(arguments);
    if (styled)
        text_add(terminal->out, "\033[0m");
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static int columns_of(const char *text, size_t length)
{
    int columns = 0;
    bool in_escape = false;
    for (size_t i = 0; i < length; i++) {
        in_escape |= text[i] == '\033';
        columns += !in_escape && starts_character(text[i]);
        in_escape &= text[i] != 'm';
    }
    return columns;
}

static int current_column(const Text *out)
{
    const char *all = text_string(out), *newline = strrchr(all, '\n');
    const char *line = newline ? newline + 1 : all;
    return columns_of(line, strlen(line));
}

void terminal_wrap(const Terminal *terminal, Style style, int indent, const char *text)
{
    Text wrapped = {0};
    int column = current_column(terminal->out);
    for (const char *word = text; *word;) {
        size_t gap = strspn(word, " \t\n"), length = strcspn(word + gap, " \t\n");
        int columns = columns_of(word + gap, length);
        bool too_long = column > indent && column + (int)gap + columns > TERMINAL_COLUMNS;
        if (length && (too_long || memchr(word, '\n', gap))) {
            text_addf(&wrapped, "\n%*s", indent, "");
            column = indent;
        } else if (length) {
            text_addf(&wrapped, "%*s", (int)gap, "");
            column += (int)gap;
        }
        text_add_bytes(&wrapped, word + gap, length);
        column += columns;
        word += gap + length;
    }
    terminal_print(terminal, style, "%s", text_string(&wrapped));
    text_add(terminal->out, "\n");
    text_free(&wrapped);
}

bool terminal_quote(Text *out, const char *source, int columns)
{
    if (!source)
        return false;
    source += strspn(source, " \t");
    Text shown = {0};
    text_add_printable(&shown, source, strcspn(source, "\n"));
    bool fits = columns_of(shown.data, shown.length) <= columns;
    int room = fits ? columns : columns - 3;
    for (const char *at = text_string(&shown); *at; at++) {
        if (starts_character(*at) && room-- <= 0)
            break;
        text_add_bytes(out, *at == '\t' ? " " : at, 1);
    }
    text_add(out, fits ? "" : "...");
    text_free(&shown);
    return true;
}

/* file:line: severity:, as compilers write it, so that editors can jump there. */
static void print_place(const Terminal *terminal, const Finding *finding, const char *path,
                        int line)
{
    static const Style styles[] = {[SEVERITY_ERROR] = STYLE_BAD,
                                   [SEVERITY_WARNING] = STYLE_WARNING,
                                   [SEVERITY_NOTE] = STYLE_DIM};
    const char *header = position_header(finding->line), *name = file_base_name(path);
    char *joined = text_format("%.*s%s", (int)(name - path), path, header);
    char *tidy = file_tidy_path(joined);
    terminal_print(terminal, STYLE_BOLD, "%s%s:", *header && *path == '/' ? "/" : "",
                   *header ? tidy : path);
    free(tidy);
    free(joined);
    if (line)
        terminal_print(terminal, STYLE_BOLD, "%d:", line);
    terminal_print(terminal, styles[finding->severity], " %s:", severity_names[finding->severity]);
}

void terminal_finding_line(const Terminal *terminal, const Finding *finding, const char *path)
{
    const FindingKind *kind = &finding_kinds[finding->id];
    Text words = {0};
    text_addf(&words, " %s: %s", kind->title, finding->message);
    if (finding->case_name[0])
        text_addf(&words, " (case: %s)", finding->case_name);
    if (finding->hint[0])
        text_addf(&words, "%s %s", text_ends_with(words.data, ".") ? "" : ".", finding->hint);
    for (char *at = words.data; (at = strchr(at, '\n'));)
        *at = ' ';
    print_place(terminal, finding, path, finding->line ? position_line(finding->line) : 1);
    text_addf(terminal->out, "%s [%s]\n", words.data, kind->id);
    text_free(&words);
}

void terminal_finding(const Terminal *terminal, const Finding *finding, const Listing *listing)
{
    const FindingKind *kind = &finding_kinds[finding->id];
    int line = position_line(finding->line);
    print_place(terminal, finding, listing->path, line);
    terminal_print(terminal, STYLE_BOLD, " %s", kind->title);
    terminal_print(terminal, STYLE_DIM, " [%s]", kind->id);
    text_add(terminal->out, "\n");

    Text part = {0};
    if (terminal_quote(&part, headers_line_at(listing->headers, listing->source, finding->line),
                       TERMINAL_COLUMNS - 10))
        text_addf(terminal->out, "  %4d | %s\n", line, text_string(&part));
    text_free(&part);

    text_addf(&part, "  %s", finding->message);
    if (finding->case_name[0])
        text_addf(&part, " (case: %s)", finding->case_name);
    terminal_wrap(terminal, STYLE_PLAIN, 2, text_string(&part));
    text_free(&part);
    if (finding->hint[0]) {
        terminal_print(terminal, STYLE_GOOD, "  Hint: ");
        terminal_wrap(terminal, STYLE_PLAIN, 8, finding->hint);
    }
}
