#include "lab/answers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "lab/answer_value.h"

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

/* With the empty line between them deleted, an answer runs on into the next question. */
static void cut_at_a_question(const Lab *lab, char *text)
{
    for (const Question *question = lab->questions; question->text; question++) {
        const char *opening = question->is_written ? "In your own words:" : question->text;
        char *found = memmem(text, strlen(text), opening, strnlen(opening, OPENING_BYTES));
        if (found)
            *found = '\0';
    }
}

void answers_collect(const Lab *lab, Result *result)
{
    for (int i = 0; lab->questions[i].text; i++) {
        AnswerResult *answer = APPEND(result->answers, result->answer_count);
        int line;
        TEXT_SET(answer->id, "Q%d", i + 1);
        TEXT_SET(answer->question, "%s", lab->questions[i].text);
        answer->is_written = lab->questions[i].is_written;
        answer->text = answers_find(result->source ? result->source : "", i + 1, &line);
        if (!answer->is_written)
            cut_at_a_question(lab, answer->text);
        answer->status = !*answer->text       ? ANSWER_MISSING
                         : answer->is_written ? ANSWER_WRITTEN
                                              : ANSWER_UNMARKED;
    }
    result_share_answer_points(result);
}
