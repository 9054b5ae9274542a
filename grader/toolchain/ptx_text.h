/* ptx_text.h: the little that the toolchain reads or changes in PTX without parsing it. */
#ifndef TOOLCHAIN_PTX_TEXT_H
#define TOOLCHAIN_PTX_TEXT_H
#include "base/position.h"

/* The position in the user's code that a line of PTX came from, or 0. */
Position ptx_text_source_line(const char *ptx, int ptx_line, const char *source_name);

/* Adds the PTX as it is to be assembled for an architecture such as "sm_86". It gets no later
 * target than that, and no __managed__ variable: the runtime mirrors those by copying. */
void ptx_text_adapt(Text *out, const char *ptx, const char *architecture, bool drop_bounds);

#endif
