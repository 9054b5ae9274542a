/* check.c: lab 4's cases and rubric. */
#include <string.h>

#include "analysis/advice.h"
#include "lab/counts.h"
#include "problems.h"

enum { SPILLING_REGISTERS = 32, LARGEST_BLOCK = 1024 };

#define RING_PARAMETERS "const unsigned *in, unsigned *out, int n, int rounds"
static const Entry keep_live = {"keep_live", RING_PARAMETERS, rings_set_up, rings_reference,
                                rings_cell};
static const Entry make_spill = {"make_spill", RING_PARAMETERS, rings_set_up, rings_reference,
                                 rings_cell};
static const Entry two_rings = {"two_rings", RING_PARAMETERS, rings_set_up, rings_reference,
                                rings_cell};
static const Entry histogram = {"histogram",
                                "const unsigned char *bytes, unsigned *out, int n, int m",
                                histogram_set_up, histogram_reference, histogram_cell};
static const Entry lookup = {
    "lookup", "const unsigned char *code, const unsigned *weights, unsigned *out, int n, int m",
    lookup_set_up, lookup_reference, lookup_cell};

/* Three edge cases, a size from the seed, the largest, and the counted case, which takes the
 * check's id. */
static void plan_part(Plan *cases, const char *check, const Entry *entry, int rings, int repeats)
{
    int least = rings ? 0 : 1;
    plan_add(cases, (Case){check, entry, 3, rings, least + 1, .data = DATA_COUNTING});
    plan_add(cases, (Case){check, entry, 1, rings, least, .data = DATA_WHOLE});
    plan_add(cases, (Case){check, entry, 33, rings, rings ? 37 : 1000, .data = DATA_WHITE});
    int n = 2 * plan_draw(cases, 513, 600) + 1;
    plan_add(cases, (Case){check, entry, n, rings, plan_draw(cases, 3, 9), .data = DATA_WHOLE});
    plan_add(cases, (Case){check, entry, 1 << 20, rings, rings ? 2 : 1000, .is_sampled = true});
    n = LARGEST_BLOCK * plan_draw(cases, 1, 3);
    plan_add(cases, (Case){check, entry, n, rings, repeats + plan_draw(cases, 0, repeats / 4),
                           .label = check, .is_counted = true});
}

/* More threads than 16 bits can count, and the most rounds. The most of m is among the edges. */
static void plan_far(Plan *cases, const char *check, const Entry *entry, int rings)
{
    plan_add(cases, (Case){check, entry, 66001, rings, 1, .is_far = true});
    if (rings)
        plan_add(cases, (Case){check, entry, 3, rings, 1000, .is_far = true});
    else /* with few rounds, so that many blocks can be looked at */
        plan_add(cases, (Case){check, entry, 1 << 20, rings, 2, .is_sampled = true});
}

static void plan(Plan *cases)
{
    plan_part(cases, "keep-live", &keep_live, 1, 12);
    plan_part(cases, "make-spill", &make_spill, 1, 12);
    plan_part(cases, "histogram", &histogram, 0, 96);
    plan_part(cases, "two-rings", &two_rings, 2, 12);
    plan_part(cases, "lookup", &lookup, 0, 128);
    plan_add(cases, (Case){"make-spill", &make_spill, 1 << 19, 1, 64, .label = "timed",
                           .is_sampled = true});
    plan_far(cases, "keep-live", &keep_live, 1);
    plan_far(cases, "make-spill", &make_spill, 1);
    plan_far(cases, "histogram", &histogram, 0);
    plan_far(cases, "two-rings", &two_rings, 2);
    plan_far(cases, "lookup", &lookup, 0);
}

/* A part's counted case, and the one kernel that did its work. */
typedef struct {
    const Trial *trial;
    const LaunchRecord *launch;
    const KernelResources *ptxas;
    int spill_bytes, frame_bytes;
} Part;

/* printf's arguments take a small frame, which is only ever stored to. It is not held against the
 * kernel. */
static int own_frame_bytes(const Trial *trial, const LaunchRecord *launch)
{
    const int few_arguments_bytes = 32;
    int bytes = launch->resources->stack_bytes;
    bool is_read = trial->traffic.access[ACCESS_LOCAL_LOAD].requests > 0;
    return launch->kernel->prints && (!is_read || bytes <= few_arguments_bytes) ? 0 : bytes;
}

static Part part_of(const Trial *trial)
{
    const KernelResources *ptxas = trial->launches->resources;
    return (Part){trial, trial->launches, ptxas, ptxas->spill_store_bytes + ptxas->spill_load_bytes,
                  own_frame_bytes(trial, trial->launches)};
}

static bool find_part(Marking *marking, Part *part)
{
    const Trial *trial = marking_all_right(marking) ? marking_measured(marking) : NULL;
    if (!trial)
        return false;
    /* With a second launch, one kernel could show the registers while another did the work. */
    if (trial->launch_count != 1) {
        marking_award(marking, 0, "makes %zu launches, and a part has one", trial->launch_count);
        return false;
    }
    *part = part_of(trial);
    return true;
}

static Finding *blame_kernel(Marking *marking, const Part *part, FindingId id, const char *goal)
{
    return marking_finding(
        marking, NULL, id, part->launch->kernel->line,
        "ptxas gives %s %d registers, a stack frame of %d bytes and %d bytes of spills; "
        "the goal is %s",
        part->ptxas->name, part->ptxas->registers, part->ptxas->stack_bytes, part->spill_bytes,
        goal);
}

static void blame_goal(Marking *marking, const Part *part, const char *goal, const char *hint)
{
    Finding *finding = blame_kernel(marking, part, FINDING_REGISTER_GOAL, goal);
    TEXT_SET(finding->hint, "%s", hint);
}

/* Whether ptxas keeps the kernel out of local memory; adds a finding if not. */
static bool is_frameless(Marking *marking, const Part *part)
{
    if (part->spill_bytes)
        advice_fit_spill_hint(blame_kernel(marking, part, FINDING_SPILL, "no spill"),
                              marking->grading->program->module, part->launch->kernel);
    else if (part->frame_bytes)
        blame_kernel(marking, part, FINDING_LOCAL_MEMORY, "no stack frame");
    return !part->spill_bytes && !part->frame_bytes;
}

/* Whether the rounds are free of global and shared traffic; adds a finding if not. A value that
 * lived there would be moved in every round, of which there are a dozen. */
static bool holds_values_itself(Marking *marking, const Part *part)
{
    const double most_moves = 6;
    double moved_bytes = 0;
    for (AccessKind kind = ACCESS_GLOBAL_LOAD; kind <= ACCESS_SHARED_ATOMIC; kind++)
        moved_bytes += (double)part->trial->traffic.access[kind].bytes;
    double moves = moved_bytes / (double)array_bytes(&part->trial->problem.inputs[0]);
    if (moves > most_moves)
        marking_finding(marking, part->trial, FINDING_REGISTER_GOAL, part->launch->kernel->line,
                        "%s moves each value to or from global or shared memory %.0f times, so it "
                        "is not keeping them in registers",
                        part->ptxas->name, moves);
    return moves <= most_moves;
}

static void award_part(Marking *marking, const Part *part, double share)
{
    marking_award(marking, share, "%d registers x %llu threads, frame %d, spills %d",
                  part->ptxas->registers, (unsigned long long)launch_block_threads(part->launch),
                  part->ptxas->stack_bytes, part->spill_bytes);
}

static bool has_enough_registers(Marking *marking, const Part *part)
{
    if (part->ptxas->registers < RING_VALUES)
        blame_kernel(marking, part, FINDING_REGISTER_GOAL, "40 registers or more");
    return part->ptxas->registers >= RING_VALUES;
}

static void score_keep_live(Marking *marking)
{
    Part part;
    const Trial *counted = grading_trial(marking->grading, marking->check->measured_on);
    if (find_part(marking, &part)) {
        award_part(marking, &part,
                   is_frameless(marking, &part) && holds_values_itself(marking, &part) &&
                       has_enough_registers(marking, &part));
    } else if (counted->status == TRIAL_WRONG && counted->launch_count == 1) {
        /* Dead or folded values make the output wrong, and the few registers say why. */
        part = part_of(counted);
        has_enough_registers(marking, &part);
    }
}

/* Without __maxnreg__, only a bound that asks for a full SM of 2048 threads reaches the goal. */
static bool can_limit_registers(const Grading *grading)
{
    return strverscmp(grading->result->toolkit, "12.4") >= 0 ||
           grading->course->architecture->threads_per_sm >=
               ARCHITECTURE_REGISTERS / SPILLING_REGISTERS;
}

static void score_make_spill(Marking *marking)
{
    Part part;
    if (!find_part(marking, &part))
        return;
    bool spills = part.spill_bytes && part.ptxas->registers <= SPILLING_REGISTERS;
    if (!spills && !can_limit_registers(marking->grading)) {
        marking_withhold(
            marking,
            "this architecture needs CUDA 12.4 or later to limit a kernel to 32 registers");
        return;
    }
    if (!spills)
        blame_goal(
            marking, &part, "a spill at 32 registers or fewer",
            "What limits this kernel's registers? ptxas ignores a launch bound of more threads "
            "than the card's SM holds, but __maxnreg__ works on every card.");
    award_part(marking, &part, spills && holds_values_itself(marking, &part));
}

static void score_histogram(Marking *marking)
{
    Part part;
    if (!find_part(marking, &part))
        return;
    if (!is_frameless(marking, &part))
        award_part(marking, &part, 0);
    else if (!marking_slide(marking, counts_store_ratio(part.trial)))
        blame_stores(marking, part.trial);
}

static void score_two_rings(Marking *marking)
{
    Part part;
    if (!find_part(marking, &part))
        return;
    bool is_full_block = launch_block_threads(part.launch) == LARGEST_BLOCK;
    if (!is_full_block)
        blame_goal(marking, &part, "to launch blocks of 1024 threads",
                   "How many registers may each of 1024 threads have? Which values need not be "
                   "live together?");
    bool met = is_full_block && is_frameless(marking, &part) && holds_values_itself(marking, &part);
    award_part(marking, &part, met ? 1 : 0.5);
}

static void score_lookup(Marking *marking)
{
    Part part;
    if (!find_part(marking, &part))
        return;
    const Trial *trial = part.trial;
    double constant = counts_replays(trial, ACCESS_CONSTANT_LOAD);
    double shared = counts_replays(trial, ACCESS_SHARED_LOAD);
    double local = part.frame_bytes ? counts_replays(trial, ACCESS_LOCAL_LOAD) : 0;
    double lookups = (double)array_count(&trial->problem.inputs[0]) / WARP_LANES;
    if (marking_slide(marking, (constant + shared + local) / lookups))
        return;
    AccessKind worse = shared > constant ? ACCESS_SHARED_LOAD : ACCESS_CONSTANT_LOAD;
    if (local > constant && local > shared)
        blame_kernel(marking, &part, FINDING_LOCAL_MEMORY, "a table that lanes can read at once");
    else if (counts_active_lanes(trial, worse) < WARP_LANES / 2.0)
        blame_idle_lanes(marking, trial, worse);
    else if (shared > constant)
        blame_conflicts(marking, trial);
    else
        blame_constant_reads(marking, trial);
}

#define GATE "Needs one launch, and right output without a fault in every case. "
#define FAULTS (ACCESS_FAULTS | ORDERING_FAULTS)

static const Check checks[] = {
    {"keep-live", "Forty live values", 15,
     GATE "The values stay in registers: 40 or more, with no spill and no stack frame.",
     score_keep_live, "keep-live", .faults = FAULTS},
    {"make-spill", "A real spill", 15, GATE "ptxas spills the values, at 32 registers or fewer.",
     score_make_spill, "make-spill", .faults = FAULTS},
    {"histogram", "Histogram without a frame", 20,
     GATE "No stack frame. Counted with m from 96 to 120.", score_histogram, "histogram",
     .scale = {2, 6, "times the fewest store sectors"}, .faults = FAULTS},
    {"two-rings", "Two rings, 1024 threads", 20,
     GATE "That earns half; all, with blocks of 1024 threads whose values stay in registers.",
     score_two_rings, "two-rings", .faults = FAULTS},
    {"lookup", "Lookup without replays", 20,
     GATE "Replays of constant, shared and local reads are counted, with m from 128 to 160. Lanes "
          "that read one after another are replays too.",
     score_lookup, "lookup", .scale = {1, 8, "replays per warp's lookup"}, .faults = FAULTS},
    ANSWERS_CHECK,
    {0},
};

/* clang-format off */
#define N_AND(name, least) {{"n", CASE_WIDTH, 1, 1 << 20}, {name, CASE_PARAMETER, least, 1000}}
/* clang-format on */

static const OwnCase own_cases[] = {
    {.usual = {.entry = &keep_live, 3, 1, 1}, .sizes = N_AND("rounds", 0), .native = {1 << 18, 20}},
    {.usual = {.entry = &make_spill, 3, 1, 1},
     .sizes = N_AND("rounds", 0),
     .native = {1 << 18, 20}},
    {.usual = {.entry = &histogram, 3, 0, 4}, .sizes = N_AND("m", 1), .native = {1 << 18, 64}},
    {.usual = {.entry = &two_rings, 3, 2, 1}, .sizes = N_AND("rounds", 0), .native = {1 << 18, 20}},
    {.usual = {.entry = &lookup, 3, 0, 4}, .sizes = N_AND("m", 1), .native = {1 << 18, 64}},
    {.usual = {0}},
};

static const Lab lab = {
    .name = "lab4",
    .title = "Registers and spills",
    .stem = "registers",
    .plan = plan,
    .checks = checks,
    .own_cases = own_cases,
    .sweep = {"make-spill", "timed", {64, 48, 40, 32, 24}},
};
LAB_REGISTER(lab)
