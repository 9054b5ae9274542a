/* setup.h: what the commands about a lab start from, and how they hand their output over. */
#ifndef CLI_LABCHECK_SETUP_H
#define CLI_LABCHECK_SETUP_H
#include "base/exit_status.h"
#include "lab/calibration.h"
#include "result/result.h"

typedef struct {
    const Lab *lab;
    Course course;
    Calibration calibration;
    CardProfile card; /* only where a command reads it */
} Setup;

/* Release it even after a failure. */
bool setup_open(Setup *setup, const char *lab_name, const char *course_path, Error *error);
void setup_close(Setup *setup);
/* The lab's file in the current folder, where users of an installation keep it; else the shipped
 * one, named from the current folder if it lies below it. The caller frees it. */
char *setup_own_file(const Lab *lab);
int setup_usual_jobs(void);
int setup_exit_status(const Result *result);

/* Reads the file of --before, unless that is NULL. It may be the page that is about to be written,
 * and is then passed over if it does not exist yet or holds no result. Free the text in any case.
 */
bool setup_read_earlier(const char *before, const char *html, Text *earlier, Error *error);

/* Writes the text to a file, or for "-" to standard output, and frees it. */
bool deliver(Text *text, const char *path, Error *error);

#endif
