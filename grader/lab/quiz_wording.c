/* quiz_wording.c: writes a student's questions into their file.
 *
 * The comment lines right above `// Q1:` are replaced only if they are a wording of that question.
 * Just the letters are compared, so other numbers and other line breaks do not matter. Anything
 * else there is the student's, and stays. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "lab/answer_value.h"
#include "lab/answers.h"
#include "lab/quiz.h"

enum { COLUMNS = 100, MOST_WORDING_LINES = 12 };

static const char *next_kept(const char *at, const char *end, int (*keeps)(int))
{
    while (at < end && !keeps((unsigned char)*at))
        at++;
    return at;
}

/* Whether the span and the wording agree in the characters that `keeps` accepts. */
static bool reads_as(const char *at, const char *end, const char *wording, int (*keeps)(int))
{
    const char *wording_end = wording + strlen(wording);
    for (;; at++, wording++) {
        at = next_kept(at, end, keeps);
        wording = next_kept(wording, wording_end, keeps);
        if (at == end || wording == wording_end || *at != *wording)
            return at == end && wording == wording_end;
    }
}

static const char *line_before(const char *source, const char *line)
{
    const char *end = memrchr(source, '\n', (size_t)(line - 1 - source));
    return end ? end + 1 : source;
}

/* Where a wording starts above the label; the label itself if there is none. */
static const char *start_of_wording(const Quiz *quiz, int index, const char *source,
                                    const char *label)
{
    Quiz usual = *quiz, recorded = *quiz;
    usual.student = (StudentId){0};
    recorded.student = quiz->recorded;
    const Asking known[] = {quiz_ask(quiz, index, NULL),
                            quiz_ask(&usual, index, NULL),
                            quiz_ask(&recorded, index, NULL),
                            {.text = QUIZ_BLANK}};
    const char *start = label;
    for (int lines = 0; lines < MOST_WORDING_LINES && start > source; lines++) {
        start = line_before(source, start);
        const char *first = answer_skip_blanks(start);
        if (*first != '\n' && !text_starts_with(first, "//"))
            break;
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (reads_as(start, label, known[i].text, isalpha))
                return start;
    }
    return label;
}

static void add_comment(Text *out, const char *text)
{
    Words words = {0};
    words_split(&words, text, " ");
    for (size_t i = 0; i < words.count;) {
        size_t start = out->length;
        text_add(out, "//");
        do
            text_addf(out, " %s", words.items[i++]);
        while (i < words.count && out->length - start + 1 + strlen(words.items[i]) <= COLUMNS);
        text_add(out, "\n");
    }
    words_free(&words);
}

/* An empty line ends the answer before it. */
static void add_gap(Text *out)
{
    while (out->length && !text_ends_with(text_string(out), "\n\n"))
        text_add(out, "\n");
}

/* Frees the source, and returns the new one. */
static char *with_question(const Quiz *quiz, int index, bool adds_id, char *source, Text *reworded)
{
    const Asking asking = quiz_ask(quiz, index, NULL);
    const char *wording = asking.is_own ? asking.text : QUIZ_BLANK;
    int line;
    char *answer = answers_find(source, index + 1, &line);
    const char *label = line ? text_line(source, line) : source + strlen(source);
    const char *start = line ? start_of_wording(quiz, index, source, label) : label;
    if (*answer && !reads_as(start, label, wording, isalnum))
        text_addf(reworded, "%sQ%d", reworded->length ? ", " : "", index + 1);
    Text out = {0};
    text_add_bytes(&out, source, (size_t)(start - source));
    add_gap(&out);
    if (adds_id) {
        quiz_add_id_line(quiz, &out);
        add_gap(&out);
    }
    add_comment(&out, wording);
    if (line)
        text_add(&out, label);
    else
        text_addf(&out, "// Q%d:\n", index + 1);
    free(answer);
    free(source);
    return text_take(&out);
}

/* One that has moved into a comment of the C kind may hold that comment's end, so it stays. */
static char *without_id_lines(const char *source)
{
    Text out = {0};
    while (*source) {
        size_t length = strcspn(source, "\n");
        length += source[length] == '\n';
        if (!quiz_is_id_line(source) || !text_starts_with(answer_skip_blanks(source), "//"))
            text_add_bytes(&out, source, length);
        else if (source[length] == '\n' && text_ends_with(text_string(&out), "\n\n"))
            length++;
        source += length;
    }
    return text_take(&out);
}

void quiz_write(const Quiz *quiz, const char *source, Text *out, Text *reworded)
{
    char *text = without_id_lines(source);
    bool adds_id = *quiz->student.text != '\0';
    for (int i = 0; i < quiz->questions.count; i++) {
        if (!quiz->questions.items[i].ask)
            continue;
        text = with_question(quiz, i, adds_id, text, reworded);
        adds_id = false;
    }
    text_add(out, text);
    free(text);
}
