#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32, OPERAND = 1, FIRST_OPTION = 256, HELP_COLUMN = 26, LINE_COLUMNS = 96 };

bool options_parse(int count, char **words, const Option *table, int most_operands,
                   Operands *operands, Error *error)
{
    struct option known[MOST_OPTIONS + 2] = {{"help", optional_argument, NULL, 'h'}};
    for (int i = 0; i < MOST_OPTIONS && table[i].name; i++)
        known[i + 1] =
            (struct option){table[i].name + 2, table[i].flag ? no_argument : required_argument,
                            NULL, FIRST_OPTION + i};
    *operands = (Operands){0};
    optind = opterr = 0;
    for (int found, at = 0; (found = getopt_long(count + 1, words - 1, "-:h", known, NULL)) != -1;
         at = optind - 1) {
        if (found == 'h')
            operands->help = optarg ? optarg : "";
        else if (found == OPERAND && operands->count < most_operands)
            operands->items[operands->count++] = optarg;
        else if (found == OPERAND)
            return FAIL(error, "unexpected argument '%s'; --help shows the usage", optarg);
        else if (found < FIRST_OPTION && optopt >= FIRST_OPTION)
            return FAIL(error, found == ':' ? "%s needs a value" : "%s takes no value",
                        table[optopt - FIRST_OPTION].name);
        else if (found < FIRST_OPTION)
            return FAIL(error, "unknown option %s; --help lists the options", words[at]);
        else if (table[found - FIRST_OPTION].flag)
            *table[found - FIRST_OPTION].flag = true;
        else
            *table[found - FIRST_OPTION].value = optarg;
    }
    operands->rest = words + optind - 1;
    operands->rest_count = count + 1 - optind;
    return true;
}

static void print_escaped(const char *text, char special)
{
    for (; *text; text++)
        printf(*text == special ? "\\%c" : "%c", *text);
}

static void print_plain(const char *call, const char *help)
{
    int column = printf("  %-*s", HELP_COLUMN - 3, call);
    for (size_t length; *help; help += length + (help[length] == ' ')) {
        length = strcspn(help, " ");
        if (column + (int)length >= LINE_COLUMNS)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", (int)length, help);
    }
    putchar('\n');
}

void options_print_help(const char *form, const char *before, const Option *table,
                        const char *after)
{
    bool is_man = strcmp(form, "man") == 0, is_markdown = strcmp(form, "markdown") == 0,
         has_variables = false;
    for (const Option *option = table; option->name; option++)
        has_variables |= option->variable != NULL;
    if (is_markdown)
        fputs(has_variables ? "| Option | After `make` | Meaning |\n|---|---|---|\n"
                            : "| Option | Meaning |\n|---|---|\n",
              stdout);
    else if (!is_man)
        fputs(before, stdout);
    for (const Option *option = table; option->name; option++) {
        char call[64];
        TEXT_SET(call, "%s%s%s", option->name, option->argument ? " " : "",
                 option->argument ? option->argument : "");
        if (is_man) {
            fputs(".TP\n.B ", stdout);
            print_escaped(call, '-');
            putchar('\n');
            print_escaped(option->help, '-');
            putchar('\n');
        } else if (is_markdown) {
            fputs("| `", stdout);
            print_escaped(call, '|');
            fputs("` |", stdout);
            if (has_variables)
                printf(option->variable ? " `%s` |" : " |", option->variable);
            printf(" %s |\n", option->help);
        } else {
            print_plain(call, option->help);
        }
    }
    if (!is_man && !is_markdown)
        fputs(after, stdout);
}

bool options_number(const char *name, const char *value, uint64_t least, uint64_t most,
                    uint64_t *number, Error *error)
{
    char *end;
    errno = 0;
    *number = strtoull(value, &end, 10);
    if (isdigit((unsigned char)*value) && !*end && !errno && *number >= least && *number <= most)
        return true;
    return FAIL(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                least, most, value);
}

bool options_choice(const char *name, const char *value, const char *const *choices, int *index,
                    Error *error)
{
    for (*index = 0; choices[*index]; ++*index)
        if (strcmp(choices[*index], value) == 0)
            return true;
    Text list = {0};
    for (int i = 0; choices[i]; i++)
        text_addf(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    error_format(error, "%s takes %s, not '%s'", name, text_string(&list), value);
    text_free(&list);
    return false;
}

int options_complain(int status, const Error *error)
{
    Text message = {0};
    text_add_printable(&message, error->message, strlen(error->message));
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, text_string(&message));
    text_free(&message);
    return status;
}
