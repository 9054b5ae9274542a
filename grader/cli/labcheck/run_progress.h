/* run_progress.h: shows how far a long run has come, if standard error is a terminal.
 *
 * The program shares that terminal, so the text stands only while a kernel runs, to the right of
 * the cursor, and is gone before the program can print again. A launch that will take minutes
 * suggests --sample; without a terminal, it does so once, in a line that stays. */
#ifndef CLI_LABCHECK_RUN_PROGRESS_H
#define CLI_LABCHECK_RUN_PROGRESS_H
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_wanted, is_shown, may_suggest;
    double start_s, shown_s, launch_start_s, last_launch_length_s;
    uint64_t launch_number;
    const char *kernel, *options_variable;
} RunProgress;

RunProgress run_progress_start(bool samples, const char *options_variable); /* see RunResult */
void run_progress_begin_launch(RunProgress *progress, const char *kernel);
void run_progress_end_launch(RunProgress *progress);
/* For SimOptions.progress, with a RunProgress as its context. */
void run_progress_on_blocks(void *context, const char *kernel, uint64_t done, uint64_t blocks);

#endif
