#include "class/support/sheet.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "class/support/command.h"
#include "class/support/names.h"

enum { MOST_ROWS_ABOVE_HEADER = 30, MOST_CELLS = 2000000 };

typedef struct {
    Sheet *sheet;
    bool (*is_header)(const SheetRow *);
    SheetRow row; /* being read */
    int line, rows_skipped;
} Reader;

/* Spaces that a paste from a web page brings along are trimmed like any other. */
static char *trim(char *cell)
{
    static const char *const blanks[] = {"\u00a0", "\u200b", "\ufeff"};
    cell = text_trim(cell);
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        while (text_starts_with(cell, blanks[i]))
            cell += strlen(blanks[i]);
        while (text_ends_with(cell, blanks[i]))
            cell[strlen(cell) - strlen(blanks[i])] = '\0';
    }
    return text_trim(cell);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Reader *reader = context;
    if (reader->sheet->pool.count < MOST_CELLS)
        *APPEND(reader->row.cells, reader->row.count) =
            trim(pool_slice(&reader->sheet->pool, bytes, length));
}

static bool same_cells(const SheetRow *one, const SheetRow *other)
{
    bool same = one->count == other->count;
    for (int i = 0; same && i < one->count; i++)
        same = strcmp(one->cells[i], other->cells[i]) == 0;
    return same;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    Sheet *sheet = reader->sheet;
    SheetRow row = reader->row;
    reader->row = (SheetRow){.line = reader->line + 1};
    pool_keep(&sheet->pool, row.cells);
    while (row.count && !*row.cells[row.count - 1])
        row.count--;
    if (!row.count || same_cells(&row, &sheet->header))
        return;
    if (sheet->header.count)
        *APPEND(sheet->rows, sheet->row_count) = row;
    else if (reader->is_header(&row))
        sheet->header = row;
    else
        reader->rows_skipped++;
}

/* Returns the line of a row whose quote never closes, or 0. */
static int parse(const char *text, bool (*is_header)(const SheetRow *), Sheet *sheet)
{
    Reader reader = {.sheet = sheet, .is_header = is_header, .row.line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)sheet->separator);
    while (*text && reader.rows_skipped < MOST_ROWS_ABOVE_HEADER) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        reader.line++;
        csv_parse(&parser, text, length, on_cell, on_row, &reader);
        text += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    int open_line = csv_fini(&parser, on_cell, on_row, &reader) == 0 ? 0 : reader.row.line;
    free(reader.row.cells);
    csv_free(&parser);
    return open_line;
}

/* The right separator is the one that gives the widest header. */
static int parse_any(const char *text, bool (*is_header)(const SheetRow *), Sheet *best)
{
    int open_line = 0;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (*separator != ',' && !strchr(text, *separator))
            continue;
        Sheet sheet = {.separator = *separator};
        int line = parse(text, is_header, &sheet);
        if (sheet.header.count > best->header.count) {
            sheet_free(best);
            *best = sheet;
            open_line = line;
        } else {
            sheet_free(&sheet);
        }
    }
    return open_line;
}

bool sheet_convert_workbook(const char *path, Pool *pool, const char **text, Error *error)
{
    Command convert = {0};
    COMMAND_ADD(&convert, "env", "LC_ALL=C.UTF-8", "ssconvert",
                "--export-type=Gnumeric_stf:stf_csv",
                pool_format(pool, "%s%s", *path == '/' ? "" : "./", path), "fd://1");
    CommandResult answer = command_run(&convert, NULL, pool);
    *text = answer.out;
    if (answer.status == COMMAND_NOT_STARTED)
        return FAIL(
            error,
            "%s is a workbook: save it as CSV, or install Gnumeric, whose ssconvert reads it",
            path);
    return answer.status == 0 ||
           FAIL(error, "%s is a workbook that cannot be read, or an archive: save it as CSV", path);
}

static bool read_text(const char *path, Text *saved, Pool *pool, const char **text,
                      SheetEncoding *encoding, Error *error)
{
    Text plain = {0};
    bool done = file_read(path, SHEET_MOST_BYTES, saved, error);
    const char *start = text_string(saved);
    size_t length = saved->length;
    if (done &&
        (text_starts_with(start, "PK\3\4") || text_starts_with(start, "\xd0\xcf\x11\xe0"))) {
        done = sheet_convert_workbook(path, pool, &start, error);
        length = strlen(start);
    }
    *encoding = text_starts_with(start, "\ufeff") ? ENCODING_UTF8_MARKED
                : strlen(start) < length          ? ENCODING_UTF16
                                                  : ENCODING_PLAIN;
    unicode_normalise(&plain, start, length);
    while (plain.length && (!plain.data[plain.length - 1] || plain.data[plain.length - 1] == 0x1a))
        plain.data[--plain.length] = '\0'; /* padding, or DOS's end mark */
    if (done && strlen(text_string(&plain)) < plain.length)
        done = FAIL(error, "%s is not a text file: save it as CSV", path);
    *text = names_decode(pool, text_string(&plain), "CP1252");
    text_free(&plain);
    return done;
}

bool sheet_read(const char *path, bool (*is_header)(const SheetRow *), const char *expected,
                Sheet *sheet, Error *error)
{
    *sheet = (Sheet){0};
    Pool pool = {0};
    const char *text;
    SheetEncoding encoding;
    Text bytes = {0};
    bool done = read_text(path, &bytes, &pool, &text, &encoding, error);
    if (done && text[strspn(text, " \t\n")]) {
        int open_line = parse_any(text, is_header, sheet);
        if (!sheet->header.count)
            done = FAIL(error, "%s has no header row: expected %s", path, expected);
        else if (sheet->pool.count >= MOST_CELLS)
            done = FAIL(error, "%s has more than %d cells", path, MOST_CELLS);
        else if (open_line)
            done = FAIL(error, "%s:%d: a double quote opens and never closes", path, open_line);
    }
    sheet->encoding = encoding;
    sheet->bytes = bytes;
    pool_free(&pool);
    return done;
}

void sheet_free(Sheet *sheet)
{
    pool_free(&sheet->pool);
    free(sheet->rows);
    text_free(&sheet->bytes);
    *sheet = (Sheet){0};
}

const char *sheet_cell(const SheetRow *row, int column)
{
    return row && column >= 0 && column < row->count ? row->cells[column] : "";
}

const char *sheet_text(Pool *pool, const SheetRow *row, int column)
{
    char *cell = pool_string(pool, sheet_cell(row, column));
    for (char *gap = cell; (gap = strstr(gap, "\u00a0"));) {
        *gap = ' ';
        memmove(gap + 1, gap + 2, strlen(gap + 1));
    }
    size_t length = strlen(cell);
    if (length > 2 && text_starts_with(cell, "=\"") && cell[length - 1] == '"')
        return pool_slice(pool, cell + 2, length - 3);
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@" DIGITS, cell[1]));
}

int sheet_column(const SheetRow *header, const char *names)
{
    Pool pool = {0};
    int found = NO_COLUMN;
    for (char *rest = pool_string(&pool, names), *name;
         found == NO_COLUMN && (name = strsep(&rest, "|"));)
        for (int column = 0; found == NO_COLUMN && column < header->count; column++)
            if (names_among(header->cells[column], name))
                found = column;
    pool_free(&pool);
    return found;
}

bool sheet_number(const char *cell, double *number)
{
    static const char *const minus_signs[] = {"-", "\u2212", "\u2013"};
    double sign = 1;
    for (size_t i = 0; i < COUNT_OF(minus_signs) && sign > 0; i++)
        if (text_starts_with(cell, minus_signs[i])) {
            sign = -1;
            cell += strlen(minus_signs[i]);
        }
    cell += sign > 0 && *cell == '+';
    cell += strspn(cell, " ");
    size_t whole = strspn(cell, DIGITS);
    char ungrouped[32];
    if (whole && whole <= 3 && strlen(cell) > whole + 4 && strspn(cell + whole + 1, DIGITS) == 3 &&
        cell[whole] + cell[whole + 4] == ',' + '.' && strchr(",.", cell[whole])) {
        TEXT_SET(ungrouped, "%.*s%s", (int)whole, cell, cell + whole + 1);
        cell = ungrouped;
        whole += 3;
    }
    bool has_mark = cell[whole] == '.' || cell[whole] == ',';
    size_t decimals = has_mark ? strspn(cell + whole + 1, DIGITS) : 0;
    bool may_be_thousands = cell[whole] == ',' && decimals == 3 && whole && *cell != '0';
    if (cell[whole + has_mark + decimals] || !(whole + decimals) || whole > 9 || may_be_thousands)
        return false;
    char *plain = text_format("%.*s.%s", (int)whole, cell, cell + whole + has_mark);
    *number = sign * strtod(plain, NULL);
    free(plain);
    return true;
}
