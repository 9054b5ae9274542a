/* replay.c: chooses the cases that are worth a closer look, and runs them again with a recorder.
 * The checks are marked by then, so nothing here can change a score. */
#include "lab/steps.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/advice.h"
#include "analysis/array_names.h"
#include "base/memory.h"
#include "lab/mismatch.h"
#include "lab/problem.h"

enum { MOST_FAULTY_CASES = 3, MOST_COUNTED_CASES = 5 };
enum { MOST_INPUT_CELLS = 4096, WHOLE_OUTPUT_CELLS = 1024, OUTPUT_COLUMNS = 64, OUTPUT_ROWS = 16 };

static CellGrid grid_of(const Array *array, int left, int top, int columns, int rows)
{
    CellGrid grid = {"", array->width, array->height, left, top, columns, rows, NULL};
    TEXT_SET(grid.name, "%s", array->name);
    grid.cells = memory_zeroed((size_t)columns * (size_t)rows + 1, sizeof *grid.cells);
    for (int i = 0; i < columns * rows; i++)
        array_describe(array, left + i % columns, top + i / columns, grid.cells[i].text);
    return grid;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

void replay_add_cells(Recording *recording, const Trial *trial)
{
    const WrongCells wrong =
        trial->written.data ? mismatch_find(trial, CELLS_OF_EITHER_KIND) : (WrongCells){0};
    const Problem *problem = &trial->problem;
    for (size_t i = 0; i < problem->input_count; i++) {
        const Array *input = &problem->inputs[i];
        const bool fits = array_count(input) <= MOST_INPUT_CELLS;
        recording->inputs[recording->input_count++] =
            grid_of(input, 0, 0, fits ? input->width : 0, fits ? input->height : 0);
    }
    const Array *output = trial_expected(trial);
    const bool is_small = array_count(output) <= WHOLE_OUTPUT_CELLS;
    const int columns = is_small ? output->width : smaller(output->width, OUTPUT_COLUMNS);
    const int rows = is_small ? output->height : smaller(output->height, OUTPUT_ROWS);
    const int left = smaller(wrong.first_x - smaller(wrong.first_x, 4), output->width - columns);
    const int top = smaller(wrong.first_y - smaller(wrong.first_y, 2), output->height - rows);
    recording->expected = grid_of(output, left, top, columns, rows);
    if (!trial->written.data)
        return;
    recording->actual = grid_of(&trial->actual, left, top, columns, rows);
    for (int i = 0; i < columns * rows; i++) {
        const int x = left + i % columns, y = top + i / columns;
        Cell *cell = &recording->actual.cells[i];
        cell->is_wrong = !trial_cell_is_right(trial, x, y);
        trial_describe_cell(trial, x, y, cell->text);
    }
}

static void record(const Grading *grading, const Trial *trial, TraceRequest request)
{
    Result *result = grading->result;
    for (size_t i = 0; trial && i < result->recording_count; i++)
        if (strcmp(result->recordings[i].case_name, trial->problem.name) == 0)
            return;
    if (!trial || !trial->launches_run)
        return;
    Recording *recording = APPEND(result->recordings, result->recording_count);
    TEXT_SET(recording->case_name, "%s", trial->problem.name);
    recording->is_counted = trial->test->is_counted;
    if (trial->written.data) {
        const WrongCells wrong = mismatch_find(trial, CELLS_OF_EITHER_KIND);
        const Array *output = trial_expected(trial);
        replay_add_cells(recording, trial);
        request.has_output_byte = wrong.count > 0;
        request.output_byte = (uint64_t)wrong.first_y * output->pitch +
                              (uint64_t)wrong.first_x * array_element_bytes(output);
    }
    recording->trace.request = request;
    simulation_replay(grading, trial, &recording->trace);
    array_names_apply(&recording->trace, result->kernels, result->source, &result->headers);
}

static const Trial *trial_named(const Grading *grading, const char *name)
{
    for (size_t i = 0; i < grading->trial_count; i++)
        if (strcmp(grading->trials[i].problem.name, name) == 0)
            return &grading->trials[i];
    return NULL;
}

static bool has_asked_thread(const Trial *trial, const TraceRequest *request)
{
    for (size_t i = 0; trial && i < trial->launch_count; i++) {
        const LaunchRecord *launch = &trial->launches[i];
        if (launch->refusal == DEVICE_OK && request->block.x < launch->grid.x &&
            request->block.y < launch->grid.y && request->block.z < launch->grid.z &&
            trace_asked_thread(request, launch->block) != TRACE_NONE)
            return true;
    }
    return false;
}

/* The first case with that thread: of those that findings name, and then of all. Failing that,
 * the first that ran, whose shape the report can give. */
static const Trial *trial_for_thread(const Grading *grading, const TraceRequest *request)
{
    const FindingList *findings = &grading->result->findings;
    for (size_t i = 0; i < findings->count; i++) {
        const Trial *trial = trial_named(grading, findings->items[i].case_name);
        if (has_asked_thread(trial, request))
            return trial;
    }
    const Trial *first = NULL;
    for (const Trial *trial = grading->trials; trial < grading->trials + grading->trial_count;
         trial++) {
        if (!trial->test->is_sampled && has_asked_thread(trial, request))
            return trial;
        first = !first && trial->launches_run ? trial : first;
    }
    return first;
}

void replay_cases(const Grading *grading, TraceRequest request)
{
    Result *result = grading->result;
    advice_sort(&result->findings);
    if (request.has_thread)
        record(grading, trial_for_thread(grading, &request), request);
    if (request.has_thread && !result->recording_count)
        result_add_note(result, "There is no trace, since no kernel ran.");
    if (!request.surveys)
        return;
    request.has_thread = false;
    for (size_t i = 0; i < result->findings.count && result->recording_count < MOST_FAULTY_CASES;
         i++)
        record(grading, trial_named(grading, result->findings.items[i].case_name), request);
    record(grading, trial_named(grading, result->mismatch.case_name), request);
    for (size_t i = 0, counted = 0; i < grading->trial_count && counted < MOST_COUNTED_CASES; i++) {
        if (!grading->trials[i].test->is_counted)
            continue;
        record(grading, &grading->trials[i], request);
        counted++;
    }
    if (grading->trial_count)
        record(grading, grading->trials, request); /* the smallest, as a rule */
}
