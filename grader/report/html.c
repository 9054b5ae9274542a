#include "report/html.h"

#include <assert.h>
#include <string.h>

#include "report/html/style.h"

void html_text_bytes(Text *out, const char *text, size_t length)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const char *end = text + length, *plain = text;
    for (; text < end; text++) {
        const char *found = memchr(special, *text, sizeof special - 1);
        if (found) {
            text_add_printable(out, plain, (size_t)(text - plain));
            text_add(out, entities[found - special]);
            plain = text + 1;
        }
    }
    text_add_printable(out, plain, (size_t)(end - plain));
}

void html_text(Text *out, const char *text)
{
    html_text_bytes(out, text, strlen(text));
}

static void add_conversion(Text *out, const char *conversion, va_list *arguments)
{
    const char kind = conversion[strlen(conversion) - 1];
    if (kind == '%')
        text_add(out, "%");
    else if (kind == 's')
        html_text(out, va_arg(*arguments, const char *));
    else if (kind == 'f' || kind == 'g') /* NOLINTNEXTLINE(bugprone-branch-clone): types differ */
        text_addf(out, conversion, va_arg(*arguments, double));
    else if (strpbrk(conversion, "lz")) /* all 64 bits wide on the machines that we support */
        text_addf(out, conversion, va_arg(*arguments, size_t));
    else
        text_addf(out, conversion, va_arg(*arguments, int));
}

void html_addf(Text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *percent; (percent = strchr(format, '%'));) {
        char conversion[16] = "";
        const size_t length = 2 + strspn(percent + 1, "+-0123456789.lz");
        assert(length < sizeof conversion && strchr("%sdufg", percent[length - 1]));
        memcpy(conversion, percent, length);
        text_add_bytes(out, format, (size_t)(percent - format));
        add_conversion(out, conversion, &arguments);
        format = percent + length;
    }
    text_add(out, format);
    va_end(arguments);
}

void html_begin(Text *out, const char *title)
{
    html_begin_with_script(out, title, NULL);
}

void html_begin_with_script(Text *out, const char *title, const char *script_hash)
{
    html_addf(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" "
                   "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:");
    if (script_hash)
        html_addf(out, "; script-src 'sha256-%s'", script_hash);
    html_addf(out, "\">\n<title>%s</title>\n<style>\n", title);
    text_add(out, html_style);
    text_add(out, "</style>\n</head>\n<body>\n<main>\n");
}

void html_end(Text *out)
{
    text_add(out, "</main>\n</body>\n</html>\n");
}
