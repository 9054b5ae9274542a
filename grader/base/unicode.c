#include "base/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/exit_status.h"

void unicode_convert(Text *out, const char *bytes, size_t length, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    char *in = (char *)bytes;
    if (converter == (iconv_t)-1) {
        fprintf(stderr,
                "This machine's C library cannot convert %s to %s. Install its gconv "
                "modules.\n",
                from, to);
        exit(EXIT_NOT_GRADED);
    }
    text_add(out, "");
    while (length > 0) {
        char chunk[4096], *end = chunk;
        size_t room = sizeof chunk;
        bool is_stuck = iconv(converter, &in, &length, &end, &room) == (size_t)-1 && errno != E2BIG;
        text_add_bytes(out, chunk, (size_t)(end - chunk));
        if (is_stuck) {
            size_t unit = text_starts_with(from, "UTF-16") && length > 1 ? 2 : 1;
            in += unit;
            length -= unit;
            text_add(out, strcmp(to, "UTF-8") == 0 ? "\ufffd" : "");
        }
    }
    iconv_close(converter);
}

/* By its mark, or by the zero byte of a first character that is ASCII; NULL if it is not UTF-16. */
static const char *utf16_form(const char *in, size_t length)
{
    if (length < 2)
        return NULL;
    if (memcmp(in, "\xff\xfe", 2) == 0 || (in[0] && !in[1] && length % 2 == 0))
        return "UTF-16LE";
    return memcmp(in, "\xfe\xff", 2) == 0 || (!in[0] && in[1] && length % 2 == 0) ? "UTF-16BE"
                                                                                  : NULL;
}

void unicode_normalise(Text *out, const char *bytes, size_t length)
{
    Text decoded = {0};
    if (utf16_form(bytes, length)) {
        unicode_convert(&decoded, bytes, length, utf16_form(bytes, length), "UTF-8");
        bytes = decoded.data;
        length = decoded.length;
    }
    text_add(out, "");
    for (size_t at = length >= 3 && memcmp(bytes, "\ufeff", 3) == 0 ? 3 : 0; at < length; at++)
        if (bytes[at] != '\r' || at + 1 == length || bytes[at + 1] != '\n')
            text_add_bytes(out, bytes[at] == '\r' ? "\n" : &bytes[at], 1);
    text_free(&decoded);
}
