#include "lab/quiz.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "lab/answer_value.h"

typedef struct {
    char text[7];
} SetName;

bool quiz_read_id(const char *typed, StudentId *id, Error *error)
{
    StudentId read = {0};
    size_t length = 0;
    *id = read;
    for (const char *at = typed ? typed : ""; *(at = answer_skip_blanks(at)); at++) {
        if (strchr("\"'\r\n", *at))
            continue;
        if (!isalnum((unsigned char)*at) && !strchr("._-+@", *at))
            return FAIL(error, "a student's id holds only a to z, digits and . _ - + @. Use your "
                               "login or your student number");
        if (length == sizeof read.text - 1)
            return FAIL(error, "a student's id has at most %zu characters", length);
        read.text[length++] = (char)tolower((unsigned char)*at);
    }
    *id = read;
    return true;
}

static bool is_same_login(const char *one, const char *other)
{
    one += strspn(one, "0");
    other += strspn(other, "0");
    size_t length = strcspn(one, "@");
    if (one[length] && strchr(other, '@'))
        return strcmp(one, other) == 0;
    return length == strcspn(other, "@") && strncmp(one, other, length) == 0;
}

bool quiz_id_is_among(const StudentId *id, const char *list)
{
    Words all = {0};
    words_split(&all, list, ",");
    bool is_found = false;
    for (size_t i = 0; i < all.count; i++) {
        StudentId other;
        Error ignored;
        is_found |=
            quiz_read_id(all.items[i], &other, &ignored) && is_same_login(id->text, other.text);
    }
    words_free(&all);
    return is_found;
}

static uint64_t with_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string) + 1);
}

Asking quiz_ask(const Quiz *quiz, int index, const Case *about)
{
    const Question *question = &quiz->questions.items[index];
    uint64_t hash = with_string(with_string(HASH_START, quiz->salt), quiz->student.text);
    Random whole = {with_string(hash, quiz->questions.lab)}, place = {(uint64_t)index};
    Asking asking = {.is_own = *quiz->student.text != '\0',
                     .random = {random_next(&whole) + 3 * random_next(&place)}};
    if (about)
        asking.test = *about;
    if (question->ask)
        question->ask(&asking);
    else
        ask_text(&asking, "%s", question->written);
    return asking;
}

/* The wording is no part of it, so that a course can mend a sentence in the middle of a term. */
static SetName set_of(const Quiz *quiz)
{
    Text numbers = {0};
    for (int i = 0; i < quiz->questions.count; i++) {
        Asking asking = quiz_ask(quiz, i, NULL);
        for (int k = 0; k < asking.number_count; k++)
            text_addf(&numbers, "%d:%d ", i, asking.numbers[k].value);
    }
    SetName set;
    Random mixed = {with_string(HASH_START, text_string(&numbers))};
    TEXT_SET(set.text, "%06x", (unsigned)(random_next(&mixed) & 0xffffff));
    text_free(&numbers);
    return set;
}

void quiz_add_id_line(const Quiz *quiz, Text *out)
{
    text_addf(out, "// " QUIZ_ID_LINE " %s (set %s)", quiz->student.text, set_of(quiz).text);
}

/* What follows the line's opening words, or NULL if it is another line. */
static const char *after_opening(const char *line)
{
    line = answer_skip_blanks(line);
    size_t marks = strspn(line, "/*");
    line = answer_skip_blanks(line + marks);
    return marks && strncasecmp(line, QUIZ_ID_LINE, strlen(QUIZ_ID_LINE)) == 0
               ? line + strlen(QUIZ_ID_LINE)
               : NULL;
}

bool quiz_is_id_line(const char *line)
{
    return after_opening(line) != NULL;
}

/* The last line counts, as with answers. One that was typed by hand may have no set. */
static void read_id_line(const char *source, StudentId *id, SetName *set)
{
    char *copy = memory_string(source ? source : "");
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        const char *start = after_opening(line);
        if (!start)
            continue;
        const char *named = strcasestr(start, "(set ");
        *set = (SetName){0};
        if (named) {
            named = answer_skip_blanks(named + strlen("(set "));
            memcpy(set->text, named, strnlen(named, sizeof set->text - 1));
        }
        line[start - line + strcspn(start, "(*")] = '\0';
        Error ignored; /* then the file records nobody */
        quiz_read_id(start, id, &ignored);
    }
    free(copy);
}

Quiz quiz_choose(const Lab *lab, const Course *course, const StudentId *student, const char *source)
{
    Quiz quiz = {.questions = questions_of(lab->name), .salt = course_salt(course->salt)};
    SetName set = {0};
    read_id_line(source, &quiz.recorded, &set);
    quiz.student = student && *student->text ? *student : quiz.recorded;
    if (!*set.text || !*quiz.student.text || strcmp(quiz.student.text, quiz.recorded.text) != 0)
        return quiz;
    if (strcasecmp(set_of(&quiz).text, set.text) == 0)
        return quiz;
    for (size_t i = 0; i < course->earlier_salts.count; i++) {
        Quiz earlier = quiz;
        earlier.salt = course_salt(course->earlier_salts.items[i]);
        if (strcasecmp(set_of(&earlier).text, set.text) == 0)
            return earlier;
    }
    quiz.is_outdated = true;
    return quiz;
}
