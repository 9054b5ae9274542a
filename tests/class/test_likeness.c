/* Copies of our solutions are found under any names, and other right work is not taken for one. */
#include <glob.h>

#include "class/scoring/likeness.h"
#include "class/term.h"

static const char *likeness_of(const char *lab, const char *source)
{
    int percent;
    const TokenShape *like = likeness_find(known_shapes, lab, source, &percent);
    return like ? like->path : "";
}

Test(likeness, outlasts_other_names_numbers_comments_and_layout)
{
    const char *copy =
        shell_run("sed -E 's#//.*##; s/\\b(tile|sum|radius|width)\\b/my_\\1/g; "
                  "s/\\b[0-9]{3,}\\b/192/g; s/const //; s/;/ ;\\n/' solutions/lab3/halo.cu")
            .out;
    expect_text(likeness_of("lab3", copy), "solutions/lab3/halo.cu");
    expect_text(likeness_of("lab5", contents_of(project_path("solutions/lab5/fast.cu"))),
                "solutions/lab5/fast.cu");
}

Test(likeness, knows_the_starter_with_only_its_comments_changed)
{
    expect_text(likeness_of("lab3", shell_run("sed 's#// Q1:#// Q1: 7#' labs/lab3/halo.cu").out),
                "labs/lab3/halo.cu");
    expect_text(likeness_of("lab3", shell_run("cat labs/lab3/halo.cu; echo 'int more;'").out), "");
}

Test(likeness, takes_no_other_solution_for_a_copy)
{
    glob_t found;
    cr_assert_eq(glob("tests/correct/lab?/*.cu", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char lab[8];
        TEXT_SET(lab, "%.4s", found.gl_pathv[i] + strlen("tests/correct/"));
        const char *like = likeness_of(lab, contents_of(found.gl_pathv[i]));
        bool is_made_from_model = strstr(found.gl_pathv[i], "wide-cooperative-tile");
        cr_expect_str_eq(like, is_made_from_model ? "solutions/lab3/halo.cu" : "", "%s is like %s",
                         found.gl_pathv[i], like);
    }
    globfree(&found);
}
