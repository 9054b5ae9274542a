#include "toolchain/source.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/unicode.h"

enum { LARGEST_SOURCE_BYTES = 2 << 20, DOS_END_OF_FILE = 0x1a };

/* What gets handed in by mistake, by its first bytes. */
static const struct {
    const char *start, *kind;
} other_formats[] = {
    {"%PDF-", "a PDF document"},        {"PK\3\4", "a zip archive or an office document"},
    {"{\\rtf", "a rich-text document"}, {"\320\317\21\340", "an office document"},
    {"\177ELF", "a compiled program"},  {"\37\213", "a compressed archive"},
    {"<!DOCTYPE", "a web page"},
};

/* Bytes that are not UTF-8 are read in Windows' Western code page, the commonest other one. */
static void add_as_utf8(Text *out, const char *bytes, size_t length)
{
    bool line_is_legacy = false;
    for (size_t at = 0, used; at < length; at += used) {
        uint32_t code;
        used = text_read_character(bytes + at, length - at, &code);
        line_is_legacy = code == TEXT_NO_CHARACTER || (line_is_legacy && code != '\n');
        if (code == TEXT_NO_CHARACTER) {
            for (uint32_t next; at + used < length &&
                                text_read_character(bytes + at + used, length - at - used, &next) &&
                                next == TEXT_NO_CHARACTER;)
                used++;
            unicode_convert(out, bytes + at, used, "CP1252", "UTF-8");
        } else if (code == '\\' && line_is_legacy && bytes[at - 1] & 0x80 &&
                   bytes[at + 1] == '\n') {
            /* In Shift-JIS, GBK and Big5 the second byte of a character may be a backslash. At the
             * end of a comment it would swallow the next line. */
            text_add(out, "\ufffd");
        } else {
            text_add_bytes(out, bytes + at, used);
        }
    }
}

static const char *other_format(const Text *text)
{
    for (size_t i = 0; i < COUNT_OF(other_formats); i++)
        if (text_starts_with(text->data, other_formats[i].start))
            return other_formats[i].kind;
    return strlen(text->data) < text->length ? "binary data" : NULL;
}

static void reject(FindingList *findings, const char *what)
{
    Finding *finding = findings_add(findings, FINDING_COMPILE_ERROR, 0, "The file is %s.", what);
    TEXT_SET(finding->hint, "Is this the .cu file that you edited, saved as plain text?");
}

static BuildStatus decode(const Text *saved, Text *source, FindingList *findings)
{
    Text text = {0};
    unicode_normalise(&text, saved->data, saved->length);
    while (text.length > 0 &&
           (text.data[text.length - 1] == '\0' || text.data[text.length - 1] == DOS_END_OF_FILE))
        text.data[--text.length] = '\0';

    const char *kind = other_format(&text);
    bool is_empty = text.data[strspn(text.data, " \t\n")] == '\0';
    if (kind) {
        char what[96];
        TEXT_SET(what, "%s, not source code", kind);
        reject(findings, what);
    } else if (is_empty) {
        reject(findings, "empty");
    } else {
        add_as_utf8(source, text.data, text.length);
    }
    text_free(&text);
    return kind || is_empty ? BUILD_REJECTED : BUILD_OK;
}

BuildStatus source_load(const char *path, Text *source, FindingList *findings, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > LARGEST_SOURCE_BYTES) {
        text_add(source, "");
        Finding *finding = findings_add(findings, FINDING_RESOURCE_LIMIT, 0,
                                        "The file has %lld bytes; the limit is %d MB.",
                                        (long long)status.st_size, LARGEST_SOURCE_BYTES >> 20);
        TEXT_SET(finding->hint, "Is this the right file, or has data been pasted into it?");
        return BUILD_REJECTED;
    }
    Text saved = {0};
    BuildStatus result = BUILD_NO_FILE;
    if (file_read(path, LARGEST_SOURCE_BYTES, &saved, error)) {
        text_add(source, "");
        result = decode(&saved, source, findings);
    }
    text_free(&saved);
    return result;
}

bool source_load_header(const char *path, size_t limit_bytes, Text *source)
{
    Text saved = {0}, text = {0};
    Error ignored;
    bool is_read = file_read(path, limit_bytes, &saved, &ignored);
    unicode_normalise(&text, text_string(&saved), saved.length);
    text_add(source, "");
    add_as_utf8(source, text.data, text.length);
    text_free(&saved);
    text_free(&text);
    return is_read;
}

void source_safe_name(const char *path, char *name, size_t size)
{
    const char *base = file_base_name(path), *dot = strrchr(base, '.');
    size_t length = dot && dot != base ? (size_t)(dot - base) : strlen(base);
    if (length > size - sizeof ".cu")
        length = size - sizeof ".cu";
    for (size_t i = 0; i < length; i++) {
        bool is_plain = isalnum((unsigned char)base[i]) || (i > 0 && strchr("-.", base[i]));
        name[i] = is_plain ? base[i] : '_';
    }
    memcpy(name + length, ".cu", sizeof ".cu");
}
