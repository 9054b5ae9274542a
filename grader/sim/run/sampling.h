/* sampling.h: runs a few blocks of a whole program's launch, and keeps the gaps from causing
 * findings.
 *
 * The sample is the blocks that the estimate needs, the first and the last, and some that are
 * spread evenly over the rest. Those stand for the rest in the counts. A card may run any blocks
 * first, so whatever goes wrong in the first sampled launch is a true fault.
 *
 * What that launch could write then has gaps, and so has all that later launches write, or that is
 * copied from there. A later launch is judged by what steers it:
 *
 *     out[i] = 2 * in[i];            the gaps only reach values          findings and advice stand
 *     if (in[i] > 0) out[0] = i;     they decide a branch                no findings
 *     out[in[i]]++;                  they decide an address              no advice either
 *
 * Once the host has seen a gap, any argument may be wrong, and no launch has findings. */
#ifndef SIM_RUN_SAMPLING_H
#define SIM_RUN_SAMPLING_H
#include "sim/machine.h"

/* Before the listener hears of the launch. True if sampling_run is to run its blocks. */
bool sampling_start_launch(Sim *sim);
void sampling_run(Sim *sim);
/* Before launch_finish. Returns the status, or success in place of a fault that is in doubt. */
DeviceStatus sampling_end_launch(Sim *sim, DeviceStatus status);

bool sampling_has_gaps(const Sim *sim);   /* an earlier launch has left some */
bool sampling_hides_junk(const Sim *sim); /* what a launch stored as junk may follow from them */
/* For a block that waits in vain: ends the launch quietly, if a gap may be the reason. */
void sampling_excuse_wait(Sim *sim);
/* Follows the gaps through a copy. An address of 0 is the host. */
void sampling_note_copy(Sim *sim, DeviceAddress to, DeviceAddress from);
void sampling_free(Sim *sim);

#endif
