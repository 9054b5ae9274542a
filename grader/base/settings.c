#include "base/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/unicode.h"

enum { LARGEST_FILE_BYTES = 1 << 18 };

typedef struct {
    SettingTaker *take;
    void *context;
    const char *section;
    Setting *seen;
    size_t seen_count;
} Parser;

static char *without_quotes(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || (*value != '"' && *value != '\'') || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static char *in_lower_case(char *key)
{
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

static bool take_setting(Parser *parser, const Setting *setting, Error *error)
{
    for (size_t i = 0; i < parser->seen_count; i++)
        if (strcmp(parser->seen[i].key, setting->key) == 0 &&
            strcasecmp(parser->seen[i].section, setting->section) == 0)
            return FAIL(error, "%s is set twice", setting->key);
    *APPEND(parser->seen, parser->seen_count) = *setting;
    if (*setting->section || strcmp(setting->key, "format") != 0)
        return parser->take(parser->context, setting, error);
    double format;
    return setting_number(setting, 1e9, &format, error) &&
           (format <= SETTINGS_FORMAT ||
            FAIL(error, "format %s comes from a later release: upgrade the grader",
                 setting->value));
}

static bool parse_line(Parser *parser, char *line, Error *error)
{
    line[strcspn(line, "#")] = '\0';
    line = text_trim(line);
    if (!*line)
        return true;
    if (*line == '[' && text_ends_with(line, "]")) {
        line[strlen(line) - 1] = '\0';
        parser->section = text_trim(line + 1);
        return true;
    }
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return FAIL(error, "expected `key = value` or `[section]`, not '%s'", line);
    *equals = '\0';
    Setting setting = {parser->section, in_lower_case(text_trim(line)),
                       without_quotes(text_trim(equals + 1))};
    return take_setting(parser, &setting, error);
}

bool settings_parse(const char *name, const char *bytes, size_t length, SettingTaker *take,
                    void *context, Error *error)
{
    Text text = {0};
    unicode_normalise(&text, bytes, length);
    bool parsed = strlen(text_string(&text)) == text.length || FAIL(error, "%s is not text", name);
    /* Text pasted from a page brings no-break spaces along. */
    for (char *space = text.data; space && (space = strstr(space, "\xc2\xa0"));)
        memset(space, ' ', 2);
    Parser parser = {.take = take, .context = context, .section = ""};
    char *rest = text.data;
    for (int number = 1; parsed && rest; number++) {
        Error reason;
        parsed = parse_line(&parser, strsep(&rest, "\n"), &reason) ||
                 FAIL(error, "%s:%d: %s", name, number, reason.message);
    }
    free(parser.seen);
    text_free(&text);
    return parsed;
}

bool settings_read(const char *path, SettingTaker *take, void *context, Error *error)
{
    Text file = {0};
    bool read = file_read(path, LARGEST_FILE_BYTES, &file, error) &&
                settings_parse(path, text_string(&file), file.length, take, context, error);
    text_free(&file);
    return read;
}

bool setting_number(const Setting *setting, double most, double *number, Error *error)
{
    char *digits = memory_string(setting->value), *comma = strchr(digits, ','), *end;
    if (comma)
        *comma = '.';
    *number = strtod(digits, &end);
    bool valid = *digits && !*end && !digits[strspn(digits, "0123456789.")] && *number <= most;
    free(digits);
    return valid || FAIL(error, "%s takes a number from 0 to %g, not '%s'", setting->key, most,
                         setting->value);
}

bool setting_switch(const Setting *setting, bool *is_on, Error *error)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(setting->value, words[i]) == 0) {
            *is_on = i % 2;
            return true;
        }
    }
    return FAIL(error, "%s is on or off, not '%s'", setting->key, setting->value);
}
