#include "class/model/assignment.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "base/memory.h"
#include "class/support/command.h"

enum { RUBRIC_FORMAT = 1 };

static const char *text_of(Assignment *assignment, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return pool_string(&assignment->pool, text ? text : "");
}

static bool unpack(const json_t *root, Assignment *assignment)
{
    assignment->lab = text_of(assignment, root, "lab");
    assignment->title = text_of(assignment, root, "title");
    assignment->file = text_of(assignment, root, "file");
    assignment->stem =
        pool_slice(&assignment->pool, assignment->file, strcspn(assignment->file, "."));
    assignment->stamp = text_of(assignment, root, "stamp");
    assignment->total = json_number_value(json_object_get(root, "total"));
    const json_t *checks = json_object_get(root, "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        *APPEND(assignment->checks, assignment->check_count) =
            (AssignmentCheck){text_of(assignment, check, "id"), text_of(assignment, check, "title"),
                              json_number_value(json_object_get(check, "max_score"))};
    }
    const json_t *questions = json_object_get(root, "questions");
    for (size_t i = 0; i < json_array_size(questions); i++) {
        const json_t *question = json_array_get(questions, i);
        *APPEND(assignment->questions, assignment->question_count) = (AssignmentQuestion){
            text_of(assignment, question, "id"), text_of(assignment, question, "text"),
            json_is_true(json_object_get(question, "written"))};
    }
    assignment->expects_student = json_is_true(json_object_get(root, "expects_student"));
    Text others = {0};
    const char *lab;
    json_t *stem;
    json_object_foreach(json_object_get(root, "stems"), lab,
                        stem) if (strcmp(lab, assignment->lab) != 0 && json_is_string(stem))
        text_addf(&others, "%s %s\n", lab, json_string_value(stem));
    assignment->others = pool_keep(&assignment->pool, text_take(&others));
    return json_integer_value(json_object_get(root, "format")) == RUBRIC_FORMAT &&
           *assignment->lab && *assignment->stem && *assignment->stamp && assignment->total > 0;
}

int assignment_load(const char *lab, const char *course, Assignment *assignment, Error *error)
{
    *assignment = (Assignment){0};
    Pool *pool = &assignment->pool;
    assignment->labcheck = pool_keep(pool, home_program("labcheck"));
    assignment->course = pool_string(pool, course);
    Command command = {0};
    COMMAND_ADD(&command, assignment->labcheck, "rubric", lab, "--json", "-");
    if (*course)
        COMMAND_ADD(&command, "--course", course);
    CommandResult answer = command_run(&command, NULL, pool);
    if (answer.status == EXIT_WRONG_CALL) {
        const char *said = text_trim(pool_string(pool, answer.err));
        error_format(error, "%s", said + (text_starts_with(said, "labcheck: ") ? 10 : 0));
        return EXIT_WRONG_CALL;
    }
    json_t *root = json_loads(answer.out, 0, NULL);
    bool understood = unpack(root, assignment);
    json_decref(root);
    if (answer.status != 0)
        error_format(error, "%s", command_failure("labcheck", &answer, pool));
    else if (!understood)
        error_format(error, "cannot read the rubric of %s: is it of another release?",
                     assignment->labcheck);
    return answer.status == 0 && understood ? 0 : EXIT_NOT_GRADED;
}

void assignment_free(Assignment *assignment)
{
    free(assignment->checks);
    free(assignment->questions);
    pool_free(&assignment->pool);
    *assignment = (Assignment){0};
}
