#include "class/support/sheet_writer.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"

void sheet_put_exact(SheetWriter *writer, const char *text)
{
    if (writer->in_row)
        text_add_bytes(&writer->text, writer->separator ? &writer->separator : ",", 1);
    writer->in_row = true;
    /* Whoever opens the file may split it at any of these, whichever we meant. */
    if (!writer->quote_all && !strpbrk(text, ",;\t\"\n")) {
        text_add(&writer->text, text);
        return;
    }
    size_t length = strlen(text), room = 2 * length + 2;
    char *quoted = memory_zeroed(room, 1);
    text_add_bytes(&writer->text, quoted, csv_write(quoted, room, text, length));
    free(quoted);
}

static bool starts_formula(const char *text)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    bool starts_one = *text == '\t' || *text == '\n';
    text += strspn(text, " \t\n");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        starts_one |= text_starts_with(text, starts[i]);
    return starts_one && strcmp(text, "-") != 0; /* a lone dash is Moodle's "no value" */
}

void sheet_put_text(SheetWriter *writer, const char *text)
{
    Text printable = {0};
    if (text)
        text_add_printable(&printable, text, strlen(text));
    const char *plain = text_string(&printable);
    char *cell = text_format("%s%s", starts_formula(plain) ? "'" : "", plain);
    sheet_put_exact(writer, cell);
    free(cell);
    text_free(&printable);
}

void sheet_put_number(SheetWriter *writer, double number)
{
    char cell[32] = "";
    if (!isnan(number))
        TEXT_SET(cell, POINTS_FORMAT, points_round(number));
    char *mark = strchr(cell, '.');
    if (mark && writer->decimal_comma)
        *mark = ',';
    sheet_put_exact(writer, cell);
}

void sheet_put_names(SheetWriter *writer, const char *names)
{
    char *copy = memory_string(names);
    for (char *rest = copy, *name; (name = strsep(&rest, ","));)
        sheet_put_exact(writer, name);
    free(copy);
}

void sheet_end_row(SheetWriter *writer)
{
    text_add(&writer->text, writer->encoding == ENCODING_UTF16 ? "\r\n" : "\n");
    writer->in_row = false;
}

Text sheet_finish(SheetWriter *writer)
{
    Text bytes = {0};
    char *text = text_format("%s%s", writer->encoding == ENCODING_PLAIN ? "" : "\ufeff",
                             text_string(&writer->text));
    unicode_convert(&bytes, text, strlen(text), "UTF-8",
                    writer->encoding == ENCODING_UTF16 ? "UTF-16LE" : "UTF-8");
    free(text);
    text_free(&writer->text);
    return bytes;
}
