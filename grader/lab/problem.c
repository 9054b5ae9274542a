#include "lab/problem.h"

#include <assert.h>
#include <stdlib.h>

#include "base/home.h"
#include "lab/pgm.h"

static void pass(Problem *problem, int kind, uint64_t value)
{
    assert(problem->argument_count < ENTRY_MOST_ARGUMENTS);
    problem->arguments[problem->argument_count].kind = kind;
    problem->arguments[problem->argument_count++].value = value;
}

void problem_pass_input(Problem *problem, Array shape)
{
    assert(problem->input_count < PROBLEM_MOST_INPUTS);
    pass(problem, ARGUMENT_INPUT, problem->input_count);
    problem->inputs[problem->input_count++] = shape;
}

void problem_pass_output(Problem *problem, Array shape)
{
    pass(problem, ARGUMENT_OUTPUT, 0);
    problem->expected = shape;
}

void problem_pass_value(Problem *problem, uint64_t value)
{
    pass(problem, ARGUMENT_VALUE, value);
}

Problem problem_set_up(const Case *test)
{
    Problem problem = {0};
    test->entry->set_up(test, &problem);
    if (test->picture || test->refuse_launches) {
        Text name = {0};
        text_addf(&name, "%s, %s", test->picture ? test->picture : "launch refused", problem.name);
        TEXT_SET(problem.name, "%s", text_string(&name));
        text_free(&name);
    }
    return problem;
}

static void copy_picture(const Array *input, const Array *picture, int left, int top, bool mirrored)
{
    for (int y = 0; y < input->height; y++) {
        for (int x = 0; x < input->width; x++) {
            int column = left + (mirrored ? input->width - 1 - x : x);
            array_set(input, x, y, array_get(picture, column, top + y));
        }
    }
}

/* The seed picks the part, so that a photograph's output cannot be known in advance either. */
static bool fill_from_dataset(const Array *input, const char *name, Random *random, Error *error)
{
    char *relative = text_format("datasets/%s", name), *path = home_data(relative);
    Array picture = {0};
    bool usable = pgm_read(path, &picture, error) &&
                  ((picture.width >= input->width && picture.height >= input->height) ||
                   FAIL(error, "%s is smaller than %d x %d", path, input->width, input->height));
    if (usable) {
        int left = random_between(random, 0, picture.width - input->width);
        int top = random_between(random, 0, picture.height - input->height);
        copy_picture(input, &picture, left, top, random_next(random) & 1);
    }
    array_free(&picture);
    free(path);
    free(relative);
    return usable;
}

static void fill_pattern(const Array *input, DataKind kind)
{
    int step = input->element == ELEMENT_BYTE ? 8 : 1, value = 0;
    for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
            array_set(input, x, y, kind == DATA_WHITE ? 255 : (value += step));
}

static bool fill_input(const Array *input, const Case *test, const Array *own_picture,
                       Random *random, Error *error)
{
    if (test->data == DATA_FRACTIONS)
        array_fill_fractions(input, random);
    else if (test->data == DATA_SMALL)
        array_fill_small(input, random);
    else if (test->data == DATA_LARGE)
        array_fill_large(input, random);
    else
        array_fill_whole(input, random); /* whatever follows leaves this in the padding */
    if (test->data == DATA_COUNTING || test->data == DATA_WHITE)
        fill_pattern(input, test->data);
    else if (own_picture)
        copy_picture(input, own_picture, 0, 0, false);
    else if (test->data == DATA_PICTURE)
        return fill_from_dataset(input, test->picture, random, error);
    return true;
}

bool problem_fill(Problem *problem, const Case *test, const Array *own_picture, Random *random,
                  Error *error)
{
    for (size_t i = 0; i < problem->input_count; i++) {
        array_allocate(&problem->inputs[i]);
        if (!fill_input(&problem->inputs[i], test, own_picture, random, error))
            return false;
    }
    array_allocate(&problem->expected);
    test->entry->reference(test, problem);
    return true;
}

void problem_imply(Problem *problem, const Case *test, Random *random)
{
    for (Array *input = problem->inputs; input < problem->inputs + problem->input_count; input++) {
        bool is_narrow = input->element == ELEMENT_BYTE || test->data == DATA_WHOLE;
        input->implied_seed = random_next(random);
        input->implied_limit = input->element == ELEMENT_UNSIGNED ? UINT64_C(1) << 32
                               : is_narrow                        ? 256
                               : test->data == DATA_SMALL         ? 16
                                                                  : 65536;
    }
}

void problem_free(Problem *problem)
{
    for (size_t i = 0; i < problem->input_count; i++)
        array_free(&problem->inputs[i]);
    array_free(&problem->expected);
}

uint64_t problem_input_bytes(const Problem *problem)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < problem->input_count; i++)
        bytes += array_count(&problem->inputs[i]) * array_element_bytes(&problem->inputs[i]);
    return bytes;
}

uint64_t problem_output_bytes(const Problem *problem)
{
    return array_count(&problem->expected) * array_element_bytes(&problem->expected);
}
