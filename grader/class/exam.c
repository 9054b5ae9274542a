#include "class/exam.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/words.h"
#include "class/support/command.h"
#include "class/support/digest.h"
#include "class/support/sheet_writer.h"
#include "report/html/template.h"
#include "report/terminal_style.h"

typedef struct {
    const Exam *exam;
    const Roster *roster;
    Drill *drills; /* each student's, one after another */
    Pool pool;
} Papers;

static bool read_topic(Exam *exam, char *word, int level, Error *error)
{
    const char *name = strsep(&word, ":");
    if (word && (word[0] < '1' || word[0] > '0' + DRILL_LEVELS || word[1]))
        return FAIL(error, "the level of %s is from 1 to %d, not '%s'", name, DRILL_LEVELS, word);
    if (exam->question_count == EXAM_MOST_QUESTIONS)
        return FAIL(error, "a paper has at most %d questions", EXAM_MOST_QUESTIONS);
    const DrillTopic *topic = drill_find_topic(name, error);
    exam->questions[exam->question_count++] =
        (struct ExamQuestion){topic, word ? word[0] - '0' : level};
    return topic != NULL;
}

bool exam_read_topics(Exam *exam, const char *list, int level, Error *error)
{
    Words words = {0};
    words_split(&words, list, ", \t");
    bool done = words.count || FAIL(error, "a paper needs at least one topic");
    for (size_t i = 0; done && i < words.count; i++)
        done = read_topic(exam, words.items[i], level, error);
    words_free(&words);
    return done;
}

static const char *path_of(Papers *papers, const char *name)
{
    return pool_format(&papers->pool, "%s/%s", papers->exam->folder, name);
}

/* NULL on failure. */
static const char *find_secret(Papers *papers, Error *error)
{
    const char *path = path_of(papers, "secret");
    if (!file_exists(path)) {
        unsigned char bytes[DIGEST_DIGITS];
        if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) {
            error_format(error, "cannot draw a secret: %s", strerror(errno));
            return NULL;
        }
        const char *line =
            pool_format(&papers->pool, "%s\n", digest_of(&papers->pool, bytes, sizeof bytes));
        if (!file_write(path, line, strlen(line), error))
            return NULL;
    }
    Text text = {0};
    bool is_read = file_read(path, 1024, &text, error);
    const char *secret = text_trim(pool_keep(&papers->pool, text_take(&text)));
    return is_read && (digest_is_valid(secret) ||
                       FAIL(error, "%s is damaged. Without it, the papers will be new ones", path))
               ? secret
               : NULL;
}

static Drill *drills_of(const Papers *papers, size_t student)
{
    return papers->drills + student * papers->exam->question_count;
}

static void draw_seeds(Papers *papers, const char *secret)
{
    const Exam *exam = papers->exam;
    for (size_t student = 0; student < papers->roster->count; student++) {
        for (size_t i = 0; i < exam->question_count; i++) {
            const char *all = pool_format(&papers->pool, "%s\n%s\n%s\n%zu", secret, exam->title,
                                          papers->roster->students[student]->id, i);
            const char *digits = pool_slice(&papers->pool, digest_of_text(&papers->pool, all), 16);
            drills_of(papers, student)[i] =
                (Drill){exam->questions[i].topic, exam->questions[i].level,
                        .random = {strtoull(digits, NULL, 16)}};
        }
    }
}

/* It stands on the paper and in the key, so that a paper is never marked by another run's key. */
static const char *code_of(Papers *papers, size_t student)
{
    Text all = {0};
    for (size_t i = 0; i < papers->exam->question_count; i++) {
        const Drill *drill = &drills_of(papers, student)[i];
        text_addf(&all, "%s%s", text_string(&drill->listing), drill->question);
    }
    const char *digest = digest_of_text(&papers->pool, text_string(&all));
    text_free(&all);
    return pool_format(&papers->pool, "P%.6s", digest); /* no spreadsheet takes that for a number */
}

static Slots *fill_slots(Papers *papers)
{
    const Exam *exam = papers->exam;
    Slots *page = slots_new();
    slots_text(page, "title", exam->title);
    for (size_t i = 0; i < exam->question_count; i++) {
        Slots *column = slots_add(page, "columns");
        slots_set(column, "number", "%zu", i + 1);
        slots_set(column, "topic", "%s:%d", exam->questions[i].topic->name,
                  exam->questions[i].level);
    }
    for (size_t student = 0; student < papers->roster->count; student++) {
        Slots *paper = slots_add(page, "papers");
        slots_text(paper, "title", exam->title);
        slots_text(paper, "name", papers->roster->students[student]->name);
        slots_text(paper, "id", papers->roster->students[student]->id);
        slots_text(paper, "code", code_of(papers, student));
        for (size_t i = 0; i < exam->question_count; i++) {
            const Drill *drill = &drills_of(papers, student)[i];
            Slots *question = slots_add(paper, "questions");
            slots_set(question, "number", "%zu", i + 1);
            slots_text(question, "listing", text_string(&drill->listing));
            slots_text(question, "question", drill->question);
            slots_set(question, "answer", "%d", drill->answer);
        }
    }
    return page;
}

static bool print(const char *template, const Slots *slots, const char *path, Pool *pool,
                  Error *error)
{
    Text page = {0};
    template_render(template, slots, &page);
    Command command = {0};
    COMMAND_ADD(&command, "weasyprint", "--encoding", "utf-8", "--", "-", path);
    CommandResult result = command_run(&command, text_string(&page), pool);
    text_free(&page);
    return result.status == 0 || FAIL(error, "%s", command_failure("weasyprint", &result, pool));
}

static Text key_as_sheet(Papers *papers)
{
    SheetWriter writer = {0};
    sheet_put_names(&writer, "id,name,paper");
    for (size_t i = 0; i < papers->exam->question_count; i++)
        sheet_put_text(&writer, pool_format(&papers->pool, "Q%zu", i + 1));
    sheet_end_row(&writer);
    for (size_t student = 0; student < papers->roster->count; student++) {
        sheet_put_text(&writer, papers->roster->students[student]->id);
        sheet_put_text(&writer, papers->roster->students[student]->name);
        sheet_put_text(&writer, code_of(papers, student));
        for (size_t i = 0; i < papers->exam->question_count; i++)
            sheet_put_number(&writer, drills_of(papers, student)[i].answer);
        sheet_end_row(&writer);
    }
    return sheet_finish(&writer);
}

static Text working_as_text(Papers *papers)
{
    Text text = {0};
    for (size_t student = 0; student < papers->roster->count; student++) {
        for (size_t i = 0; i < papers->exam->question_count; i++) {
            const Drill *drill = &drills_of(papers, student)[i];
            text_addf(&text, "== %s, paper %s, question %zu ==\n\n%s\n",
                      papers->roster->students[student]->id, code_of(papers, student), i + 1,
                      text_string(&drill->listing));
            terminal_wrap(&(Terminal){&text, false}, STYLE_PLAIN, 0, drill->question);
            text_addf(&text, "\nAnswer: %d\n\n%s\n", drill->answer, text_string(&drill->picture));
        }
    }
    return text;
}

static bool save(Papers *papers, const char *name, Text text, Error *error)
{
    bool done = file_write(path_of(papers, name), text_string(&text), text.length, error);
    text_free(&text);
    return done;
}

/* The old files go first, so that a run that fails leaves no key beside another run's papers. */
static bool write_files(Papers *papers, Error *error)
{
    static const char *const names[] = {"papers.pdf", "key.pdf", "key.csv", "working.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        remove(path_of(papers, names[i]));
    Slots *slots = fill_slots(papers);
    bool done = save(papers, "key.csv", key_as_sheet(papers), error) &&
                save(papers, "working.txt", working_as_text(papers), error) &&
                print("exam_key.html", slots, path_of(papers, "key.pdf"), &papers->pool, error) &&
                print("exam.html", slots, path_of(papers, "papers.pdf"), &papers->pool, error);
    slots_free(slots);
    return done;
}

bool exam_write(const Exam *exam, const Roster *roster, Error *error)
{
    const size_t count = roster->count * exam->question_count;
    Papers papers = {exam, roster, .drills = memory_zeroed(count, sizeof(Drill))};
    const char *secret =
        file_make_folders(exam->folder, error) ? find_secret(&papers, error) : NULL;
    if (secret)
        draw_seeds(&papers, secret);
    bool done = secret && drills_make(papers.drills, count, &exam->settings, error) &&
                write_files(&papers, error);
    for (size_t i = 0; i < count; i++)
        drill_free(&papers.drills[i]);
    free(papers.drills);
    pool_free(&papers.pool);
    return done;
}
