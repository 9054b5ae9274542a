/* exam.c: `labgrade exam ROSTER --out DIR`. */
#include "class/exam.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/search_path.h"
#include "class/model/gradebook.h"
#include "class/support/names.h"
#include "cli/labgrade/request.h"
#include "lab/course.h"

enum { MOST_JOBS = 8, MOST_STUDENTS = 2000 };

typedef struct {
    const char *roster, *topics, *level, *course;
    bool help;
} ExamCall;

static const char usage[] =
    "Usage: labgrade exam ROSTER --out DIR [OPTION...]\n"
    "\n"
    "Prints a different paper for each student, and a key. ROSTER is a gradebook's export, or a\n"
    "list with the columns id and name.\n"
    "\n";

static bool parse(int count, char **words, ExamCall *call, Exam *exam, Error *error)
{
    /* clang-format off */
    const Option table[] = {
        {"--out", "DIR", "OUT=",
         "Where the papers, the key and their secret go. Make's default is grades/exam.",
         .value = &exam->folder},
        {"--topics", "LIST", "TOPICS=",
         "The questions of a paper, as in sectors,races:3,lab5. A number after a colon is that "
         "question's level. The default is one question on each topic.",
         .value = &call->topics},
        {"--level", "N", "LEVEL=", "The level of the other questions, from 1 to 3. The default is 2.",
         .value = &call->level},
        {"--title", "TEXT", "TITLE=", "The heading of each paper. Another title gives other papers.",
         .value = &exam->title},
        {"--course", "FILE", "COURSE=", "Takes the architecture from these course settings.",
         .value = &call->course},
        {0},
    };
    /* clang-format on */
    Operands operands;
    if (!options_parse(count, words, table, 1, &operands, error))
        return false;
    call->roster = operands.items[0];
    call->help = operands.help != NULL;
    if (call->help)
        options_print_help(operands.help, usage, table, "");
    return call->help || (call->roster && exam->folder && *exam->folder) ||
           FAIL(error, "a roster and --out DIR are needed, as in `make exam ROSTER=export.csv`");
}

static bool plan(const ExamCall *call, Exam *exam, Error *error)
{
    uint64_t level;
    if (!options_number("--level", call->level, 1, DRILL_LEVELS, &level, error))
        return false;
    for (int i = 0; !call->topics && i < DRILL_TOPICS; i++)
        exam->questions[exam->question_count++] =
            (struct ExamQuestion){&drill_topics[i], (int)level};
    int cores = parallel_cores();
    exam->settings.jobs = cores < MOST_JOBS ? cores : MOST_JOBS;
    return course_read_architecture(call->course, &exam->settings.architecture, error) &&
           (!call->topics || exam_read_topics(exam, call->topics, (int)level, error));
}

static bool enrol(const char *path, Roster *roster, Error *error)
{
    Gradebook gradebook;
    Notices notices = {0};
    bool done = gradebook_read(path, &gradebook, error);
    if (done)
        gradebook_enrol(&gradebook, roster, &notices);
    for (size_t i = 0; i < notices.count; i++)
        printf("Note: %s\n", notices.items[i].text);
    notices_free(&notices);
    gradebook_free(&gradebook); /* an exam needs no student's row */
    return done && ((roster->count && roster->count <= MOST_STUDENTS) ||
                    FAIL(error, "%s lists %zu students, and an exam takes from 1 to %d", path,
                         roster->count, MOST_STUDENTS));
}

static bool can_print(Error *error)
{
    char *program = search_path("weasyprint", NULL);
    bool is_found = program != NULL;
    free(program);
    return is_found || FAIL(error, "the papers need weasyprint. Run `make setup exam`");
}

int command_exam(int count, char **words)
{
    ExamCall call = {.level = "2"};
    Exam exam = {.title = "CUDA Memory Labs: exam"};
    Roster roster = {0};
    Error error;
    int status = 0;
    if (!parse(count, words, &call, &exam, &error) ||
        (!call.help && (!plan(&call, &exam, &error) || !enrol(call.roster, &roster, &error))))
        status = EXIT_WRONG_CALL;
    if (!status && !call.help) {
        exam.title = names_clean(&roster.pool, exam.title);
        printf("Papers to make: %zu. Questions on each: %zu.\n", roster.count, exam.question_count);
        status = can_print(&error) && exam_write(&exam, &roster, &error) ? 0 : EXIT_NOT_GRADED;
    }
    if (!status && !call.help)
        printf("Print %s/papers.pdf. The rest of that folder is for staff only: see key.pdf.\n",
               exam.folder);
    roster_free(&roster);
    return status ? options_complain(status, &error) : 0;
}
