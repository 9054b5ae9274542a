#include "class/term.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/sheet.h"

static Pool kept;

static ShellResult run(const char *format, va_list arguments)
{
    Text command = {0};
    text_vaddf(&command, format, arguments);
    return shell_run(
        "export PROJECT=$PWD; cd \"$SCRATCH\"\n"
        "[ -e bin ] || { mkdir bin && cp \"$PROJECT/tests/class/labcheck.sh\" bin/labcheck &&\n"
        "    { ln \"$LABGRADE\" bin/ 2>/dev/null || cp \"$LABGRADE\" bin/; }; }\n"
        "await() { for _ in $(seq 1200); do \"$@\" && return; sleep 0.05; done; return 1; }\n"
        "%s",
        (char *)pool_keep(&kept, text_take(&command)));
}

ShellResult at_desk(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ShellResult result = run(format, arguments);
    va_end(arguments);
    return result;
}

const char *must(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ShellResult result = run(format, arguments);
    va_end(arguments);
    cr_assert_eq(result.status, 0, "status %d from %s:\n%s%s", result.status, format, result.out,
                 result.err);
    return result.out;
}

const char *grade(const char *options)
{
    return must(GRADE " %s", options);
}

void expect_refusal(const char *options, int status, const char *part)
{
    ShellResult result = at_desk(GRADE " %s", options);
    cr_expect_eq(result.status, status, "status %d for \"%s\":\n%s", result.status, part,
                 result.err);
    expect_contains(pool_format(&kept, "%s%s", result.out, result.err), part);
}

void enrol_on_canvas(void)
{
    scratch_write("book.csv", CANVAS_BOOK);
}

void hand_in(const char *name, const char *line)
{
    scratch_write(pool_format(&kept, "in/%s", name),
                  pool_format(&kept, "// %s\n__global__ void filter() {}\n", line));
}

const char *grade_only(const char *name, const char *line, const char *options)
{
    must("rm -rf in");
    hand_in(name, line);
    return grade(options);
}

void zip_download(void)
{
    must("cd in && zip -qry ../in.zip . && cd .. && rm -r in && mv in.zip in");
}

const char *output(const char *name)
{
    return contents_of(scratch_path(pool_format(&kept, "out/%s", name)));
}

bool has_output(const char *name)
{
    return file_exists(scratch_path(pool_format(&kept, "out/%s", name)));
}

static bool is_any_row(const SheetRow *row)
{
    return row != NULL;
}

static int alphabetical(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *cells_of(const Sheet *sheet, const SheetRow *row, const char *columns)
{
    Text cells = {0};
    for (char *rest = pool_string(&kept, columns), *name; (name = strsep(&rest, ","));) {
        int column = 0;
        while (column < sheet->header.count && strcmp(sheet->header.cells[column], name) != 0)
            column++;
        cr_assert_lt(column, sheet->header.count, "scores.csv has no column %s", name);
        text_addf(&cells, "%s%s", sheet_cell(row, column), rest ? ":" : "");
    }
    return pool_keep(&kept, text_take(&cells));
}

const char *scores(const char *columns)
{
    Sheet sheet;
    Error error;
    cr_assert(sheet_read(scratch_path("out/scores.csv"), is_any_row, "", &sheet, &error), "%s",
              error.message);
    const char **rows = pool_keep(&kept, memory_zeroed(sheet.row_count, sizeof *rows));
    for (size_t i = 0; i < sheet.row_count; i++)
        rows[i] = cells_of(&sheet, &sheet.rows[i], columns);
    qsort(rows, sheet.row_count, sizeof *rows, alphabetical);
    Text all = {0};
    for (size_t i = 0; i < sheet.row_count; i++)
        text_addf(&all, "%s%s", i ? " " : "", rows[i]);
    sheet_free(&sheet);
    return pool_keep(&kept, text_take(&all));
}

const char *calls(void)
{
    return must("touch calls; printf %%s \"$(sort calls | paste -sd,)\"; rm calls");
}

const char *uploaded(void)
{
    return must("sed '1d; /Points Possible/d; s/^\"[^\"]*\",//; s/,.*,/=/; s/,/=/' out/upload.csv "
                "| sort | xargs printf ' %%s' | cut -c2- | tr -d '\\n'");
}

void decide(const char *student, const char *decision)
{
    must("sed -i -E 's#^(%s,(\"[^\"]*\"|[^,]*),[^,]*,[^,]*),,#\\1,%s,#' out/held.csv", student,
         decision);
}
