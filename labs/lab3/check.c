/* check.c: lab 3's cases and rubric. */
#include "../row_sums.h"
#include "lab/counts.h"

enum { COUNTED_RADIUS = 32 };

/* Loading the input this many times over is no better than having no tile. */
#define NO_REUSE 4.0

static const Entry filter = {"row_filter", ROW_SUMS_PARAMETERS, row_sums_set_up, row_sums_reference,
                             row_sums_cell};

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"tiny", &filter, 7, 1, 2, .data = DATA_COUNTING},
        {"tiny", &filter, 32, 2, 0, .data = DATA_WHOLE},
        {"tiny", &filter, 256, 3, 1, .data = DATA_WHOLE},
        {"borders", &filter, 4, 1, 5, .data = DATA_COUNTING},
        {"borders", &filter, 1, 3, 2, .data = DATA_WHOLE},
        {"borders", &filter, 2, 2, 3, .data = DATA_WHOLE},
        {"borders", &filter, 9, 2, 8, .data = DATA_WHOLE},
        {"borders", &filter, 16, 2, 16, .data = DATA_WHOLE},
        {"partial-blocks", &filter, 300, 2, 3, .data = DATA_WHOLE},
        {"partial-blocks", &filter, 1025, 2, 16, .data = DATA_WHOLE},
        {"partial-blocks", &filter, 2047, 3, 5, .data = DATA_WHOLE},
        {"partial-blocks", &filter, 2054, 2, 32, .data = DATA_WHOLE},
        {"wide-radius", &filter, 1100, 1, 512, .data = DATA_WHOLE},
        {"wide-radius", &filter, 77, 2, 301, .data = DATA_WHOLE},
        {"wide-radius", &filter, 20, 9, 512, .data = DATA_WHOLE},
        {"long-row", &filter, 66001, 1, 2, .data = DATA_WHOLE},
        {"photographs", &filter, 290, 120, 4, DATA_PICTURE, .picture = "coffee.pgm"},
        {"photographs", &filter, 250, 70, 9, DATA_PICTURE, .picture = "camera.pgm"},
        {"sizes", &filter, 5, 1030, 1, .data = DATA_LARGE},
        {"sizes", &filter, 8192, 8192, COUNTED_RADIUS, .label = "timed", .is_sampled = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    for (DataKind data = DATA_WHOLE; data <= DATA_FRACTIONS; data++) {
        int width = plan_draw(cases, 1100, 2600), height = plan_draw(cases, 2, 5);
        plan_add(cases,
                 (Case){"sizes", &filter, width, height, plan_draw(cases, 6, 64), .data = data});
    }
    plan_add(cases, (Case){"sizes", &filter, 1024 * plan_draw(cases, 4, 7), 8, COUNTED_RADIUS,
                           .label = "counted", .is_counted = true});
    row_sums_plan_far(cases, "sizes", &filter, 512);
}

static void score_sectors(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (trial && !marking_slide(marking, counts_load_ratio(trial)))
        blame_loads(marking, trial);
}

static void score_requests(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (!trial)
        return;
    const AccessCounts *access = trial->traffic.access;
    uint64_t requests = access[ACCESS_GLOBAL_LOAD].requests + access[ACCESS_GLOBAL_ATOMIC].requests;
    if (!marking_slide(marking, counts_per_warp_of_outputs(trial, (double)requests)))
        blame_loads(marking, trial);
}

/* Bank conflicts cost nothing here, since lab 5 teaches them. The check's id is older than that. */
static void score_reuse(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (trial)
        marking_award(marking, counts_load_ratio(trial) < NO_REUSE, "%s",
                      counts_load_ratio(trial) < NO_REUSE ? "threads share what they load"
                                                          : "needs some points for sectors first");
}

#define COUNTED "Counted at radius 32 on 8 rows of 4096 to 7168 values."

static const Check checks[] = {
    {"tiny", "Tiny rows", 8, "Right output on short rows, at radius 0 too.", .score = score_cases},
    {"borders", "Mirrored borders", 10,
     "Right output when the window is as wide as the row, or wider.", .score = score_cases},
    {"partial-blocks", "Partial last block", 8,
     "Right output when the width is no multiple of the block.", .score = score_cases},
    {"wide-radius", "Radius wider than a block", 4, "Right output up to radius 512.",
     .score = score_cases},
    {"long-row", "Row wider than shared memory", 4, "Right output on a row that no tile can hold.",
     .score = score_cases},
    {"photographs", "Photographs", 6, "Right output on real pictures.", .score = score_cases},
    {"sizes", "Sizes from the seed", 6, "Right output on other sizes and radii, and on fractions.",
     .score = score_cases},
    {"safety", "Memory safety", 4, "No access out of bounds or misaligned, in any case.",
     score_soundness, .faults = ACCESS_FAULTS},
    {"races", "No races", 8, "No race and no divergent barrier, in any case.", score_soundness,
     .faults = ORDERING_FAULTS},
    {"sectors", "Input loaded once", 7, COUNTED, score_sectors, "counted",
     .scale = {1.75, NO_REUSE, "times the fewest load sectors"}},
    {"requests", "All threads load", 6, COUNTED, score_requests, "counted",
     .scale = {2, 6, "load requests per 32 outputs"}},
    {"conflicts", "Loads are shared", 4, COUNTED " Any points for sectors earn these too.",
     score_reuse, .measured_on = "counted"},
    {"speed", "Speed", 15, "Timed on 8192 x 8192 values at radius 32.", score_speed, "counted",
     .timed_on = "timed", .usual_share = 0.145},
    ANSWERS_CHECK,
    {0},
};

static const OwnCase own_cases[] = {
    {.usual = {.entry = &filter, 7, 1, 2},
     .sizes = {{"width", CASE_WIDTH, 1, 1 << 20},
               {"height", CASE_HEIGHT, 1, 65535},
               {"radius", CASE_PARAMETER, 0, 512}},
     .native = {4096, 1024, 32}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab3",
    .title = "Halo row filter",
    .stem = "halo",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .own_picture = {.entry = &filter, .parameter = 8},
};
LAB_REGISTER(lab)
