/* test_conformance.c: the simulator against the record of a real card. */
#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>

#include "support/shell.h"

Test(conformance, outputs_and_counts_are_the_cards)
{
    ShellResult run = shell_run("tests/conformance/compare.sh \"$LABCHECK\" sim \"$SCRATCH\"");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(conformance, each_exception_is_explained)
{
    ShellResult unexplained = shell_run(
        "grep '^[a-z]' tests/conformance/exceptions.txt | while read -r program kernel _; do"
        "  grep -qw -- \"$kernel\" docs/simulator.md || echo \"$program $kernel\"; done");
    cr_expect_str_empty(unexplained.out, "docs/simulator.md lacks:\n%s", unexplained.out);
}

/* The error findings of a run, as the comments that their lines should carry. */
static char *comments_on_found_lines(const char *json_path, const char *source)
{
    json_error_t error;
    json_t *result = json_load_file(json_path, 0, &error), *finding;
    cr_assert_not_null(result, "%s", error.text);
    Text comments = {0};
    size_t i;
    json_array_foreach(json_object_get(result, "findings"), i, finding)
    {
        if (strcmp(json_string_value(json_object_get(finding, "severity")), "error") != 0)
            continue;
        const char *id = json_string_value(json_object_get(finding, "id"));
        int line = (int)json_integer_value(json_object_get(finding, "line"));
        const char *comment =
            shell_run("sed -n '%ds|.*// \\(.*: %s\\)$| \\1|p' %s", line, id, source).out;
        cr_expect_str_not_empty(comment, "%s on line %d was not planted", id, line);
        text_add(&comments, comment);
    }
    json_decref(result);
    return text_take(&comments);
}

Test(conformance, every_planted_fault_is_found_on_its_line)
{
    const char *source = "tests/conformance/planted.cu";
    ShellResult run =
        shell_run("\"$LABCHECK\" run %s --device sim --json \"$SCRATCH/run.json\"", source);
    cr_assert_eq(run.status, 1, "%s", run.err);
    char *found = comments_on_found_lines(scratch_path("run.json"), source);

    char *planted = shell_run("sed -n 's/^KERNEL(\\(.*\\))$/ \\1:/p' %s", source).out;
    char *recorded = shell_run("sed '1d; s/\\([^,]*\\).*/ \\1:/' "
                               "tests/conformance/record/planted.csv")
                         .out;
    cr_assert_str_not_empty(planted);
    cr_expect_str_eq(planted, recorded, "the card's record is of other faults");
    for (char *name = strtok(planted, "\n"); name; name = strtok(NULL, "\n"))
        expect_contains(found, name);
    free(found);
}
