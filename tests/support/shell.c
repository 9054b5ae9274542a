#include "support/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"

static char *scratch;
static char **kept;
static size_t kept_count;

static char *keep(char *string)
{
    return *APPEND(kept, kept_count) = string;
}

static void remove_scratch(void)
{
    file_remove_tree(scratch);
}

const char *scratch_path(const char *name)
{
    if (!scratch) {
        Error error;
        scratch = file_scratch_folder(&error);
        cr_assert_not_null(scratch, "%s", error.message);
        atexit(remove_scratch);
    }
    return keep(text_format("%s/%s", scratch, name));
}

const char *scratch_write(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    char *folder = keep(memory_copy(path, (size_t)(file_base_name(path) - path)));
    Error error;
    cr_assert(file_make_folders(folder, &error) && file_write(path, text, strlen(text), &error),
              "%s", error.message);
    return path;
}

const char *project_path(const char *relative)
{
    return keep(home_data(relative));
}

static char *read_all(const char *path)
{
    Text text = {0};
    Error error;
    cr_assert(file_read(path, (size_t)1 << 30, &text, &error), "%s", error.message);
    return keep(text_take(&text));
}

const char *contents_of(const char *path)
{
    return read_all(path);
}

ShellResult shell_run(const char *format, ...)
{
    const char *out = scratch_path(".stdout"), *err = scratch_path(".stderr");
    setenv("SCRATCH", scratch, 1);
    setenv("LABCHECK", keep(home_program("labcheck")), 1);
    setenv("LABGRADE", keep(home_program("labgrade")), 1);

    /* Criterion marks its workers, and make its children, through the environment. */
    Text command = {0};
    text_addf(&command, "unset BXFI_MAP MAKEFLAGS MAKELEVEL SANITIZE; cd '%s' && (",
              project_path("."));
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&command, format, arguments);
    va_end(arguments);
    text_addf(&command, "\n) </dev/null >'%s' 2>'%s'", out, err);
    int status = system(keep(text_take(&command)));
    return (ShellResult){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         read_all(out), read_all(err)};
}

void note_skip(const char *format, ...)
{
    FILE *list = getenv("SKIPPED_TESTS") ? fopen(getenv("SKIPPED_TESTS"), "ae") : NULL;
    if (!list)
        return;
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    text_vfit(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fprintf(list, "%s\n", reason);
    fclose(list);
}

void skip_without_browser(void)
{
    if (shell_run("command -v \"${CHROMIUM:-chromium}\"").status != 0)
        SKIP_TEST("there is no Chromium; CHROMIUM= names one");
}
