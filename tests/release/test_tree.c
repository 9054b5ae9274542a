/* test_tree.c: the tree keeps the shape that docs/architecture.md describes. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/shell.h"

TestSuite(tree, .disabled = TESTS_SANITIZED);

Test(tree, a_folder_includes_only_those_listed_before_it)
{
    ShellResult layers = shell_run("sed -n '/^| `grader\\/` | Job/,/^$/ s/^| "
                                   "`\\([a-z]*\\)\\/`.*/\\1/p' docs/architecture.md | "
                                   "sed 1d | tee $SCRATCH/layers | sort");
    cr_assert_str_eq(layers.out, shell_run("ls grader").out);
    ShellResult upward = shell_run("below=; for layer in $(cat $SCRATCH/layers); do "
                                   "below=\"$below|$layer\"; "
                                   "grep -rE '^#include \"[a-z.]+/' grader/$layer | "
                                   "grep -vE \"#include .(${below#|})/\"; done");
    cr_expect_str_empty(upward.out);
}

Test(tree, the_grader_knows_no_lab)
{
    cr_expect_str_empty(
        shell_run("grep -rlE 'resize_half|row_filter|row_sum|two_rings|transpose_wide' grader")
            .out);
}

Test(tree, every_link_in_the_manual_leads_somewhere)
{
    ShellResult broken =
        shell_run("for page in README.md docs/*.md; do "
                  "grep -oE '\\]\\([^):#]+[)#]' $page | sed 's/^..//; s/.$//' | while read -r to; "
                  "do test -e \"$(dirname $page)/$to\" || echo \"$page: $to\"; done; done");
    cr_expect_str_empty(broken.out);
    ShellResult unlisted =
        shell_run("for page in docs/*.md; do grep -qF \"($page)\" README.md || echo $page; done");
    cr_expect_str_empty(unlisted.out);
}

Test(tree, each_man_page_has_every_option_of_its_program)
{
    ShellResult missing = shell_run(
        "for program in $LABCHECK $LABGRADE; do page=docs/man/${program##*/}.1; "
        "$program --help | grep -oE -- '--[a-z-]+' | sort -u | while read -r option; do "
        "sed 's/\\\\-/-/g' $page | grep -q -- $option || echo \"$page: $option\"; done; done");
    cr_expect_str_empty(missing.out);
    cr_expect_str_empty(missing.err);
}

Test(tree, the_docs_describe_the_options_as_the_programs_do)
{
    ShellResult stale =
        shell_run("for page in $(grep -l 'end of options' docs/*.md docs/man/*); do echo $page; "
                  "sh scripts/fill-options.sh ${LABCHECK%%/*} $page | diff - $page; done");
    cr_expect_str_eq(stale.out,
                     "docs/labcheck.md\ndocs/labgrade.md\ndocs/run.md\ndocs/man/labcheck.1\ndocs/"
                     "man/labgrade.1\n",
                     "run `make docs`:\n%s", stale.out);
}

/* A module is a header with the source file of its name. */
Test(tree, these_folders_have_no_circle_of_includes)
{
    ShellResult order = shell_run("cd grader && for folder in base runtime lab sim/decode; do "
                                  "grep -o \"^#include \\\"$folder/[a-z_]*\" $folder/*.[ch]; done "
                                  "| sed 's/\\.[ch]:#include \"/ /' | tsort");
    cr_expect_eq(order.status, 0, "%s", order.err);
    expect_contains(order.out, "runtime/state");
}
