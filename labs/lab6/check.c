/* check.c: lab 6's entries, cases and rubric. A case's width is n; a photograph has a height too.
 */
#include <math.h>

#include "analysis/advice.h"
#include "lab/counts.h"
#include "lab/problem.h"

enum { BINS = 256, MOST_VALUES = (1 << 29) - 1 };

/* So many values from 1 to 8 add up to at most 2^24. Whatever the order, their sum is then exact,
 * and any values that are left out or taken twice change it. */
enum { MOST_POSITIVE_VALUES = 1 << 21 };

/* A grid may be sized for the card, whatever n is, and each of its blocks has work to do. */
enum { FIXED_WORK = 1000000 };

/* Work counts as spread if it takes so many of the busiest block to load the input. */
enum { FEWEST_BLOCKS = 30 };

static double one_to_eight(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)x, (void)y;
    return (double)(1 + bits % 8);
}

/* None is below a half, which is far more than the tolerance. */
static double large_fraction(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)x, (void)y;
    return (bits & 1 ? -1 : 1) * (0.5 + (double)(bits >> 11) * 0x1p-54);
}

/* Next to these, even the least junk shows, such as what a shuffle takes from a lane that has left.
 */
static double tiny_fraction(const Array *array, int x, int y, uint64_t bits)
{
    return one_to_eight(array, x, y, bits) * 0x1p-30;
}

static void set_up_total(const Case *test, Problem *problem)
{
    const int n = test->width;
    Array in = array_list("in", ELEMENT_FLOAT, n);
    if (test->data == DATA_WHOLE && n <= MOST_POSITIVE_VALUES)
        in.value = one_to_eight;
    if (test->data == DATA_FRACTIONS || test->data == DATA_SMALL) {
        in.value = test->data == DATA_SMALL ? tiny_fraction : large_fraction;
        problem->tolerance = (double)n * n * 0x1p-24;
    }
    TEXT_SET(problem->name, "total, n = %d%s", n,
             test->data == DATA_FRACTIONS ? ", fractions"
             : test->data == DATA_SMALL   ? ", tiny values"
             : test->data == DATA_LARGE   ? ", large values"
                                          : "");
    problem_pass_input(problem, in);
    problem_pass_sum(problem, array_list("out", ELEMENT_FLOAT, 1));
    problem_pass_value(problem, (uint64_t)n);
    problem->needs_own_kernels = true;
    problem->work = (uint64_t)n + FIXED_WORK;
}

static void total_reference(const Case *test, const Problem *problem)
{
    const float *in = array_at(&problem->inputs[0], 0, 0);
    double sum = 0;
    for (int i = 0; i < test->width; i++)
        sum += in[i];
    array_set(&problem->expected, 0, 0, sum);
}

static void set_up_bytes(const Case *test, Problem *problem)
{
    const Array in = test->picture ? array_dense("in", ELEMENT_BYTE, test->width, test->height)
                                   : array_list("in", ELEMENT_BYTE, test->width);
    TEXT_SET(problem->name, "count_bytes, n = %d%s", in.width * in.height,
             test->data == DATA_WHITE ? ", all 255" : "");
    problem_pass_input(problem, in);
    problem_pass_sum(problem, array_list("bins", ELEMENT_UNSIGNED, BINS));
    problem_pass_value(problem, array_count(&in));
    problem->needs_own_kernels = true;
    problem->work = array_count(&in) + FIXED_WORK;
}

static void bytes_reference(const Case *test, const Problem *problem)
{
    const unsigned char *in = array_at(&problem->inputs[0], 0, 0);
    uint32_t *bins = array_at(&problem->expected, 0, 0);
    (void)test;
    for (uint64_t i = 0, n = array_count(&problem->inputs[0]); i < n; i++)
        bins[in[i]]++;
}

static const Entry total = {"total", "const float *in, float *out, int n", set_up_total,
                            total_reference, NULL};
static const Entry bytes = {"count_bytes", "const unsigned char *in, unsigned *bins, int n",
                            set_up_bytes, bytes_reference, NULL};

static void plan_total(Plan *cases)
{
    static const Case fixed[] = {
        {"floats", &total, 7, .data = DATA_COUNTING},
        {"floats", &total, 1, .data = DATA_WHOLE},
        {"floats", &total, 256, .data = DATA_LARGE},
        {"floats", &total, 1024, .data = DATA_WHOLE},
        {"floats", &total, 333, .data = DATA_FRACTIONS},
        {"floats", &total, 45, .data = DATA_SMALL},
        {"floats", &total, 5000, .data = DATA_WHOLE, .label = "asked"},
        /* Past what 1024 blocks of 1024 threads take with a float4 each. */
        {"floats", &total, (1 << 22) + 4099, .data = DATA_SIGNED, .is_far = true},
        {"floats", &total, 1 << 26, .data = DATA_SIGNED, .label = "total-timed",
         .is_sampled = true},
        {"floats", &total, MOST_VALUES, .data = DATA_SIGNED, .is_sampled = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    plan_add(cases,
             (Case){"floats", &total, 4 * plan_draw(cases, 17000, 20000) + 2, .data = DATA_SIGNED});
    plan_add(cases, (Case){"floats", &total, 4096 * plan_draw(cases, 500, 512), .data = DATA_WHOLE,
                           .label = "total", .is_counted = true, .is_heavy = true});
}

static void plan_bytes(Plan *cases)
{
    static const Case fixed[] = {
        {"bytes", &bytes, 7, .data = DATA_COUNTING},
        {"bytes", &bytes, 1, .data = DATA_WHOLE},
        {"bytes", &bytes, 1024, .data = DATA_WHOLE},
        {"bytes", &bytes, 70001, .data = DATA_WHITE},
        {"bytes", &bytes, 251, 249, .data = DATA_PICTURE, .picture = "camera.pgm"},
        {"bytes", &bytes, (1 << 20) + 4110, .data = DATA_WHITE, .is_far = true},
        {"bytes", &bytes, 1 << 28, .label = "bytes-timed", .is_sampled = true},
        {"bytes", &bytes, MOST_VALUES, .is_sampled = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    plan_add(cases,
             (Case){"bytes", &bytes, 16 * plan_draw(cases, 300, 600) + 15, .data = DATA_WHOLE});
    plan_add(cases, (Case){"bytes", &bytes, 16384 * plan_draw(cases, 250, 256), .label = "bytes",
                           .is_counted = true, .is_heavy = true});
}

static void plan(Plan *cases)
{
    plan_total(cases);
    plan_bytes(cases);
}

static double per_1024_values(const Trial *trial, double count)
{
    return 1024 * count / (double)array_count(&trial->problem.inputs[0]);
}

/* Atomics have a check of their own, so they are no loads here. */
static double load_ratio(const Trial *trial)
{
    const double sector_bytes = 32;
    return sector_bytes * (double)trial->traffic.access[ACCESS_GLOBAL_LOAD].cost /
           (double)problem_input_bytes(&trial->problem);
}

static void score_loads(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (trial && !marking_slide(marking, load_ratio(trial)))
        blame_loads(marking, trial);
}

/* One block that does everything needs no atomic at all. */
static const Trial *spread_trial(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (!trial)
        return NULL;
    double share = (double)trial->block_input_bytes / (double)problem_input_bytes(&trial->problem);
    if (share * FEWEST_BLOCKS <= 1)
        return trial;
    marking_award(marking, 0, "needs the work spread over %d blocks or more", FEWEST_BLOCKS);
    marking_finding(
        marking, trial, FINDING_FEW_BLOCKS, trial_busiest_line(trial, ACCESS_GLOBAL_LOAD),
        "one block of %s loads %.0f%% of the input's bytes", trial->test->entry->name, 100 * share);
    return NULL;
}

/* In words of 4 bytes, so that a wide store or atomic counts as the values that it holds. */
static double words(const AccessCounts *counts)
{
    return fmax((double)counts->lanes, (double)counts->bytes / 4);
}

static double global_writes(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return per_1024_values(trial, words(&access[ACCESS_GLOBAL_STORE]) +
                                      words(&access[ACCESS_GLOBAL_ATOMIC]));
}

static void score_writes(Marking *marking)
{
    const Trial *trial = spread_trial(marking);
    if (!trial || marking_slide(marking, global_writes(trial)))
        return;
    Culprit worst =
        advice_worst_line(&trial->lines, ACCESS_GLOBAL_STORE, ACCESS_GLOBAL_ATOMIC, words);
    bool is_atomic = worst.kind == ACCESS_GLOBAL_ATOMIC;
    marking_finding(marking, trial,
                    is_atomic ? FINDING_CONTENDED_ATOMICS : FINDING_REDUNDANT_STORES, worst.line,
                    "this line makes %.0f %s global memory, in %llu blocks altogether",
                    words(&worst.counts), is_atomic ? "atomics on" : "stores to",
                    (unsigned long long)trial->blocks);
}

static double wavefronts(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return (double)(access[ACCESS_SHARED_LOAD].cost + access[ACCESS_SHARED_STORE].cost);
}

static void blame_tree(Marking *marking, const Trial *trial)
{
    const double mostly_idle = 12; /* of 32 lanes */
    if (words(&trial->traffic.access[ACCESS_SHARED_ATOMIC]) > wavefronts(trial)) {
        Culprit worst =
            advice_worst_line(&trial->lines, ACCESS_SHARED_ATOMIC, ACCESS_SHARED_ATOMIC, words);
        marking_finding(marking, trial, FINDING_CONTENDED_ATOMICS, worst.line,
                        "this line makes %.0f atomics on shared memory, each of which takes a turn",
                        words(&worst.counts));
    } else if (counts_conflicts(trial) > wavefronts(trial) / 4) {
        blame_conflicts(marking, trial);
    } else if (counts_active_lanes(trial, ACCESS_SHARED_LOAD) < mostly_idle) {
        blame_idle_lanes(marking, trial, ACCESS_SHARED_LOAD);
    } else {
        Finding *finding = marking_finding(
            marking, trial, FINDING_REDUNDANT_LOADS, trial_busiest_line(trial, ACCESS_SHARED_LOAD),
            "shared memory serves %.0f wavefronts for each 1024 values, most of them on this line",
            per_1024_values(trial, wavefronts(trial)));
        TEXT_SET(finding->hint, "How many values could a thread add up in a register first?");
    }
}

/* Without the gate, a kernel whose blocks add up nothing would have the cheapest tree. */
static void score_tree(Marking *marking)
{
    const Check *writes = lab_find_check(marking->grading->lab, "total-writes");
    const Trial *trial = spread_trial(marking);
    if (!trial)
        return;
    double turns = wavefronts(trial) + words(&trial->traffic.access[ACCESS_SHARED_ATOMIC]);
    if (global_writes(trial) >= writes->scale.none)
        marking_award(marking, 0, "needs some points for few writes first");
    else if (!marking_slide(marking, per_1024_values(trial, turns)))
        blame_tree(marking, trial);
}

#define FLOATS "Counted on about 2 million floats."
#define BYTES "Counted on about 4 million random bytes."
#define SPREAD " No block may load more than a 30th of them."
#define WRITES " Each value of a global store or atomic counts." SPREAD
#define SECTORS "times the fewest load sectors"

static const Check checks[] = {
    {"floats", "Added floats", 10, "Right output from total, at any size.", .score = score_cases},
    {"bytes", "Counted bytes", 10,
     "Right output from count_bytes: on random bytes, equal bytes and a photograph.",
     .score = score_cases},
    {"safety", "Memory safety", 5, "No access out of bounds or misaligned, in any case.",
     score_soundness, .faults = ACCESS_FAULTS},
    {"races", "No races", 5, "No race and no divergent barrier, in any case.", score_soundness,
     .faults = ORDERING_FAULTS},
    {"total-loads", "Total: coalesced", 5, FLOATS, score_loads, "total",
     .scale = {1.25, 4, SECTORS}},
    {"total-writes", "Total: few writes", 10, FLOATS WRITES, score_writes, "total",
     .scale = {17, 64, "writes per 1024 values"}},
    {"total-tree", "Total: a cheap tree", 10,
     FLOATS " A turn in shared memory is a wavefront, or one lane's atomic. Needs some points for "
            "few writes.",
     score_tree, "total", .scale = {360, 900, "turns per 1024 values"}},
    {"bytes-loads", "Bytes: coalesced", 5, BYTES, score_loads, "bytes", .scale = {2, 8, SECTORS}},
    {"bytes-writes", "Bytes: private bins", 15, BYTES WRITES, score_writes, "bytes",
     .scale = {160, 600, "writes per 1024 bytes"}},
    {"total-speed", "Speed of total", 7, "Timed on 2^26 floats.", score_speed, "total",
     .timed_on = "total-timed", .usual_share = 0.6},
    {"bytes-speed", "Speed of count_bytes", 8, "Timed on 2^28 random bytes.", score_speed, "bytes",
     .timed_on = "bytes-timed", .usual_share = 0.17},
    ANSWERS_CHECK,
    {0},
};

static const Hint hints[] = {
    {FINDING_RACE_GLOBAL, NULL,
     "Blocks run in any order. Threads may only meet at one address if all of them use atomics, so "
     "a plain += races, and so does clearing the output in the launch that adds to it."},
    {FINDING_RACE_SHARED, &total,
     "A step of the tree reads what the step before it wrote. What makes it wait, inside one warp "
     "too?"},
    {FINDING_RACE_SHARED, &bytes,
     "The block clears its bins, counts, and hands them on. What keeps these phases apart? And can "
     "two threads count in one bin at once?"},
    {FINDING_UNINITIALIZED_SHARED, &total,
     "A thread beyond the end has no value. What should the tree find in its slot?"},
    {FINDING_UNINITIALIZED_SHARED, &bytes,
     "Shared memory starts as junk. Which thread sets this bin to 0?"},
    {FINDING_WRONG_OUTPUT, &total,
     "Compare the two sums. Which values are missing, or were taken twice? Try a small case with "
     "CASE=total,n=7."},
    {FINDING_WRONG_OUTPUT, &bytes,
     "Add up your bins. If that is not n, which bytes are missing, or were counted twice?"},
    {FINDING_UNWRITTEN_OUTPUT, &total, "out starts as junk. Which thread or call should write it?"},
    {FINDING_UNWRITTEN_OUTPUT, &bytes,
     "bins starts as junk, and an empty bin has to hold 0. What clears it, and how many bytes is "
     "that?"},
    {FINDING_CONTENDED_ATOMICS, &bytes,
     "A block can count in bins of its own, and hand them on once. How many bytes must it count "
     "for those 256 atomics to be worth it?"},
    {FINDING_REDUNDANT_STORES, NULL,
     "Partial results can wait in registers and shared memory. How few need to leave the block?"},
    {FINDING_REDUNDANT_LOADS, NULL,
     "Each value is needed once. Which threads, or which launches, load it again?"},
    {FINDING_TIMEOUT, &bytes,
     "If every loop ends, there is far too much work for each byte. Does each thread, rather than "
     "each block, go through all 256 bins?"},
    {FINDING_SPEED_AT_RISK, NULL,
     "How many blocks does the timed case start? Each one ends in the same queue, but too few of "
     "them leave SMs idle."},
    {FINDING_SERIAL_LOAD, &total,
     "A warp's access takes a turn, however few of its lanes are active. Could the active threads "
     "be neighbours, or share the work out?"},
    {0},
};

static const OwnCase own_cases[] = {
    {.usual = {.entry = &total, 7, .data = DATA_SIGNED},
     .sizes = {{"n", CASE_WIDTH, 1, MOST_VALUES}},
     .native = {1 << 26}},
    {.usual = {.entry = &bytes, 7},
     .sizes = {{"n", CASE_WIDTH, 1, MOST_VALUES}},
     .native = {1 << 26}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab6",
    .title = "Reductions and atomics",
    .stem = "reduce",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .hints = hints,
};
LAB_REGISTER(lab)
