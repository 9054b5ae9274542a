/* test_answers.c: answers are found and read however a student types them. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "lab/answer_value.h"
#include "lab/answers.h"
#include "support/shell.h"

static void expect_answer(const char *source, int number, const char *expected, int expected_line)
{
    int line;
    char *answer = answers_find(source, number, &line);
    cr_expect_str_eq(answer, expected, "'%s' in: %s", answer, source);
    cr_expect_eq(line, expected_line, "line %d in: %s", line, source);
    free(answer);
}

Test(answers, a_label_is_found_in_any_kind_of_comment)
{
    const char *sources[] = {
        "// Q1: 4",           "//Q1:4",     "  /// q1 : 4  ",      "f(); // Q1: 4",
        "/* Q1: 4 */",        "// Q 1 = 4", "// Q1\xef\xbc\x9a 4", "//\tQ1:\xc2\xa0 4",
        "/** Q1: 4 */ int x;"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        expect_answer(sources[i], 1, "4", 1);
    expect_answer("/*\n * Q1: 4\n * Q2: 5\n */", 2, "5", 3);
}

Test(answers, other_text_is_no_answer)
{
    expect_answer("// Q10: 4\nint Q1 = 4;\n// see Q1: 4", 1, "", 0);
    expect_answer("// Q1:\n\n// Is 7 the answer to the next one?\n// Q2:\n", 1, "", 1);
}

Test(answers, an_answer_runs_on_until_a_gap_or_the_next_label)
{
    expect_answer("// Q5: one\n//   two\n\n// three", 5, "one two", 1);
    expect_answer("// Q5:\n// one\n// Q6: two", 5, "one", 1);
    expect_answer("// Q5: one\nf(); // two", 5, "one", 1);
}

Test(answers, the_last_answer_counts_but_an_empty_label_erases_nothing)
{
    expect_answer("// Q1: 3\n// Q1: 4", 1, "4", 2);
    expect_answer("// Q1: 4\nf();\n// Q1:\n", 1, "4", 1);
}

Test(answers, control_characters_are_made_harmless)
{
    expect_answer("// Q1: \033[2J", 1, "\xef\xbf\xbd[2J", 1);
}

Test(answers, a_label_may_end_in_a_full_stop_or_a_bracket)
{
    expect_answer("// Q1. 4", 1, "4", 1);
    expect_answer("// Q1) 4", 1, "4", 1);
    expect_answer("// Q1): 4", 1, "4", 1);
}

static void ask_how_many(Asking *asking)
{
    ask_text(asking, "With 32 lanes, how many more?");
}

Test(answers, a_number_ends_where_the_next_question_begins)
{
    static const Question questions[] = {{.ask = ask_how_many}, {.ask = ask_how_many}};
    Result result = {.source =
                         memory_string("// Q1: 4\n// With 32 lanes, how many more?\n// Q2: 5")};
    answers_collect(&(Quiz){.questions = {"lab", questions, 2, NULL}, .salt = ""}, &result);
    cr_expect_str_eq(result.answers[0].text, "4 ");
    result_free(&result);
}

/* Each line of the table is a question, or "NUMBER | text" with "?" for a number in doubt. A text
 * gives the same number whatever the key is, and never another of the numbers that it holds. */
Test(answers, a_text_gives_its_number_or_is_unclear)
{
    char *table = memory_string(contents_of(project_path("tests/lab/answers.txt"))), *rest = table;
    const char *question = "";
    int count = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *text = strstr(line, "| ");
        if (!text) {
            question = *line && *line != '#' ? line : question;
            continue;
        }
        double wanted = *line == '?' ? NAN : strtod(line, NULL);
        const double keys[] = {isnan(wanted) ? 2 : wanted, 32, 4};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            double value = answer_value(text + 2, question, keys[i]);
            bool may_be_grouped = i > 0 && (strstr(text, "1 088") || strstr(text, "1.500"));
            cr_expect(may_be_grouped ||
                          (isnan(wanted) ? isnan(value) : fabs(value - wanted) < 1e-9),
                      "%s reads as %g", line, value);
        }
        count++;
    }
    cr_expect_geq(count, 150);
    free(table);
}
