#include "class/output/staff_page.h"

#include <ctype.h>
#include <string.h>

#include "base/base64.h"
#include "class/support/digest.h"

__asm__(".pushsection .rodata\n"
        "table_script: .incbin \"grader/class/output/table.js\"\n"
        ".byte 0\n"
        ".popsection");
extern const char table_script[];

void page_begin(Text *out, const char *title)
{
    uint8_t hash[DIGEST_WHOLE_BYTES];
    digest_bytes(table_script, strlen(table_script), hash);
    Text encoded = {0};
    base64_encode(&encoded, hash, sizeof hash);
    html_begin_with_script(out, title, encoded.data);
    text_free(&encoded);
}

void page_end(Text *out)
{
    text_addf(out, "<script id=\"table-script\">%s</script>\n", table_script);
    html_end(out);
}

void page_begin_card(Text *out, const char *title, const char *remark)
{
    html_addf(out, "<section class=\"card\"><h2>%s</h2>\n", title);
    if (remark)
        html_addf(out, "<p class=\"quiet\">%s</p>\n", remark);
}

void page_begin_table(Text *out, const char *headings)
{
    text_add(out, "<div class=\"scroll\"><table><thead><tr>");
    for (size_t length; *headings; headings += length + (headings[length] == '|')) {
        bool is_number = *headings == '#';
        length = strcspn(headings, "|");
        text_addf(out, "<th%s>%.*s</th>", is_number ? " class=\"number\"" : "",
                  (int)length - is_number, headings + is_number);
    }
    text_add(out, "</tr></thead><tbody>\n");
}

void page_end_table_card(Text *out)
{
    text_add(out, "</tbody></table></div></section>\n");
}

void page_add_path(Text *out, const char *path)
{
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_addf(out, isalnum(*at) || strchr("-_./", *at) ? "%c" : "%%%02X", *at);
}

void page_add_upload(Text *out, const char *file, const char *explanation, bool is_settled)
{
    if (file)
        html_addf(out, "<p class=\"callout %s\"><a href=\"%s\">%s</a> holds %s.</p>\n",
                  is_settled ? "good" : "warn", file, file, explanation);
    else
        html_addf(out, "<p class=\"callout warn\">No upload file: %s.</p>\n", explanation);
}
