/* run_progress.c: draws and erases the progress text. */
#include "cli/labcheck/run_progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/coverage.h"
#include "base/clock.h"
#include "base/text.h"

#define ERASE_REST "\033[K"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

static const double quiet_start_s = 1, redraw_s = 0.2, visible_launch_s = 0.002;

RunProgress run_progress_start(bool samples, const char *options_variable)
{
    const char *kind = getenv("TERM");
    return (RunProgress){.is_wanted = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0),
                         .may_suggest = !samples,
                         .options_variable = options_variable,
                         .start_s = clock_seconds()};
}

static void draw(RunProgress *progress, const char *detail)
{
    double now = clock_seconds();
    if (!progress->is_wanted || now - progress->start_s < quiet_start_s)
        return;
    /* Kept within a narrow terminal, since a line that wraps could not be erased. */
    char text[80];
    int name_columns = strlen(detail) > 32 ? 8 : 24;
    TEXT_SET(text, "[%.0f s] launch %" PRIu64 ", %.*s%s", now - progress->start_s,
             progress->launch_number, name_columns, progress->kernel, detail);
    fprintf(stderr, SAVE_CURSOR "%s" ERASE_REST RESTORE_CURSOR, text);
    progress->is_shown = true;
    progress->shown_s = now;
}

void run_progress_begin_launch(RunProgress *progress, const char *kernel)
{
    progress->launch_number++;
    progress->kernel = kernel;
    progress->launch_start_s = clock_seconds();
    /* Drawing for each of a flood of tiny launches would take longer than they do. */
    if (progress->last_launch_length_s >= visible_launch_s ||
        progress->launch_start_s - progress->shown_s >= redraw_s)
        draw(progress, "");
}

void run_progress_end_launch(RunProgress *progress)
{
    if (progress->is_shown)
        fputs(ERASE_REST, stderr);
    progress->is_shown = false;
    progress->last_launch_length_s = clock_seconds() - progress->launch_start_s;
}

static void suggest_once(RunProgress *progress, double whole_s)
{
    const char *variable = progress->options_variable;
    Text duration = {0};
    coverage_add_duration(&duration, whole_s);
    fprintf(stderr, "labcheck: launch %" PRIu64 " may take %s; %s%s--sample runs a few blocks.\n",
            progress->launch_number, duration.data, variable ? variable : "", variable ? "=" : "");
    progress->may_suggest = false;
    text_free(&duration);
}

void run_progress_on_blocks(void *context, const char *kernel, uint64_t done, uint64_t blocks)
{
    (void)kernel;
    RunProgress *progress = context;
    double so_far_s = clock_seconds() - progress->launch_start_s;
    double whole_s = so_far_s * (double)blocks / (double)(done ? done : 1);
    Text detail = {0};
    text_addf(&detail, ": %" PRIu64 " of %" PRIu64 " blocks", done, blocks);
    if (progress->may_suggest && so_far_s >= COVERAGE_SURE_PACE_S &&
        whole_s >= COVERAGE_LONG_LAUNCH_S && blocks > COVERAGE_FEW_BLOCKS) {
        text_add(&detail, "; ");
        coverage_add_duration(&detail, whole_s);
        text_add(&detail, "? Try --sample");
        if (!progress->is_wanted)
            suggest_once(progress, whole_s);
    }
    draw(progress, detail.data);
    text_free(&detail);
}
