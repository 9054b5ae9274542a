/* json.h: writes JSON onto a Text. Whatever it is given, the output is valid JSON in UTF-8.
 *
 *     Json json = {.out = &text};
 *     json_begin_object(&json, NULL);
 *     json_put_string(&json, "lab", "lab3");
 *     json_end(&json);
 *
 * Every value takes its key, which is NULL inside an array and at the top. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H
#include <stdint.h>

#include "base/text.h"

enum { JSON_MOST_DEPTH = 16 };

typedef struct {
    Text *out;
    /* The rest is the writer's own, and starts as zeros. */
    char closers[JSON_MOST_DEPTH];
    int depth;
    int one_line_depth; /* from this depth on there are no line breaks; 0 if there are */
    bool has_items;
} Json;

void json_begin_object(Json *json, const char *key);
void json_begin_array(Json *json, const char *key);
void json_one_line(Json *json); /* keeps the object or array just opened on one line */
void json_end(Json *json);      /* closes the innermost; the outermost ends with a newline */

/* Bytes that are not UTF-8 become U+FFFD. NULL becomes null. */
void json_put_string(Json *json, const char *key, const char *value);
/* With the fewest digits that read back the same. NaN and infinities become null. */
void json_put_number(Json *json, const char *key, double value);
/* Above 2^53, where many readers would round a number, it is written as a string of digits. */
void json_put_count(Json *json, const char *key, uint64_t value);
void json_put_boolean(Json *json, const char *key, bool value);
void json_put_written(Json *json, const char *key, const char *value); /* that is JSON already */

#endif
