/* main.c: picks labcheck's command. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/exit_status.h"
#include "base/memory.h"
#include "base/version.h"
#include "cli/labcheck/commands.h"
#include "cli/options.h"

static const struct {
    const char *name;
    int (*run)(int count, char **words);
} commands[] = {
    {"run", command_run},         {"explain", command_explain},     {"rubric", command_rubric},
    {"doctor", command_doctor},   {"calibrate", command_calibrate}, {"sass", command_sass},
    {"status", command_status},   {"questions", command_questions}, {"drill", command_drill},
    {"inspect", command_inspect},
};

static bool has_word(int count, char **words, const char *wanted)
{
    for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], wanted) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    /* All of their words are for another program, --help and --version too. */
    if (argc > 0 && text_ends_with(argv[0], "nvcc"))
        return command_nvcc(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "nvcc") == 0)
        return command_nvcc(argc - 2, argv + 2);
    if (argc > 3 && strcmp(argv[1], "start") == 0)
        return command_start(argc - 2, argv + 2);
    if (argc < 2)
        return options_complain(
            EXIT_WRONG_CALL, &(Error){"Usage: labcheck LAB [FILE] [OPTION...]; --help says more"});
    bool asks_for_help = has_word(argc, argv, "--help") || has_word(argc, argv, "-h");
    bool has_own_help = strcmp(argv[1], "run") == 0 || strcmp(argv[1], "sass") == 0 ||
                        strcmp(argv[1], "drill") == 0;
    if (strcmp(argv[1], "help") == 0 || (asks_for_help && !has_own_help))
        return command_grade(1, (char *[]){argv[0], "--help", NULL} + 1);
    if (has_word(argc, argv, "--version")) {
        puts("labcheck " LABS_VERSION);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 2, argv + 2);
    return command_grade(argc - 1, argv + 1);
}
