/* steps.c: recordings as JSON, cut down to the room that a page has.
 *
 * Each step gets a rank, and steps are taken from the lowest rank up until the room is used. The
 * rank counts how often the warp has been on that line before, so a loop loses its later rounds
 * and no line goes missing. Loads go before stores, since the tile and the output are drawn from
 * the stores. Warps with a fault keep the most, and the step of a finding is always kept. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "report/bank_grid.h"
#include "report/html/parts.h"

typedef struct {
    const TraceStep *step;
    const TraceArray *arrays;
    double rank; /* below 0: it is no access on the card, and nothing is lost with it */
    size_t order;
    char *text; /* NULL: left out */
} Candidate;

typedef struct {
    Candidate *items;
    size_t count, next;
} Candidates;

/* "12", or "tile.cuh:4". */
static void put_place(Json *json, const char *key, Position line)
{
    char *place = text_format("%s%s%d", position_header(line), *position_header(line) ? ":" : "",
                              position_line(line));
    json_put_string(json, key, place);
    free(place);
}

static void put_dim3(Json *json, const char *key, Dim3 value)
{
    char text[48];
    TEXT_SET(text, "[%u,%u,%u]", value.x, value.y, value.z);
    json_put_written(json, key, text);
}

/* Each active lane's number less the one before it. A run of equal differences is [that, times]. */
static void put_differences(Json *json, const int64_t numbers[TRACE_LANES], uint32_t lanes)
{
    int64_t differences[TRACE_LANES], before = 0;
    int count = 0;
    for (int lane = 0; lane < TRACE_LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        differences[count++] = (int64_t)((uint64_t)numbers[lane] - (uint64_t)before);
        before = numbers[lane];
    }
    Text text = {0};
    text_add(&text, "[");
    for (int i = 0, run; i < count; i += run) {
        for (run = 1; i + run < count && differences[i + run] == differences[i];)
            run++;
        text_add(&text, i ? "," : "");
        text_addf(&text, run > 1 ? "[%" PRId64 "," : "%" PRId64, differences[i]);
        if (run > 1)
            text_addf(&text, "%d]", run);
    }
    text_add(&text, "]");
    json_put_written(json, NULL, text.data);
    text_free(&text);
}

/* The wavefront that serves each lane, and a bit for each wavefront that is a conflict. */
static void put_wavefronts(Json *json, const TraceStep *step, const TraceArray *arrays)
{
    BankAccess access = {.is_store = trace_step_writes(step), .bytes_per_lane = step->joined_bytes};
    for (int lane = 0; lane < TRACE_LANES; lane++) {
        const int64_t offset =
            (int64_t)arrays[step->arrays[lane]].address + step->offsets[lane] + step->joined_offset;
        /* A lane before the start of shared memory still has a bank. */
        access.offsets[lane] = step->lanes >> lane & 1 ? (int32_t)(offset & 0xffffff) : -1;
    }
    BankGrid grid;
    bank_grid(&access, &grid);
    int64_t wavefronts[TRACE_LANES] = {0};
    uint32_t conflicts = 0;
    for (int row = grid.row_count; row-- > 0;) {
        conflicts |= (uint32_t)grid.rows[row].is_conflict << row;
        for (int bank = 0; bank < BANK_GRID_BANKS; bank++)
            for (uint32_t lanes = grid.rows[row].lanes[bank]; lanes; lanes &= lanes - 1)
                wavefronts[__builtin_ctz(lanes)] = row;
    }
    put_differences(json, wavefronts, step->lanes);
    json_put_count(json, NULL, conflicts);
}

static void put_access(Json *json, const TraceStep *step, const TraceArray *arrays)
{
    int64_t indexes[TRACE_LANES];
    Text text = {0};
    text_addf(&text, "[%d,%d,%d,%d,%d,%d,%u,%u]", step->bytes, step->cost, step->ideal,
              step->joined_requests, step->joined_bytes, step->joined_offset, step->junk_lanes,
              step->stray_lanes);
    json_put_written(json, NULL, text.data);
    text_free(&text);
    for (unsigned lane = 0; lane < TRACE_LANES; lane++) {
        indexes[lane] = step->arrays[lane];
        if (step->lanes >> lane & 1)
            text_addf(&text, "%s%s", text.length ? "|" : "", trace_value(step, lane).text);
    }
    put_differences(json, indexes, step->lanes);
    put_differences(json, step->offsets, step->lanes);
    json_put_string(json, NULL, text_string(&text));
    text_free(&text);
    if (step->access >= ACCESS_SHARED_LOAD && step->access <= ACCESS_SHARED_ATOMIC)
        put_wavefronts(json, step, arrays);
}

void steps_put_step(Json *json, const char *key, const TraceStep *step, const TraceArray *arrays)
{
    char numbers[64];
    TEXT_SET(numbers, "[%u,%u,%u,%d]", step->warp, step->phase, step->lanes, step->race);
    json_begin_array(json, key);
    json_one_line(json);
    json_put_string(json, NULL,
                    step->kind == STEP_ACCESS    ? access_ids[step->access]
                    : step->kind == STEP_BARRIER ? "block_barrier"
                                                 : "warp_barrier");
    put_place(json, NULL, step->line);
    json_put_string(json, NULL, step->finding == TRACE_NONE ? "" : finding_kinds[step->finding].id);
    json_put_written(json, NULL, numbers);
    if (step->kind == STEP_ACCESS)
        put_access(json, step, arrays);
    json_end(json);
}

void steps_put_arrays(Json *json, const TraceArray *arrays, size_t count)
{
    json_begin_array(json, "arrays");
    for (const TraceArray *array = arrays; array < arrays + count; array++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", array->name);
        json_put_boolean(json, "is_shared", array->space == PTX_SHARED);
        /* Only its place among the sectors or the banks matters. */
        json_put_count(json, "start", array->address % 128);
        json_put_count(json, "bytes", array->bytes);
        json_put_count(json, "element_bytes", array->element_bytes ? array->element_bytes : 4);
        json_put_count(json, "pitch", array->pitch);
        json_put_count(json, "row_bytes", array->row_bytes);
        json_end(json);
    }
    json_end(json);
}

typedef struct {
    Position line;
    AccessKind access;
    unsigned visits[TRACE_WARPS];
} Visits;

static unsigned count_visit(Visits **table, size_t *count, const TraceStep *step)
{
    size_t at = *count;
    while (at > 0 &&
           ((*table)[at - 1].line != step->line || (*table)[at - 1].access != step->access))
        at--;
    if (at == 0) {
        *APPEND(*table, *count) = (Visits){step->line, step->access, {0}};
        at = *count;
    }
    return ++(*table)[at - 1].visits[step->warp];
}

static void rank_block(Candidates *all, const TraceLaunch *launch, const TraceBlock *block,
                       const KernelResult *kernel)
{
    Visits *visits = NULL;
    size_t visit_count = 0;
    const double block_weight = block->notable_warps || block == launch->blocks ? 1 : 3;
    for (const TraceStep *step = block->steps; step < block->steps + block->step_count; step++) {
        const bool is_load = step->kind == STEP_ACCESS && !trace_step_writes(step);
        const double warp_weight = block->notable_warps >> step->warp & 1 ? 1.0 / 256
                                   : step->warp == 0                      ? 1.0 / 16
                                                                          : 1;
        double rank = count_visit(&visits, &visit_count, step) * block_weight * warp_weight;
        rank *= step->finding != TRACE_NONE || step->race != TRACE_NONE ? 0 : is_load ? 4 : 1;
        rank = trace_step_is_in_registers(step, kernel->stack_bytes) ? -1 : rank;
        const Candidate candidate = {step, launch->arrays, rank, all->count, NULL};
        *APPEND(all->items, all->count) = candidate;
    }
    free(visits);
}

static int by_order(const void *left, const void *right)
{
    const Candidate *one = left, *other = right;
    return (one->order > other->order) - (one->order < other->order);
}

static int by_rank(const void *left, const void *right)
{
    const Candidate *one = left, *other = right;
    return one->rank == other->rank ? by_order(left, right) : one->rank > other->rank ? 1 : -1;
}

static void choose(Candidates *all, size_t budget_bytes)
{
    if (!all->count)
        return;
    qsort(all->items, all->count, sizeof *all->items, by_rank);
    size_t bytes = 0;
    for (Candidate *next = all->items;
         next < all->items + all->count && (bytes < budget_bytes || next->rank <= 0); next++) {
        if (next->rank < 0)
            continue;
        Text text = {0};
        steps_put_step(&(Json){.out = &text}, NULL, next->step, next->arrays);
        bytes += text.length + 2;
        next->text = text_take(&text);
    }
    qsort(all->items, all->count, sizeof *all->items, by_order);
}

static void put_block(Json *json, const TraceBlock *block, Candidates *all)
{
    int64_t left_out[TRACE_WARPS];
    bool lacks_stores = block->lacks_stores;
    for (int warp = 0; warp < TRACE_WARPS; warp++)
        left_out[warp] = (int64_t)block->left_out[warp];
    json_begin_object(json, NULL);
    put_dim3(json, "index", block->index);
    json_begin_array(json, "steps");
    for (size_t i = 0; i < block->step_count && all->next < all->count; i++) {
        const Candidate *candidate = &all->items[all->next++];
        const bool is_lost = !candidate->text && candidate->rank >= 0;
        if (candidate->text)
            json_put_written(json, NULL, candidate->text);
        left_out[candidate->step->warp] += is_lost;
        lacks_stores |= is_lost && trace_step_writes(candidate->step);
    }
    json_end(json);
    json_begin_array(json, "left_out");
    put_differences(json, left_out, UINT32_MAX);
    json_end(json);
    json_put_boolean(json, "lacks_stores", lacks_stores);
    json_end(json);
}

static void put_launch(Json *json, const TraceLaunch *launch, Candidates *all)
{
    json_begin_object(json, NULL);
    json_put_count(json, "number", launch->number);
    json_put_count(json, "kernel", launch->kernel);
    put_dim3(json, "grid", launch->grid);
    put_dim3(json, "size", launch->block);
    steps_put_arrays(json, launch->arrays, launch->array_count);
    json_begin_array(json, "blocks");
    for (size_t i = 0; i < launch->block_count; i++)
        put_block(json, &launch->blocks[i], all);
    json_end(json);
    json_end(json);
}

static void put_race(Json *json, const TraceRace *race)
{
    json_begin_object(json, NULL);
    json_put_string(json, "finding", finding_kinds[race->finding].id);
    put_place(json, "place", race->line);
    json_put_count(json, "launch", race->launch);
    json_put_count(json, "array", race->array);
    json_put_number(json, "offset", (double)race->offset);
    json_begin_array(json, "sides");
    for (const RaceSide *side = race->sides; side < race->sides + 2; side++) {
        json_begin_object(json, NULL);
        put_dim3(json, "block", side->block);
        json_put_count(json, "thread", side->thread);
        put_place(json, "place", side->line);
        json_put_boolean(json, "writes", side->writes);
        json_end(json);
    }
    json_end(json);
    json_end(json);
}

/* A wrong cell's text starts with "!". */
static void put_grid(Json *json, const char *key, const CellGrid *grid)
{
    Text cells = {0};
    for (int i = 0; i < grid->columns * grid->rows; i++)
        text_addf(&cells, "%s%s%s", i ? "|" : "", grid->cells[i].is_wrong ? "!" : "",
                  grid->cells[i].text);
    json_begin_object(json, key);
    json_put_string(json, "name", grid->name);
    json_put_number(json, "width", grid->width);
    json_put_number(json, "height", grid->height);
    json_put_number(json, "left", grid->left);
    json_put_number(json, "top", grid->top);
    json_put_number(json, "columns", grid->columns);
    json_put_number(json, "rows", grid->rows);
    json_put_string(json, "cells", text_string(&cells));
    json_end(json);
    text_free(&cells);
}

static void put_recording(Json *json, const Recording *recording, Candidates *all)
{
    const Trace *trace = &recording->trace;
    json_begin_object(json, NULL);
    json_put_string(json, "name", recording->case_name);
    json_put_boolean(json, "is_counted", recording->is_counted);
    json_put_count(json, "all_launches", trace->all_launches);
    if (trace->request.has_thread) {
        put_dim3(json, "asked_block", trace->request.block);
        put_dim3(json, "asked_thread", trace->request.thread);
    }
    json_begin_array(json, "inputs");
    for (size_t i = 0; i < recording->input_count; i++)
        put_grid(json, NULL, &recording->inputs[i]);
    json_end(json);
    if (recording->actual.cells) {
        put_grid(json, "expected", &recording->expected);
        put_grid(json, "actual", &recording->actual);
    }
    json_begin_array(json, "races");
    for (size_t i = 0; i < trace->race_count; i++)
        put_race(json, &trace->races[i]);
    json_end(json);
    json_begin_array(json, "launches");
    for (size_t i = 0; i < trace->launch_count; i++)
        put_launch(json, &trace->launches[i], all);
    json_end(json);
    json_end(json);
}

static void put_all(Json *json, const Result *result, Candidates *all)
{
    all->next = 0;
    json_begin_array(json, "recordings");
    for (size_t i = 0; i < result->recording_count; i++)
        put_recording(json, &result->recordings[i], all);
    json_end(json);
}

void steps_put_recordings(Json *json, const Result *result, size_t budget_bytes)
{
    Candidates all = {0};
    for (size_t i = 0; i < result->recording_count; i++) {
        const Trace *trace = &result->recordings[i].trace;
        for (size_t k = 0; k < trace->launch_count; k++) {
            const TraceLaunch *launch = &trace->launches[k];
            for (size_t b = 0; b < launch->block_count; b++)
                rank_block(&all, launch, &launch->blocks[b], &result->kernels[launch->kernel]);
        }
    }
    Text without_steps = {0};
    put_all(&(Json){.out = &without_steps, .one_line_depth = 1}, result, &all);
    choose(&all, without_steps.length < budget_bytes ? budget_bytes - without_steps.length : 0);
    put_all(json, result, &all);
    for (size_t i = 0; i < all.count; i++)
        free(all.items[i].text);
    free(all.items);
    text_free(&without_steps);
}
