/* The audit's generators and decisions, and a quick sample of the audit itself. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "audit/judge.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/words.h"
#include "support/shell.h"

static const char template[] = "// vary A,B: 1,2 3,4(loads,stores)\n// vary C: x\nbody\n";

Test(variants, are_all_different_and_carry_what_they_announce)
{
    Items items = {0};
    Error error;
    cr_assert(items_add_variants(&items, "lab9", template, 2, 7, &error), "%s", error.message);
    const Item *plain = &items.items[items.items[0].announced[0] ? 1 : 0];
    const Item *costly = &items.items[plain == items.items];
    cr_expect(text_starts_with(plain->source, "#define A 1\n#define B 2\n#define C x\n// vary"));
    cr_expect_str_eq(costly->about, "A=3 B=4 C=x");
    cr_expect_str_eq(costly->announced, "loads stores");
    cr_expect_str_eq(items.items[1].name, "variant-lab9-002");

    cr_expect_not(items_add_variants(&items, "lab9", template, 3, 7, &error));
    expect_contains(error.message, "fewer than 3 settings");
    items_free(&items);
}

Test(mutants, change_one_place_each_and_leave_comments_and_sizes_alone)
{
    static const char *const expected[] = {
        "lab9 k: if (t <= n - 16)",       "lab9 k: ;", "lab9 k: s[t + 1] = 2;", "lab9 k: ; (2)",
        "lab9 entry: k<<<n % 2, 1>>>();",
    };
    Items items = {0};
    items_add_mutants(&items, "lab9",
                      "__global__ void __launch_bounds__(32)\n"
                      "    k(float *s) // a + b\n"
                      "{\n"
                      "    __shared__ float tile[4];\n"
                      "    if (t < n - 16)\n"
                      "        __syncthreads();\n"
                      "    s[t] = 2;\n"
                      "    __syncthreads();\n"
                      "}\n"
                      "void entry(int n)\n"
                      "{\n"
                      "    k<<<n / 2, 1>>>();\n"
                      "}");
    cr_expect_eq(items.count, COUNT_OF(expected));
    for (size_t i = 0; i < items.count && i < COUNT_OF(expected); i++) {
        const Item item = items.items[i];
        cr_expect_str_eq(item.about, expected[i]);
        cr_expect_eq(item.is_in_device_code, i < 4);
        if (i == 1)
            expect_contains(item.source, "    if (t < n - 16)\n        ;\n    s[t] = 2;\n");
    }
    items_free(&items);
}

static Items planned(uint64_t seed)
{
    Items items = {0};
    Error error;
    cr_assert(items_plan(&items, seed, &error), "%s", error.message);
    return items;
}

Test(plan, follows_from_the_seed_and_has_200_of_each)
{
    Items one = planned(1), again = planned(1), other = planned(2);
    size_t counts[ITEM_KIND_COUNT] = {0};
    for (size_t i = 0; i < one.count; i++) {
        counts[one.items[i].kind]++;
        cr_expect_str_eq(one.items[i].source, again.items[i].source);
    }
    cr_expect_str_neq(one.items[0].about, other.items[0].about);
    cr_expect_geq(counts[ITEM_VARIANT], 200);
    cr_expect_geq(counts[ITEM_MUTANT], 200);
    items_free(&one);
    items_free(&again);
    items_free(&other);
}

/* After a model answer changes, a reason must not linger, nor come to excuse a second mutant. */
Test(plan, has_exactly_one_mutant_for_each_listed_as_equivalent)
{
    Items items = planned(1);
    Words lines = {0};
    words_split(&lines, contents_of(project_path("tests/audit/equivalent.txt")), "\n");
    for (size_t line = 0; line < lines.count; line++) {
        if (strchr("# ", lines.items[line][0]))
            continue;
        int matches = 0;
        for (size_t i = 0; i < items.count; i++)
            matches += strcmp(items.items[i].about, lines.items[line]) == 0;
        cr_expect_eq(matches, 1, "%d mutants are \"%s\"", matches, lines.items[line]);
        cr_expect(line + 1 < lines.count && lines.items[line + 1][0] != '#',
                  "no reason follows \"%s\"", lines.items[line]);
    }
    words_free(&lines);
    items_free(&items);
}

static CheckResult all_loads[] = {
    {.id = "answers", .status = CHECK_FAILED, .max_score = 10},
    {.id = "speed", .status = CHECK_PENDING, .max_score = 15},
    {.id = "loads", .status = CHECK_PASSED, .score = 12, .max_score = 12},
};
static CheckResult most_loads[] = {
    {.id = "loads", .status = CHECK_PARTIAL, .score = 11.9, .max_score = 12},
};
static Result whole = {.fingerprint = "1234", .checks = all_loads, .check_count = 3};
static const Result partial = {.fingerprint = "1234", .checks = most_loads, .check_count = 1};

Test(verdicts, a_variant_may_lose_only_what_it_announces)
{
    Result broken = {.not_graded_reason = "no disk"};
    Text why = {0};
    cr_expect_eq(judge_variant(&(Item){0}, &whole, &why), VERDICT_KEPT_POINTS);
    cr_expect_eq(judge_variant(&(Item){.announced = "load"}, &partial, &why),
                 VERDICT_LOST_UNFAIRLY);
    cr_expect_eq(judge_variant(&(Item){.announced = "stores loads"}, &partial, &why),
                 VERDICT_LOST_AS_ANNOUNCED);
    cr_expect_eq(judge_variant(&(Item){0}, &broken, &why), VERDICT_NOT_GRADED);
    cr_expect(judge_results_agree(&whole, &whole, &why));
    cr_expect_not(judge_results_agree(&whole, &partial, &why));
    text_free(&why);
}

Test(verdicts, a_mutant_that_keeps_its_points_needs_a_proof)
{
    Model model = {"lab9", "1234"};
    Judge judge = {.equivalents = "#\nlisted\n    why\n", .models = &model, .model_count = 1};
    Item on_device = {.lab = "lab9", .about = "list", .is_in_device_code = true};
    Item on_host = {.lab = "lab9", .about = "list"}, listed = {.lab = "lab9", .about = "listed"};
    Text why = {0};
    cr_expect_eq(judge_mutant(&judge, &on_host, &partial, &why), VERDICT_CAUGHT);
    cr_expect_eq(judge_mutant(&judge, &on_device, &whole, &why), VERDICT_SAME_CODE);
    cr_expect_eq(judge_mutant(&judge, &on_host, &whole, &why), VERDICT_SURVIVED);
    cr_expect_eq(judge_mutant(&judge, &listed, &whole, &why), VERDICT_LISTED);
    cr_expect_eq(judge_mutant(&judge, &listed, &partial, &why), VERDICT_LISTED_BUT_CAUGHT);
    TEXT_SET(whole.fingerprint, "5678");
    cr_expect_eq(judge_mutant(&judge, &on_device, &whole, &why), VERDICT_SURVIVED);
    text_free(&why);
}

static ShellResult audit(const char *names)
{
    char *program = home_program("audit");
    ShellResult run = shell_run("'%s' --jobs 1 --out \"$SCRATCH\" --only '%s'", program, names);
    free(program);
    return run;
}

static void expect_audit_says(const char *names, const char *total)
{
    ShellResult run = audit(names);
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
    expect_contains(run.out, total);
}

Test(sample, of_variants_keeps_its_points, .disabled = TESTS_SANITIZED)
{
    expect_audit_says("variant-lab1-001 variant-lab3-008 variant-lab5-001",
                      " 3 variants keep every point");
}

Test(sample, of_mutants_loses_points, .disabled = TESTS_SANITIZED)
{
    expect_audit_says("mutant-lab2-010 mutant-lab2-020 mutant-lab2-030", " 3 mutants lose points");
}

Test(sample, of_a_race_gets_the_same_with_any_number_of_jobs, .disabled = TESTS_SANITIZED)
{
    expect_audit_says("repeat-lab2-001", " 1 repeated files always get the same");
}

Test(sample, with_an_unknown_name_is_refused)
{
    ShellResult run = audit("variant-lab1-001 mutant-lab0");
    cr_expect_eq(run.status, 2);
    expect_contains(run.err, "no item's name starts with 'mutant-lab0'");
}
