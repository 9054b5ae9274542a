#include "report/reports.h"

#include <math.h>

#include "base/base64.h"
#include "base/memory.h"
#include "result/fields.h"

void json_position(Json *json, const char *key, Position position)
{
    json_put_number(json, key, position_line(position));
    if (*position_header(position))
        json_put_string(json, "file", position_header(position));
}

static void write_field(Json *json, const Field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT: json_put_string(json, field->key, value); break;
    case FIELD_STRING: json_put_string(json, field->key, *(char *const *)value); break;
    case FIELD_INT: json_put_number(json, field->key, *(const int *)value); break;
    case FIELD_COUNT: json_put_count(json, field->key, *(const uint64_t *)value); break;
    case FIELD_NUMBER: json_put_number(json, field->key, *(const double *)value); break;
    case FIELD_BOOL: json_put_boolean(json, field->key, *(const bool *)value); break;
    case FIELD_POSITION: json_position(json, field->key, *(const Position *)value); break;
    case FIELD_CHOICE: json_put_string(json, field->key, field->names[*(const int *)value]); break;
    }
}

static void write_fields(Json *json, const Field *fields, const void *record)
{
    for (const Field *field = fields; field->key; field++)
        write_field(json, field, (const char *)record + field->offset);
}

static void open_row(Json *json, const char *key)
{
    json_begin_object(json, key);
    json_one_line(json);
}

static void write_records(Json *json, const char *key, const Field *fields, const void *records,
                          size_t count, size_t record_bytes)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        open_row(json, NULL);
        write_fields(json, fields, (const char *)records + i * record_bytes);
        json_end(json);
    }
    json_end(json);
}

#define WRITE_RECORDS(json, key, fields, records, count) \
    write_records(json, key, fields, records, count, sizeof *(records))

void json_findings(Json *json, const FindingList *findings)
{
    json_begin_array(json, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        open_row(json, NULL);
        json_put_string(json, "id", finding_kinds[findings->items[i].id].id);
        write_fields(json, finding_fields, &findings->items[i]);
        json_end(json);
    }
    json_end(json);
}

void json_kernels(Json *json, const KernelResult *kernels, size_t count)
{
    json_begin_array(json, "kernels");
    for (size_t i = 0; i < count; i++) {
        open_row(json, NULL);
        write_fields(json, kernel_fields, &kernels[i]);
        if (kernels[i].lines.count > 0)
            json_lines(json, &kernels[i].lines);
        json_end(json);
    }
    json_end(json);
}

static void write_line_code(Json *json, const LineTraffic *line)
{
    json_put_number(json, "live_registers",
                    line->has_machine_code ? (double)line->live_registers : NAN);
    json_put_number(json, "spill_instructions",
                    line->has_machine_code ? (double)line->spill_instructions : NAN);
}

void json_lines(Json *json, const LineTable *lines)
{
    json_begin_array(json, "lines");
    for (size_t i = 0; i < lines->count; i++) {
        open_row(json, NULL);
        write_fields(json, line_fields, &lines->items[i]);
        for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            const AccessCounts *counts = &lines->items[i].traffic.access[kind];
            if (counts->requests == 0)
                continue;
            json_begin_object(json, access_ids[kind]);
            write_fields(json, access_fields, counts);
            if (counts->turns)
                json_put_count(json, "turns", counts->turns);
            json_caches(json, &counts->caches);
            json_end(json);
        }
        write_line_code(json, &lines->items[i]);
        json_end(json);
    }
    json_end(json);
}

static void open_instruction(Json *json, const char *label, const char *text, Position line)
{
    open_row(json, NULL);
    if (label)
        json_put_string(json, "label", label);
    json_put_string(json, "text", text);
    json_position(json, "line", line);
}

static void write_sass(Json *json, const SassRow *row)
{
    open_instruction(json, row->label, row->text, row->line);
    json_put_number(json, "offset", row->offset);
    json_put_number(json, "ptx", row->ptx);
    json_put_number(json, "live", row->live_registers);
    if (row->is_in_loop)
        json_put_boolean(json, "in_loop", true);
    if (row->bytes) {
        json_put_string(json, "access", access_ids[row->access]);
        json_put_number(json, "bytes", row->bytes);
    }
    if (row->joined_from_bytes)
        json_put_number(json, "joined_from_bytes", row->joined_from_bytes);
    if (row->is_spill)
        json_put_boolean(json, "spill", true);
    json_end(json);
}

void json_machine_code(Json *json, const char *key, const MachineCode *code)
{
    json_begin_object(json, key);
    json_begin_array(json, "ptx");
    for (size_t i = 0; i < code->ptx_count; i++) {
        open_instruction(json, code->ptx[i].label, code->ptx[i].text, code->ptx[i].line);
        json_end(json);
    }
    json_end(json);
    json_begin_array(json, "sass");
    for (size_t i = 0; i < code->sass_count; i++)
        write_sass(json, &code->sass[i]);
    json_end(json);
    json_end(json);
}

static void write_bank_access(Json *json, const BankAccess *access)
{
    json_begin_object(json, "bank_access");
    write_fields(json, bank_fields, access);
    json_begin_array(json, "offsets");
    json_one_line(json);
    for (size_t lane = 0; lane < COUNT_OF(access->offsets); lane++)
        json_put_number(json, NULL, access->offsets[lane]);
    json_end(json);
    json_end(json);
}

static void write_mismatch(Json *json, const Mismatch *mismatch)
{
    json_begin_object(json, "mismatch");
    write_fields(json, mismatch_fields, mismatch);
    json_begin_array(json, "window");
    for (int row = 0; row < mismatch->rows; row++) {
        json_begin_array(json, NULL);
        json_one_line(json);
        for (int column = 0; column < mismatch->columns; column++) {
            json_begin_object(json, NULL);
            json_put_string(json, "expected", mismatch->expected[row][column]);
            json_put_string(json, "actual", mismatch->actual[row][column]);
            json_put_boolean(json, "wrong", mismatch->wrong[row][column]);
            json_end(json);
        }
        json_end(json);
    }
    json_end(json);
    json_end(json);
}

static void write_picture(Json *json, const char *key, const Picture *picture)
{
    if (picture->width == 0)
        return;
    Text pixels = {0};
    base64_encode(&pixels, picture->pixels, (size_t)picture->width * (size_t)picture->height);
    open_row(json, key);
    json_put_number(json, "width", picture->width);
    json_put_number(json, "height", picture->height);
    json_put_string(json, "pixels", text_string(&pixels));
    json_end(json);
    text_free(&pixels);
}

static void write_pictures(Json *json, const Pictures *pictures)
{
    json_begin_object(json, "pictures");
    json_put_string(json, "case", pictures->case_name);
    write_picture(json, "expected", &pictures->expected);
    write_picture(json, "actual", &pictures->actual);
    write_picture(json, "difference", &pictures->difference);
    json_end(json);
}

static void write_summary(Json *json, const Result *result)
{
    Totals totals = result_totals(result);
    json_put_number(json, "format", RESULT_FORMAT);
    json_put_string(json, "lab", result->lab);
    json_put_string(json, "status", result_is_graded(result) ? "graded" : "not-graded");
    json_put_number(json, "score", totals.score);
    json_put_number(json, "max_score", totals.max_score);
    json_put_number(json, "pending", totals.pending);
    write_fields(json, result_fields, result);
    json_begin_array(json, "notes");
    for (size_t i = 0; i < result->note_count; i++)
        json_put_string(json, NULL, result->notes[i]);
    json_end(json);
}

void json_report(const Result *result, Text *out)
{
    Json json = {.out = out};
    json_begin_object(&json, NULL);
    write_summary(&json, result);
    WRITE_RECORDS(&json, "checks", check_fields, result->checks, result->check_count);
    json_findings(&json, &result->findings);
    json_kernels(&json, result->kernels, result->kernel_count);
    WRITE_RECORDS(&json, "answers", answer_fields, result->answers, result->answer_count);
    WRITE_RECORDS(&json, "timings", timing_fields, result->timings, result->timing_count);
    json_lab_estimates(&json, result);
    WRITE_RECORDS(&json, "sweep", sweep_fields, result->sweep, result->sweep_count);
    json_lines(&json, &result->lines);
    if (result->bank_access.wavefronts > 0)
        write_bank_access(&json, &result->bank_access);
    if (result->mismatch.wrong_count > 0)
        write_mismatch(&json, &result->mismatch);
    if (result->pictures.expected.width > 0)
        write_pictures(&json, &result->pictures);
    write_fields(&json, result_text_fields, result);
    WRITE_RECORDS(&json, "headers", header_fields, result->headers.items, result->headers.count);
    json_end(&json);
}
