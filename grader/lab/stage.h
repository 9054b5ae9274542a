/* stage.h: puts a trial's problem on a device, of either kind, and calls the entry on it. */
#ifndef LAB_STAGE_H
#define LAB_STAGE_H
#include "lab/trial.h"

/* An arbitrary error, so that an entry can only return it by asking the runtime. */
#define STAGE_REFUSAL DEVICE_OUT_OF_RESOURCES

typedef struct {
    Trial *trial;
    Device *device;
    Session *session;
    DeviceAddress inputs[PROBLEM_MOST_INPUTS], outputs[PROBLEM_MOST_OUTPUTS];
    Array junk[PROBLEM_MOST_OUTPUTS]; /* what each sum, and each array of floats, started as */
} Stage;

/* Where the trial's code prints to. It keeps only the start. */
DeviceOutput stage_printer(Trial *trial);

/* Allocates the arrays. Takes the device over: stage_close closes it, even after a failure. */
bool stage_open(Stage *stage, Trial *trial, Device *device, const Program *program,
                const Assembly *assembly, Error *error);
void stage_close(Stage *stage);

bool stage_upload_inputs(const Stage *stage, Error *error);
bool stage_upload_junk(Stage *stage, Random *random, Error *error); /* into the outputs */
SessionOutcome stage_call(const Stage *stage); /* and notes the launches in the trial */
/* Into the trial's `actual`. It becomes the output that the trial shows. */
DeviceStatus stage_download(const Stage *stage, size_t output);

DeviceRows stage_rows(const Array *array, DeviceAddress address);

#endif
