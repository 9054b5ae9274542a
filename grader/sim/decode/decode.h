/* decode.h: turns a kernel's PTX into a DecodedKernel.
 *
 * Decoding never fails: an instruction that we cannot run becomes an op that says so if it is
 * ever executed. */
#ifndef SIM_DECODE_DECODE_H
#define SIM_DECODE_DECODE_H
#include "sim/machine.h"

/* Decodes the kernel at its first use. */
DecodedKernel *program_of(Sim *sim, const PtxKernel *kernel);
void program_discard(DecodedKernel *program); /* accepts NULL */

#endif
