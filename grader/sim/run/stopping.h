/* stopping.h: ends a whole program's launch at the instruction limit or on a signal, and tells a
 * block that would never end from one that is only long.
 *
 * For the last stretch before the stop, the warps take short turns. After each, the probe looks at
 * where the warp is, and at the registers from which its branches are computed:
 *
 *     for (i = 0; i < n; ) sum += a[i];       i and n come round unchanged       endless
 *     for (s = 0; s < n; s *= 2) ...          so do s and n                      endless
 *     for (i = 0; i < n; i++) sum += a[i];    i differs every time               not known
 *
 * A block is endless once each of its warps keeps coming back to one such state, or waits for those
 * that do. Only then is there a `timeout`. */
#ifndef SIM_RUN_STOPPING_H
#define SIM_RUN_STOPPING_H
#include "sim/machine.h"

/* At each pause, once the next has been set. It may bring that forward, or halt. */
void stopping_pause(Sim *sim);
_Noreturn void stopping_halt(Sim *sim); /* fills sim->stop */
void stopping_free(Sim *sim);

#endif
