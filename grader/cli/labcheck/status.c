/* status.c: `labcheck status`, which grades every lab and gives each a row. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/grade.h"
#include "report/reports.h"

static int show_lab(const Setup *setup, uint64_t seed, const StudentId *student, Error *error)
{
    char *path = setup_own_file(setup->lab);
    const GradeRequest request = {.lab = setup->lab,
                                  .path = path,
                                  .course = &setup->course,
                                  .calibration = &setup->calibration,
                                  .device = USE_SIMULATOR_ONLY,
                                  .seed = seed,
                                  .student = *student,
                                  .jobs = setup_usual_jobs()};
    Result result;
    Array no_picture;
    Text row = {0};
    grade_file(&request, &result, &no_picture, error); /* a missing file is a row like any other */
    terminal_status(&result, &(Terminal){&row, terminal_wants_colour(STDOUT_FILENO)});
    int status = deliver(&row, "-", error) ? setup_exit_status(&result)
                                           : options_complain(EXIT_NOT_GRADED, error);
    result_free(&result);
    free(path);
    return status;
}

int command_status(int count, char **words)
{
    const char *course = NULL, *seed_text = "1", *typed_id = NULL;
    const Option table[] = {{"--seed", .value = &seed_text},
                            {"--student", .value = &typed_id},
                            {"--course", .value = &course},
                            {0}};
    Operands operands;
    Error error;
    uint64_t seed;
    StudentId student;
    if (!options_parse(count, words, table, 0, &operands, &error) ||
        !quiz_read_id(typed_id, &student, &error) ||
        !options_number("--seed", seed_text, 0, UINT64_MAX, &seed, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    setenv("NVDISASM", "none", 1); /* a row shows no machine code */
    size_t lab_count;
    const Lab *const *labs = lab_all(&lab_count);
    int worst = EXIT_ALL_POINTS;
    for (size_t i = 0; i < lab_count; i++) {
        Setup setup;
        bool is_open = setup_open(&setup, labs[i]->name, course, &error);
        int status = is_open ? show_lab(&setup, seed, &student, &error) : EXIT_WRONG_CALL;
        setup_close(&setup);
        if (!is_open)
            return options_complain(status, &error);
        worst = status > worst ? status : worst;
    }
    return worst;
}
