#include "report/json.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

#define LARGEST_EXACT_COUNT (UINT64_C(1) << 53)

static void add_quoted(Text *out, const char *string)
{
    text_add(out, "\"");
    for (size_t left = strlen(string); left > 0;) {
        uint32_t code;
        size_t used = text_read_character(string, left, &code);
        if (code == '"' || code == '\\')
            text_addf(out, "\\%c", (char)code);
        else if (code == '\n' || code == '\t')
            text_add(out, code == '\n' ? "\\n" : "\\t");
        else if (code < 0x20 || (code >= 0x7f && code < 0xa0))
            text_addf(out, "\\u%04" PRIx32, code);
        else if (code == TEXT_NO_CHARACTER)
            text_add(out, "\\ufffd");
        else
            text_add_bytes(out, string, used);
        string += used;
        left -= used;
    }
    text_add(out, "\"");
}

static void break_line(const Json *json)
{
    text_addf(json->out, "\n%*s", 2 * json->depth, "");
}

static void begin_value(Json *json, const char *key)
{
    if (json->has_items)
        text_add(json->out, json->one_line_depth ? ", " : ",");
    if (json->depth > 0 && !json->one_line_depth)
        break_line(json);
    if (key) {
        add_quoted(json->out, key);
        text_add(json->out, ": ");
    }
    json->has_items = true;
}

static void open_container(Json *json, const char *key, const char brackets[2])
{
    assert(json->depth < JSON_MOST_DEPTH);
    begin_value(json, key);
    text_add_bytes(json->out, &brackets[0], 1);
    json->closers[json->depth++] = brackets[1];
    json->has_items = false;
}

void json_begin_object(Json *json, const char *key)
{
    open_container(json, key, "{}");
}

void json_begin_array(Json *json, const char *key)
{
    open_container(json, key, "[]");
}

void json_one_line(Json *json)
{
    if (!json->one_line_depth)
        json->one_line_depth = json->depth;
}

void json_end(Json *json)
{
    assert(json->depth > 0);
    json->depth--;
    if (json->has_items && !json->one_line_depth)
        break_line(json);
    text_add_bytes(json->out, &json->closers[json->depth], 1);
    if (json->one_line_depth > json->depth)
        json->one_line_depth = 0;
    json->has_items = true;
    if (json->depth == 0)
        text_add(json->out, "\n");
}

void json_put_string(Json *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (value)
        add_quoted(json->out, value);
    else
        text_add(json->out, "null");
}

void json_put_number(Json *json, const char *key, double value)
{
    char digits[32] = "null";
    for (int precision = 15; isfinite(value) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    begin_value(json, key);
    text_add(json->out, digits);
}

void json_put_count(Json *json, const char *key, uint64_t value)
{
    const char *quote = value > LARGEST_EXACT_COUNT ? "\"" : "";
    begin_value(json, key);
    text_addf(json->out, "%s%" PRIu64 "%s", quote, value, quote);
}

void json_put_boolean(Json *json, const char *key, bool value)
{
    begin_value(json, key);
    text_add(json->out, value ? "true" : "false");
}

void json_put_written(Json *json, const char *key, const char *value)
{
    begin_value(json, key);
    text_add(json->out, value);
}
