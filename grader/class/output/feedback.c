#include "class/output/feedback.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "class/intake/file_kind.h"
#include "class/output/feedback_text.h"

#define DRAFT DRAFTS_FOLDER "/feedback.zip"

static bool complain(struct archive *archive, Error *error)
{
    int number = archive_errno(archive);
    return FAIL(error, "cannot write feedback.zip: %s",
                number > 0 ? strerror(number) : archive_error_string(archive));
}

static bool add_member(struct archive *archive, const char *name, const Text *bytes, Error *error)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)bytes->length);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool done =
        archive_write_header(archive, entry) >= ARCHIVE_WARN &&
        archive_write_data(archive, text_string(bytes), bytes->length) == (la_ssize_t)bytes->length;
    archive_entry_free(entry);
    return done || complain(archive, error);
}

bool feedback_begin(ClassRun *run, Feedback *feedback, Error *error)
{
    *feedback = (Feedback){run, .archive = archive_write_new()};
    archive_write_set_format_zip(feedback->archive);
    archive_write_set_options(feedback->archive, "hdrcharset=UTF-8,compression-level=1");
    return archive_write_open_filename(feedback->archive, folder_path(&run->folder, DRAFT)) ==
               ARCHIVE_OK ||
           complain(feedback->archive, error);
}

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t length)
{
    (void)archive;
    text_add_bytes(out, bytes, length);
    return (la_ssize_t)length;
}

/* An archive of the kind that the name's extension says, or else a zip. */
static bool wrap(const char *name, const char *page_name, const Text *page, Text *out, Error *error)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_filter_by_ext_def(archive, name, ".zip");
    archive_write_set_bytes_in_last_block(archive, 1);
    bool done = archive_write_open(archive, out, NULL, collect, NULL) == ARCHIVE_OK &&
                add_member(archive, page_name, page, error) &&
                archive_write_close(archive) == ARCHIVE_OK;
    if (!done)
        complain(archive, error);
    archive_write_free(archive);
    return done;
}

/* A whole group receives the file, so it leaves out what concerns one member. */
static HtmlOptions options_for_group(const Student *student, const HtmlOptions *options)
{
    return (HtmlOptions){student->group, options->hide_seed,
                         .is_speed_settled = options->is_speed_settled,
                         .staff_diff = options->staff_diff};
}

/* In a team assignment Moodle reads each folder's number as a group's, even a participant's. */
static bool add_for_moodle_team(Feedback *feedback, const Student *student, const Result *result,
                                const HtmlOptions *options, const char *page_name, Error *error)
{
    ClassRun *run = feedback->run;
    const char *upload = student->work.attachment,
               *mark = upload ? strstr(upload, "_assignsubmission_") : NULL;
    if (!mark) {
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "Moodle takes feedback only for a group's own upload: send them "
                    "students/%s/report.html",
                    student->id);
        return true;
    }
    const char *name = pool_format(&run->pool, "%.*s_assignsubmission_file_/%s",
                                   (int)(mark - upload), upload, page_name);
    if (lookup_count(&feedback->teams, name))
        return true;
    lookup_add(&feedback->teams, name, 0);
    HtmlOptions for_group = options_for_group(student, options);
    Text page = {0};
    html_report(result, &for_group, &page);
    bool done = add_member(feedback->archive, name, &page, error);
    text_free(&page);
    return done;
}

static bool add_for_canvas(Feedback *feedback, const Student *student, const Result *result,
                           const HtmlOptions *options, const char *page_name, Error *error)
{
    HtmlOptions for_group = options_for_group(student, options);
    options = student->group ? &for_group : options;
    Text page = {0}, bytes = {0};
    size_t stem_length;
    bool done = true;
    if (file_kind(student->work.attachment, &stem_length) == FILE_ARCHIVE) {
        html_report(result, options, &page);
        done = wrap(student->work.attachment, page_name, &page, &bytes, error);
    } else {
        feedback_as_source(result, options, &bytes);
    }
    done = done && add_member(feedback->archive, student->work.attachment, &bytes, error);
    text_free(&page);
    text_free(&bytes);
    return done;
}

bool feedback_add(Feedback *feedback, const Student *student, const Result *result,
                  const HtmlOptions *options, const Text *page, Error *error)
{
    ClassRun *run = feedback->run;
    const char *page_name = pool_format(&run->pool, "%s-report.html", run->assignment.lab);
    if (run->download_lms == LMS_CANVAS && !student->work.has_way_back)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "Canvas takes feedback only on their own or their group's upload: send them "
                    "students/%s/report.html",
                    student->id);
    if (run->download_lms == LMS_CANVAS)
        return !student->work.attachment ||
               add_for_canvas(feedback, student, result, options, page_name, error);
    if (run->has_team_folders)
        return add_for_moodle_team(feedback, student, result, options, page_name, error);
    const char *place = student->id;
    if (run->download_lms == LMS_MOODLE || run->gradebook.lms == LMS_MOODLE) {
        /* Moodle takes the first underscore for the name's end, and skips hidden files. */
        char *name = pool_string(&run->pool, *student->name ? student->name : "Participant");
        for (char *at = name; *at; at++)
            if (strchr("_/\\", *at) || (at == name && strchr(".~", *at)))
                *at = ' ';
        place = pool_format(&run->pool, "%s_%s_assignsubmission_file_", name, student->id);
    }
    return add_member(feedback->archive, pool_format(&run->pool, "%s/%s", place, page_name), page,
                      error);
}

bool feedback_end(Feedback *feedback, bool keep, Error *error)
{
    Folder *folder = &feedback->run->folder;
    keep = keep && (archive_write_close(feedback->archive) == ARCHIVE_OK ||
                    complain(feedback->archive, error));
    archive_write_free(feedback->archive);
    lookup_free(&feedback->teams);
    keep = keep && folder_move(folder, folder_path(folder, DRAFT),
                               folder_path(folder, "feedback.zip"), error);
    unlink(folder_path(folder, DRAFT));
    return keep;
}
