/* sheet.h: reads a CSV file as people save it: in UTF-8, UTF-16 or Windows-1252, with any line
 * ends, separated by commas, semicolons, tabs or bars, with titles and empty rows around it.
 * A workbook goes through Gnumeric's ssconvert first. */
#ifndef CLASS_SUPPORT_SHEET_H
#define CLASS_SUPPORT_SHEET_H
#include <math.h>

#include "base/error.h"
#include "class/support/pool.h"

enum { SHEET_MOST_BYTES = 16 << 20, NO_COLUMN = -1 };

#define POINTS_FORMAT "%.10g" /* of rounded points: "85", "72.5" */

/* To two decimals. The nudge makes 1.005 round up as it does by hand, and adding 0 clears the sign
 * of a negative zero. */
static inline double points_round(double points)
{
    return round(points * 100 + copysign(1e-7, points)) / 100 + 0.0;
}

typedef struct {
    char **cells; /* trimmed; the empty ones at the end are left out */
    int count;
    int line;
} SheetRow;

typedef enum { ENCODING_PLAIN, ENCODING_UTF8_MARKED, ENCODING_UTF16 } SheetEncoding;

typedef struct {
    Pool pool;
    SheetRow header;
    SheetRow *rows; /* those below the header, but for empty ones and repeats of the header */
    size_t row_count;
    char separator;
    SheetEncoding encoding;
    Text bytes; /* of the file, as it was read */
} Sheet;

/* The header is the first row that `is_header` accepts; `expected` describes it for the error.
 * An empty file gives a sheet with no header and no rows. Free the sheet even after a failure. */
bool sheet_read(const char *path, bool (*is_header)(const SheetRow *), const char *expected,
                Sheet *sheet, Error *error);
void sheet_free(Sheet *sheet);
bool sheet_convert_workbook(const char *path, Pool *pool, const char **text,
                            Error *error); /* to CSV */

const char *sheet_cell(const SheetRow *row, int column); /* "" if there is none */
/* The same with plain spaces for no-break ones, and without the quote or the ="..." that keeps a
 * spreadsheet from calculating it. */
const char *sheet_text(Pool *pool, const SheetRow *row, int column);
/* The column with one of these folded names, such as "id|username": the earlier name wins. */
int sheet_column(const SheetRow *header, const char *names);
/* Reads "8.5", "8,5", "1,000.5", "+8.5" or "−8.5". Refuses "1,000", which is either one or a
 * thousand. */
bool sheet_number(const char *cell, double *number);

#endif
