/* options.h: reads a command line against a table of options.
 *
 * The table is also the only description of them. --help prints it, and `make docs` copies it into
 * the man pages and docs/, through --help=man and --help=markdown. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H
#include <stdint.h>

#include "base/error.h"

/* Exactly one of the two targets is set. A value follows as the next word, or after "=". */
typedef struct {
    const char *name;     /* "--seed"; NULL ends the table */
    const char *argument; /* "N"; NULL for a flag */
    const char *variable; /* what stands for it after `make`, such as "SEED="; or NULL */
    const char *help;     /* whole sentences */
    const char **value;
    bool *flag;
} Option;

enum { OPTIONS_MOST_OPERANDS = 256 };

typedef struct {
    const char *items[OPTIONS_MOST_OPERANDS]; /* the words that are not options; NULL after them */
    int count;
    char **rest; /* the words after "--" */
    int rest_count;
    const char *help; /* NULL; or "", "man" or "markdown" if that was asked for */
} Operands;

/* The word before `words` must exist, as it does in argv. */
bool options_parse(int count, char **words, const Option *table, int most_operands,
                   Operands *operands, Error *error);
/* Prints the table in that form. The plain one stands between the two texts. */
void options_print_help(const char *form, const char *before, const Option *table,
                        const char *after);
bool options_number(const char *name, const char *value, uint64_t least, uint64_t most,
                    uint64_t *number, Error *error);
/* Finds the value among `choices`, which ends with NULL. */
bool options_choice(const char *name, const char *value, const char *const *choices, int *index,
                    Error *error);

/* Prints "program: message" to standard error and returns the status. */
int options_complain(int status, const Error *error);

#endif
