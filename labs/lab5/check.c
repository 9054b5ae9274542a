/* check.c: lab 5's cases, CPU references and rubric. */
#include <math.h>
#include <string.h>

#include "lab/counts.h"

enum { RECORD_FIELDS = 4, FEWEST_LANES = 8 };

/* Global accesses this far above the minimum are not coalesced. */
#define SCATTERED 1.25

static void set_up_transpose(const Case *test, Problem *problem, Element element)
{
    TEXT_SET(problem->name, "%s, %d x %d", test->entry->name, test->width, test->height);
    problem_pass_input(problem, array_dense("src", element, test->width, test->height));
    problem_pass_output(problem, array_dense("dst", element, test->height, test->width));
    problem_pass_value(problem, (uint64_t)test->width);
    problem_pass_value(problem, (uint64_t)test->height);
    problem->work = 2 * array_count_in_tiles(&problem->expected);
}

static void set_up_floats(const Case *test, Problem *problem)
{
    set_up_transpose(test, problem, ELEMENT_FLOAT);
}

static void set_up_wide(const Case *test, Problem *problem)
{
    set_up_transpose(test, problem, ELEMENT_FLOAT4);
}

static void transpose_reference(const Case *test, const Problem *problem)
{
    const Array *src = &problem->inputs[0], *dst = &problem->expected;
    size_t bytes = array_element_bytes(src);
    const int band = 16; /* rows at a time, which keeps the timed case within the CPU's cache */
    for (int top = 0; top < test->height; top += band)
        for (int x = 0; x < test->width; x++)
            for (int y = top; y < top + band && y < test->height; y++)
                memcpy(array_at(dst, y, x), array_at(src, x, y), bytes);
}

static double transpose_cell(const Case *test, const Problem *problem, int x, int y)
{
    (void)test;
    return array_get(&problem->inputs[0], y, x);
}

/* A record is a row of the arrays, and the case's width is n. */
static void set_up_records(const Case *test, Problem *problem)
{
    TEXT_SET(problem->name, "records, n = %d", test->width);
    problem_pass_input(problem, array_dense("in", ELEMENT_DOUBLE, RECORD_FIELDS, test->width));
    problem_pass_output(problem, array_dense("out", ELEMENT_DOUBLE, RECORD_FIELDS, test->width));
    problem_pass_value(problem, (uint64_t)test->width);
    problem->work = 2 * array_count(&problem->expected);
}

static void records_reference(const Case *test, const Problem *problem)
{
    const double *in = array_at(&problem->inputs[0], 0, 0);
    double *out = array_at(&problem->expected, 0, 0);
    for (int i = 0; i < RECORD_FIELDS * test->width; i += 2) {
        out[i] = in[i] + in[i + 1];
        out[i + 1] = in[i] - in[i + 1];
    }
}

static double records_cell(const Case *test, const Problem *problem, int x, int y)
{
    (void)test;
    const Array *in = &problem->inputs[0];
    return array_get(in, x & ~1, y) + (x & 1 ? -1 : 1) * array_get(in, x | 1, y);
}

static const Entry transpose = {"transpose", "const float *src, float *dst, int width, int height",
                                set_up_floats, transpose_reference, transpose_cell};
static const Entry records = {"records", "const double *in, double *out, int n", set_up_records,
                              records_reference, records_cell};
static const Entry wide = {"transpose_wide",
                           "const float4 *src, float4 *dst, int width, int height", set_up_wide,
                           transpose_reference, transpose_cell};

static void plan_transposes(Plan *cases, const char *check, const Entry *entry)
{
    plan_add(cases, (Case){check, entry, 3, 2, .data = DATA_COUNTING});
    plan_add(cases, (Case){check, entry, 1, 1, .data = DATA_FRACTIONS});
    plan_add(cases, (Case){check, entry, 64, 32, .data = DATA_COUNTING});
    plan_add(cases, (Case){check, entry, 33, 65, .data = DATA_FRACTIONS});
    plan_add(cases, (Case){check, entry, 33001, 2, .data = DATA_FRACTIONS});
    plan_add(cases, (Case){check, entry, 3, 33001, .data = DATA_FRACTIONS});
    int width = 2 * plan_draw(cases, 66, 120) + 1, height = 2 * plan_draw(cases, 18, 30) + 1;
    plan_add(cases, (Case){check, entry, width, height, .data = DATA_FRACTIONS});
    width = 128 * plan_draw(cases, 2, 4);
    plan_add(cases, (Case){check, entry, width, 128, .data = DATA_FRACTIONS, .label = check,
                           .is_counted = true});
}

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"transpose", &transpose, 265, 175, .data = DATA_PICTURE, .picture = "cat.pgm"},
        {"records", &records, 2, .data = DATA_COUNTING},
        {"records", &records, 256, .data = DATA_FRACTIONS},
        {"records", &records, 257, .data = DATA_FRACTIONS},
        {"records", &records, (1 << 26) - 1, .data = DATA_LARGE, .is_sampled = true},
        {"wide", &wide, 65535, 2047, .data = DATA_LARGE, .is_sampled = true},
    };
    static const Case far[] = {
        {"transpose", &transpose, 65535, 1, .data = DATA_FRACTIONS, .is_far = true},
        {"transpose", &transpose, 1, 65535, .data = DATA_FRACTIONS, .is_far = true},
        {"transpose", &transpose, 65535, 8191, .data = DATA_LARGE, .is_sampled = true},
        {"transpose", &transpose, 8191, 65535, .data = DATA_LARGE, .is_sampled = true},
        {"records", &records, 66001, .data = DATA_FRACTIONS, .is_far = true},
        {"wide", &wide, 65535, 1, .data = DATA_FRACTIONS, .is_far = true},
        {"wide", &wide, 1, 65535, .data = DATA_FRACTIONS, .is_far = true},
        {"wide", &wide, 2047, 65535, .data = DATA_LARGE, .is_sampled = true},
    };
    plan_transposes(cases, "transpose", &transpose);
    PLAN_ADD_ALL(cases, fixed);
    plan_add(cases,
             (Case){"records", &records, plan_draw(cases, 1025, 1279), .data = DATA_FRACTIONS});
    plan_add(cases, (Case){"records", &records, 1024 * plan_draw(cases, 3, 8),
                           .data = DATA_FRACTIONS, .label = "records", .is_counted = true});
    plan_transposes(cases, "wide", &wide);
    plan_add(cases, (Case){"transpose", &transpose, 8192, 8192, .data = DATA_FRACTIONS,
                           .label = "timed", .is_sampled = true});
    PLAN_ADD_ALL(cases, far);
}

static double worse_side(const Trial *trial)
{
    return fmax(counts_load_ratio(trial), counts_store_ratio(trial));
}

static void blame_worse_side(Marking *marking, const Trial *trial)
{
    if (counts_load_ratio(trial) > counts_store_ratio(trial))
        blame_loads(marking, trial);
    else
        blame_stores(marking, trial);
}

static void score_coalesced(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (trial && !marking_slide(marking, worse_side(trial)))
        blame_worse_side(marking, trial);
}

/* A thread that reads back only its own slot has no use for a tile. */
static bool threads_exchange(Marking *marking, const Trial *trial)
{
    double share = (double)trial->exchanged_bytes / (double)array_bytes(&trial->actual);
    if (share >= 0.5)
        return true;
    marking_award(marking, 0, "threads do not exchange the data through shared memory");
    Finding *finding = marking_finding(
        marking, trial, FINDING_SHARED_BYPASSED, trial_busiest_line(trial, ACCESS_SHARED_LOAD),
        "%.0f%% of the data is read from shared memory by another thread than stored it",
        100 * share);
    TEXT_SET(finding->hint, "A tile lets the thread that loads a value hand it to another one. "
                            "Which thread needs it?");
    return false;
}

/* A few lanes cannot conflict, whatever the layout. */
static bool lanes_read_together(Marking *marking, const Trial *trial)
{
    if (counts_active_lanes(trial, ACCESS_SHARED_LOAD) >= FEWEST_LANES)
        return true;
    marking_award(marking, 0, "fewer than %d lanes read the tile at a time", FEWEST_LANES);
    blame_idle_lanes(marking, trial, ACCESS_SHARED_LOAD);
    return false;
}

static bool is_coalesced(Marking *marking, const Trial *trial)
{
    if (worse_side(trial) <= SCATTERED)
        return true;
    marking_award(marking, 0, "needs coalesced global loads and stores");
    blame_worse_side(marking, trial);
    return false;
}

/* Having no conflicts is only worth points while the tile is doing its job. */
static const Trial *tiled_trial(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    bool is_tiled = trial && marking_through_shared(marking, trial) &&
                    is_coalesced(marking, trial) && threads_exchange(marking, trial) &&
                    lanes_read_together(marking, trial);
    return is_tiled ? trial : NULL;
}

static void slide_conflicts(Marking *marking, const Trial *trial)
{
    if (!marking_slide(marking, counts_per_warp_of_outputs(trial, counts_conflicts(trial))))
        blame_conflicts(marking, trial);
}

static void score_conflicts(Marking *marking)
{
    const Trial *trial = tiled_trial(marking);
    if (trial)
        slide_conflicts(marking, trial);
}

static void score_records(Marking *marking)
{
    if (marking_all_right(marking))
        score_conflicts(marking);
}

/* Padding is shared memory that holds no element. Writing to it does not hide it, since a block
 * then touches more than it has elements to store. */
static double padding_bytes(const Trial *trial)
{
    return trial_shared_bytes(trial) -
           fmin(trial->shared_bytes_touched, (double)trial->block_stored_bytes);
}

static void score_swizzle(Marking *marking)
{
    const Trial *trial = tiled_trial(marking);
    if (!trial)
        return;
    double padding = padding_bytes(trial);
    if (padding <= 0) {
        slide_conflicts(marking, trial);
        return;
    }
    marking_award(marking, 0, "the tile has %.0f bytes of padding", padding);
    Finding *finding =
        marking_finding(marking, trial, FINDING_SHARED_OVERSIZED,
                        marking_line_of(marking, trial_main_launch(trial)),
                        "each block has %.0f bytes of shared memory, of which %.0f never hold an "
                        "element; this part allows no padding",
                        trial_shared_bytes(trial), padding);
    TEXT_SET(finding->hint, "Could each row keep its own elements, but in another order?");
}

#define COUNTED "Counted on 128 rows of 256 to 512 elements. "
#define TILED                                                                                 \
    "Threads exchange the data through shared memory, 8 or more lanes at a time, and global " \
    "accesses stay coalesced."
#define EXTRA "extra wavefronts per 32 elements"

static const Check checks[] = {
    {"transpose", "Transpose", 10, "Right output from transpose, at any size.",
     .score = score_cases},
    {"wide", "Wide transpose", 5, "Right output from transpose_wide, at any size.",
     .score = score_cases},
    {"safety", "Memory safety", 5,
     "No access out of bounds or misaligned, and no race, in any case.", score_soundness,
     .faults = ACCESS_FAULTS | ORDERING_FAULTS},
    {"coalesced", "Transpose: coalesced", 12, COUNTED "The worse of loads and stores counts.",
     score_coalesced, "transpose", .scale = {SCATTERED, 4, "times the fewest sectors"}},
    {"conflicts", "Transpose: no conflicts", 13, COUNTED TILED, score_conflicts, "transpose",
     .scale = {0.1, 4, EXTRA}},
    {"records", "Records: no conflicts", 15,
     "Needs right output in every case. Counted on 3072 to 8192 records. " TILED, score_records,
     "records", .scale = {0.1, 2, "extra wavefronts per 32 doubles"}},
    {"swizzle", "Wide: no padding or conflicts", 15,
     COUNTED TILED " Every byte of shared memory holds an element.", score_swizzle, "wide",
     .scale = {0.1, 8, EXTRA}},
    {"speed", "Speed", 15,
     "Timed on a transpose of 8192 x 8192 floats. It takes several elements a thread.", score_speed,
     "transpose", .timed_on = "timed", .usual_share = 0.6},
    ANSWERS_CHECK,
    {0},
};

static const OwnCase own_cases[] = {
    {.usual = {.entry = &transpose, 3, 2},
     .sizes = {{"width", CASE_WIDTH, 1, 65535}, {"height", CASE_HEIGHT, 1, 65535}},
     .native = {2048, 2048}},
    {.usual = {.entry = &records, 2},
     .sizes = {{"n", CASE_WIDTH, 1, (1 << 26) - 1}},
     .native = {1 << 20}},
    {.usual = {.entry = &wide, 3, 2},
     .sizes = {{"width", CASE_WIDTH, 1, 65535}, {"height", CASE_HEIGHT, 1, 65535}},
     .native = {2048, 2048}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab5",
    .title = "Bank conflicts",
    .stem = "banks",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .draws_banks = true,
    .own_picture = {.entry = &transpose},
};
LAB_REGISTER(lab)
