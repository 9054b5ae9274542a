/* request.h: labgrade's command line. */
#ifndef CLI_LABGRADE_REQUEST_H
#define CLI_LABGRADE_REQUEST_H
#include <stdint.h>

#include "class/model/class_run.h"
#include "cli/options.h"

/* A string is NULL if its option was not given. */
typedef struct {
    const char *lab, *submissions, *out;
    const char *gradebook, *column, *course, *written, *pending, *only, *release;
    const char *device;
    bool has_seed;
    uint64_t seed;
    size_t jobs;
    const char *folders[OPTIONS_MOST_OPERANDS + 1]; /* of `labgrade term`; NULL after them */
    bool is_term;
    bool forget, show_seed, slurm, help, version;
    char **sbatch_options;
    int sbatch_option_count;
} CommandLine;

/* Prints the help, if that is asked for. */
bool request_parse(int count, char **words, CommandLine *request, Error *error);

/* exam.c. Takes the words after `labgrade exam`, and returns the exit status. */
int command_exam(int count, char **words);

#endif
