#include "class/intake/intake.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/attempts.h"
#include "class/intake/staff_lists.h"
#include "class/scoring/decisions.h"
#include "class/scoring/gate.h"
#include "class/support/digest.h"
#include "class/support/names.h"

typedef struct {
    Batch *items; /* by their first number */
    size_t count;
} Batches;

static uint64_t hash_of(const char *path, const Upload *upload, const char *digest)
{
    Pool pool = {0};
    char start[17];
    TEXT_SET(start, "%.16s",
             digest_of_text(
                 &pool, pool_format(&pool, "%s %s%s", ledger_text(digest), path, upload->inner)));
    pool_free(&pool);
    return strtoull(start, NULL, 16);
}

/* A download is known by the names of its files and the texts of its sources, in whatever order. */
static int read_batch(ClassRun *run, const char *path, Batch *batch, Error *error)
{
    int status = download_read(run, path, &batch->files, error);
    batch->layout = layout_detect(run, &batch->files);
    uint64_t sources = 0, headers = 0;
    for (const Upload *upload = batch->files.items;
         upload < batch->files.items + batch->files.count; upload++) {
        const char *relative = upload->committed ? NULL : layout_relative(&batch->layout, upload);
        if (relative && (upload->digest || !*upload->inner))
            sources += hash_of(relative, upload, upload->digest);
        if (relative && upload->other_digest)
            headers += hash_of(relative, upload, upload->other_digest);
    }
    batch->origin = pool_format(&run->pool, "%016" PRIx64, sources);
    batch->fingerprint = pool_format(&run->pool, "%s %" PRIx64, batch->origin, headers);
    return status;
}

static int read_shelf(ClassRun *run, Batches *batches, Error *error)
{
    int status = 0;
    for (size_t i = 0; !status && i < run->shelf.count; i++) {
        const ShelfEntry *entry = &run->shelf.entries[i];
        if (entry->kind == SHELF_DOWNLOAD) {
            Batch *batch = APPEND(batches->items, batches->count);
            *batch = (Batch){.name = entry->name, .place = i};
            *APPEND(batch->numbers, batch->number_count) = entry->number;
            status = read_batch(run, entry->path, batch, error);
        }
        for (Batch *batch = batches->items;
             entry->kind == SHELF_AGAIN && batch < batches->items + batches->count; batch++)
            if (batch->numbers[0] == atoi(entry->rest))
                *APPEND(batch->numbers, batch->number_count) = entry->number;
    }
    return status;
}

/* Deleting students/ID withdraws what they have handed in so far. */
static void note_withdrawals(ClassRun *run)
{
    for (LedgerEntry *entry = run->ledger.entries;
         entry < run->ledger.entries + run->ledger.entry_count; entry++) {
        if (!*entry->has_folder || file_exists(folder_path(&run->folder, "students/%s", entry->id)))
            continue;
        run->shelf.last_number += !run->takes_back;
        run->takes_back = true;
        shelf_add(&run->folder, &run->shelf, SHELF_WITHDRAWN, entry->id, NULL);
        entry->has_folder = "";
    }
}

/* A migrated download is not whole, but has its origin in its name. */
static bool forget(ClassRun *run, Batches *batches, const Batch *given, Error *error)
{
    bool found = false;
    for (Batch *batch = batches->items; batch < batches->items + batches->count; batch++) {
        if (strcmp(batch->fingerprint, ledger_text(given->fingerprint)) != 0 &&
            !text_ends_with(batch->name, ledger_text(given->origin)))
            continue;
        run->shelf.entries[batch->place].state = SHELF_FORGOTTEN;
        batch->files.count = 0;
        batch->layout.lms = LMS_NONE;
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "--forget took back " SHELF_FOLDER "/%s, which is now in state/forgotten",
                    batch->name);
        found = run->takes_back = true;
    }
    return found || FAIL(error,
                         "--forget finds no download with just these files in this folder: it was "
                         "never graded, or "
                         "has changed since. To take one back by hand, delete it from %s",
                         folder_path(&run->folder, SHELF_FOLDER));
}

static int last_number_of(const Batch *batch)
{
    return batch->numbers[batch->number_count - 1];
}

/* Takes over `given`, unless the shelf has it already. The shelf's last number is this run's. */
static void shelve(ClassRun *run, Batches *batches, Batch *given, const char *path)
{
    Shelf *shelf = &run->shelf;
    Batch *same = NULL;
    int latest = 0;
    for (Batch *batch = batches->items; batch < batches->items + batches->count; batch++) {
        same = strcmp(batch->fingerprint, given->fingerprint) == 0 ? batch : same;
        latest = last_number_of(batch) > latest ? last_number_of(batch) : latest;
    }
    const ShelfEntry *withdrawal = shelf_last(shelf, SHELF_WITHDRAWN);
    if (same && last_number_of(same) == latest && !(withdrawal && withdrawal->number > latest)) {
        run->given_number = latest;
        return;
    }
    run->given_number = shelf->last_number;
    if (same) {
        shelf_add(&run->folder, shelf, SHELF_AGAIN,
                  pool_format(&run->pool, "%03d", same->numbers[0]), NULL);
    } else {
        const char *real = pool_keep(&run->pool, realpath(path, NULL));
        given->place = shelf->count;
        given->name =
            shelf_add(&run->folder, shelf, SHELF_DOWNLOAD, file_base_name(real ? real : path), path)
                ->name;
        same = APPEND(batches->items, batches->count);
        *same = *given;
        *given = (Batch){0};
    }
    *APPEND(same->numbers, same->number_count) = shelf->last_number;
}

static int take_arrival(ClassRun *run, const Arrival *arrival, Batches *batches, Error *error)
{
    note_withdrawals(run);
    size_t count = run->shelf.count;
    run->shelf.last_number++;
    Batch given = {0};
    int status = arrival->submissions ? read_batch(run, arrival->submissions, &given, error) : 0;
    if (!status && arrival->submissions && !given.files.count) {
        error_format(error, "%s holds no files", arrival->submissions);
        status = EXIT_WRONG_CALL;
    }
    if (!status && arrival->submissions && arrival->forgets)
        status = forget(run, batches, &given, error) ? 0 : EXIT_WRONG_CALL;
    else if (!status && arrival->submissions)
        shelve(run, batches, &given, arrival->submissions);
    free(given.files.items);
    if (arrival->gradebook) {
        bool is_none = !*arrival->gradebook;
        shelf_add(&run->folder, &run->shelf, SHELF_GRADEBOOK,
                  is_none ? "none" : file_base_name(arrival->gradebook),
                  is_none ? NULL : arrival->gradebook);
        if (!is_none)
            run->exports[run->export_count - 1].number = run->shelf.last_number;
    }
    run->shelf.last_number -= run->shelf.count == count;
    return status;
}

/* The ids of two systems would be taken for each other's. */
static bool settle_lms(ClassRun *run, const Batches *batches, Error *error)
{
    for (size_t i = 0; i < batches->count; i++) {
        Lms lms = batches->items[i].layout.lms;
        if (lms == LMS_NONE || lms == LMS_GRADESCOPE)
            continue;
        if (run->download_lms != LMS_NONE && lms != run->download_lms)
            return FAIL(error,
                        "the submissions come from %s, but this folder holds some from %s: choose "
                        "another --out",
                        lms_title(lms), lms_title(run->download_lms));
        run->download_lms = lms;
    }
    Lms lms = run->download_lms;
    return lms == LMS_NONE || run->gradebook.lms == LMS_NONE || lms == run->gradebook.lms ||
           FAIL(error, "the submissions come from %s, but the gradebook from %s", lms_title(lms),
                lms_title(run->gradebook.lms));
}

/* A later download of mostly strangers, while the gradebook stays the same. */
static bool is_same_class(ClassRun *run, const OwnedFiles *owned, const Batch *batch, Error *error)
{
    enum { FEWEST_STRANGERS = 3 };
    Lookup seen = {0};
    size_t known = 0, strangers = 0;
    for (const OwnedFile *item = owned->items; item < owned->items + owned->count; item++) {
        const Student *owner = item->batch == batch && item->owners.count
                                   ? roster_first(&run->roster, item->owners)
                                   : NULL;
        if (!owner || item->lms == LMS_NONE || lookup_count(&seen, owner->id))
            continue;
        lookup_add(&seen, owner->id, 0);
        ++*(owner->row || ledger_find(&run->ledger, owner->id) ? &known : &strangers);
    }
    lookup_free(&seen);
    return strangers < FEWEST_STRANGERS || strangers <= known ||
           FAIL(error,
                "%zu of the download's %zu students are not in this class. If it is another "
                "class's, choose "
                "another --out. If they have joined, give a newer --gradebook",
                strangers, known + strangers);
}

static void report_file(ClassRun *run, const OwnedFile *item)
{
    const Upload *upload = item->upload;
    const Student *owner = item->owners.count ? roster_first(&run->roster, item->owners) : NULL;
    const char *label = owned_label(run, item);
    if (upload->refusal && (!owner || owner->withdrawn_until < last_number_of(item->batch)))
        notices_add(&run->notices, NOTICE_REFUSED, owner ? owner->id : NULL, "%s %s", label,
                    upload->refusal);
    else if (!owner && !*upload->inner)
        notices_add(&run->notices, NOTICE_UNMATCHED, NULL, "%s %s", label, item->doubt);
    for (size_t i = 0; upload->digest && i < item->candidates.count; i++)
        gate_hold(run, run->roster.students[item->candidates.items[i]], "whose", upload->digest,
                  "%s %s. If it is theirs, name it as the decision", label, item->doubt);
}

/* An id changes when a gradebook comes, from a login or a name to the LMS's number. */
static void recall_last_run(ClassRun *run)
{
    for (int by_other_name = 0; by_other_name < 2; by_other_name++)
        for (const LedgerEntry *entry = run->ledger.entries;
             entry < run->ledger.entries + run->ledger.entry_count; entry++) {
            Matches known = roster_by_id(&run->roster, entry->id);
            if (by_other_name == (known.count > 0))
                continue;
            known = by_other_name && !names_is_number(entry->id)
                        ? roster_find(&run->roster, entry->id)
                        : known;
            Student *student = known.count == 1 ? roster_first(&run->roster, known) : NULL;
            if (student && !(student->before && *student->before->graded))
                student->before = entry;
        }
    for (const ShelfEntry *entry = run->shelf.entries;
         entry < run->shelf.entries + run->shelf.count; entry++) {
        Matches known =
            entry->kind == SHELF_WITHDRAWN ? roster_find(&run->roster, entry->rest) : (Matches){0};
        if (known.count == 1)
            roster_first(&run->roster, known)->withdrawn_until = entry->number;
    }
}

static int match(ClassRun *run, const Arrival *arrival, const Batches *batches, Error *error)
{
    OwnedFiles owned = {0};
    for (size_t i = batches->count; i-- > 0;)
        owners_find(run, &batches->items[i], i + 1 == batches->count, &owned);
    recall_last_run(run);
    const Batch *last = batches->count > 1 ? &batches->items[batches->count - 1] : NULL;
    bool is_new = last && run->shelf.entries[last->place].state == SHELF_NEW && !arrival->gradebook;
    int status = decisions_resolve(run, arrival->release, error) &&
                         (!is_new || !gradebook_is_given(&run->gradebook) ||
                          is_same_class(run, &owned, last, error))
                     ? corrections_read(run, error)
                     : EXIT_WRONG_CALL;
    for (size_t i = 0; !status && i < owned.count; i++)
        if (owned.items[i].doubt || owned.items[i].upload->refusal)
            report_file(run, &owned.items[i]);
    for (size_t i = 0; !status && i < run->roster.count; i++)
        attempts_collect(run, &owned, run->roster.students[i]);
    free(owned.items);
    lookup_free(&owned.by_student);
    return status;
}

static bool has_left_shelf(const ClassRun *run, const char *label)
{
    bool is_gone = strspn(label, DIGITS) == 3 && atoi(label) <= run->shelf.last_number;
    for (const ShelfEntry *entry = run->shelf.entries;
         entry < run->shelf.entries + run->shelf.count; entry++)
        is_gone &= entry->kind != SHELF_DOWNLOAD || entry->number != atoi(label) ||
                   entry->state == SHELF_FORGOTTEN;
    return is_gone;
}

static bool are_decided_files_there(ClassRun *run, Error *error)
{
    for (const Decision *row = run->decisions; row < run->decisions + run->decision_count; row++) {
        bool is_there = row->kind != DECIDE_FILE || !row->student ||
                        row->student->withdrawn_until > row->seen || has_left_shelf(run, row->text);
        for (size_t i = 0; !is_there && i < row->student->attempt_count; i++)
            is_there = row->student->attempts[i].is_decided;
        if (!is_there)
            return FAIL(error,
                        "held.csv:%d: '%s' is no source file under " SHELF_FOLDER
                        "/. A decision is release, keep, or a file as the reason names it",
                        row->line, row->text);
    }
    return true;
}

int intake_read(ClassRun *run, const Arrival *arrival, Error *error)
{
    if (!workbooks_take(run, error) || !groups_read(run, error) || !github_names_read(run, error) ||
        !decisions_read(run, error))
        return EXIT_WRONG_CALL;
    Batches batches = {0};
    int status = read_shelf(run, &batches, error);
    status = status ? status : take_arrival(run, arrival, &batches, error);
    if (!status)
        status = settle_lms(run, &batches, error) ? match(run, arrival, &batches, error)
                                                  : EXIT_WRONG_CALL;
    if (!status && !are_decided_files_there(run, error))
        status = EXIT_WRONG_CALL;
    for (size_t i = 0; i < batches.count; i++) {
        free(batches.items[i].files.items);
        free(batches.items[i].numbers);
    }
    free(batches.items);
    return status;
}
