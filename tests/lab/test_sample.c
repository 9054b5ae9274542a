/* test_sample.c: what a case that runs without data rests on. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "lab/problem.h"
#include "lab/sample.h"

Test(sample, a_grid_falls_short_only_on_known_evidence)
{
    Trial trial = {0};
    problem_pass_output(&trial.problem, array_dense("out", ELEMENT_FLOAT, 1000, 1));
    cr_expect_not(sample_falls_short(&trial, (Reach){true, {true, true}, 4000, 0}));
    cr_expect(sample_falls_short(&trial, (Reach){true, {true, true}, 3999, 0}));
    cr_expect(sample_falls_short(&trial, (Reach){true, {true, false}, 4000, 0}));
    cr_expect(sample_falls_short(&trial, (Reach){true, {false, true}, 4000, 0}));
    cr_expect_not(sample_falls_short(&trial, (Reach){0}));
}

Test(sample, a_sum_has_to_load_its_input_and_an_array_in_place_may_stay_as_it_is)
{
    Trial sum = {0}, in_place = {0};
    problem_pass_input(&sum.problem, array_dense("in", ELEMENT_FLOAT, 1000, 1));
    problem_pass_sum(&sum.problem, array_dense("out", ELEMENT_FLOAT, 1, 1));
    cr_expect_not(sample_falls_short(&sum, (Reach){true, .most_loaded_bytes = 4000}));
    cr_expect(sample_falls_short(&sum, (Reach){true, {true, true}, 4000, 3999}));
    problem_pass_in_place(&in_place.problem, array_dense("data", ELEMENT_INT, 1000, 1));
    cr_expect_not(sample_falls_short(&in_place, (Reach){.is_known = true}));
}

/* Makes the inputs whole, as the simulator would page by page, and runs the full reference. */
static void expect_cells_agree(const Case *test)
{
    Random random = {7};
    Problem implied = problem_set_up(test), whole = implied;
    problem_imply(&implied, test, &random);
    for (size_t i = 0; i < whole.input_count; i++) {
        size_t bytes = (array_bytes(&whole.inputs[i]) + 15) / 16 * 16;
        whole.inputs[i].data = calloc(bytes, 1);
        array_make_implied(&implied.inputs[i], 0, whole.inputs[i].data, bytes);
    }
    array_allocate(&whole.expected);
    test->entry->reference(test, &whole);
    for (int y = 0; y < whole.expected.height; y++)
        for (int x = 0; x < whole.expected.width; x++)
            cr_assert_float_eq(test->entry->cell(test, &implied, x, y),
                               array_get(&whole.expected, x, y), 0, "%s at %d, %d", whole.name, x,
                               y);
    problem_free(&whole);
}

Test(sample, each_entrys_cell_agrees_with_its_reference_and_has_far_cases)
{
    size_t count;
    const Lab *const *labs = lab_all(&count);
    for (size_t i = 0; i < count; i++) {
        Plan plan = {.random = {1}};
        labs[i]->plan(&plan);
        for (Case *test = plan.cases; test < plan.cases + plan.count; test++) {
            int far = 0, sampled = 0;
            for (const Case *other = plan.cases; other < plan.cases + plan.count; other++) {
                far += other->entry == test->entry && other->is_far;
                sampled += other->entry == test->entry && other->is_sampled;
            }
            cr_expect(far > 0 && sampled > 0, "%s", test->entry->name);
            Case small = *test;
            small.data = test->data == DATA_SIGNED ? DATA_SIGNED : DATA_WHOLE; /* both exact */
            if (test->entry->cell && (double)test->width * (test->height + 1) < 2000)
                expect_cells_agree(&small);
        }
        free(plan.cases);
    }
}
