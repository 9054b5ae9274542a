#include "device/trace.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The same form as a lab gives to the cells of its arrays. */
static void add_real(Text *out, double value)
{
    bool is_modest = fabs(value) < 1e10;
    text_addf(out, !is_modest ? "%.1e" : value == floor(value) ? "%.0f" : "%.5g", value);
}

static double real_of(uint64_t bits, unsigned bytes)
{
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return bytes == sizeof single ? single : wide;
}

/* PTX does not keep C's types: an int moves as unsigned, and a float4 often as four of those. So
 * plain bits are shown as a float where that gives an everyday size, and a value just below zero
 * as negative. */
static void add_element(Text *out, const TraceStep *step, uint64_t bits)
{
    const PtxTypeFacts *type = &ptx_types[step->type];
    const unsigned spare_bits = 64 - 8 * type->bytes;
    const int64_t as_signed = (int64_t)(bits << spare_bits) >> spare_bits;
    const double real = type->bytes >= 4 ? real_of(bits, type->bytes) : 0;
    const bool may_be_real = type->class == PTX_BITS || step->elements > 1 || type->bytes == 8;
    if (step->type == PTX_F32 || step->type == PTX_F64 ||
        (may_be_real && fabs(real) > 1e-6 && fabs(real) < 1e9))
        add_real(out, real);
    else if (type->class == PTX_FLOAT)
        text_addf(out, "0x%" PRIx64, bits);
    else if (type->class == PTX_SIGNED || (type->bytes >= 4 && as_signed >= -(1 << 20)))
        text_addf(out, "%" PRId64, as_signed);
    else
        text_addf(out, "%" PRIu64, bits);
}

TraceWords trace_value(const TraceStep *step, unsigned lane)
{
    if (!step->has_values)
        return (TraceWords){"?"};
    if ((step->junk_lanes | (trace_step_writes(step) ? 0 : step->stray_lanes)) >> lane & 1)
        return (TraceWords){"junk"};
    const size_t bytes = ptx_types[step->type].bytes;
    Text text = {0};
    for (int i = 0; i < step->elements; i++) {
        uint64_t bits = 0;
        memcpy(&bits, step->values[lane] + i * bytes, bytes);
        text_add(&text, i ? ", " : "");
        add_element(&text, step, bits);
    }
    TraceWords words;
    TEXT_SET(words.text, step->elements > 1 ? "(%s)" : "%s", text_string(&text));
    text_free(&text);
    return words;
}

TraceWords trace_place(const TraceArray *array, int64_t offset)
{
    const int64_t element = (int64_t)array->element_bytes, pitch = (int64_t)array->pitch;
    const bool has_rows = pitch && array->bytes > array->pitch && offset >= 0;
    const int64_t within = has_rows ? offset % pitch : offset;
    TraceWords words;
    if (!element || within % element)
        TEXT_SET(words.text, "byte %" PRId64 " of %s", offset, array->name);
    else if (has_rows)
        TEXT_SET(words.text, "%s[%" PRId64 "][%" PRId64 "]", array->name, offset / pitch,
                 within / element);
    else
        TEXT_SET(words.text, "%s[%" PRId64 "]", array->name, within / element);
    return words;
}

int trace_asked_thread(const TraceRequest *request, Dim3 block)
{
    const Dim3 thread = request->thread;
    if (!request->has_thread || thread.x >= block.x || thread.y >= block.y || thread.z >= block.z)
        return TRACE_NONE;
    return (int)((thread.z * block.y + thread.y) * block.x + thread.x);
}

bool trace_is_asked_block(const TraceRequest *request, Dim3 index)
{
    return request->has_thread && memcmp(&index, &request->block, sizeof index) == 0;
}

bool trace_step_writes(const TraceStep *step)
{
    const AccessKind kind = step->access;
    return step->kind == STEP_ACCESS && kind != ACCESS_GLOBAL_LOAD && kind != ACCESS_SHARED_LOAD &&
           kind != ACCESS_LOCAL_LOAD && kind != ACCESS_CONSTANT_LOAD;
}

bool trace_step_is_side(const TraceStep *step, const TraceRace *race, const RaceSide *side)
{
    const unsigned lane = side->thread % TRACE_LANES;
    return step->kind == STEP_ACCESS && step->warp == side->thread / TRACE_LANES &&
           step->lanes >> lane & 1 && step->line == side->line &&
           trace_step_writes(step) == side->writes && step->arrays[lane] == race->array &&
           (uint64_t)(race->offset - step->offsets[lane]) < (uint64_t)step->bytes;
}

bool trace_step_is_in_registers(const TraceStep *step, int stack_bytes)
{
    return stack_bytes == 0 && step->kind == STEP_ACCESS &&
           (step->access == ACCESS_LOCAL_LOAD || step->access == ACCESS_LOCAL_STORE);
}

/* Returns where the index ends, or NULL if there is none. */
static const char *parse_index(const char *at, Dim3 *index)
{
    uint32_t *const parts[] = {&index->x, &index->y, &index->z};
    const bool is_bracketed = *at == '(';
    *index = (Dim3){0};
    for (int i = 0; i < 3 && (i == 0 || *at == ','); i++) {
        at += i > 0 || is_bracketed;
        at += strspn(at, " ");
        char *end;
        const unsigned long long part = strtoull(at, &end, 10);
        if (!isdigit((unsigned char)*at) || part > INT32_MAX)
            return NULL;
        *parts[i] = (uint32_t)part;
        at = end;
    }
    return !is_bracketed ? at : *at == ')' ? at + 1 : NULL;
}

bool trace_parse_thread(const char *text, TraceRequest *request, Error *error)
{
    const char *at = parse_index(text, &request->block);
    at = at && *at == ':' ? parse_index(at + 1, &request->thread) : NULL;
    request->has_thread = at && !*at;
    return request->has_thread ||
           FAIL(error, "--trace takes BLOCK:THREAD, such as 0:5 or 1,2:3,0, not '%s'", text);
}

void trace_free(Trace *trace)
{
    for (size_t i = 0; i < trace->launch_count; i++) {
        for (size_t k = 0; k < trace->launches[i].block_count; k++)
            free(trace->launches[i].blocks[k].steps);
        free(trace->launches[i].blocks);
        free(trace->launches[i].arrays);
    }
    free(trace->launches);
    free(trace->races);
    *trace = (Trace){0};
}
