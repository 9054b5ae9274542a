#include "report/html/sections.h"

#include <string.h>

void html_section_begin(Text *out, const char *id, const char *heading)
{
    html_addf(out, "<section class=\"card\" id=\"%s\">\n<h2>%s</h2>\n", id, heading);
}

void html_section_end(Text *out)
{
    text_add(out, "</section>\n");
}

void html_scroller_begin(Text *out, const char *label)
{
    html_addf(out, "<div class=\"scroll\" role=\"group\" tabindex=\"0\" aria-label=\"%s\">\n",
              label);
}

void html_table_begin(Text *out, const char *label, const char *headings)
{
    html_scroller_begin(out, label);
    text_add(out, "<table>\n<thead><tr>");
    while (*headings) {
        const bool is_number = *headings == '>';
        headings += is_number;
        const size_t length = strcspn(headings, "|");
        text_addf(out, "<th scope=\"col\"%s>", is_number ? " class=\"number\"" : "");
        html_text_bytes(out, headings, length);
        text_add(out, "</th>");
        headings += length + (headings[length] == '|');
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
}

void html_table_end(Text *out)
{
    text_add(out, "</tbody>\n</table>\n</div>\n");
}

void html_line_id(Text *out, const Result *result, Position line)
{
    const Header *header = headers_find(&result->headers, position_header(line));
    if (header)
        text_addf(out, "header-%td-", header - result->headers.items + 1);
    text_addf(out, "line-%d", position_line(line));
}

void html_line_link(Text *out, const Result *result, Position line)
{
    if (!headers_line_at(&result->headers, result->source, line)) {
        html_addf(out, "%s", position_words(line).text);
        return;
    }
    text_add(out, "<a href=\"#");
    html_line_id(out, result, line);
    html_addf(out, "\">%s</a>", position_words(line).text);
}

const char *html_severity_tone(Severity severity)
{
    static const char *const tones[] = {
        [SEVERITY_ERROR] = "bad", [SEVERITY_WARNING] = "warn", [SEVERITY_NOTE] = "idle"};
    return tones[severity];
}
