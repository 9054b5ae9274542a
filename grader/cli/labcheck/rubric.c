/* rubric.c: `labcheck rubric LAB`. */
#include "lab/rubric.h"

#include <unistd.h>

#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"

int command_rubric(int count, char **words)
{
    const char *course = NULL, *json = NULL, *typed_id = NULL;
    bool markdown = false;
    const Option table[] = {{"--course", .value = &course},
                            {"--json", .value = &json},
                            {"--student", .value = &typed_id},
                            {"--markdown", .flag = &markdown},
                            {0}};
    Operands operands;
    Error error;
    Setup setup = {0};
    StudentId student;
    if (!options_parse(count, words, table, 1, &operands, &error) ||
        !quiz_read_id(typed_id, &student, &error) ||
        !setup_open(&setup, operands.items[0], course, &error)) {
        setup_close(&setup);
        return options_complain(EXIT_WRONG_CALL, &error);
    }
    const Quiz quiz = quiz_choose(setup.lab, &setup.course, &student, NULL);
    Text text = {0};
    if (json)
        rubric_json(setup.lab, &setup.course, &quiz, &setup.calibration, &text);
    else if (markdown)
        rubric_markdown(setup.lab, &setup.course, &quiz, &text);
    else
        rubric_text(setup.lab, &setup.course, &quiz,
                    &(Terminal){&text, terminal_wants_colour(STDOUT_FILENO)});
    setup_close(&setup);
    return deliver(&text, json ? json : "-", &error) ? 0
                                                     : options_complain(EXIT_NOT_GRADED, &error);
}
