/* readers.h: the readers of a source's and of the tools' text. */
#ifndef TOOLCHAIN_READERS_H
#define TOOLCHAIN_READERS_H
#include "base/findings.h"
#include "base/position.h"
#include "toolchain/program.h"

/* lookalikes.c: finds characters that look like C's punctuation but are not. Input methods and
 * word processors put them in, and a compiler's message about them names everything but the cause.
 */
/* Adds a compile error for the first few that stand outside comments and literals. */
void lookalikes_report(const Text *source, FindingList *findings);

/* ptx_text.c: the little that the toolchain reads or changes in PTX without parsing it. */
/* The position in the user's code that a line of PTX came from, or 0. */
Position ptx_text_source_line(const char *ptx, int ptx_line, const char *source_name);

/* Adds the PTX as it is to be assembled for an architecture such as "sm_86". It gets no later
 * target than that, and no __managed__ variable: the runtime mirrors those by copying. It loses the
 * source's lines, over which the ptxas of CUDA 12.0 can crash. Every line keeps its number. */
void ptx_text_adapt(Text *out, const char *ptx, const char *architecture, bool drop_bounds);

/* cubin.c: tells the module what ptxas made of its shared accesses. The file is untrusted. */
void cubin_note_shared_accesses(const Text *file, PtxModule *module);

/* ptxas_report.c: reads what `ptxas -v` says about each kernel. The text is untrusted. */
/* Whether every line is one of the report's own. A warning may quote the source, line breaks and
 * all, so text with anything else in it proves nothing. */
bool ptxas_report_is_bare(const char *text);

/* Adds the kernels, with their symbols for names. Fails unless each has each figure just once. */
bool ptxas_report_read(const char *text, Assembly *assembly, Error *error);

#endif
