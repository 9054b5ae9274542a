/* Feedback, the overview, stored formats, and people's text in all of them. */
#include "class/output/parts.h"
#include "class/term.h"

#define SEED "987654321012"

Test(feedback, canvas_gets_each_uploads_own_name_and_kind)
{
    hand_in("quillmara_LATE_4101_880231_halo-1.cu", "61 race");
    hand_in("halo.cu", "62");
    must("cd in && zip -qm okaforben_4102_880232_work.zip halo.cu");
    scratch_write("out/adjustments.csv", "student,check,points,reason\n4101,late,-1,a day\n");
    grade("");
    expect_text(must("unzip -qd back out/feedback.zip; ls back"),
                "okaforben_4102_880232_work.zip\nquillmara_LATE_4101_880231_halo-1.cu\n");
    expect_text(must("unzip -Z1 back/*.zip"), "lab3-report.html\n");
    const char *source = must("cat back/*.cu");
    expect_contains(source, "//> Score: 60 / 85, and speed is still to be measured\n");
    expect_contains(source, "a day");
    expect_contains(source, "// source 61\n//> error (race-shared): Two threads.\n");
}

Test(feedback, moodle_gets_a_folder_under_each_number_that_its_download_had)
{
    scratch_write("book.csv", "Identifier,Full name,Group,Grade,Maximum Grade\n"
                              "Participant 53,Ben_O'Kafor,Red,,100\n"
                              "Participant 54,../Inés,Red,,100\n");
    grade_only("Red_9_assignsubmission_file/halo.cu", "60", "--gradebook book.csv");
    expect_text(must("unzip -Z1 out/feedback.zip"),
                "Red_9_assignsubmission_file_/lab3-report.html\n");
    must("rm -r out");
    grade_only("Red.cu", "60", "--gradebook book.csv");
    expect_text(must("LC_ALL=C.UTF-8 unzip -Z1 out/feedback.zip"),
                " . Inés_54_assignsubmission_file_/lab3-report.html\n"
                "Ben O'Kafor_53_assignsubmission_file_/lab3-report.html\n");
}

Test(feedback, withholds_the_seed_until_asked)
{
    hand_in("quillmara_4101_880231_halo.cu", "61");
    const char *everything = "unzip -p out/feedback.zip; cat out/students/*/*.html out/*.*[lv]";
    grade("--seed " SEED);
    expect_lacks(must("%s", everything), SEED);
    grade("--show-seed");
    expect_contains(must("unzip -p out/feedback.zip"), SEED);
    expect_contains(output("students/4101/report.html"), SEED);
}

Test(feedback, a_new_folder_draws_a_seed_of_its_own_and_is_private)
{
    hand_in("ada.cu", "61");
    grade("&& " GRADE " --out other");
    expect_text(must("grep -h '\"seed\": \"[0-9]\\{12\\}\"' */state/ledger.json | uniq | wc -l"),
                "2\n");
    expect_text(must("stat -c %%A out | cut -c8-"), "---\n");
}

static void grade_hostile_names(void)
{
    scratch_write("book.csv", "id,name\n"
                              "s1,=HYPERLINK(1)\n"
                              "s2,\"<xss>\"\"&amp; `touch pwned`\"\n"
                              "../s3,\033[31m@red\n"
                              "s4,\n");
    hand_in("s1.cu", "75 ok =1+1");
    hand_in("s2.cu", "0 broken @SUM(A1)");
    hand_in("+cmd;=2\"<xss>#?.cu", "75 ok -3");
    scratch_write("in/<xss>\033]0;title\a.pdf", "");
    scratch_write("out/adjustments.csv", "student,check,points,reason\ns1,total,-1,<xss>\n");
    scratch_write("gpu", "");
    expect_lacks(grade("--gradebook book.csv --device gpu"), "\033");
}

Test(text, stays_text_in_tables_and_pages)
{
    grade_hostile_names();
    expect_contains(output("scores.csv"), "s1,'=HYPERLINK(1),graded,85,100,0,-1,");
    expect_contains(output("scores.csv"), "\n\"'+cmd;=2\"\"<xss>#?\",");
    expect_contains(output("upload.csv"), "s1,'=HYPERLINK(1),85\n");
    expect_contains(output("answers.csv"), "s1,Q5,,,'=1+1,");
    expect_lacks(must("cat out/index.html out/students/*/report.html"), "<xss");
    expect_contains(output("index.html"), "students/%2Bcmd%3B%3D2%22%3Cxss%3E%23%3F/report.html");
    expect_text(must("find . -name pwned -o -name s3"), "");

    must("sed -i 's/,Q5,,/,Q5,1,=2/' out/answers.csv");
    grade("");
    grade("");
    expect_contains(output("answers.csv"), "<xss>#?\",Q5,1,'=2,'-3,");
    expect_text(must("grep -E '(^|,)\"?[=+@]' out/*.csv || true"), "");
}

Test(text, stays_text_in_a_plot)
{
    char id[512];
    TEXT_SET(id, "a\"`touch %s`\nEND\nsystem 'touch %s'", scratch_path("pwned"),
             scratch_path("pwned"));
    ClassRun run = {.assignment = {.checks = &(AssignmentCheck){id, "", 1}, .check_count = 1}};
    Text svg = {0};
    Error error;
    cr_assert(plot_pass_rates(&run, &(Tally){.checks = &(CheckTally){1, 2}}, &svg, &error), "%s",
              error.message);
    expect_contains(svg.data, "1 of 2");
    expect_text(must("find . -name pwned"), "");
    text_free(&svg);
}

Test(overview, counts_the_class_and_puts_what_needs_a_person_first)
{
    hand_in("ada.cu", "75");
    hand_in("bob.cu", "30 race");
    hand_in("cy.cu", "31 race");
    hand_in("di.cu", "0 broken");
    scratch_write("in/stray.pdf", "");
    grade("");
    expect_text(must("grep -Eo '<h[23]>[^<]*' out/index.html | cut -c5- | paste -sd,"),
                "Needs a person,Unmatched (1),Compile errors (1),Students,"
                "What to teach again,Scores and checks,Speed board\n");
    const char *page = output("index.html");
    expect_contains(page, "Median 30.5, mean 34.0, from 0 to 75.");
    expect_contains(page, ">1 of 4<");
    expect_text(must("grep -Eo '>[0-9]</td><th>[^<]*<code>[a-z-]*' out/index.html | "
                     "sed 's/<.*>/ /'"),
                ">2 race-shared\n>1 compile-error\n");
    expect_contains(page, "bob</a> · <a href=\"students/cy/report.html\">cy</a></span>");
    expect_text(must("grep -c '^<svg\\|><svg' out/index.html"), "2\n");
}

Test(overview, does_without_gnuplot)
{
    hand_in("ada.cu", "75");
    must("PATH=$SCRATCH " GRADE);
    expect_contains(output("index.html"), "No plots: gnuplot could not start");
    expect_text(scores("score"), "75");
}

Test(overview, is_sound_in_a_browser, .disabled = TESTS_SANITIZED)
{
    skip_without_browser();
    grade_hostile_names();
    expect_text(must("\"$PROJECT/tests/report/inspect.sh\" \"$SCRATCH/out/index.html\""),
                "2 layouts, 0 pictures, 0 problems\n");
    must("cd out && grep -o 'href=\"[a-z.]*\"' index.html | cut -d'\"' -f2 | xargs ls");
}

Test(formats, a_folder_of_format_1_is_still_read)
{
    must("cp -r \"$PROJECT/tests/class/format-1\" out");
    hand_in("okaforben_4102_880300_halo.cu", "50 ok Unsure");
    expect_contains(grade("--device sim"), "0 to grade");
    expect_text(scores("id,status,score,max_score,late,group"),
                "4101:graded:70.2:105:yes: 4102:graded:52:90::Red 4103:excused::::Red");
    expect_text(output("changes.csv"),
                contents_of(project_path("tests/class/format-1/changes.csv")));
    must("sed -i 's/\"format\": 2/\"format\": 3/' out/state/ledger.json");
    expect_refusal("", 3, "written by a later release");
}

Test(formats, a_download_in_a_folder_of_format_1_is_still_known)
{
    must("cp -r \"$PROJECT/tests/class/format-1\" out");
    must("mkdir in && cp out/students/4101/halo.cu in/quillmara_LATE_4101_880231_halo.cu");
    expect_contains(grade("--forget"), "Quill, Mara: 70.2 -> absent");
}

Test(command_line, explains_itself_and_refuses_slips)
{
    hand_in("ada.cu", "75");
    expect_contains(must("bin/labgrade --version"), "labgrade 1.");
    expect_refusal("--pending maybe", 2, "hold");
    expect_refusal("--jobs 0", 2, "--jobs");
    expect_refusal("--written lots", 2, "--written takes points");
    expect_refusal("--gradebook none.csv", 2, "cannot read none.csv");
    expect_refusal("--column x", 2, "--column needs --gradebook");
    cr_expect_not(has_output(""));
    expect_text(must("for option in $(bin/labgrade --help | grep -o -- '--[a-z-]\\+'); do "
                     "  sed 's/\\\\-/-/g' \"$PROJECT/docs/man/labgrade.1\" | grep -q -- $option && "
                     "  grep -q -- $option \"$PROJECT/docs/labgrade.md\" || echo $option; done"),
                "");
}

Test(command_line, shows_a_bar_with_the_time_left_on_a_terminal)
{
    hand_in("ada.cu", "1");
    hand_in("bob.cu", "2");
    const char *screen = must("script -qec '" GRADE " --jobs 1' /dev/null");
    expect_contains(screen, "[###############...............] 1 of 2, about ");
}

Test(command_line, jobs_run_side_by_side)
{
    hand_in("ada.cu", "1 wait");
    hand_in("bob.cu", "2 wait");
    hand_in("cy.cu", "3 wait");
    expect_text(must(GRADE " --jobs 2 >/dev/null & two() { [ $(cat calls | wc -l) -ge 2 ]; }; "
                           "await two; sort calls; touch go; wait $!"),
                "1 sim\n2 sim\n");
}

Test(overview, sorts_and_filters_its_students_in_a_browser, .disabled = TESTS_SANITIZED)
{
    skip_without_browser();
    scratch_write("book.csv", "id,name\na,Zoe\nb,Émile\nc,Eve\nd,Øye\n");
    hand_in("a.cu", "9");
    hand_in("b.cu", "70");
    hand_in("d.cu", "40");
    grade("--gradebook book.csv");
    expect_text(must("DRIVER=\"$PROJECT/tests/class/use-table.html\" "
                     "\"$PROJECT/tests/report/inspect.sh\" \"$SCRATCH/out/index.html\""),
                "bcda adbc bdac b\n");
}

Test(feedback, agrees_with_staffs_decisions_and_adds_up)
{
    hand_in("ada.cu", "61");
    scratch_write(
        "out/adjustments.csv",
        "student,check,points,reason\nada,answers,excused,\nada,output,set 62,\nada,late,-3.3%,\n");
    grade("--pending rescale");
    const char *page = output("students/ada/report.html");
    expect_contains(page, ">excused<");
    expect_contains(page, ">set to 62 by staff<");
    expect_contains(page, ">left out<");
    expect_text(must("grep -o '>[+-][0-9.]*</td>' out/students/ada/report.html | tr -d '></td' | "
                     "awk '{ sum += $1 } END { printf \"%%.4g\", 61 + sum }'"),
                scores("score"));
}
