/* test_estimate.c: estimated times and traffic, as users meet them and as a card recorded them. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/profile.h"
#include "support/shell.h"

#define JSON " --json $SCRATCH/out.json "
#define RUN "$LABCHECK run" JSON
#define TIMED "tests/estimate/timed.cu"
#define LAB5 "$LABCHECK lab5 --device sim" JSON

static json_t *document;

static void release_document(void)
{
    json_decref(document);
}

TestSuite(estimate, .fini = release_document);

static json_t *list(const char *name)
{
    json_error_t error;
    release_document();
    document = json_load_file(scratch_path("out.json"), JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(document, "%s", error.text);
    return json_object_get(document, name);
}

static json_t *estimate_in(const json_t *items, size_t index)
{
    return json_object_get(json_array_get(items, index), "estimate");
}

static double number(const json_t *object, const char *key)
{
    cr_assert(json_is_number(json_object_get(object, key)), "%s is no number", key);
    return json_number_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key)
{
    cr_assert(json_is_string(json_object_get(object, key)), "%s is no string", key);
    return json_string_value(json_object_get(object, key));
}

static void expect_near(double value, double wanted, double share, const char *what)
{
    cr_expect_leq(fabs(value - wanted), share * wanted, "%s: %g for %g", what, value, wanted);
}

/* The number in a column, counted from 0, of the row that starts with this text. */
static double cell_of(const char *path, const char *row_start, int column)
{
    char start[128];
    TEXT_SET(start, "\n%s,", row_start);
    const char *at = strstr(contents_of(project_path(path)), start);
    cr_assert_not_null(at, "%s lacks %s", path, row_start);
    while (column-- > 0)
        at = strchr(at, ',') + 1;
    return strtod(at, NULL);
}

typedef struct {
    const char *name, *limit;
} Recorded;

static void expect_as_recorded(const char *program, const Recorded *launches, size_t count)
{
    const char *const recording = "bench/estimate/h100.csv";
    Text names = {0};
    for (size_t i = 0; i < count; i++)
        text_addf(&names, " %s", launches[i].name);
    cr_assert_eq(shell_run(RUN "bench/estimate/%s.cu --%s", program, names.data).status, 0);
    text_free(&names);
    const json_t *run = list("launches");
    for (size_t i = 0; i < count; i++) {
        const char *name = launches[i].name;
        const json_t *estimate = estimate_in(run, i);
        cr_expect_str_eq(string(estimate, "limit"), launches[i].limit, "%s: %s", name,
                         string(estimate, "limit"));
        expect_near(1e6 * number(estimate, "seconds"), cell_of(recording, name, 1), 0.25, name);
        if (cell_of(recording, name, 4) < 1e6)
            continue;
        expect_near(number(estimate, "l2_read_sectors"), cell_of(recording, name, 2), 0.15, name);
        expect_near(number(estimate, "dram_read_bytes"), cell_of(recording, name, 4), 0.15, name);
    }
}

Test(estimate, streams_are_as_on_the_card, .disabled = TESTS_SANITIZED)
{
    static const Recorded launches[] = {{"copy/8", "blocks"},
                                        {"saxpy/1", "latency"},
                                        {"read-strided/32", "dram"},
                                        {"fields/16", "l1"},
                                        {"gather/4MB", "l2"}};
    expect_as_recorded("streams", launches, COUNT_OF(launches));
}

Test(estimate, sums_are_as_on_the_card)
{
    static const Recorded launches[] = {
        {"polynomial/double", "arithmetic"}, {"look-up/32", "constant"}, {"tally/16", "l2"}};
    expect_as_recorded("sums", launches, COUNT_OF(launches));
}

Test(estimate, a_programs_events_and_report_follow_the_estimates)
{
    ShellResult run = shell_run(RUN TIMED);
    cr_assert_eq(run.status, 0, "%s", run.err);
    const json_t *launches = list("launches"), *copy = estimate_in(launches, 0);
    expect_near(strtod(run.out, NULL), 1e6 * number(copy, "seconds"), 0.01, "the event time");
    cr_expect_str_eq(string(copy, "card"), "h100");
    cr_expect_eq(number(copy, "l2_read_sectors"), 32768);
    cr_expect_eq(number(copy, "l2_write_sectors"), 32768);
    expect_near(number(copy, "dram_read_bytes"), 1 << 20, 0.02, "DRAM's reads");
    cr_expect_eq(number(copy, "dram_write_bytes"), 0, "what fits in L2 stays there");
    const char *top =
        strstr(run.err, "event times, and those below, are estimates for the NVIDIA H100");
    cr_expect(top && top < strstr(run.err, "Kernels, from ptxas"), "%s", run.err);

    /* Six loads touch each sector, and only the first misses L1. */
    cr_expect_eq(number(estimate_in(launches, 1), "l2_read_sectors"), 64 * 256 * 24 / 32.0);
    const json_t *atomics = estimate_in(launches, 4);
    cr_expect_str_eq(string(atomics, "limit"), "atomics");
    cr_expect_eq(number(atomics, "atomic_turns"), 64 * 256);
    cr_expect_eq(number(atomics, "line"), 34);
    expect_contains(run.err, "The limit is atomics, and line 34 pays most.");

    cr_expect(json_is_null(estimate_in(launches, 5)));
    expect_contains(run.err, "no estimate, because the kernel prints");
    expect_contains(string(json_array_get(launches, 6), "no_estimate"), "the host's memory");
    cr_expect(json_is_object(estimate_in(launches, 7)), "managed memory moves to the card");
    expect_contains(run.err, "leave out 2 launches");

    const json_t *findings = json_object_get(document, "findings");
    cr_assert_eq(json_array_size(findings), 3, "%s", run.err);
    cr_expect_str_eq(string(json_array_get(findings, 0), "id"), "uncoalesced");
    cr_expect_eq(number(json_array_get(findings, 0), "line"), 24, "only one_field wastes sectors");
    cr_expect_str_eq(string(json_array_get(findings, 1), "id"), "contended-atomics");
    cr_expect_str_eq(string(json_array_get(findings, 2), "id"), "small-blocks");
}

Test(estimate, a_card_is_chosen_by_name)
{
    ShellResult run = shell_run(RUN "--card T4 " TIMED);
    expect_contains(run.err, "NVIDIA T4 (unmeasured");
    const json_t *copy = estimate_in(list("launches"), 0);
    cr_expect(json_is_false(json_object_get(copy, "card_measured")));
    cr_expect_gt(number(copy, "seconds"), (1 << 20) / 320e9);

    run = shell_run(RUN "--card h10 " TIMED);
    cr_expect_eq(run.status, 2);
    expect_contains(run.err,
                    "there is no card 'h10'. The cards are: a100, h100, h200, rtx4090, t4");
}

Test(estimate, a_cards_file_is_read_whole_or_refused)
{
    static const char *const edits[][2] = {
        {"s/$/\\r/; s/1\\./1,/", NULL},
        {"/^l2-mb/d", "lacks l2-mb"},
        {"s/^sms = .*/sms = 0/", "sms must be at least"},
        {"s/^sms = .*/sms = 1e9/", "sms"},
        {"s/^l1-kb/l1-size/", "'l1-size' is no constant"},
        {"s/sm_90/sm_9/", "'sm_9' is no architecture"},
    };
    const char *course = scratch_write("course.conf", "");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        shell_run("mkdir -p $SCRATCH/cards && sed '/^# The rungs/,$d; %s' labs/cards/h100.conf "
                  ">$SCRATCH/cards/own.conf",
                  edits[i][0]);
        CardProfile card;
        Error error = {""};
        cr_expect_eq(profile_read("own", course, &card, &error), !edits[i][1], "%s", error.message);
        expect_contains(error.message, edits[i][1] ? edits[i][1] : "");
        profile_free(&card);
    }
}

static const struct {
    const char *check, *name, *row, *sizes;
} rungs[] = {
    {"lab1.speed", "rows on x", "lab1,resize_half,1-rows-on-x", "16384,16384,0"},
    {"lab1.speed", "model answer", "lab1,resize_half,model", "16384,16384,0"},
    {"lab1.speed", "word loads", "lab1,resize_half,3-word-loads", "16384,16384,0"},
    {"lab1.speed", "best known", "lab1,resize_half,fast", "16384,16384,0"},
    {"lab3.speed", "global memory", "lab3,row_filter,1-global-memory", "8192,8192,32"},
    {"lab3.speed", "one thread halo", "lab3,row_filter,2-one-thread-halo", "8192,8192,32"},
    {"lab3.speed", "model answer", "lab3,row_filter,model", "8192,8192,32"},
    {"lab3.speed", "sliding window", "lab3,row_filter,4-sliding-window", "8192,8192,32"},
    {"lab3.speed", "best known", "lab3,row_filter,fast", "8192,8192,32"},
    {"lab5.speed", "no tile", "lab5,transpose,1-no-tile", "8192,8192,0"},
    {"lab5.speed", "unpadded tile", "lab5,transpose,2-unpadded-tile", "8192,8192,0"},
    {"lab5.speed", "model answer", "lab5,transpose,model", "8192,8192,0"},
    {"lab5.speed", "best known", "lab5,transpose,fast", "8192,8192,0"},
    {"lab6.total-speed", "global atomics", "lab6,total,1-global-atomics", "67108864,1,0"},
    {"lab6.total-speed", "one value a thread", "lab6,total,2-one-value-a-thread", "67108864,1,0"},
    {"lab6.total-speed", "model answer", "lab6,total,model", "67108864,1,0"},
    {"lab6.total-speed", "wide loads", "lab6,total,4-wide-loads", "67108864,1,0"},
    {"lab6.total-speed", "best known", "lab6,total,fast", "67108864,1,0"},
    {"lab6.bytes-speed", "global atomics", "lab6,count_bytes,1-global-atomics", "268435456,1,0"},
    {"lab6.bytes-speed", "one value a thread", "lab6,count_bytes,2-one-value-a-thread",
     "268435456,1,0"},
    {"lab6.bytes-speed", "model answer", "lab6,count_bytes,model", "268435456,1,0"},
    {"lab6.bytes-speed", "wide loads", "lab6,count_bytes,4-wide-loads", "268435456,1,0"},
    {"lab6.bytes-speed", "best known", "lab6,count_bytes,fast", "268435456,1,0"},
    {"lab7.speed", "rows on x", "lab7,multiply,1-rows-on-x", "4096,4096,512"},
    {"lab7.speed", "coalesced", "lab7,multiply,2-coalesced", "4096,4096,512"},
    {"lab7.speed", "shared tiles", "lab7,multiply,3-shared-tiles", "4096,4096,512"},
    {"lab7.speed", "register tiles", "lab7,multiply,4-register-tiles", "4096,4096,512"},
    {"lab7.speed", "wide loads", "lab7,multiply,5-wide-loads", "4096,4096,512"},
    {"lab7.speed", "model answer", "lab7,multiply,model", "4096,4096,512"},
    {"lab7.speed", "best known", "lab7,multiply,fast", "4096,4096,512"},
};

static double estimated_rung(const CardProfile *card, size_t index)
{
    for (const Rung *rung = card->rungs; rung < card->rungs + card->rung_count; rung++)
        if (!strcmp(rung->check, rungs[index].check) && !strcmp(rung->name, rungs[index].name))
            return rung->seconds;
    cr_assert_fail("%s lacks the rung %s", card->name, rungs[index].name);
    return 0;
}

static double measured_rung(size_t index)
{
    char row[96];
    TEXT_SET(row, "%s,%s", rungs[index].row, rungs[index].sizes);
    return cell_of("handouts/data/ladders.csv", row, 6);
}

Test(estimate, rungs_are_in_the_cards_order)
{
    static const char *const cards[] = {"a100", "h200", "rtx4090", "t4", "h100"};
    CardProfile card = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        profile_free(&card);
        cr_assert(profile_read(cards[i], "", &card, &error), "%s", error.message);
        cr_expect_eq(card.rung_count, COUNT_OF(rungs), "%s needs make card-ladders", cards[i]);
    }
    for (size_t a = 0; a < COUNT_OF(rungs); a++)
        for (size_t b = 0; b < COUNT_OF(rungs); b++)
            if (!strcmp(rungs[a].check, rungs[b].check) &&
                measured_rung(a) >= 1.1 * measured_rung(b))
                cr_expect_gt(estimated_rung(&card, a), estimated_rung(&card, b), "%s, %s",
                             rungs[a].row, rungs[b].row);
    profile_free(&card);
}

static size_t rungs_reached(const json_t *timing)
{
    size_t count = 0, index;
    const json_t *rung;
    json_array_foreach(json_object_get(timing, "rungs"), index, rung) count +=
        json_is_true(json_object_get(rung, "reached"));
    return count;
}

Test(estimate, a_lab_shows_its_ladder_and_gives_no_points_for_it)
{
    ShellResult run = shell_run(LAB5 "solutions/lab5/banks.cu");
    const json_t *timing = json_array_get(list("estimates"), 0);
    expect_near(number(json_object_get(timing, "estimate"), "seconds"),
                number(timing, "model_seconds"), 0.05,
                "the model answer, which make card-ladders records");
    cr_expect_eq(rungs_reached(timing), 3);
    expect_contains(run.out, "next     best known");
    expect_contains(run.out, "(model answer");
    expect_contains(run.out, "Score: 85 / 85, and 15 points for speed are pending");
    expect_lacks(run.out, "speed-at-risk");

    shell_run(LAB5 "solutions/lab5/steps/1-no-tile.cu --card h200");
    timing = json_array_get(list("estimates"), 0);
    double score = number(document, "score");
    cr_expect_str_eq(string(json_object_get(timing, "estimate"), "limit"), "l2");
    cr_expect_eq(rungs_reached(timing), 1);
    expect_contains(contents_of(scratch_path("out.json")), "That would earn about 0 of 15 points");

    shell_run(LAB5 "solutions/lab5/steps/1-no-tile.cu --card none");
    cr_expect_eq(json_array_size(list("estimates")), 0);
    cr_expect_eq(number(document, "score"), score);
    cr_expect_eq(number(document, "pending"), 15);
}

Test(estimate, a_large_case_of_ones_own_is_sampled)
{
    ShellResult run = shell_run("$LABCHECK lab4 solutions/lab4/registers.cu" JSON
                                "--case make_spill,n=524288,rounds=64");
    cr_assert_eq(run.status, 0, "%s", run.out);
    const json_t *estimate = estimate_in(list("estimates"), 0);
    expect_contains(string(estimate, "reason"), "That is local memory");
    expect_near(1e3 * number(estimate, "seconds"), cell_of("handouts/data/sweep.csv", "32", 4),
                0.25, "spills");
    expect_contains(run.out, "only a few of its blocks were run");

    run = shell_run("$LABCHECK lab3 tests/mistakes/lab3/edge-repeated.cu --case 8192x8192,r=1");
    cr_expect_eq(run.status, 1, "%s", run.out);
    expect_lacks(run.out, "The small cases pass");
    expect_lacks(run.out, "Estimated time");
}
