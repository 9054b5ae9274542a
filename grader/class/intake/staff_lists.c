#include "class/intake/staff_lists.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/download.h"
#include "class/intake/file_kind.h"

/* state/workbooks/ keeps the last one that was taken, and the CSV file that it replaced. */
static bool take_workbook(ClassRun *run, const char *name, Error *error)
{
    Folder *folder = &run->folder;
    const char *workbook = folder_path(folder, "%s.xlsx", name),
               *plain = folder_path(folder, "%s.csv", name), *converted;
    const char *taken = folder_path(folder, "state/workbooks/%s.xlsx", name);
    struct stat of_workbook, of_plain;
    Text bytes = {0}, old = {0}, text = {0};
    if (stat(workbook, &of_workbook) != 0)
        return true;
    bool done = file_read(workbook, SHEET_MOST_BYTES, &bytes, error),
         has_plain = stat(plain, &of_plain) == 0;
    if (done && !folder_holds(taken, &bytes)) {
        done = (!has_plain || of_plain.st_mtime <= of_workbook.st_mtime ||
                FAIL(error,
                     "%s.csv was saved after %s.xlsx. Delete the workbook, or save it again to "
                     "have it count",
                     name, name)) &&
               sheet_convert_workbook(workbook, &run->pool, &converted, error) &&
               (!has_plain ||
                (file_read(plain, SHEET_MOST_BYTES, &old, error) &&
                 folder_write_durably(folder, folder_path(folder, "state/workbooks/%s.csv", name),
                                      &old, error)));
        text_add(&text, done ? converted : "");
        done = done && folder_write_durably(folder, plain, &text, error) &&
               folder_write(folder, taken, &bytes, error);
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "%s.xlsx has replaced %s.csv; the old one is in state/workbooks", name, name);
    }
    text_free(&bytes);
    text_free(&old);
    text_free(&text);
    return done;
}

bool workbooks_take(ClassRun *run, Error *error)
{
    static const char *const names[] = {"adjustments", "answers", "held", "groups", "roster"};
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(names); i++)
        done = take_workbook(run, names[i], error);
    return done;
}

/* Canvas's own export of a group set fits as it is. */
#define GROUP_NAMES "group|groupname|team"
#define MEMBER_NAMES "student|canvasuserid|id|username|loginid"

static bool is_header(const SheetRow *row)
{
    return sheet_column(row, GROUP_NAMES) != NO_COLUMN &&
           sheet_column(row, MEMBER_NAMES) != NO_COLUMN;
}

static bool join(ClassRun *run, const char *member, const char *group, int line, Error *error)
{
    Matches matches = roster_find(&run->roster, member);
    if (!matches.count && !gradebook_is_given(&run->gradebook)) {
        size_t student = roster_add(&run->roster, member, "");
        roster_join_group(&run->roster, student, group);
        run->roster.students[student]->shares_files = true;
    } else if (matches.count != 1) {
        notices_add(&run->notices, NOTICE_UNMATCHED, NULL, "groups.csv:%d: '%s' names %s student",
                    line, member, matches.count ? "more than one" : "no");
    } else {
        roster_join_group(&run->roster, matches.items[0], group);
        roster_first(&run->roster, matches)->shares_files = true;
        const char *joined = run->roster.students[matches.items[0]]->group;
        Matches wanted = roster_by_group(&run->roster, group);
        if (joined &&
            (!wanted.count || wanted.items[0] != roster_by_group(&run->roster, joined).items[0]))
            return FAIL(error, "groups.csv:%d: %s is already in %s", line, member, joined);
    }
    return true;
}

bool groups_read(ClassRun *run, Error *error)
{
    const char *path = folder_path(&run->folder, "groups.csv");
    if (!file_exists(path))
        return true;
    Sheet sheet;
    bool done = sheet_read(path, is_header, "the columns group and student", &sheet, error);
    int groups = sheet_column(&sheet.header, GROUP_NAMES);
    int members = sheet_column(&sheet.header, MEMBER_NAMES);
    for (size_t i = 0; done && i < sheet.row_count; i++) {
        const char *group = sheet_text(&run->pool, &sheet.rows[i], groups);
        const char *member = sheet_text(&run->pool, &sheet.rows[i], members);
        if (*group && *member)
            done = join(run, member, group, sheet.rows[i].line, error);
    }
    sheet_free(&sheet);
    return done;
}

static bool is_roster_header(const SheetRow *row)
{
    return sheet_column(row, "identifier") != NO_COLUMN &&
           sheet_column(row, "githubusername") != NO_COLUMN;
}

bool github_names_read(ClassRun *run, Error *error)
{
    const char *path = folder_path(&run->folder, "roster.csv");
    run->has_github_names = file_exists(path) || sheet_column(&run->gradebook.sheet.header,
                                                              "githubusername") != NO_COLUMN;
    Sheet sheet = {0};
    bool done = !file_exists(path) ||
                sheet_read(path, is_roster_header, "the columns identifier and github_username",
                           &sheet, error);
    for (size_t i = 0; done && i < sheet.row_count; i++) {
        const char *who =
            sheet_text(&run->pool, &sheet.rows[i], sheet_column(&sheet.header, "identifier"));
        const char *login =
            sheet_text(&run->pool, &sheet.rows[i], sheet_column(&sheet.header, "githubusername"));
        Matches known = roster_find(&run->roster, who);
        if (known.count == 1 || (!known.count && !gradebook_is_given(&run->gradebook)))
            roster_add_login(&run->roster,
                             known.count ? known.items[0] : roster_add(&run->roster, who, ""),
                             login);
        else
            notices_add(&run->notices, NOTICE_UNMATCHED, NULL,
                        "roster.csv:%d: '%s' names %s student", sheet.rows[i].line, who,
                        known.count ? "more than one" : "no");
    }
    sheet_free(&sheet);
    return done;
}

static int stand_in(ClassRun *run, const char *name, const char *owner, Error *error)
{
    Matches matches;
    Error problem;
    Text bytes = {0};
    const char *digest = NULL;
    bool usable = roster_resolve(&run->roster, owner, &matches, &problem) &&
                  file_read(folder_path(&run->folder, "corrected/%s", name), MOST_SOURCE_BYTES,
                            &bytes, &problem);
    if (usable)
        digest = folder_set_aside(&run->folder, &bytes, error);
    text_free(&bytes);
    if (usable && !digest)
        return EXIT_NOT_GRADED;
    for (size_t i = 0; usable && i < matches.count; i++) {
        Student *student = run->roster.students[matches.items[i]];
        if (student->own_corrected)
            usable = FAIL(&problem, "another file there stands in for %s too", student->id);
        student->own_corrected = digest;
    }
    if (!usable)
        error_format(error, "corrected/%s: %s", name, problem.message);
    return usable ? 0 : EXIT_WRONG_CALL;
}

int corrections_read(ClassRun *run, Error *error)
{
    const char *path = folder_path(&run->folder, "corrected");
    struct dirent **files = NULL;
    int count = scandir(path, &files, NULL, alphasort), status = 0;
    if (count < 0 && errno != ENOENT) {
        error_format(error, "cannot read %s: %s", path, strerror(errno));
        return EXIT_NOT_GRADED;
    }
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        size_t length;
        bool is_wanted =
            !status && *name != '.' && !text_ends_with(name, "~") && !file_is_litter(name);
        if (is_wanted && file_kind(name, &length) == FILE_CUDA)
            status = stand_in(run, name, pool_slice(&run->pool, name, length), error);
        else if (is_wanted)
            notices_add(&run->notices, NOTICE_UNMATCHED, NULL,
                        "corrected/%s is not used: a stand-in is named ID.cu", name);
        free(files[i]);
    }
    free(files);
    return status;
}
