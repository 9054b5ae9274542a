/* settings.h: reads files of `key = value` lines under `[section]` headings, with `#` comments. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H
#include "base/error.h"

enum { SETTINGS_FORMAT = 1 };

typedef struct {
    const char *section; /* "" before the first heading */
    const char *key, *value;
} Setting;

/* Takes one setting, or says what is wrong with it. */
typedef bool SettingTaker(void *context, const Setting *setting, Error *error);

/* Handles the `format` key itself, and refuses a key that is set twice. An error starts with
 * "name:line: ". */
bool settings_parse(const char *name, const char *bytes, size_t length, SettingTaker *take,
                    void *context, Error *error);
bool settings_read(const char *path, SettingTaker *take, void *context, Error *error);

/* A decimal number from 0 to `most`, with a point or a comma. */
bool setting_number(const Setting *setting, double most, double *number, Error *error);
/* On or off, which may also be written as yes or no, and as true or false. */
bool setting_switch(const Setting *setting, bool *is_on, Error *error);

#endif
