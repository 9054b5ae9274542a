/* Own headers, Gradescope's export, GitHub Classroom, and the order of Moodle's downloads. */
#include "class/term.h"

Test(headers, are_graded_with_their_file_and_count_as_a_change)
{
    hand_in("quillmara_4101_1_halo.cu", "header");
    scratch_write("in/quillmara_4101_2_util.h", "// 40\n");
    grade("");
    expect_text(scores("score"), "40");
    must("rm in/*.h");
    scratch_write("in/quillmara_4101_3_util-1.h", "// 50\n");
    expect_contains(grade(""), "40 -> 50 (a new file)");
    scratch_write("out/corrected/4101.cu", "// header ok mended\n");
    grade("");
    expect_text(scores("score,note"), "50:corrected by staff");
}

Test(gradescope, is_matched_by_its_own_list_or_by_its_gradebook)
{
    hand_in("export/submission_301/halo.cu", "60");
    hand_in("export/submission_302/halo.cu", "50");
    scratch_write("scores.csv",
                  "First Name,Last Name,SID,Email,Total Score,Submission ID,Submission Time\n"
                  "Ann,Ames,1001,a@example.edu,9,301,2031-03-04 09:00:00 "
                  "-0700\nBo,Best,1002,b@example.edu,9,302,\n"
                  "Cy,Cole,1003,c@example.edu,9,302,\n");
    grade("--gradebook scores.csv");
    expect_text(scores("id,score,submitted_at"), "1001:60:2031-03-04 16:00:00 1002:50: 1003:50:");

    /* Quill's SIS id is Okafor's Canvas id. */
    must("rm -r out");
    enrol_on_canvas();
    scratch_write("in/export/submission_metadata.yml",
                  "---\nsubmission_301:\n  :submitters:\n  - :name: M\n    :sid: '4102'\n    "
                  ":email: m@example.edu\n"
                  "  :created_at: 2031-03-04 21:07:55.123000000 Z\n"
                  "submission_302:\n  :submitters:\n  - :name: I\n    :sid:\n    :email: "
                  "inunez@example.edu\n");
    zip_download();
    expect_lacks(grade("--gradebook book.csv"), "Unmatched");
    expect_text(scores("id,score,submitted_at"), "4101:60:2031-03-04 21:07:55 4102:: 4103:50:");
}

static void commit(const char *user, const char *date, const char *file, const char *line)
{
    must("mkdir -p in/halo-filter-%s/labs/lab3 && cd in/halo-filter-%s && git init -q . && echo "
         "'// %s' >%s && git add . && "
         "GIT_COMMITTER_DATE='%s +0000' git -c user.name=S -c user.email=s@example.edu commit -qm "
         "work",
         user, user, line, file, date);
}

Test(classroom, the_last_commit_before_the_deadline_counts)
{
    scratch_write(
        "roster.csv",
        "identifier,github_username,github_id,name\n101,al-ames,1,\n102,bo99,2,\n103,lee,3,\n");
    commit("al-ames", "2031-03-03 10:00:00", "labs/lab3/halo.cu", "30");
    commit("al-ames", "2031-03-04 10:00:00", "labs/lab3/halo.cu", "50");
    commit("al-ames", "2031-03-05 10:00:00", "labs/lab3/halo.cu", "70");
    commit("bo99", "2031-03-04 10:00:00", "labs/lab3/halo.cu", "60");
    commit("bo99", "2031-03-09 10:00:00", "notes.txt", "the next lab");
    commit("bob-lee", "2031-03-04 10:00:00", "labs/lab3/halo.cu", "5");
    grade("--gradebook roster.csv");
    expect_text(scores("id,score"), "101:70 102:60 103: bob-lee:5");
    scratch_write("course.conf", "late-percent = 10\n[lab3]\ndeadline = 2031-03-04 23:59 UTC\n");
    grade("--course course.conf");
    expect_text(scores("id,score"), "101:50 102:60 103: bob-lee:5");
    must("sed -i '1i attempt = last' course.conf");
    grade("");
    expect_text(scores("id,score,days_late"), "101:63:1 102:60: 103:: bob-lee:5:");
}

Test(classroom, its_roster_joins_repositories_to_another_gradebook)
{
    enrol_on_canvas();
    scratch_write("out/roster.csv", "identifier,github_username\nmquill,mara-q\n");
    hand_in("halo-filter-mara-q/halo.cu", "60");
    grade("--gradebook book.csv");
    expect_text(scores("id,score"), "4101:60 4102: 4103:");
}

#define WORKSHEET                                                                            \
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),Last " \
    "modified (grade)\n"

static void download_from_moodle(const char *points, const char *saved, const char *options)
{
    must("rm -rf in");
    hand_in("Ann A_1_assignsubmission_file/halo.cu", points);
    must("touch -d '%s' in/*/*", saved);
    grade(options);
}

Test(moodle, an_undated_download_that_may_be_older_is_held)
{
    scratch_write("book.csv", WORKSHEET
                  "Participant 1,Ann A,Submitted,,,100,\"Wednesday, 5 March 2031, 1:00 PM\",-\n");
    download_from_moodle("70", "2021-03-06", "--gradebook book.csv");
    download_from_moodle("40", "2021-03-06", "--gradebook book.csv");
    expect_text(scores("held"), "yes");
    download_from_moodle("70", "2021-03-06", "--gradebook book.csv");
    expect_text(scores("score,held"), "70:");
    download_from_moodle("75", "2021-03-07", "");
    expect_text(scores("score,held"), "75:");
    download_from_moodle("70", "2021-03-06", "");
    expect_text(scores("held"), "yes");
}

Test(moodle, a_worksheet_that_is_newer_than_the_download_holds_its_resubmissions)
{
    scratch_write("book.csv", WORKSHEET
                  "Participant 1,Ann A,Submitted,,,100,\"Wednesday, 5 March 2031, 1:00 PM\",-\n");
    download_from_moodle("70", "2021-03-06",
                         "--gradebook book.csv && sed -i s/1:00/2:00/ book.csv");
    expect_contains(grade("--gradebook book.csv"), "the worksheet shows a later submission");
}

Test(moodle, those_in_no_group_are_not_one_group)
{
#define NONE "\"Not a member of any group, so unable to make submissions.\""
    scratch_write("book.csv",
                  WORKSHEET "Participant 42,Ann A,,Team A,,100,-,-\nParticipant 44,Cy C,," NONE
                            ",,100,-,-\nParticipant 45,Di D,," NONE ",,100,-,-\n");
    grade_only("Team A_41_assignsubmission_file/halo.cu", "60", "--gradebook book.csv");
    grade_only("44.cu", "70", "");
    expect_text(scores("id,score,group"), "42:60:Team A 44:70: 45::");
    expect_text(must("unzip -Z1 out/feedback.zip"),
                "Team A_41_assignsubmission_file_/lab3-report.html\n");
}

Test(downloads, one_that_staff_put_there_themselves_counts_too)
{
    grade_only("ada.cu", "60", "");
    scratch_write("out/downloads/2031-03-05 mail/bob.cu", "// 50\n");
    must("bin/labgrade lab3 --out out");
    expect_text(scores("id,score"), "ada:60 bob:50");
    expect_text(must("ls out/downloads"), "001-in\n002-2031-03-05 mail\n");
}
