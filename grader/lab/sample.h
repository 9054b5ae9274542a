/* sample.h: judges a case that is too large to simulate whole.
 *
 * Six blocks of each launch run: the first, the last, and four that the seed picks. The inputs are
 * made page by page as those blocks read them. Three things can then be wrong:
 *
 *   - a fault in those blocks, as in any other case;
 *   - a value that they stored, if one launch makes the whole output without atomics or
 * grid.sync();
 *   - the reach of the grid: the blocks store too little, or all in one half of the output. Six
 *     blocks only raise that suspicion. It has to hold for 256 before it costs points.
 *
 * A few blocks say nothing about the value of a sum over the whole input. Its reach is judged by
 * the loads: blocks that all load as much as the busiest must get through the input. An array that
 * is changed in place may rightly be left as it is, so its reach is not judged. */
#ifndef LAB_SAMPLE_H
#define LAB_SAMPLE_H
#include "lab/stage.h"

enum { SAMPLE_BLOCKS = 6, SAMPLE_INSTRUCTIONS = 3000000, SURVEY_BLOCKS = 256 };

/* Where a sample's blocks wrote, and how much all blocks would move at their rate. */
typedef struct {
    bool is_known;
    bool reaches[2]; /* the first output's first half, and its second */
    double most_stored_bytes, most_loaded_bytes;
} Reach;

/* After the entry has run: sets the trial's status, and drops the findings that prove nothing. */
Reach sample_judge(const Stage *stage);
bool sample_falls_short(const Trial *trial, Reach reach);
/* Fails the trial, for the reach of a survey. */
void sample_report_reach(Trial *trial, Reach reach, const Program *program);

#endif
