/* check.c: lab 2's cases and rubric. */
#include <math.h>

#include "../row_sums.h"
#include "lab/counts.h"

enum { COUNTED_RADIUS = 8 };

static const Entry row_sum = {"row_sum", ROW_SUMS_PARAMETERS, row_sums_set_up, row_sums_reference,
                              row_sums_cell};

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"tiny", &row_sum, 7, 1, 2, DATA_COUNTING, .label = "smallest"},
        {"tiny", &row_sum, 33, 2, 32, .data = DATA_WHOLE},
        {"tiny", &row_sum, 256, 2, 4, .data = DATA_WHOLE},
        {"remainder", &row_sum, 257, 2, 1, .data = DATA_WHOLE},
        {"remainder", &row_sum, 1000, 3, 8, .data = DATA_WHOLE},
        {"remainder", &row_sum, 1027, 2, 32, .data = DATA_WHOLE},
        {"large-grid", &row_sum, 256, 64, 3, .data = DATA_WHOLE},
        {"large-grid", &row_sum, 1024, 13, 32, .data = DATA_WHOLE},
        {"large-grid", &row_sum, 65536, 1, 2, .data = DATA_WHOLE},
        {"large-grid", &row_sum, 5, 1030, 1, .data = DATA_LARGE},
        {"photographs", &row_sum, 290, 120, 4, DATA_PICTURE, .picture = "coffee.pgm"},
        {"photographs", &row_sum, 265, 150, 2, DATA_PICTURE, .picture = "cat.pgm"},
        /* The size of a case above, so that only the launch's own error tells the two apart. */
        {NULL, &row_sum, 256, 2, 4, .label = "refused", .refuse_launches = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    int uneven = 2 * plan_draw(cases, 600, 1500) + 1, radius = plan_draw(cases, 2, 31);
    plan_add(cases, (Case){"remainder", &row_sum, uneven, 3, radius, .data = DATA_WHOLE});
    plan_add(cases, (Case){"large-grid", &row_sum, 1024 * plan_draw(cases, 4, 7), 8, COUNTED_RADIUS,
                           .label = "counted", .is_counted = true});
    row_sums_plan_far(cases, "large-grid", &row_sum, 32);
}

static void score_error(Marking *marking)
{
    /* An entry that fails whatever happens has reported nothing. */
    if (!marking_measured(marking))
        return;
    const Trial *refused = grading_trial(marking->grading, "refused");
    if (refused->status == TRIAL_NOT_GRADED)
        marking_withhold(marking, refused->reason.message);
    else if (refused->status == TRIAL_RIGHT)
        marking_award(marking, 1, "returned the error of a refused launch");
    else
        marking_award(marking, 0, "did not return the error of a refused launch");
}

/* A float a thread and two halos a row. A block that computes more outputs than it has threads
 * needs more, as far as it really uses it. */
static double bytes_needed(const Trial *trial, const LaunchRecord *launch)
{
    double halos = 2.0 * COUNTED_RADIUS * launch->block.y * launch->block.z;
    double for_threads = sizeof(float) * ((double)launch_block_threads(launch) + halos);
    double for_outputs = (double)trial->block_stored_bytes + sizeof(float) * halos;
    return fmax(for_threads, fmin(for_outputs, trial->shared_bytes_touched));
}

static void score_shared_size(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (!trial || !marking_through_shared(marking, trial))
        return;
    /* Summing straight from global memory loads twice this, and takes little from the tile. */
    uint64_t half_the_terms = COUNTED_RADIUS * array_bytes(&trial->actual);
    if (trial->traffic.access[ACCESS_GLOBAL_LOAD].bytes > half_the_terms &&
        trial->exchanged_bytes < half_the_terms) {
        marking_award(marking, 0, "the sums do not come from the tile");
        blame_loads(marking, trial);
        return;
    }
    const LaunchRecord *launch = trial_main_launch(trial);
    double has = trial_shared_bytes(trial), needs = bytes_needed(trial, launch);
    marking_award(marking, has <= 2 * needs, "%.2f times what a block needs (goal: 2)",
                  has / needs);
    if (has > 2 * needs)
        marking_finding(marking, trial, FINDING_SHARED_OVERSIZED, marking_line_of(marking, launch),
                        "each block gets %.0f bytes of shared memory, %.1f times what it needs",
                        has, has / needs);
}

static const Check checks[] = {
    {"tiny", "Tiny rows", 5, "Right output when one block covers a row.", .score = score_cases},
    {"error", "Errors are returned", 15,
     "When the grader makes the launch fail, the entry returns that launch's error. Needs right "
     "output on the row of 7 values.",
     score_error, .measured_on = "smallest"},
    {"large-grid", "Large grids", 20, "Right output with many blocks, many rows, and long rows.",
     .score = score_cases},
    {"remainder", "Partial last block", 15,
     "Right output when the width is no multiple of the block.", .score = score_cases},
    {"photographs", "Photographs", 10, "Right output on real pictures.", .score = score_cases},
    {"safety", "Memory safety", 10,
     "No access out of bounds or misaligned, and no race, in any case.", score_soundness,
     .faults = ACCESS_FAULTS | ORDERING_FAULTS},
    {"shared-size", "Shared memory fits", 15,
     "The sums come from shared memory, and a block has at most twice the bytes that its outputs "
     "and halos need. Measured at radius 8 on rows of 4096 to 7168 values.",
     score_shared_size, .measured_on = "counted"},
    ANSWERS_CHECK,
    {0},
};

static const char *check_radius(const Case *test)
{
    return test->parameter < test->width ? NULL : "the contract needs a radius below the width";
}

static const OwnCase own_cases[] = {
    {.usual = {.entry = &row_sum, 7, 1, 2},
     .sizes = {{"width", CASE_WIDTH, 2, 1 << 20},
               {"height", CASE_HEIGHT, 1, 65535},
               {"radius", CASE_PARAMETER, 1, 32}},
     .native = {4096, 1024, 8},
     .objection = check_radius},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab2",
    .title = "The launch that asks for too much",
    .stem = "launch",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .own_picture = {.entry = &row_sum, .width = COUNTED_RADIUS + 1, .parameter = COUNTED_RADIUS},
};
LAB_REGISTER(lab)
