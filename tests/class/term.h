/* term.h: an instructor's desk for the tests of this folder: labgrade with labcheck.sh in place of
 * labcheck, submissions in `in/` and results in `out/`. Paths are from the test's own folder. */
#ifndef TESTS_CLASS_TERM_H
#define TESTS_CLASS_TERM_H
#include <criterion/criterion.h>

#include "support/shell.h"

#define GRADE "bin/labgrade lab3 in --out out --device sim"
#define CANVAS_BOOK                                                                         \
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (55011),Lab 3 (55012),Final Score\n" \
    "    Points Possible,,,,,100.00,100.00,(read only)\n"                                   \
    "\"Quill, Mara\",4101,4102,mquill,A,80.00,,80.00\n"                                     \
    "\"Okafor, Ben\",4102,0077,bokafor,A,70.50,,70.50\n"                                    \
    "\"Núñez, Inés\",4103,0078,inunez,B,,,\n"

/* Runs a shell command in the test's folder. It may use `await CONDITION...`. */
ShellResult at_desk(const char *format, ...) PRINTF_LIKE(1);
/* The same for a command that must succeed; returns what it printed. */
const char *must(const char *format, ...) PRINTF_LIKE(1);
/* Runs GRADE with further options, which must succeed; returns what it printed. */
const char *grade(const char *options);
/* The same for a run that must fail with this status and a message that holds `part`. */
void expect_refusal(const char *options, int status, const char *part);

void enrol_on_canvas(void); /* saves CANVAS_BOOK as book.csv */
/* Writes a source file under in/. `line` is "POINTS [MODE [ANSWER]]", as labcheck.sh reads it. */
void hand_in(const char *name, const char *line);
/* Grades a download of just this file. */
const char *grade_only(const char *name, const char *line, const char *options);
/* Replaces the folder in/ with a zip of that name. */
void zip_download(void);

const char *output(const char *name); /* a file's text, from out/ */
bool has_output(const char *name);
/* Some columns of scores.csv, sorted: "id,score" gives "ada:60 bob:". */
const char *scores(const char *columns);
/* The upload's ids and values, sorted, for a plain list or CANVAS_BOOK: "ada=60 bob=EX". */
const char *uploaded(void);
/* Types the decision into the student's rows of held.csv. */
void decide(const char *student, const char *decision);
/* What labcheck.sh has been run on since the last call, sorted: "60 sim,70 gpu". */
const char *calls(void);

#define expect_text(actual, expected)                                                      \
    do {                                                                                   \
        const char *text_ = (actual);                                                      \
        cr_expect_str_eq(text_, (expected), "expected:\n%s\nfound:\n%s", expected, text_); \
    } while (0)

#endif
