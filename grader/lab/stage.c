#include "lab/stage.h"

#include "lab/problem.h"

enum { MOST_PRINTED_BYTES = 2000 };

static void keep_printed(void *context, const char *bytes, size_t length)
{
    Text *printed = context;
    size_t room = MOST_PRINTED_BYTES - printed->length;
    text_add_bytes(printed, bytes, length < room ? length : room);
}

DeviceOutput stage_printer(Trial *trial)
{
    return (DeviceOutput){keep_printed, &trial->printed};
}

static bool succeeded(DeviceStatus status, const char *what, const Array *array, Error *error)
{
    return status == DEVICE_OK ||
           FAIL(error, "the grader could not %s %s (%zu bytes) on the device: %s", what,
                array->name, array_bytes(array), device_status_name((int)status));
}

static bool allocate(const Stage *stage, const Array *array, DeviceAddress *address, Error *error)
{
    DeviceStatus status = session_allocate(stage->session, array_bytes(array), address);
    return succeeded(status, "allocate", array, error);
}

static bool upload(const Stage *stage, const Array *array, DeviceAddress address, Error *error)
{
    Device *device = stage->device;
    DeviceStatus status = device->ops->write(device, address, array->data, array_bytes(array));
    return succeeded(status, "fill", array, error);
}

bool stage_open(Stage *stage, Trial *trial, Device *device, const Program *program,
                const Assembly *assembly, Error *error)
{
    SessionOptions options = {
        .program = program,
        .assembly = assembly,
        .device = device,
        .findings = &trial->findings,
        .output = stage_printer(trial),
        .card = trial->card,
        .refuse_launches = trial->test->refuse_launches ? STAGE_REFUSAL : DEVICE_OK,
    };
    *stage = (Stage){
        .trial = trial, .device = device, .session = execution_start(&trial->execution, &options)};
    for (size_t i = 0; i < trial->problem.input_count; i++)
        if (!allocate(stage, &trial->problem.inputs[i], &stage->inputs[i], error))
            return false;
    for (size_t i = 0; i < trial->problem.output_count; i++) {
        const OutputRole *role = &trial->problem.roles[i];
        if (role->kind == OUTPUT_IN_PLACE)
            stage->outputs[i] = stage->inputs[role->input];
        else if (!allocate(stage, &trial->problem.outputs[i], &stage->outputs[i], error))
            return false;
    }
    return true;
}

void stage_close(Stage *stage)
{
    for (size_t i = 0; i < PROBLEM_MOST_OUTPUTS; i++)
        array_free(&stage->junk[i]);
    session_close(stage->session);
    stage->device->ops->close(stage->device);
}

bool stage_upload_inputs(const Stage *stage, Error *error)
{
    const Problem *problem = &stage->trial->problem;
    for (size_t i = 0; i < problem->input_count; i++)
        if (!upload(stage, &problem->inputs[i], stage->inputs[i], error))
            return false;
    return true;
}

bool stage_upload_junk(Stage *stage, Random *random, Error *error)
{
    const Problem *problem = &stage->trial->problem;
    bool uploaded = true;
    for (size_t i = 0; uploaded && i < problem->output_count; i++) {
        if (problem->roles[i].kind == OUTPUT_IN_PLACE)
            continue;
        Array *junk = &stage->junk[i];
        *junk = problem->outputs[i];
        array_allocate(junk);
        array_fill_junk(junk, random);
        uploaded = upload(stage, junk, stage->outputs[i], error);
        if (problem->roles[i].kind != OUTPUT_SUM && !array_is_floating(junk))
            array_free(junk);
    }
    return uploaded;
}

SessionOutcome stage_call(const Stage *stage)
{
    Trial *trial = stage->trial;
    const Problem *problem = &trial->problem;
    uint64_t arguments[ENTRY_MOST_ARGUMENTS];
    problem_arguments(problem, stage->inputs, stage->outputs, arguments);
    SessionOutcome outcome =
        session_call(stage->session, trial->test->entry->name, arguments, problem->argument_count);
    execution_finish(&trial->execution, stage->session);
    return outcome;
}

DeviceStatus stage_download(const Stage *stage, size_t output)
{
    Trial *trial = stage->trial;
    Array *actual = &trial->actual;
    if (!actual->data || trial->shown != output) {
        array_free(actual);
        trial->shown = output;
        *actual = *trial_expected(trial);
        array_allocate(actual);
    }
    return stage->device->ops->read(stage->device, stage->outputs[output], actual->data,
                                    array_bytes(actual));
}

DeviceRows stage_rows(const Array *array, DeviceAddress address)
{
    return (DeviceRows){address, array->pitch, array_row_bytes(array), (size_t)array->height};
}
