/* Taking a download back with --forget, and a student's files by deleting their folder. */
#include "base/random.h"
#include "class/term.h"

TestSuite(taking_back, .init = enrol_on_canvas);

Test(taking_back, the_wrong_download_can_be_forgotten)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "--gradebook book.csv && rm in/*");
    hand_in("quillmara_4101_8_banks.cu", "0 broken");
    hand_in("okaforben_4102_9_banks.cu", "0 broken");
    grade("");
    expect_contains(grade("--forget"), "Quill, Mara: 0 -> 70 (another file counts)");
    grade_only("nunezines_4103_2_halo.cu", "50", "");
    expect_text(scores("id,score"), "4101:70 4102: 4103:50");
}

Test(taking_back, what_another_download_brought_too_stays)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "--gradebook book.csv");
    hand_in("okaforben_4102_2_halo.cu", "30");
    grade("");
    expect_contains(grade("--forget"), "took back downloads/002-in");
    expect_text(must("ls out/downloads"), "001-in\n001.gradebook-book.csv\n");
    expect_text(scores("id,score"), "4101:70 4102: 4103:");
}

Test(taking_back, a_download_that_was_never_graded_is_refused)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "--gradebook book.csv");
    hand_in("okaforben_4102_2_halo.cu", "30");
    const char *ledger = output("state/ledger.json");
    expect_refusal("--forget", 2, "finds no download with just these files");
    expect_text(output("state/ledger.json"), ledger);
}

Test(taking_back, downloads_that_differ_only_in_files_without_source_are_two)
{
    grade_only("quillmara_4101_1_halo.cu", "70", "--gradebook book.csv");
    scratch_write("in/okaforben_4102_2_halo.pdf", "");
    grade("");
    expect_contains(grade("--forget"), "took back downloads/002-in");
    expect_text(scores("id,status"), "4101:graded 4102:absent 4103:absent");
}

Test(taking_back, an_attempt_that_loses_its_place_before_a_file_by_mail_is_held)
{
    const char *second = "Lab 3_mquill_attempt_2031-03-05-08-00-00_halo.cu";
    grade_only(second, "40", "");
    grade_only("mquill.cu", "70", "");
    must("rm in/*");
    hand_in("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "20");
    hand_in(second, "40");
    grade("");
    expect_text(scores("score,held"), "70:");
    grade_only(second, "40", "--forget");
    expect_text(scores("score,held"), "40:yes");
}

Test(taking_back, a_groups_file_needs_every_members_folder_deleted)
{
    scratch_write("out/groups.csv", "group,student\nRed,mquill\nRed,bokafor\n");
    grade_only("red_4101_1_halo.cu", "20", "--gradebook book.csv && rm -r out/students/4101");
    expect_contains(grade_only("inunez.cu", "50", ""), "4101: their group's file is not withdrawn");
    must("rm -r out/students/410[12]");
    grade("");
    expect_text(scores("id,score"), "4101: 4102: 4103:50");
}

Test(taking_back, a_withdrawal_outlasts_a_run_that_fails_late)
{
    grade_only("quillmara_4101_2_halo-1.cu", "20", "--gradebook book.csv");
    must("rm -r in/* out/students/4101 out/scores.csv && mkdir -p out/scores.csv/in-the-way");
    hand_in("quillmara_4101_1_halo.cu", "70");
    expect_refusal("", 3, "scores.csv");
    cr_assert(has_output("students/4101"));
    must("rm -r out/scores.csv");
    grade("");
    expect_text(scores("id,score"), "4101:70 4102: 4103:");
}

enum { STUDENTS = 3, DOWNLOADS = 4 };

/* Each student's upload is also their points; 0 for none. */
static void download(const int *uploads)
{
    static const char *const names[] = {"quillmara_4101", "okaforben_4102", "nunezines_4103"};
    must("rm -rf in");
    for (size_t i = 0; i < STUDENTS; i++) {
        char name[64], points[16];
        TEXT_SET(name, "%s_%d_halo.cu", names[i], uploads[i]);
        TEXT_SET(points, "%d", uploads[i]);
        if (uploads[i])
            hand_in(name, points);
    }
}

Test(taking_back, in_any_order_the_latest_upload_of_the_remaining_downloads_counts)
{
    static const int uploads[DOWNLOADS][STUDENTS] = {{1, 2, 0}, {1, 5, 3}, {0, 5, 0}, {6, 2, 3}};
    Random random = {8};
    bool counts[DOWNLOADS] = {false};
    for (int run = 0; run < 20; run++) {
        int chosen = (int)random_between(&random, 0, DOWNLOADS - 1);
        bool forgets = counts[chosen] && random_between(&random, 0, 2);
        download(uploads[chosen]);
        grade(forgets ? "--forget" : "--gradebook book.csv");
        counts[chosen] = !forgets;
        Text expected = {0};
        for (size_t i = 0; i < STUDENTS; i++) {
            int latest = 0;
            for (size_t j = 0; j < DOWNLOADS; j++)
                latest = counts[j] && uploads[j][i] > latest ? uploads[j][i] : latest;
            text_addf(&expected, "%s%zu:%.0d", i ? " " : "", 4101 + i, latest);
        }
        expect_text(scores("id,score"), expected.data);
        text_free(&expected);
    }
}
