/* check.c: lab 1's cases, CPU reference and rubric. */
#include "lab/counts.h"

enum { PITCH_STEP = 32 };

/* A case's parameter is how many steps of padding the source has beyond the least. */
static Array pitched(const char *name, int width, int height, int spare_steps)
{
    Array image = array_dense(name, ELEMENT_BYTE, width, height);
    image.pitch = (size_t)((width + PITCH_STEP - 1) / PITCH_STEP + spare_steps) * PITCH_STEP;
    return image;
}

static void set_up(const Case *test, Problem *problem)
{
    Array src = pitched("src", test->width, test->height, test->parameter);
    Array dst = pitched("dst", (test->width + 1) / 2, (test->height + 1) / 2, test->parameter / 3);
    TEXT_SET(problem->name, "%d x %d, pitches %zu and %zu", src.width, src.height, src.pitch,
             dst.pitch);
    problem_pass_input(problem, src);
    problem_pass_value(problem, src.pitch);
    problem_pass_value(problem, (uint64_t)src.width);
    problem_pass_value(problem, (uint64_t)src.height);
    problem_pass_output(problem, dst);
    problem_pass_value(problem, dst.pitch);
    problem->work = 9 * array_count_in_tiles(&dst);
}

static void reference(const Case *test, const Problem *problem)
{
    const Array *src = &problem->inputs[0];
    for (int y = 0; y < test->height; y += 2) {
        const unsigned char *above = array_at(src, 0, y - (y > 0)), *row = array_at(src, 0, y);
        const unsigned char *below = array_at(src, 0, y + (y + 1 < test->height));
        unsigned char *out = array_at(&problem->expected, 0, y / 2);
        for (int x = 0; x < test->width; x += 2) {
            int left = x - (x > 0), right = x + (x + 1 < test->width);
            int edges = above[x] + row[left] + row[right] + below[x];
            int corners = above[left] + above[right] + below[left] + below[right];
            out[x / 2] = (unsigned char)(row[x] / 4 + edges / 8 + corners / 16);
        }
    }
}

static int clamped(int at, int size)
{
    return at < 0 ? 0 : at < size ? at : size - 1;
}

static double cell(const Case *test, const Problem *problem, int x, int y)
{
    int sums[3] = {0}; /* the centre, the edges, the corners */
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sums[dx * dx + dy * dy] +=
                (int)array_get(&problem->inputs[0], clamped(2 * x + dx, test->width),
                               clamped(2 * y + dy, test->height));
    return (sums[0] >> 2) + (sums[1] >> 3) + (sums[2] >> 4);
}

static const Entry resize = {"resize_half",
                             "const unsigned char *src, size_t src_pitch, int width, int height, "
                             "unsigned char *dst, size_t dst_pitch",
                             set_up, reference, cell};

static void plan(Plan *cases)
{
    static const Case fixed[] = {
        {"tiny", &resize, 4, 4, .data = DATA_COUNTING},
        {"tiny", &resize, 16, 8, .data = DATA_WHITE},
        {"tiny", &resize, 64, 64, .data = DATA_WHOLE},
        {"borders", &resize, 1, 1, .data = DATA_WHOLE},
        {"borders", &resize, 5, 3, .data = DATA_WHOLE},
        {"borders", &resize, 2, 9, .data = DATA_WHOLE},
        {"borders", &resize, 31, 1, .data = DATA_WHOLE},
        {"borders", &resize, 65, 65, .data = DATA_WHOLE},
        {"pitch", &resize, 100, 60, 12, .label = "asked"},
        {"pitch", &resize, 37, 11, 3, .data = DATA_WHOLE},
        {"pitch", &resize, 128, 18, 1, .data = DATA_WHOLE},
        {"photographs", &resize, 251, 249, 8, DATA_PICTURE, .picture = "camera.pgm"},
        {"photographs", &resize, 294, 196, 6, DATA_PICTURE, .picture = "coffee.pgm"},
        {"sizes", &resize, 65536, 2, .data = DATA_WHOLE},
        {"sizes", &resize, 2, 33001, .data = DATA_WHOLE},
        {"sizes", &resize, 16384, 16384, .label = "timed", .is_sampled = true},
    };
    static const Case far[] = {
        {"sizes", &resize, 3, 65535, .is_far = true},
        {"sizes", &resize, 65535, 3, .is_far = true},
        {"sizes", &resize, 65536, 26001, .is_sampled = true},
        {"sizes", &resize, 26001, 65535, .is_sampled = true},
    };
    PLAN_ADD_ALL(cases, fixed);
    int wide = plan_draw(cases, 4200, 4600), low = plan_draw(cases, 3, 6);
    plan_add(cases, (Case){"sizes", &resize, wide, low, .parameter = plan_draw(cases, 0, 4)});
    int narrow = plan_draw(cases, 3, 12), tall = plan_draw(cases, 2060, 2200);
    plan_add(cases, (Case){"sizes", &resize, narrow, tall, .parameter = plan_draw(cases, 0, 4)});
    int width = 512 * plan_draw(cases, 2, 4), height = 64 * plan_draw(cases, 1, 2);
    plan_add(cases,
             (Case){"sizes", &resize, width, height, .label = "counted", .is_counted = true});
    PLAN_ADD_ALL(cases, far);
}

/* Rows on threadIdx.x are this lab's mistake, even in a block too narrow for the sectors to show
 * it. */
static bool lanes_follow_rows(Marking *marking, const Trial *trial, AccessKind kind)
{
    const double most_leaps = 0.75;
    if (counts_leaps(trial, kind) <= most_leaps)
        return true;
    marking_award(marking, 0, "neighbouring lanes work on different rows");
    blame_leaps(marking, trial, kind);
    return false;
}

static void score_sectors(Marking *marking, AccessKind kind)
{
    const Trial *trial = marking_measured(marking);
    bool loads = kind == ACCESS_GLOBAL_LOAD;
    if (!trial)
        return;
    double sectors = loads ? counts_load_sectors(trial) : counts_store_sectors(trial);
    bool is_met = marking_slide(marking, sectors / (double)trial_outputs(trial));
    if ((marking->mark->status == CHECK_FAILED || lanes_follow_rows(marking, trial, kind)) &&
        !is_met)
        (loads ? blame_loads : blame_stores)(marking, trial);
}

static void score_loads(Marking *marking)
{
    score_sectors(marking, ACCESS_GLOBAL_LOAD);
}

static void score_stores(Marking *marking)
{
    score_sectors(marking, ACCESS_GLOBAL_STORE);
}

#define COUNTED                                                                                    \
    "Counted on an image 1024 to 2048 pixels wide and 64 or 128 high. Neighbouring lanes have to " \
    "work along a row."

static const Check checks[] = {
    {"tiny", "Tiny images", 10, "Right output on images small enough to trace by hand.",
     .score = score_cases},
    {"borders", "Borders and odd sizes", 10, "Right output at the edges, down to one pixel.",
     .score = score_cases},
    {"pitch", "Pitched rows", 10, "Right output when rows have plenty of padding.",
     .score = score_cases},
    {"photographs", "Photographs", 10, "Right output on real pictures.", .score = score_cases},
    {"sizes", "Sizes from the seed", 5, "Right output on wide, tall and large images.",
     .score = score_cases},
    {"safety", "Memory safety", 10,
     "No access out of bounds, no write to padding or the input, and no race, in any case.",
     score_soundness, .faults = ACCESS_FAULTS | ORDERING_FAULTS},
    {"loads", "Coalesced loads", 12, COUNTED, score_loads, "counted",
     .scale = {2.6, 4.5, "load sectors per output pixel"}},
    {"stores", "Coalesced stores", 8, COUNTED, score_stores, "counted",
     .scale = {0.2, 0.45, "store sectors per output pixel"}},
    {"speed", "Speed", 15,
     "Timed on 16384 x 16384 pixels. Blocks of under 128 pixels are too many to start in time.",
     score_speed, "counted", .timed_on = "timed", .usual_share = 0.24},
    ANSWERS_CHECK,
    {0},
};

/* The source's rows get so many steps of 32 bytes of padding. */
static const OwnCase own_cases[] = {
    {.usual = {.entry = &resize, 5, 3, 0},
     .sizes = {{"width", CASE_WIDTH, 1, 65536},
               {"height", CASE_HEIGHT, 1, 65535},
               {"padding", CASE_PARAMETER, 0, 1024}},
     .native = {4096, 4096, 0}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab1",
    .title = "Resize in global memory",
    .stem = "resize",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .own_picture = {.entry = &resize, .parameter = 3},
};
LAB_REGISTER(lab)
