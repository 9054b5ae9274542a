/* Gradebooks as people save them, and the upload files that go back. */
#include "base/memory.h"
#include "class/term.h"

#define CANVAS_UPLOAD                                             \
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (55012)\n" \
    "    Points Possible,,,,,100.00\n"                            \
    "\"Quill, Mara\",4101,4102,mquill,A,76\n"                     \
    "\"Núñez, Inés\",4103,0078,inunez,B,78\n"

static void hand_in_for_canvas(void)
{
    scratch_write("book.csv", CANVAS_BOOK);
    hand_in("quillmara_4101_880231_halo.cu", "61");
    hand_in("núñezinés_4103_880377_halo.cu", "63");
}

Test(upload, canvas_gets_only_this_labs_column_and_only_those_with_a_score)
{
    hand_in_for_canvas();
    grade("--gradebook book.csv --pending full");
    expect_text(output("upload.csv"), CANVAS_UPLOAD);
}

Test(gradebooks, however_they_were_saved)
{
    static const char *const savers[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t UTF-16BE",
        "iconv -f UTF-8 -t CP1252",
        "sed -E 's/,([^ ])/\\t\\1/g; s/,([^ ])/\\t\\1/g; s/,$//'",
        "sed '1i Grades for the autumn,,\\n,,'",
        "sed '1a ,,,,,,Manual Posting,'",
        "sed 's/^/,/; $a ,,,'",
        "sed 's/,4101,/, 4101.0 ,/'",
    };
    hand_in_for_canvas();
    for (size_t i = 0; i < COUNT_OF(savers); i++) {
        must("%s <book.csv >saved.csv", savers[i]);
        expect_lacks(grade("--gradebook saved.csv --pending full"), "Unmatched");
        cr_expect_str_eq(output("upload.csv"), CANVAS_UPLOAD, "%s gives:\n%s", savers[i],
                         output("upload.csv"));
    }
}

Test(upload, keeps_mark_semicolons_and_decimal_commas_and_scales_to_the_column)
{
    hand_in_for_canvas();
    scratch_write("book.csv", "\ufeffStudent;ID;Section;Labor 03: Halo (55012)\n"
                              "    Points Possible;;;12,50\n"
                              "Quill, Mara;4101;A;\nNúñez, Inés;4103;B;EX\n");
    expect_contains(grade("--gradebook book.csv --pending full"), "scaled to its 12.5 points");
    expect_text(output("upload.csv"), "\ufeffStudent;ID;Section;Labor 03: Halo (55012)\n"
                                      "    Points Possible;;;\"12,50\"\n"
                                      "\"Quill, Mara\";4101;A;\"9,5\"\n"
                                      "\"Núñez, Inés\";4103;B;EX\n");
}

Test(upload, a_column_in_doubt_is_asked_for_and_remembered)
{
    hand_in_for_canvas();
    scratch_write("book.csv", "Student,ID,Section,Lab 3 quiz (1),Lab 3 code (2)\n"
                              "\"Quill, Mara\",4101,A,5,\n\"Núñez, Inés\",4103,A,6,\n");
    expect_contains(grade("--gradebook book.csv --pending full"), "say with --column");
    cr_expect_not(has_output("upload.csv"));
    expect_refusal("--column 'Lab 4'", 2, "names no column");
    grade("--column 'lab 3 code' && rm book.csv");
    expect_contains(grade("--pending full"), "does not say what its column is worth");
    expect_contains(output("upload.csv"), "Section,Lab 3 code (2)\n\"Quill, Mara\",4101,A,76\n");
}

Test(upload, another_labs_column_is_never_taken)
{
    hand_in_for_canvas();
    scratch_write("book.csv", "Student,ID,Section,Lab 2 (1)\n\"Quill, Mara\",4101,A,5\n");
    grade("--gradebook book.csv --pending full");
    cr_expect_not(has_output("upload.csv"));
}

Test(upload, a_german_moodle_worksheet_goes_back_without_its_comments)
{
#define HEADER                                                                             \
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden," \
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"
    scratch_write("book.csv",
                  HEADER ",Feedback als Kommentar\n"
                         "Teilnehmer/in7305,Mara Quill,Abgegeben,,\"50,00\",Ja,Montag,-,\"a\nb\"\n"
                         "Teilnehmer/in7306,Ben Okafor,Abgegeben,,\"50,00\",Ja,Montag,-,\n"
                         "Teilnehmer/in7307,Kai Weber,Keine Abgabe,,\"50,00\",Ja,-,-,\n");
    hand_in("Mara Quill_7305_assignsubmission_file/halo.cu", "60");
    hand_in("Ben Okafor_7306_assignsubmission_file/halo.cu", "75");
    scratch_write("out/adjustments.csv", "student,check,points,reason\n7306,bonus,20,\n");
    expect_contains(grade("--gradebook book.csv --pending full"), "uploaded as 50, not 55");
    expect_text(output("upload.csv"),
                HEADER "\n"
                       "Teilnehmer/in7305,Mara Quill,Abgegeben,\"37,5\",\"50,00\",Ja,Montag,-\n"
                       "Teilnehmer/in7306,Ben Okafor,Abgegeben,50,\"50,00\",Ja,Montag,-\n");
#undef HEADER
}

Test(upload, blackboards_utf16_goes_back_as_utf16_with_a_comment)
{
    scratch_write("book.txt", "Last Name\tFirst Name\tUsername\tQuiz [Total Pts: 5 Score] |1\t"
                              "Lab 3 [Total Pts: 200 Score] |48211\tFeedback to Learner\n"
                              "Quill\tMara\tmquill\t4\tNeeds Grading\t\n"
                              "Okafor\tBen\tbokafor\t3\tNeeds Grading\tSee me\n");
    must("iconv -f UTF-8 -t UTF-16 book.txt >book.xls");
    hand_in("Lab 3_mquill_attempt_2031-03-04-21-07-55_halo.cu", "60");
    hand_in("Lab 3_bokafor_attempt_2031-03-04-21-07-55_halo.cu", "50");
    scratch_write("out/adjustments.csv", "student,check,points,reason\nmquill,late,-5,<1 day\n");
    grade("--gradebook book.xls --pending full");
    expect_text(must("od -An -tx1 -N2 out/upload.xls"), " ff fe\n");
    expect_text(must("iconv -f UTF-16 -t UTF-8 out/upload.xls | tr -d '\"' | tr '\\t' ';'"),
                "Last Name;First Name;Username;Lab 3 [Total Pts: 200 Score] |48211;"
                "Feedback to Learner\r\n"
                "Quill;Mara;mquill;140;Automatic checks: Output 60/75. Speed not measured. "
                "Answers 0/10. speed +15: Not measured, and granted in full. "
                "late -5: &lt;1 day. Score: 70 / 100.\r\n"
                "Okafor;Ben;bokafor;130;See me\r\n");
}

Test(upload, a_plain_list_gets_a_new_column)
{
    scratch_write("book.csv", "Name,Email,Student ID\nAda L,ada@example.edu,007\n");
    hand_in("ada.cu", "60");
    grade("--gradebook book.csv --pending full");
    expect_text(output("upload.csv"), "Name,Email,Student ID,lab3\nAda L,ada@example.edu,007,75\n");
}

Test(gradebooks, rows_that_are_left_out_are_named)
{
    hand_in_for_canvas();
    scratch_write("book.csv", CANVAS_BOOK "\"Quill, Mara\",4101,,,B\n\"Weber, Kai\",4.1E+03,,,B\n");
    const char *said = grade("--gradebook book.csv");
    expect_contains(said, "line 6 (Quill, Mara) repeats an id");
    expect_contains(said, "line 7 (Weber, Kai) has no usable id");
}

Test(gradebooks, that_are_unreadable_say_why_and_leave_no_folder)
{
    static const char *const cases[][2] = {
        {"PK\3\4", "is a workbook"},
        {"", "lists no students"},
        {"colour,size\nred,3\n", "has no header row"},
        {"id,name\n1,\"Ada\n2,Bob\n", "book.csv:2: a double quote opens and never closes"},
    };
    hand_in("ada.cu", "1");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("book.csv", cases[i][0]);
        expect_refusal("--gradebook book.csv", 2, cases[i][1]);
    }
    cr_expect_not(has_output(""));
}

Test(gradebooks, and_staffs_files_may_be_workbooks)
{
    hand_in_for_canvas();
    must("ssconvert book.csv book.xlsx && rm book.csv");
    grade("--gradebook book.xlsx --pending full");
    expect_text(uploaded(), "4101=76 4103=78");
    scratch_write("rows.csv", "student,check,points,reason\n4101,bonus,2.5,\n4103,total,set 50,\n");
    must("ssconvert rows.csv out/adjustments.xlsx");
    grade("");
    expect_text(uploaded(), "4101=78.5 4103=50");
    expect_contains(at_desk("PATH=$SCRATCH " GRADE).err, "install Gnumeric");
}

Test(upload, a_folder_keeps_its_column_by_id)
{
    hand_in_for_canvas();
    grade("--gradebook book.csv --pending full");
    must("sed -i 's/Lab 2 (/Lab 3 pre-lab quiz (/; s/Lab 3 (/Halo row filter (/' book.csv");
    expect_contains(grade("--gradebook book.csv"), "in the column \"Halo row filter (55012)\"");
    expect_contains(grade("--gradebook book.csv --pending full --out new"), "say with --column");
    must("sed -i s/55012/77/ book.csv");
    expect_refusal("--gradebook book.csv", 2, "belong in column 55012");
    expect_contains(grade("--gradebook book.csv --column 77"), "Halo row filter (77)");
}

Test(upload, titles_that_look_like_sums_are_taken)
{
    hand_in_for_canvas();
    must("sed -i 's/Lab 3 (/Lab 3: warm-up to the Final Score (/; s/100.00,100.00/1,\"1,000.00\"/' "
         "book.csv");
    grade("--gradebook book.csv --pending full");
    expect_contains(output("upload.csv"), ",Lab 3: warm-up to the Final-Score (55012)\n");
    expect_text(uploaded(), "4101=760 4103=780");
}

Test(gradebooks, in_chinese_and_dutch)
{
    scratch_write("book.csv", "識別碼,全名,電子郵件,狀態,分數,最高分數,分數可以變更,"
                              "最後修改（學生）,最後修改（老師）,評語\n"
                              "參與者42,Ann Ames,ann@example.edu,已繳交,,10.00,是,-,-,\n");
    grade_only("Ann Ames_42_assignsubmission_file/halo.cu", "60",
               "--gradebook book.csv --pending full");
    expect_contains(output("upload.csv"), "已繳交,7.5,10.00,是,-,-\n");
    scratch_write("book.csv", "Achternaam,Voornaam,Gebruikersnaam,Lab 3 [Totaal: 10 Score] "
                              "|8\nAlder,Ann,s1,Cijfer vereist\n");
    must("rm -r out");
    grade_only("Lab 3_s1_poging_2031-03-02-14-05-09_halo.cu", "60",
               "--gradebook book.csv --pending full");
    expect_contains(output("upload.csv"), "\"s1\",\"7.5\"");
}
