/* recorder.h: fills the Trace of SimOptions. Without one there is no Recorder, and no cost.
 *
 * A program cannot be run again, and nobody knows in advance in which block it goes wrong. So each
 * block is recorded on trial, and is thrown away at its end unless it proved worth keeping. After
 * MOST_TRIAL_STEPS, only the blocks that are sure to be kept are recorded. */
#ifndef SIM_RUN_RECORDER_H
#define SIM_RUN_RECORDER_H
#include "sim/machine.h"

/* These accept a simulator that has no recorder. */
void recorder_open(Sim *sim);
void recorder_start_launch(Sim *sim);
/* Counts a launch that does not run. False if it has to, because the trace wants some of it. */
bool recorder_skips_launch(Sim *sim, const PtxKernel *kernel);
void recorder_start_block(Sim *sim, uint64_t number); /* sets sim->is_recording */
void recorder_end_block(Sim *sim);
void recorder_end_launch(Sim *sim); /* also after a halt */
void recorder_close(Sim *sim);

/* The rest only while sim->is_recording. */
void recorder_before_access(Sim *sim, const Op *op, const Row *rows);
void recorder_after_access(Sim *sim, const Op *op, const Row *rows);
void recorder_note_barrier(Sim *sim, StepKind kind, Position line, uint32_t lanes);
/* The running access has raced at this byte: an address, or an offset in shared memory. */
void recorder_note_race(Sim *sim, FindingId id, Position line, const Stamp stamps[2],
                        uint64_t place);

#endif
