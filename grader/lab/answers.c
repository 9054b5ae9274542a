#include "lab/answers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "lab/answer_value.h"
#include "lab/steps.h"

enum { LONGEST_ANSWER_BYTES = 8000, OPENING_BYTES = 24 };

/* label: "Q" number (":" | "=" | "." | ")" | a full-width colon). Returns what follows it, or NULL.
 */
static const char *after_label(const char *at, long *number)
{
    static const char *const marks[] = {":", "=", ".:", "):", ".)", ".", ")", "\xef\xbc\x9a"};
    at = answer_skip_blanks(at + strspn(at, "/*! \t"));
    if (toupper((unsigned char)*at) != 'Q' || !isdigit((unsigned char)*answer_skip_blanks(at + 1)))
        return NULL;
    char *end;
    *number = strtol(answer_skip_blanks(at + 1), &end, 10);
    at = answer_skip_blanks(end);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_starts_with(at, marks[i]))
            return at + strlen(marks[i]);
    return NULL;
}

typedef struct {
    char *rest;
    bool in_block; /* inside a comment of the C kind */
    int line;
} Scanner;

/* The next line's comment, or NULL if it has none. */
static char *next_comment(Scanner *scanner, bool *is_alone)
{
    char *line = strsep(&scanner->rest, "\n"), *start = line;
    scanner->line++;
    *is_alone = scanner->in_block || *answer_skip_blanks(line) == '/';
    if (!scanner->in_block) {
        start = strstr(line, "//");
        char *block = strstr(line, "/*");
        if (block && (!start || block < start)) {
            scanner->in_block = true;
            start = block;
        }
        if (!start)
            return NULL;
        start += 2;
    }
    char *end = scanner->in_block ? strstr(start, "*/") : NULL;
    if (end) {
        *end = '\0';
        scanner->in_block = false;
    }
    return start + strspn(start, "/* \t");
}

char *answers_find(const char *source, int number, int *line)
{
    char *copy = memory_string(source);
    Scanner scanner = {.rest = copy};
    Text answer = {0};
    int open_line = 0; /* of the label whose answer goes on; 0 if none does */
    *line = 0;
    while (scanner.rest) {
        bool is_alone;
        long labelled;
        char *comment = next_comment(&scanner, &is_alone);
        const char *part = comment ? after_label(text_trim(comment), &labelled) : NULL;
        if (part)
            open_line = labelled == number ? scanner.line : 0;
        else if (comment && is_alone && *comment)
            part = comment;
        else
            open_line = 0;
        if (!open_line || !part)
            continue;
        part = answer_skip_blanks(part);
        if (*line != open_line && (*part || !answer.length)) {
            text_free(&answer);
            *line = open_line;
        }
        if (*part && answer.length < LONGEST_ANSWER_BYTES)
            text_addf(&answer, "%s%.*s", answer.length ? " " : "", LONGEST_ANSWER_BYTES, part);
    }
    free(copy);
    Text printable = {0};
    text_add_printable(&printable, answer.data, answer.length);
    text_free(&answer);
    return text_take(&printable);
}

static void cut_at(char *text, const char *opening)
{
    char *found = memmem(text, strlen(text), opening, strnlen(opening, OPENING_BYTES));
    if (found)
        *found = '\0';
}

/* With the empty line between them deleted, an answer runs on into the next question. */
static void cut_at_a_question(const Quiz *quiz, char *text)
{
    Quiz usual = *quiz;
    usual.student = (StudentId){0};
    for (int i = 0; i < quiz->questions.count; i++) {
        if (!quiz->questions.items[i].ask)
            continue;
        cut_at(text, quiz_ask(quiz, i, NULL).text);
        cut_at(text, quiz_ask(&usual, i, NULL).text);
    }
    cut_at(text, QUIZ_WRITTEN);
    cut_at(text, QUIZ_BLANK);
    cut_at(text, QUIZ_ID_LINE);
}

void answers_collect(const Quiz *quiz, Result *result)
{
    TEXT_SET(result->student, "%s", quiz->student.text);
    for (int i = 0; i < quiz->questions.count; i++) {
        AnswerResult *answer = APPEND(result->answers, result->answer_count);
        int line;
        TEXT_SET(answer->id, "Q%d", i + 1);
        TEXT_SET(answer->question, "%s", quiz_ask(quiz, i, NULL).text);
        answer->is_written = !quiz->questions.items[i].ask;
        answer->text = answers_find(result->source ? result->source : "", i + 1, &line);
        if (!answer->is_written)
            cut_at_a_question(quiz, answer->text);
        answer->status = !*answer->text       ? ANSWER_MISSING
                         : answer->is_written ? ANSWER_WRITTEN
                                              : ANSWER_UNMARKED;
    }
    result_share_answer_points(result);
}

void answers_add_notes(const Quiz *quiz, const Course *course, Result *result)
{
    const char *student = quiz->student.text, *recorded = quiz->recorded.text;
    if (!result->source || !result->answer_count)
        return;
    if (!*student && *course_salt(course->salt))
        result_add_note(result, "In this course each student has questions of their own. Put the "
                                "line STUDENT = your-id in local.mk, and run `make questions`.");
    else if (*recorded && strcmp(recorded, student) != 0)
        result_add_note(result,
                        "This file holds the questions of %s, but this run used those of %s. The "
                        "course goes by the file: STUDENT=%s shows what it will give.",
                        recorded, student, recorded);
    else if (*student && (!*recorded || quiz->is_outdated))
        result_add_note(result,
                        "The questions in this file's comments are not yours. `make questions` "
                        "writes those of %s into it.",
                        student);
}

bool answers_belong_to(const Result *result, const Course *course, const char *submitters,
                       Error *error)
{
    StudentId student;
    TEXT_SET(student.text, "%s", result->student);
    if (*student.text && !quiz_id_is_among(&student, submitters))
        return FAIL(error,
                    "This file holds the questions of %s, who is not among those who handed it in. "
                    "Set STUDENT to your address or student number, or add them to your group.",
                    student.text);
    return *student.text || !*course_salt(course->salt) || !result_has_numeric_answer(result) ||
           FAIL(error, "This file does not say whose questions it answers. Set STUDENT in "
                       "local.mk, run `make submit`, and hand it in again.");
}

Result answers_concealed(const Result *result)
{
    Result shown = *result;
    shown.checks = memory_copy(result->checks, result->check_count * sizeof(CheckResult));
    shown.findings = (FindingList){0};
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i].id != FINDING_WRONG_ANSWER)
            *APPEND(shown.findings.items, shown.findings.count) = result->findings.items[i];
    CheckResult *check = result_find_check(&shown, "answers");
    if (check && result->fingerprint[0] && check->status != CHECK_NOT_GRADED) {
        check->status = CHECK_PENDING;
        check->score = 0;
        TEXT_SET(check->detail, "shown when the grades are published");
    }
    shown.next_step[0] = '\0';
    summary_advise(&shown);
    return shown;
}
