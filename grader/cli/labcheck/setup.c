#include "cli/labcheck/setup.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "report/html_report.h"

enum { MOST_EARLIER_FILE_BYTES = 16 << 20 };

static void complain_about_lab(const char *name, Error *error)
{
    size_t count;
    const Lab *const *all = lab_all(&count);
    Text names = {0};
    for (size_t i = 0; i < count; i++)
        text_addf(&names, "%s%s", i ? ", " : "", all[i]->name);
    if (name)
        error_format(error, "there is no lab '%s'. The labs are %s; --help lists the commands",
                     name, text_string(&names));
    else
        error_format(error, "name a lab: %s", text_string(&names));
    text_free(&names);
}

bool setup_open(Setup *setup, const char *lab_name, const char *course_path, Error *error)
{
    *setup = (Setup){.lab = lab_name ? lab_find(lab_name) : NULL};
    if (!setup->lab) {
        complain_about_lab(lab_name, error);
        return false;
    }
    return course_read(course_path, &setup->course, error) &&
           calibration_read(&setup->course, &setup->calibration, error);
}

void setup_close(Setup *setup)
{
    course_free(&setup->course);
    profile_free(&setup->card);
    calibration_free(&setup->calibration);
}

char *setup_own_file(const Lab *lab)
{
    char *path = text_format("%s.cu", lab->stem);
    if (file_exists(path))
        return path;
    free(path);
    path = lab_path(lab, ".cu");
    char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    if (here && text_starts_with(path, here) && path[length] == '/')
        memmove(path, path + length + 1, strlen(path + length));
    free(here);
    return path;
}

int setup_usual_jobs(void)
{
    /* More threads than this gain little on cases so small, and cost memory. */
    enum { MOST_JOBS = 8 };
    int cores = parallel_cores();
    return cores < MOST_JOBS ? cores : MOST_JOBS;
}

int setup_exit_status(const Result *result)
{
    return !result_is_graded(result)   ? EXIT_NOT_GRADED
           : result_has_failed(result) ? EXIT_POINTS_LOST
                                       : EXIT_ALL_POINTS;
}

bool setup_read_earlier(const char *before, const char *html, Text *earlier, Error *error)
{
    if (!before)
        return true;
    if (!html)
        return FAIL(error, "--before needs --html");
    if (file_read(before, MOST_EARLIER_FILE_BYTES, earlier, error) &&
        (html_holds_result(text_string(earlier)) ||
         FAIL(error, "%s is neither a page nor a JSON result of labcheck", before)))
        return true;
    text_free(earlier);
    return strcmp(before, html) == 0;
}

bool deliver(Text *text, const char *path, Error *error)
{
    bool delivered = strcmp(path, "-") != 0
                         ? file_write(path, text_string(text), text->length, error)
                         : (fputs(text_string(text), stdout) >= 0 && fflush(stdout) == 0) ||
                               FAIL(error, "cannot write to standard output: %s", strerror(errno));
    text_free(text);
    return delivered;
}
