#include "lab/problem.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "lab/pgm.h"

enum { SPOTS = 4096 };

static void pass(Problem *problem, int kind, uint64_t value)
{
    assert(problem->argument_count < ENTRY_MOST_ARGUMENTS);
    problem->arguments[problem->argument_count].kind = kind;
    problem->arguments[problem->argument_count++].value = value;
}

static size_t add_input(Problem *problem, Array shape)
{
    assert(problem->input_count < PROBLEM_MOST_INPUTS);
    problem->inputs[problem->input_count] = shape;
    return problem->input_count++;
}

static void pass_output(Problem *problem, Array shape, OutputRole role)
{
    assert(problem->output_count < PROBLEM_MOST_OUTPUTS);
    pass(problem, ARGUMENT_OUTPUT, problem->output_count);
    problem->roles[problem->output_count] = role;
    problem->outputs[problem->output_count++] = shape;
}

void problem_pass_input(Problem *problem, Array shape)
{
    pass(problem, ARGUMENT_INPUT, add_input(problem, shape));
}

void problem_pass_output(Problem *problem, Array shape)
{
    pass_output(problem, shape, (OutputRole){.kind = OUTPUT_CELLS});
}

void problem_pass_sum(Problem *problem, Array shape)
{
    pass_output(problem, shape, (OutputRole){.kind = OUTPUT_SUM});
}

void problem_pass_in_place(Problem *problem, Array shape)
{
    pass_output(problem, shape, (OutputRole){OUTPUT_IN_PLACE, .input = add_input(problem, shape)});
}

void problem_pass_value(Problem *problem, uint64_t value)
{
    pass(problem, ARGUMENT_VALUE, value);
}

void problem_pass_float(Problem *problem, float value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    pass(problem, ARGUMENT_VALUE, bits);
}

void problem_pass_double(Problem *problem, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof value);
    pass(problem, ARGUMENT_VALUE, bits);
}

/* A `value` for an Array that takes no notice of the place. */
#define VALUE_OF_BITS(name, expression)                                 \
    static double name(const Array *array, int x, int y, uint64_t bits) \
    {                                                                   \
        (void)array, (void)x, (void)y, (void)bits;                      \
        return (expression);                                            \
    }
VALUE_OF_BITS(signed_value, (bits & 8 ? -1 : 1) * (int)(1 + (bits & 7)))
VALUE_OF_BITS(signed_whole, (int)(bits & 255) - 128)
VALUE_OF_BITS(signed_large, (int)(bits & 65535) - 32768)
VALUE_OF_BITS(white, 255)

/* Random bits would overflow a signed type in the first addition. */
static void choose_values(Array *input, DataKind data)
{
    bool is_random = data != DATA_COUNTING && data != DATA_WHITE && data != DATA_PICTURE;
    bool is_signed = is_random && array_is_signed_integer(input);
    if (input->value)
        return;
    if (data == DATA_SIGNED || (is_signed && data == DATA_SMALL))
        input->value = signed_value;
    else if (is_signed)
        input->value = data == DATA_LARGE ? signed_large : signed_whole;
}

Problem problem_set_up(const Case *test)
{
    Problem problem = {0};
    test->entry->set_up(test, &problem);
    problem.roles[0].cell = test->entry->cell;
    problem.is_spot_checked &= test->is_sampled;
    for (size_t i = 0; i < problem.input_count; i++)
        choose_values(&problem.inputs[i], test->data);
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

static bool fill_input(Array *input, const Case *test, const Array *own_picture, Random *random,
                       Error *error)
{
    if (input->value) {
        array_fill_values(input, random);
        return true;
    }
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

bool problem_fill_inputs(Problem *problem, const Case *test, const Array *own_picture,
                         Random *random, Error *error)
{
    for (size_t i = 0; i < problem->input_count; i++) {
        array_allocate(&problem->inputs[i]);
        if (!fill_input(&problem->inputs[i], test, own_picture, random, error))
            return false;
    }
    return true;
}

bool problem_fill(Problem *problem, const Case *test, const Array *own_picture, Random *random,
                  Error *error)
{
    if (!problem_fill_inputs(problem, test, own_picture, random, error))
        return false;
    for (size_t i = 0; i < problem->output_count; i++) {
        Array *output = &problem->outputs[i];
        array_allocate(output);
        if (problem->roles[i].kind == OUTPUT_IN_PLACE)
            memcpy(output->data, problem->inputs[problem->roles[i].input].data,
                   array_bytes(output));
    }
    if (!problem->is_spot_checked)
        test->entry->reference(test, problem);
    return true;
}

void problem_imply(Problem *problem, const Case *test, Random *random)
{
    for (Array *input = problem->inputs; input < problem->inputs + problem->input_count; input++) {
        if (test->data == DATA_WHITE && !input->value)
            input->value = white;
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
    for (size_t i = 0; i < PROBLEM_MOST_OUTPUTS; i++)
        array_free(&problem->outputs[i]);
}

void problem_arguments(const Problem *problem, const uint64_t *inputs, const uint64_t *outputs,
                       uint64_t arguments[static ENTRY_MOST_ARGUMENTS])
{
    for (size_t i = 0; i < problem->argument_count; i++) {
        uint64_t value = problem->arguments[i].value;
        switch (problem->arguments[i].kind) {
        case ARGUMENT_VALUE: arguments[i] = value; break;
        case ARGUMENT_INPUT: arguments[i] = inputs[value]; break;
        case ARGUMENT_OUTPUT: arguments[i] = outputs[value]; break;
        }
    }
}

bool problem_cell_is_right(const Problem *problem, const Case *test, size_t output, int x, int y,
                           const void *actual, char right[static 16])
{
    _Alignas(16) unsigned char data[2][16];
    const Array expected = {.element = problem->outputs[output].element, .data = data[0]};
    const Array got = {.element = expected.element, .data = data[1]};
    memcpy(got.data, actual, array_element_bytes(&got));
    array_set(&expected, 0, 0, problem->roles[output].cell(test, problem, x, y));
    if (array_cell_matches(&expected, &got, 0, 0, problem->tolerance))
        return true;
    array_describe(&expected, 0, 0, right);
    return false;
}

bool problem_output_is_right(const Problem *problem, const Case *test, size_t output,
                             const Array *actual, Random random)
{
    if (!problem->is_spot_checked)
        return array_matches(&problem->outputs[output], actual, problem->tolerance);
    const int right = actual->width - 1, bottom = actual->height - 1, corners = 4;
    for (int i = 0; i < SPOTS; i++) {
        int x = i < corners ? i % 2 * right : random_between(&random, 0, right);
        int y = i < corners ? i / 2 * bottom : random_between(&random, 0, bottom);
        char ignored[16];
        if (!problem_cell_is_right(problem, test, output, x, y, array_at(actual, x, y), ignored))
            return false;
    }
    return true;
}

static uint64_t bytes_of(const Array *arrays, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += array_count(&arrays[i]) * array_element_bytes(&arrays[i]);
    return bytes;
}

uint64_t problem_input_bytes(const Problem *problem)
{
    return bytes_of(problem->inputs, problem->input_count);
}

uint64_t problem_output_bytes(const Problem *problem)
{
    return bytes_of(problem->outputs, problem->output_count);
}
