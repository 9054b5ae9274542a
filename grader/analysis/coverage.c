#include "analysis/coverage.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>

#include "analysis/estimates.h"

uint64_t coverage_blocks(const RunLaunch *launch)
{
    return (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z;
}

const RunLaunch *coverage_stopped_launch(const RunResult *result)
{
    return result->stop.is_in_launch ? &result->launches[result->launch_count - 1] : NULL;
}

size_t coverage_sampled_launches(const RunResult *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->launch_count; i++)
        count += result->launches[i].is_cut;
    return count;
}

void coverage_add_duration(Text *out, double seconds)
{
    enum { MINUTE = 60, HOUR = 3600 };
    if (seconds < 2 * MINUTE)
        text_addf(out, "%.0f seconds", fmax(seconds, 2));
    else if (seconds < 2 * HOUR)
        text_addf(out, "%.0f minutes", seconds / MINUTE);
    else
        text_addf(out, "%.0f hours", seconds / HOUR);
}

/* How many times the work so far the whole launch is. */
static double scale_of(const RunLaunch *launch)
{
    return (double)coverage_blocks(launch) / fmax((double)launch->blocks_run, 1);
}

static void add_cause(const RunStop *stop, Text *out)
{
    if (stop->cause == STOP_INSTRUCTION_LIMIT)
        text_addf(out, "The limit of %" PRIu64 " warp instructions", stop->limit);
    else if (stop->cause == STOP_TIME_LIMIT)
        text_addf(out, "The limit of %" PRIu64 " s of kernel time", stop->limit);
    else
        text_add(out, stop->signal == SIGINT   ? "Ctrl-C (SIGINT)"
                      : stop->signal == SIGHUP ? "SIGHUP"
                                               : "SIGTERM");
}

/* Blocks that end show progress. Of one that has most of the work to itself, nothing is sure. */
static void describe_progress(const RunStop *stop, const RunLaunch *launch, Text *out)
{
    bool is_long_block = 2 * stop->block_instructions > launch->traffic.warp_instructions;
    if (stop->is_endless)
        text_addf(out, " Block %s would never have ended.", stop->block);
    else if (is_long_block && stop->line)
        text_addf(out,
                  " Block %s had run %s instructions, and was still at work on %s. If that is more "
                  "than it should need, check its loop's condition.",
                  stop->block, amount_of_things((double)stop->block_instructions).text,
                  position_words(stop->line).text);
    else if (launch->blocks_run > 0)
        text_addf(
            out, " It was making progress, and needs about %s warp instructions in all.",
            amount_of_things((double)launch->traffic.warp_instructions * scale_of(launch)).text);
}

void coverage_describe_stop(const RunResult *result, Text *out)
{
    const RunLaunch *launch = coverage_stopped_launch(result);
    if (result->stop.cause == STOP_NONE)
        return;
    const char *place = result->stop.cause == STOP_SIGNAL ? "on the host" : "in a copy or a fill";
    add_cause(&result->stop, out);
    text_add(out, " stopped the run ");
    if (launch)
        text_addf(out, "in launch %zu, of %s", result->launch_count,
                  result->kernels[launch->kernel].name);
    else if (result->launch_count > 0)
        text_addf(out, "%s, after launch %zu", place, result->launch_count);
    else
        text_addf(out, "%s, before any launch", place);
    if (launch && result->is_simulated) {
        text_addf(out, ", with %" PRIu64 " of %" PRIu64 " blocks done.", launch->blocks_run,
                  coverage_blocks(launch));
        describe_progress(&result->stop, launch, out);
    } else {
        text_add(out, ".");
    }
    text_add(out, " The report covers what ran until then.");
}

void coverage_describe_sample(const RunResult *result, Text *out)
{
    double run = 0, all = 0;
    for (size_t i = 0; i < result->launch_count; i++) {
        run += (double)result->launches[i].blocks_run;
        all += (double)coverage_blocks(&result->launches[i]);
    }
    if (coverage_sampled_launches(result) > 0)
        text_addf(out,
                  "The program's output is incomplete: --sample ran only %.0f of %.0f blocks, so "
                  "its own checks may fail. Counts and times are scaled up to whole launches. A "
                  "fault can hide in the other blocks, and nothing is reported that could follow "
                  "from their missing results.",
                  run, all);
    else if (result->samples && result->launch_count > 0 && result->stop.cause == STOP_NONE)
        text_add(out, "Every launch was small, so --sample left no block out.");
}

static const RunLaunch *longest_launch(const RunResult *result)
{
    const RunLaunch *stopped = coverage_stopped_launch(result), *longest = NULL;
    double most = COVERAGE_LONG_LAUNCH_S;
    for (size_t i = 0; i < result->launch_count; i++) {
        const RunLaunch *launch = &result->launches[i];
        double seconds = launch->seconds * (launch == stopped ? scale_of(launch) : 1);
        if (seconds >= most && launch->seconds >= COVERAGE_SURE_PACE_S &&
            coverage_blocks(launch) > COVERAGE_FEW_BLOCKS) {
            most = seconds;
            longest = launch;
        }
    }
    return longest;
}

static bool has_many_blocks(const RunResult *result)
{
    for (size_t i = 0; i < result->launch_count; i++)
        if (coverage_blocks(&result->launches[i]) > COVERAGE_FEW_BLOCKS)
            return true;
    return false;
}

static void suggest_sample(const RunResult *result, Text *out)
{
    const RunLaunch *longest = longest_launch(result);
    if (longest) {
        bool is_stopped = longest == coverage_stopped_launch(result);
        text_addf(out, "Launch %td %s ", longest - result->launches + 1,
                  !is_stopped           ? "took"
                  : longest->blocks_run ? "would take about"
                                        : "would take at least");
        coverage_add_duration(out, longest->seconds * (is_stopped ? scale_of(longest) : 1));
        text_add(out, " on the simulator. ");
    }
    if (longest || (result->stop.cause == STOP_INSTRUCTION_LIMIT && has_many_blocks(result)))
        text_add(out, "With --sample, a few blocks of each launch give its counts and estimates. ");
}

void coverage_suggest(const RunResult *result, Text *out)
{
    size_t start = out->length;
    if (result->stop.is_endless)
        return;
    if (result->is_simulated && !result->samples)
        suggest_sample(result, out);
    if (result->stop.cause == STOP_INSTRUCTION_LIMIT)
        text_add(out, "To go further, raise --instruction-limit, or make it 0 for none. ");
    else if (result->stop.cause == STOP_TIME_LIMIT)
        text_add(out, "If the work is just long, raise --time-limit, or make it 0 for none. The "
                      "simulator can tell whether a loop is stuck. ");
    if (out->length > start && result->options_variable)
        text_addf(out, "Such options go in the variable %s.", result->options_variable);
}
