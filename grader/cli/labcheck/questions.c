/* questions.c: `labcheck questions LAB [FILE]`, which writes a student's questions into it. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/quiz.h"
#include "report/terminal_style.h"

enum { MOST_FILE_BYTES = 1 << 20 };

typedef struct {
    const char *course, *student;
    bool replace, blank, quiet;
} Flags;

/* The file keeps its kind of line end. */
static bool save(const char *path, const Text *old, const Text *source, Error *error)
{
    bool has_returns = memchr(text_string(old), '\r', old->length) != NULL;
    Text bytes = {0};
    for (size_t i = 0; i < source->length; i++) {
        if (has_returns && source->data[i] == '\n')
            text_add(&bytes, "\r");
        text_add_bytes(&bytes, source->data + i, 1);
    }
    bool done = file_write(path, text_string(&bytes), bytes.length, error);
    text_free(&bytes);
    return done;
}

/* A partner's answers are right for the partner's numbers, so they are not given new questions
 * unasked. */
static bool may_reword(const Flags *flags, const Quiz *quiz, const Text *reworded, Error *error)
{
    const char *recorded = quiz->recorded.text;
    return flags->replace || !reworded->length || !*recorded ||
           strcmp(recorded, quiz->student.text) == 0 ||
           FAIL(error,
                "this file has answers to the questions of %s.\n"
                "If that is you or your partner, add STUDENT=%s to this command.\n"
                "To answer your own instead, run `make questions` with REPLACE=1 (or --replace).",
                recorded, recorded);
}

static bool reword(const Flags *flags, const Quiz *quiz, const char *path, const Text *bytes,
                   const char *source, Text *news, Error *error)
{
    Text written = {0}, reworded = {0};
    quiz_write(quiz, source, &written, &reworded);
    bool is_new = strcmp(text_string(&written), source) != 0;
    bool done = may_reword(flags, quiz, &reworded, error) &&
                (!is_new || save(path, bytes, &written, error));
    if (!flags->blank)
        text_addf(news, "%s %s the questions of %s.", path, is_new ? "now holds" : "holds",
                  quiz->student.text);
    if (reworded.length)
        text_addf(news, " You had answered %s under another wording: check that again.",
                  text_string(&reworded));
    text_free(&written);
    text_free(&reworded);
    return done;
}

static bool write_questions(const Flags *flags, const Setup *setup, const char *path, Text *news,
                            Error *error)
{
    StudentId student;
    Text bytes = {0}, source = {0};
    bool done = quiz_read_id(flags->student, &student, error) &&
                file_read(path, MOST_FILE_BYTES, &bytes, error);
    unicode_normalise(&source, text_string(&bytes), bytes.length);
    if (done && strlen(text_string(&source)) != source.length)
        done = FAIL(error, "%s is not a text file", path);
    Quiz quiz = quiz_choose(setup->lab, &setup->course, &student, text_string(&source));
    if (flags->blank)
        quiz.student = (StudentId){0};
    bool needs_id = *course_salt(setup->course.salt) && quiz.questions.count;
    if (done && (*quiz.student.text || (flags->blank && needs_id)))
        done = reword(flags, &quiz, path, &bytes, text_string(&source), news, error);
    else if (done && needs_id)
        done = FAIL(error, "in this course each student has questions of their own.\n"
                           "Put the line STUDENT = your-id in local.mk, or give --student.");
    else if (!flags->quiet && !flags->blank)
        text_addf(news, "No STUDENT is set, so %s keeps the usual questions.", path);
    text_free(&bytes);
    text_free(&source);
    return done;
}

int command_questions(int count, char **words)
{
    Flags flags = {0};
    /* The kit's starters are made with --blank, and `make submit` gives --quiet. */
    const Option table[] = {
        {"--course", .value = &flags.course},  {"--student", .value = &flags.student},
        {"--replace", .flag = &flags.replace}, {"--blank", .flag = &flags.blank},
        {"--quiet", .flag = &flags.quiet},     {0}};
    Operands operands;
    Error error;
    Setup setup = {0};
    Text news = {0}, screen = {0};
    bool done = options_parse(count, words, table, 2, &operands, &error) &&
                setup_open(&setup, operands.items[0], flags.course, &error);
    if (done) {
        const char *named = operands.rest_count ? operands.rest[0] : operands.items[1];
        char *path = named ? memory_string(named) : setup_own_file(setup.lab);
        done = write_questions(&flags, &setup, path, &news, &error);
        free(path);
    }
    if (done && news.length)
        terminal_wrap(&(Terminal){&screen, false}, STYLE_PLAIN, 0, text_string(&news));
    setup_close(&setup);
    text_free(&news);
    return done && deliver(&screen, "-", &error) ? 0 : options_complain(EXIT_WRONG_CALL, &error);
}
