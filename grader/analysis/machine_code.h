/* machine_code.h: puts each kernel's PTX and SASS on the lines of the source.
 *
 *     machine_code_start(&disassembly, program, is_wanted);
 *     rows = kernels_list(program, &count);         ... and add their counts
 *     machine_code_add(rows, &all_lines, &disassembly);
 *
 * nvdisasm says which line of PTX an instruction came from, and the parsed module knows that line's
 * position. So an instruction lands on the line that the simulator charges for it. */
#ifndef ANALYSIS_MACHINE_CODE_H
#define ANALYSIS_MACHINE_CODE_H
#include "result/result.h"
#include "toolchain/program.h"

/* Starts the disassembly if it is wanted or a kernel of the user's spills, unless NVDISASM=none. */
void machine_code_start(Disassembly *disassembly, const Program *program, bool is_wanted);
/* Fills the `code` of the user's kernels and of those that were launched, and completes the rows of
 * their lines and of `all_lines`. Where the disassembly has a gap, they get only their PTX. It does
 * nothing if the disassembly was never started. */
void machine_code_add(KernelResult *rows, LineTable *all_lines, Disassembly *disassembly);

#endif
