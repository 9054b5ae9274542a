/* check.c: lab 7's cases, CPU reference and rubric.
 *
 * A case's width, height and parameter are the contract's m, n and k. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lab/counts.h"

static double small_whole_number(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)x, (void)y;
    return (double)(bits % 8 + 1);
}

static double fraction(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)x, (void)y;
    return ldexp((double)(bits >> 40), -23) - 1;
}

/* As b, a band of ones blurs each row of a. So the product with a photograph is a picture too. */
static double band(const Array *array, int x, int y, uint64_t bits)
{
    (void)array, (void)bits;
    return abs(x - y) <= 1;
}

/* The sums of 1, 2, 3, ... soon outgrow a float, and a student's own case can have any size. */
static bool can_count(const Array *a, const Array *b)
{
    return (double)array_count(a) * (double)array_count(b) * a->width < 1 << 24;
}

static void set_up(const Case *test, Problem *problem)
{
    const int m = test->width, n = test->height, k = test->parameter;
    Array a = array_dense("a", ELEMENT_FLOAT, k, m), b = array_dense("b", ELEMENT_FLOAT, n, k);
    if (test->data == DATA_PICTURE) {
        b.value = band;
    } else if (test->data == DATA_FRACTIONS) {
        a.value = b.value = fraction;
        problem->tolerance = k * 1e-6;
    } else if (test->data == DATA_COUNTING && !can_count(&a, &b)) {
        a.value = b.value = small_whole_number;
    }
    TEXT_SET(problem->name, "m = %d, n = %d, k = %d", m, n, k);
    problem_pass_input(problem, a);
    problem_pass_input(problem, b);
    problem_pass_output(problem, array_dense("c", ELEMENT_FLOAT, n, m));
    problem_pass_value(problem, (uint64_t)m);
    problem_pass_value(problem, (uint64_t)n);
    problem_pass_value(problem, (uint64_t)k);
    problem->work = 2 * array_count_in_tiles(&problem->expected) * (uint64_t)k;
    problem->is_spot_checked = true;
}

static void reference(const Case *test, const Problem *problem)
{
    const size_t n = (size_t)test->height, k = (size_t)test->parameter;
    const float *b = array_at(&problem->inputs[1], 0, 0);
    for (int row = 0; row < test->width; row++) {
        const float *a = array_at(&problem->inputs[0], 0, row);
        float *c = array_at(&problem->expected, 0, row);
        for (size_t column = 0; column < n; column++) {
            double sum = 0;
            for (size_t i = 0; i < k; i++)
                sum += (double)a[i] * b[i * n + column];
            c[column] = (float)sum;
        }
    }
}

static double cell(const Case *test, const Problem *problem, int x, int y)
{
    double sum = 0;
    for (int i = 0; i < test->parameter; i++)
        sum += array_get(&problem->inputs[0], i, y) * array_get(&problem->inputs[1], x, i);
    return sum;
}

static const Entry multiply = {"multiply",
                               "const float *a, const float *b, float *c, int m, int n, int k",
                               set_up, reference, cell};

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"tiny", &multiply, 2, 2, 3, .data = DATA_COUNTING},
        {"tiny", &multiply, 1, 1, 1, .data = DATA_SIGNED},
        {"tiny", &multiply, 3, 5, 2, .data = DATA_COUNTING},
        {"tiny", &multiply, 8, 4, 12, .data = DATA_SIGNED},
        /* Rows of a and of b that are aligned to 4, 8 and 16 bytes. */
        {"edges", &multiply, 33, 65, 17, .data = DATA_SIGNED},
        {"edges", &multiply, 36, 70, 38, .data = DATA_SIGNED},
        {"edges", &multiply, 67, 132, 11, .data = DATA_SIGNED},
        {"edges", &multiply, 20, 131, 36, .data = DATA_SIGNED},
        {"edges", &multiply, 300, 200, 4, .data = DATA_SIGNED, .label = "oblong"},
        /* Whole tiles along two sides, for a kernel without guards that is chosen too eagerly. */
        {"edges", &multiply, 256, 256, 5, .data = DATA_SIGNED},
        {"edges", &multiply, 256, 12, 32, .data = DATA_SIGNED},
        {"edges", &multiply, 3, 256, 32, .data = DATA_SIGNED},
        {"sizes", &multiply, 110, 150, 150, DATA_PICTURE, .picture = "camera.pgm"},
        {"sizes", &multiply, 2, 3, 1031, .data = DATA_FRACTIONS},
        {"sizes", &multiply, 252, 252, 128, DATA_FRACTIONS, .label = "nearly-whole"},
    };
    static const Case large[] = {
        {"sizes", &multiply, 4096, 4096, 512, DATA_FRACTIONS, .label = "timed", .is_sampled = true},
        {"sizes", &multiply, 65535, 1, 1, DATA_SIGNED, .is_far = true},
        {"sizes", &multiply, 1, 65535, 1, DATA_SIGNED, .is_far = true},
        {"sizes", &multiply, 1, 1, 65535, DATA_SIGNED, .is_sampled = true},
        {"sizes", &multiply, 65535, 8191, 3, DATA_SIGNED, .is_sampled = true},
        {"sizes", &multiply, 8191, 65535, 3, DATA_SIGNED, .is_sampled = true},
        {"sizes", &multiply, 65535, 2, 301, DATA_SIGNED, .is_sampled = true},
        {"sizes", &multiply, 2, 65535, 301, DATA_SIGNED, .is_sampled = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    const int m = plan_draw(cases, 129, 160), n = plan_draw(cases, 129, 160);
    plan_add(cases,
             (Case){"sizes", &multiply, m, n, plan_draw(cases, 33, 63), .data = DATA_FRACTIONS});
    plan_add(cases, (Case){"sizes", &multiply, 256, 256, 64 * plan_draw(cases, 2, 3),
                           DATA_FRACTIONS, .label = "counted", .is_counted = true});
    PLAN_ADD_ALL(cases, large);
}

/* The rungs. Each count is divided by m * n * k, the products that every solution has to make. So
 * extra work never improves a count, and a better design never worsens that of a lower rung. */

static double per_product(const Trial *trial, double count)
{
    return count / ((double)trial_outputs(trial) * trial->test->parameter);
}

static double per_1024(const Trial *trial, double count)
{
    return 1024 * per_product(trial, count);
}

/* Constant memory can hold a copy of the input, and so stand in for global memory. */
static double load_sectors(const Trial *trial)
{
    const double constant = (double)trial->traffic.access[ACCESS_CONSTANT_LOAD].cost;
    return per_1024(trial, counts_load_sectors(trial) + constant);
}

static double all_sectors(const Trial *trial)
{
    return load_sectors(trial) + per_1024(trial, counts_store_sectors(trial));
}

static double values_from(const Trial *trial, AccessKind kind)
{
    return per_product(trial, (double)trial->traffic.access[kind].bytes / sizeof(float));
}

static double values_fetched(const Trial *trial)
{
    return values_from(trial, ACCESS_GLOBAL_LOAD) + values_from(trial, ACCESS_GLOBAL_ATOMIC) +
           values_from(trial, ACCESS_CONSTANT_LOAD) + values_from(trial, ACCESS_LOCAL_LOAD);
}

/* A shuffle takes a value through the same wires as a shared load does. */
static double values(const Trial *trial)
{
    return values_fetched(trial) + values_from(trial, ACCESS_SHARED_LOAD) +
           values_from(trial, ACCESS_SHARED_ATOMIC) +
           per_product(trial, (double)trial->traffic.shuffles * WARP_LANES);
}

static double load_requests(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return per_1024(trial, (double)(access[ACCESS_GLOBAL_LOAD].requests +
                                    access[ACCESS_GLOBAL_ATOMIC].requests +
                                    access[ACCESS_CONSTANT_LOAD].requests));
}

static double wavefronts(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return per_1024(trial,
                    (double)(access[ACCESS_SHARED_LOAD].cost + access[ACCESS_SHARED_STORE].cost +
                             access[ACCESS_SHARED_ATOMIC].cost + trial->traffic.shuffles));
}

/* Of several faults, this names the one whose cure would reach the goal. */
static void blame_sectors(Marking *marking, const Trial *trial)
{
    const double goal = marking->check->scale.full;
    const double ideal = per_1024(trial, (double)trial->traffic.access[ACCESS_GLOBAL_LOAD].ideal);
    if (load_sectors(trial) <= goal)
        blame_stores(marking, trial);
    else if (2 * counts_active_lanes(trial, ACCESS_GLOBAL_LOAD) <= WARP_LANES)
        blame_idle_lanes(marking, trial, ACCESS_GLOBAL_LOAD);
    else if (ideal <= goal)
        blame_scatter(marking, trial, ACCESS_GLOBAL_LOAD);
    else
        blame_loads(marking, trial);
}

static void blame_values(Marking *marking, const Trial *trial)
{
    if (3 * values_from(trial, ACCESS_LOCAL_LOAD) > values(trial)) {
        marking_finding(marking, trial, FINDING_LOCAL_MEMORY,
                        trial_busiest_line(trial, ACCESS_LOCAL_LOAD),
                        "for each product, %.2f values come from local memory, most on this line",
                        values_from(trial, ACCESS_LOCAL_LOAD));
        return;
    }
    const bool is_tiled = values_from(trial, ACCESS_SHARED_LOAD) > values_fetched(trial);
    marking_finding(marking, trial, FINDING_LITTLE_REUSE,
                    trial_busiest_line(trial, is_tiled ? ACCESS_SHARED_LOAD : ACCESS_GLOBAL_LOAD),
                    "a thread takes in %.2f values for each product that it makes%s", values(trial),
                    trial->traffic.shuffles ? ", by loads and by shuffles" : "");
}

static void blame_requests(Marking *marking, const Trial *trial)
{
    const double nearly_all_wide = 12;
    const AccessCounts *loads = &trial->traffic.access[ACCESS_GLOBAL_LOAD];
    const double bytes = (double)loads->bytes / fmax((double)loads->lanes, 1);
    if (bytes >= nearly_all_wide)
        blame_loads(marking, trial);
    else
        marking_finding(
            marking, trial, FINDING_NARROW_LOADS, trial_busiest_line(trial, ACCESS_GLOBAL_LOAD),
            "a lane's global load fetches %.3g bytes on average, where 16 are possible", bytes);
}

/* Conflicts may be all of the excess, a part of it, or none. */
static void blame_wavefronts(Marking *marking, const Trial *trial)
{
    const double conflicts = per_1024(trial, counts_conflicts(trial));
    const double rest = wavefronts(trial) - conflicts;
    if (conflicts > 0)
        blame_conflicts(marking, trial);
    if (rest <= marking->check->scale.full)
        return;
    Finding *finding = marking_finding(
        marking, trial, FINDING_LITTLE_REUSE, trial_busiest_line(trial, ACCESS_SHARED_LOAD),
        "even with no conflict, the tiles take %.2f wavefronts per 1024 products: a thread takes "
        "in %.2f values for each product",
        rest, values(trial));
    TEXT_SET(finding->hint, "What would a larger patch take in? Or could neighbouring lanes ask "
                            "for the same 16 bytes, which halves a load's wavefronts?");
}

typedef double Count(const Trial *trial);

typedef struct {
    const char *check;
    Count *count;
    void (*blame)(Marking *marking, const Trial *trial);
} Step;

static const Step ladder[] = {
    {"coalesced", all_sectors, blame_sectors}, {"shared-tiles", load_sectors, blame_sectors},
    {"register-tiles", values, blame_values},  {"wide-loads", load_requests, blame_requests},
    {"banks", wavefronts, blame_wavefronts},
};

static bool keeps_off_tensor_cores(Marking *marking, const Trial *trial)
{
    if (!trial || !trial->traffic.matrix_instructions)
        return true;
    Position line = 0;
    for (size_t i = trial->lines.count; i-- > 0;)
        if (trial->lines.items[i].traffic.matrix_instructions)
            line = trial->lines.items[i].line;
    marking_award(marking, 0, "the contract allows no tensor cores");
    Finding *finding = marking_finding(marking, trial, FINDING_FORBIDDEN_CALL, line,
                                       "this line multiplies on the tensor cores");
    TEXT_SET(finding->hint, "This lab is about feeding the ordinary cores: use * and + on floats.");
    return false;
}

/* A grid of n / TILE + 1 blocks has a spare row and column of them at 256. That is a large share
 * of so small a product, and next to nothing of a real one. So a second size gets its chance. */
static double best_count(const Marking *marking, Count *count, const Trial *trial)
{
    const Trial *second = grading_trial(marking->grading, "nearly-whole");
    const bool is_fit = second->status == TRIAL_RIGHT && !second->traffic.matrix_instructions;
    return fmin(count(trial), count(is_fit ? second : trial));
}

/* Every rung is marked by its own count, but only the lowest that falls short gives advice. */
static void score_rung(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (!trial || !keeps_off_tensor_cores(marking, trial))
        return;
    const Step *step = ladder;
    bool is_next = true;
    for (; strcmp(step->check, marking->check->id) != 0; step++)
        is_next &= best_count(marking, step->count, trial) <=
                   lab_find_check(marking->grading->lab, step->check)->scale.full;
    if (!marking_slide(marking, best_count(marking, step->count, trial)) && is_next)
        step->blame(marking, trial);
}

/* A kernel whose threads fetch their own values has no wavefronts, and has solved nothing. Tiles of
 * 16 x 16 fetch 0.125 values a product, and the largest patch that registers can hold 0.14. */
#define MOST_FETCHED 0.135

static void score_banks(Marking *marking)
{
    const Trial *trial = marking_measured(marking);
    if (!trial || !keeps_off_tensor_cores(marking, trial))
        return;
    if (best_count(marking, values_fetched, trial) > MOST_FETCHED)
        marking_award(marking, 0, "needs fewer global and local loads first");
    else
        score_rung(marking);
}

static void score_time(Marking *marking)
{
    const Trial *timed = grading_trial(marking->grading, marking->check->timed_on);
    if (keeps_off_tensor_cores(marking, timed) && keeps_off_tensor_cores(marking, timed->on_card))
        score_speed(marking);
    else
        marking_block_speed(marking);
}

static const Check checks[] = {
    {"tiny", "Tiny products", 6, "Right output on matrices that you can multiply by hand.",
     .score = score_cases},
    {"edges", "Ragged edges", 12, "Right output when a size is no multiple of a tile, or of 4.",
     .score = score_cases},
    {"sizes", "Other sizes", 7,
     "Right output on a photograph, on fractions, on sizes from the seed and at the limits.",
     .score = score_cases},
    {"safety", "Memory safety", 5, "No access out of bounds or misaligned, in any case.",
     score_soundness, .faults = ACCESS_FAULTS},
    {"races", "No races", 5, "No race and no divergent barrier, in any case.", score_soundness,
     .faults = ORDERING_FAULTS},
    {"coalesced", "Rung 1: coalesced", 6,
     "Global loads and stores together. All rungs are counted at m = n = 256, with k = 128 or 192, "
     "or at "
     "m = n = 252 and k = 128 if that is better.",
     score_rung, "counted", .scale = {200, 400, "sectors per 1024 products"}},
    {"shared-tiles", "Rung 2: shared tiles", 8, "Global loads; an atomic is a load too.",
     score_rung, "counted", .scale = {20, 80, "load sectors per 1024 products"}},
    {"register-tiles", "Rung 3: register tiles", 10,
     "The floats that threads take in, from any memory or by shuffles.", score_rung, "counted",
     .scale = {0.6, 1.5, "values loaded per product"}},
    {"wide-loads", "Rung 4: wide loads", 8, "Global loads, each warp's counted once.", score_rung,
     "counted", .scale = {0.35, 0.5, "load requests per 1024 products"}},
    {"banks", "Rung 5: banks", 8,
     "Shared loads, stores and shuffles. Needs at most 0.135 values a product from global and "
     "local memory, which tiles of 16 x 16 reach.",
     score_banks, "counted", .scale = {9, 10.5, "wavefronts per 1024 products"}},
    {"speed", "Speed", 15, "Timed at m = n = 4096, with k = 512.", score_time, "counted",
     .timed_on = "timed", .usual_share = 0.035},
    ANSWERS_CHECK,
    {0},
};

static const char *objection(const Case *test)
{
    const double m = test->width, n = test->height, k = test->parameter;
    return fmax(m * n, fmax(m, n) * k) < 1 << 29 ? NULL : "a matrix has fewer than 2^29 values";
}

static const OwnCase own_cases[] = {
    {.usual = {.entry = &multiply, 2, 2, 3, .data = DATA_SIGNED},
     .sizes = {{"m", CASE_WIDTH, 1, 65535},
               {"n", CASE_HEIGHT, 1, 65535},
               {"k", CASE_PARAMETER, 1, 65535}},
     .objection = objection,
     .native = {2048, 2048, 2048}},
    {.usual = {0}},
};

static const Hint hints[] = {
    {FINDING_UNCOALESCED, NULL,
     "Write down the addresses of lanes 0, 1 and 2. Do they run along a row, or down a column?"},
    {FINDING_REDUNDANT_LOADS, NULL,
     "Which blocks and threads load this same value? How many outputs could one load of it serve?"},
    {FINDING_MISALIGNED, NULL,
     "Where does the second row of this matrix start, if its length is no multiple of 4?"},
    {FINDING_UNWRITTEN_OUTPUT, NULL,
     "Which thread should make the first missing output? Do your grid and your kernel agree on "
     "which axis runs along the rows?"},
    {FINDING_UNINITIALIZED_SHARED, NULL,
     "What does a tile hold where it reaches beyond the matrix? What would add nothing to a sum?"},
    {FINDING_RACE_SHARED, NULL,
     "A tile is filled, read, and filled again. What makes each of these wait for the one before?"},
    {0},
};

static const Lab lab = {
    .name = "lab7",
    .title = "Matrix product",
    .stem = "matmul",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .hints = hints,
};
LAB_REGISTER(lab)
