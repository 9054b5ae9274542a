#include "class/result_reader.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/base64.h"
#include "base/file.h"
#include "base/memory.h"
#include "result/fields.h"

enum { MOST_FILE_BYTES = 64 << 20 };

/* Each read_ function below is true if the value was good, or absent and optional. */
typedef bool ItemReader(const json_t *item, Result *result, Error *error);

static bool read_int(const json_t *value, int *out)
{
    json_int_t number = json_integer_value(value);
    *out = (int)number;
    return json_is_integer(value) && number >= INT_MIN && number <= INT_MAX;
}

static bool read_count(const json_t *value, uint64_t *out)
{
    const char *digits = json_string_value(value);
    if (!digits) {
        *out = (uint64_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    }
    errno = 0;
    *out = strtoull(digits, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")] && errno == 0;
}

static bool read_text(const json_t *value, char *out, size_t size)
{
    if (json_is_string(value))
        text_fit(out, size, "%s", json_string_value(value));
    return json_is_string(value);
}

static bool read_choice(const json_t *value, const Field *field, int *out)
{
    for (*out = 0; json_is_string(value) && (size_t)*out < field->size; ++*out)
        if (strcmp(json_string_value(value), field->names[*out]) == 0)
            return true;
    return false;
}

static bool read_position(const json_t *object, const json_t *value, Position *out)
{
    const char *header = json_string_value(json_object_get(object, "file"));
    bool is_good = read_int(value, out);
    *out = position_at(header ? header : "", *out);
    return is_good;
}

static bool read_value(const json_t *object, const json_t *value, const Field *field, void *out)
{
    switch (field->type) {
    case FIELD_POSITION: return read_position(object, value, out);
    case FIELD_TEXT: return read_text(value, out, field->size);
    case FIELD_INT: return read_int(value, out);
    case FIELD_COUNT: return read_count(value, out);
    case FIELD_CHOICE: return read_choice(value, field, out);
    case FIELD_NUMBER: *(double *)out = json_number_value(value); return json_is_number(value);
    case FIELD_BOOL: *(bool *)out = json_is_true(value); return json_is_boolean(value);
    case FIELD_STRING:
        if (json_is_string(value))
            *(char **)out = memory_string(json_string_value(value));
        return json_is_string(value);
    }
    return false;
}

static bool bad(const char *key, Error *error)
{
    return FAIL(error, "\"%s\" is missing or malformed", key);
}

static bool read_fields(const json_t *object, const Field *fields, void *record, Error *error)
{
    if (!json_is_object(object))
        return FAIL(error, "an object with \"%s\" was expected", fields->key);
    for (const Field *field = fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);
        bool left_out = !field->required && (!value || json_is_null(value));
        if (!left_out && !read_value(object, value, field, (char *)record + field->offset))
            return bad(field->key, error);
    }
    return true;
}

static bool read_check(const json_t *item, Result *result, Error *error)
{
    CheckResult *check = APPEND(result->checks, result->check_count);
    if (!read_fields(item, check_fields, check, error))
        return false;
    return (check->score >= 0 && check->score <= check->max_score) ||
           FAIL(error, "check \"%s\" has %g of %g points", check->id, check->score,
                check->max_score);
}

static bool read_finding(const json_t *item, Result *result, Error *error)
{
    const char *id = json_string_value(json_object_get(item, "id"));
    Finding finding = {.count = 1};
    if (!id)
        return bad("id", error);
    if (!read_fields(item, finding_fields, &finding, error))
        return false;
    /* A later release may add kinds of finding without changing the format. */
    if (finding_from_name(id, &finding.id))
        *APPEND(result->findings.items, result->findings.count) = finding;
    else
        result_add_note(result, "%s, %s: %s", id, position_words(finding.line).text,
                        finding.message);
    return true;
}

static bool read_header(const json_t *item, Result *result, Error *error)
{
    return read_fields(item, header_fields, APPEND(result->headers.items, result->headers.count),
                       error);
}

static bool read_answer(const json_t *item, Result *result, Error *error)
{
    return read_fields(item, answer_fields, APPEND(result->answers, result->answer_count), error);
}

static bool read_timing(const json_t *item, Result *result, Error *error)
{
    return read_fields(item, timing_fields, APPEND(result->timings, result->timing_count), error);
}

static bool read_sweep_row(const json_t *item, Result *result, Error *error)
{
    return read_fields(item, sweep_fields, APPEND(result->sweep, result->sweep_count), error);
}

static bool read_note(const json_t *item, Result *result, Error *error)
{
    if (!json_is_string(item))
        return bad("notes", error);
    *APPEND(result->notes, result->note_count) = memory_string(json_string_value(item));
    return true;
}

static bool read_traffic(const json_t *item, LineTable *lines, Error *error)
{
    LineTraffic line = {0};
    if (!read_fields(item, line_fields, &line, error))
        return false;
    for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        const json_t *counts = json_object_get(item, access_ids[kind]);
        if (counts && !read_fields(counts, access_fields, &line.traffic.access[kind], error))
            return false;
    }
    traffic_add_line(lines, line.line, &line.traffic);
    return true;
}

static bool read_line(const json_t *item, Result *result, Error *error)
{
    return read_traffic(item, &result->lines, error);
}

static bool read_kernel(const json_t *item, Result *result, Error *error)
{
    KernelResult *kernel = APPEND(result->kernels, result->kernel_count);
    const json_t *lines = json_object_get(item, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (!read_traffic(json_array_get(lines, i), &kernel->lines, error))
            return false;
    return read_fields(item, kernel_fields, kernel, error);
}

static bool read_lists(const json_t *root, Result *result, Error *error)
{
    static const struct {
        const char *key;
        ItemReader *read;
    } lists[] = {
        {"notes", read_note},      {"checks", read_check},   {"findings", read_finding},
        {"kernels", read_kernel},  {"answers", read_answer}, {"timings", read_timing},
        {"sweep", read_sweep_row}, {"lines", read_line},     {"headers", read_header},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(root, lists[i].key);
        if (list && !json_is_array(list))
            return bad(lists[i].key, error);
        for (size_t at = 0; at < json_array_size(list); at++)
            if (!lists[i].read(json_array_get(list, at), result, error))
                return false;
    }
    return true;
}

/* Early results of format 1 do not say what each question is worth. */
static void add_missing_answer_points(const json_t *root, Result *result)
{
    if (!json_object_get(json_array_get(json_object_get(root, "answers"), 0), "points"))
        result_share_answer_points(result);
}

static bool read_bank_access(const json_t *object, BankAccess *access, Error *error)
{
    if (!object)
        return true;
    const json_t *offsets = json_object_get(object, "offsets");
    for (size_t lane = 0; lane < COUNT_OF(access->offsets); lane++)
        if (!read_int(json_array_get(offsets, lane), &access->offsets[lane]))
            return bad("offsets", error);
    return read_fields(object, bank_fields, access, error);
}

static bool read_cell(const json_t *cell, Mismatch *mismatch, int row, int column)
{
    const size_t size = sizeof mismatch->expected[0][0];
    mismatch->wrong[row][column] = json_is_true(json_object_get(cell, "wrong"));
    return read_text(json_object_get(cell, "expected"), mismatch->expected[row][column], size) &&
           read_text(json_object_get(cell, "actual"), mismatch->actual[row][column], size);
}

static int size_up_to(const json_t *array, size_t most)
{
    return (int)(json_array_size(array) < most ? json_array_size(array) : most);
}

static bool read_mismatch(const json_t *object, Mismatch *mismatch, Error *error)
{
    if (!object)
        return true;
    const json_t *window = json_object_get(object, "window");
    mismatch->rows = size_up_to(window, WINDOW_ROWS);
    mismatch->columns = size_up_to(json_array_get(window, 0), WINDOW_COLUMNS);
    for (int row = 0; row < mismatch->rows; row++) {
        const json_t *cells = json_array_get(window, (size_t)row);
        for (int column = 0; column < mismatch->columns; column++)
            if (!read_cell(json_array_get(cells, (size_t)column), mismatch, row, column))
                return bad("window", error);
    }
    return read_fields(object, mismatch_fields, mismatch, error);
}

static bool read_picture(const json_t *pictures, const char *key, Picture *picture, Error *error)
{
    const json_t *object = json_object_get(pictures, key);
    if (!object)
        return true;
    const char *encoded = json_string_value(json_object_get(object, "pixels"));
    Text pixels = {0};
    bool good = read_int(json_object_get(object, "width"), &picture->width) &&
                read_int(json_object_get(object, "height"), &picture->height) &&
                picture->width > 0 && picture->height > 0 && encoded &&
                base64_decode(&pixels, encoded) &&
                pixels.length == (size_t)picture->width * (size_t)picture->height;
    picture->pixels = (unsigned char *)text_take(&pixels);
    return good || bad(key, error);
}

static bool read_pictures(const json_t *object, Pictures *pictures, Error *error)
{
    read_text(json_object_get(object, "case"), pictures->case_name, sizeof pictures->case_name);
    return read_picture(object, "expected", &pictures->expected, error) &&
           read_picture(object, "actual", &pictures->actual, error) &&
           read_picture(object, "difference", &pictures->difference, error);
}

static bool check_format(const json_t *root, Error *error)
{
    int format;
    if (!read_int(json_object_get(root, "format"), &format) || format < 1)
        return bad("format", error);
    return format <= RESULT_FORMAT ||
           FAIL(error, "it has format %d, and this release reads only up to %d", format,
                RESULT_FORMAT);
}

static bool read_status(const json_t *root, Result *result, Error *error)
{
    const char *status = json_string_value(json_object_get(root, "status"));
    if (status && strcmp(status, "not-graded") == 0 && result_is_graded(result))
        TEXT_SET(result->not_graded_reason, "no reason was recorded");
    const char *implied = result_is_graded(result) ? "graded" : "not-graded";
    return (status && strcmp(status, implied) == 0) || bad("status", error);
}

/* Points are taken from the checks, so an edited total would otherwise be ignored in silence. */
static bool check_total(const json_t *root, const char *key, double sum, Error *error)
{
    const json_t *value = json_object_get(root, key);
    if (!json_is_number(value))
        return bad(key, error);
    return fabs(json_number_value(value) - sum) < 0.005 ||
           FAIL(error, "\"%s\" is %g, but the checks add up to %g", key, json_number_value(value),
                sum);
}

static bool check_totals(const json_t *root, Totals totals, Error *error)
{
    return check_total(root, "score", totals.score, error) &&
           check_total(root, "max_score", totals.max_score, error) &&
           check_total(root, "pending", totals.pending, error);
}

static bool read_root(const json_t *root, Result *result, Error *error)
{
    return check_format(root, error) &&
           (read_text(json_object_get(root, "lab"), result->lab, sizeof result->lab) ||
            bad("lab", error)) &&
           read_fields(root, result_fields, result, error) &&
           read_fields(root, result_text_fields, result, error) &&
           read_status(root, result, error) && read_lists(root, result, error) &&
           check_totals(root, result_totals(result), error) &&
           read_bank_access(json_object_get(root, "bank_access"), &result->bank_access, error) &&
           read_mismatch(json_object_get(root, "mismatch"), &result->mismatch, error) &&
           read_pictures(json_object_get(root, "pictures"), &result->pictures, error);
}

static bool read_json(const Text *text, Result *result, Error *error)
{
    json_error_t syntax;
    json_t *root = json_loadb(text_string(text), text->length, JSON_REJECT_DUPLICATES, &syntax);
    if (!root)
        return FAIL(error, "line %d: %s", syntax.line, syntax.text);
    bool done = read_root(root, result, error);
    if (done)
        add_missing_answer_points(root, result);
    json_decref(root);
    return done;
}

bool result_read(const char *path, Result *result, Error *error)
{
    *result = (Result){0};
    Text text = {0};
    Error cause;
    bool done = file_read(path, MOST_FILE_BYTES, &text, error) &&
                (read_json(&text, result, &cause) ||
                 FAIL(error, "%s is not a usable result: %s", path, cause.message));
    text_free(&text);
    if (!done)
        result_free(result);
    return done;
}
