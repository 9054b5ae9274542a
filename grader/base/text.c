#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void reserve(Text *text, size_t more)
{
    if (text->data && text->length + more < text->capacity)
        return;
    text->capacity = 2 * text->length + more + 64;
    text->data = memory_resize(text->data, text->capacity, 1);
}

void text_add_bytes(Text *text, const void *bytes, size_t length)
{
    reserve(text, length);
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_vaddf(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0) {
        reserve(text, (size_t)length);
        vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void text_addf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(text, format, arguments);
    va_end(arguments);
}

static bool is_printable(uint32_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code == '\n' || code == '\t' || !(control || reorders || code == TEXT_NO_CHARACTER);
}

static bool is_surrogate(uint32_t code)
{
    return code >= 0xd800 && code < 0xe000;
}

size_t text_read_character(const char *bytes, size_t length, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *in = (const unsigned char *)bytes;
    *code = in[0] < 0x80 ? in[0] : TEXT_NO_CHARACTER;
    size_t needed = in[0] >= 0xf8   ? 0
                    : in[0] >= 0xf0 ? 4
                    : in[0] >= 0xe0 ? 3
                    : in[0] >= 0xc0 ? 2
                                    : 0;
    if (needed == 0 || needed > length)
        return 1;
    uint32_t value = in[0] & (0x7fU >> needed);
    for (size_t i = 1; i < needed; i++) {
        if ((in[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (in[i] & 0x3fU);
    }
    if (value < smallest[needed] || value > 0x10ffff || is_surrogate(value))
        return 1;
    *code = value;
    return needed;
}

void text_add_printable(Text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t used = text_read_character(bytes + at, length - at, &code);
        if (is_printable(code))
            text_add_bytes(text, bytes + at, used);
        else if (code != '\r')
            text_add(text, "\xef\xbf\xbd");
        at += used;
    }
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

char *text_take(Text *text)
{
    char *string = text->data ? text->data : memory_string("");
    *text = (Text){0};
    return string;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

char *text_format(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}

void text_vfit(char *field, size_t size, const char *format, va_list arguments)
{
    int length = vsnprintf(field, size, format, arguments);
    if (length < 0 || (size_t)length < size || size < sizeof "...")
        return;
    size_t end = size - sizeof "...";
    while (end > 0 && (field[end] & 0xc0) == 0x80)
        end--;
    memcpy(field + end, "...", sizeof "...");
}

void text_fit(char *field, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vfit(field, size, format, arguments);
    va_end(arguments);
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

char *text_trim(char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

const char *text_line(const char *string, int line)
{
    for (int at = 1; string && at < line; at++) {
        string = strchr(string, '\n');
        string = string ? string + 1 : NULL;
    }
    return line > 0 && string && *string ? string : NULL;
}
