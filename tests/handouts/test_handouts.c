/* test_handouts.c: builds the handouts, and reads the PDFs as text. */
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/shell.h"
#include "support/submission.h"

#define MAKE "make -s -j2 -o labcheck HANDOUTS=$SCRATCH/students NOTES=$SCRATCH/staff "
#define TAUGHT_SYNTAX "__global__ void __launch_bounds__("

enum { SHORTEST_TELLING_LINE = 30 };

static const char *output_of(ShellResult run)
{
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    return run.out;
}

/* Letters and digits alone, so that wrapping and typographic marks make no difference. */
static char *squeezed(const char *text)
{
    Text letters = {0};
    for (; *text; text++)
        if (isalnum((unsigned char)*text))
            text_add_bytes(&letters, text, 1);
    return text_take(&letters);
}

static bool says(const char *text, const char *words)
{
    char *all = squeezed(text), *part = squeezed(words);
    const bool found = strstr(all, part);
    free(all);
    free(part);
    return found;
}

static const char *text_of(const char *name)
{
    return output_of(shell_run("pdftotext -layout $SCRATCH/%s.pdf -", name));
}

static void expect_pages(const char *text, int least, int most)
{
    int pages = 0;
    for (; (text = strchr(text, '\f')); text++)
        pages++;
    cr_expect(pages >= least && pages <= most, "%d pages", pages);
}

/* Each question of the starter stands in the handout under the same number, and there is no other.
 */
static void expect_questions(const char *text, int lab)
{
    char *questions = memory_string(output_of(shell_run(
        "awk -v RS= 'match($0, /Q[0-9]+:$/) { id = substr($0, RSTART); $0 = substr($0, 1, RSTART - "
        "1);"
        " sub(/In your own words/, \"written\"); gsub(/\\n/, \" \"); print id $0 }' "
        "labs/lab%d/*.cu",
        lab)));
    int count = 0;
    for (char *rest = questions, *line; (line = strsep(&rest, "\n")) && *line; count++)
        cr_expect(says(text, line), "lab %d lacks %s", lab, line);
    char next[16];
    TEXT_SET(next, "Q%d", count + 1);
    cr_expect(count >= 5 && !strstr(text, next), "lab %d has %d questions", lab, count);
    free(questions);
}

static void expect_no_solution(const char *text, int lab)
{
    const char *starter = output_of(shell_run("cat labs/lab%d/*.cu labs/lab%d/*.h", lab, lab));
    char *code = memory_string(output_of(shell_run(
        "sed 's|//.*||; s/^ *//' solutions/lab%d/$(basename labs/lab%d/*.cu)", lab, lab)));
    for (char *rest = code, *line; (line = strsep(&rest, "\n"));) {
        if (strlen(line) < SHORTEST_TELLING_LINE || strstr(starter, line))
            continue;
        expect_lacks(text, line);
        line[SHORTEST_TELLING_LINE] = '\0'; /* a screen cuts long lines short */
        if (!strstr(starter, line) && !strstr(TAUGHT_SYNTAX, line))
            expect_lacks(text, line);
    }
    free(code);
    expect_lacks(text, "[64][17]");
}

static void expect_lab(int lab)
{
    char name[32];
    TEXT_SET(name, "students/lab%d", lab);
    const char *text = text_of(name);
    expect_pages(text, 3, 6);
    expect_questions(text, lab);
    expect_no_solution(text, lab);
    const char *const parts[] = {"The contract",      "A worked example", "The typical failure",
                                 "NVIDIA H",          "Score: ",          "Next: ",
                                 "Predict the limit", "Rubric",           "Hints"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        cr_expect(strstr(text, parts[i]), "lab %d lacks %s", lab, parts[i]);
    cr_expect_gt(
        strtol(output_of(shell_run("pdfimages -list $SCRATCH/%s.pdf | grep -c ' image '", name)),
               NULL, 10),
        1, "lab %d has no photograph", lab);
}

static void expect_rubric_follows_the_course(void)
{
    expect_lacks(text_of("students/lab2"), "37.5");
    scratch_write("course.conf", "format = 1\n[lab2]\nremainder = 37.5\n");
    output_of(shell_run(MAKE "COURSE=$SCRATCH/course.conf $SCRATCH/students/lab2.pdf"));
    const char *text = text_of("students/lab2");
    expect_contains(strstr(text, "Rubric"), " 37.5 ");
    expect_contains(text, "Score: 122.5 / 122.5");
}

/* The grader here is one that takes a point off. */
static void expect_a_failing_model_to_stop_the_build(void)
{
    scratch_write("stricter", "#!/bin/sh\n\"$REAL\" \"$@\" | sed 's/^Score: 100 /Score: 99 /'\n");
    ShellResult run = shell_run(
        "chmod +x $SCRATCH/stricter && rm $SCRATCH/students/lab2.* && REAL=$LABCHECK " MAKE
        "-o $SCRATCH/stricter LABCHECK=$SCRATCH/stricter $SCRATCH/students/lab2.pdf");
    cr_expect_neq(run.status, 0);
    expect_contains(run.err, "is shown as a passing run, but it does not pass");
}

/* One test, because the build is what takes the time. */
Test(handouts, are_whole_give_nothing_away_and_follow_the_course, .disabled = TESTS_SANITIZED)
{
    output_of(shell_run(MAKE "handouts"));
    Words labs = {0};
    Text names = {0};
    submission_labs(&labs);
    text_add(&names, "getting-started.pdf ");
    for (size_t i = 0; i < labs.count; i++) {
        expect_lab((int)strtol(labs.items[i] + strlen("lab"), NULL, 10));
        text_addf(&names, "%s.pdf ", labs.items[i]);
    }
    text_add(&names, "speed.pdf\n");
    expect_pages(text_of("students/getting-started"), 1, 3);
    expect_pages(text_of("students/speed"), 2, 3);
    expect_contains(text_of("students/speed"), "The limit is starting blocks");
    expect_contains(text_of("staff/notes"), "1088");
    expect_lacks(text_of("staff/notes"), "loses only");
    expect_lacks(text_of("students/lab2"), "1088");
    cr_expect_str_eq(output_of(shell_run("cd $SCRATCH/students && ls *.pdf | xargs")), names.data);
    text_free(&names);
    words_free(&labs);
    expect_rubric_follows_the_course();
    expect_a_failing_model_to_stop_the_build();
}
