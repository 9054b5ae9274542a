#include "class/intake/migration.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/download.h"
#include "class/intake/file_kind.h"
#include "class/support/digest.h"
#include "class/support/names.h"
#include "class/support/sheet_writer.h"

enum { ORIGIN_DIGITS = 16 };

typedef struct {
    ClassRun *run;
    const json_t *uploads; /* the latest download's first */
    const char **origins;  /* the earliest first */
    size_t origin_count;
} Migration;

static const char *field(const json_t *upload, const char *key)
{
    return ledger_text(json_string_value(json_object_get(upload, key)));
}

/* Each file listed the downloads that brought it, in the order in which they came. */
static const char *origins_of(ClassRun *run, const json_t *upload)
{
    return *field(upload, "origins")
               ? field(upload, "origins")
               : pool_format(&run->pool, "%016x ", atoi(field(upload, "download")));
}

static size_t number_of(Migration *migration, const char *origin)
{
    for (size_t i = 0; i < migration->origin_count; i++)
        if (strncmp(migration->origins[i], origin, ORIGIN_DIGITS) == 0)
            return i + 1;
    *APPEND(migration->origins, migration->origin_count) = origin;
    return migration->origin_count;
}

static const char *label_of(Migration *migration, const json_t *upload, const char *origin)
{
    char *label = pool_format(&migration->run->pool, "%03zu-migrated-%.16s/%s%s",
                              number_of(migration, origin), origin, field(upload, "path"),
                              field(upload, "inner"));
    for (char *climb; (climb = strstr(label, "/.."));)
        climb[1] = '_';
    return label;
}

/* Only sources were kept. Any other file is there by name, and a refused one as a link. */
static bool lay_out(Migration *migration, const json_t *upload, const char *origin, Error *error)
{
    Folder *folder = &migration->run->folder;
    const char *path = folder_path(folder, DRAFTS_FOLDER "/" SHELF_FOLDER "/%s",
                                   label_of(migration, upload, origin));
    const char *digest = field(upload, "digest");
    Text bytes = {0};
    text_add(&bytes, field(upload, "receipt"));
    if (*digest)
        text_free(&bytes);
    bool done =
        file_make_folders(pool_slice(&folder->pool, path, (size_t)(file_base_name(path) - path)),
                          error) &&
        (!*digest || ((digest_is_valid(digest) ||
                       FAIL(error, LEDGER_FILE " is damaged: restore it from a backup")) &&
                      file_read(folder_stored(folder, migration->run->assignment.file, digest),
                                MOST_SOURCE_BYTES, &bytes, error)));
    size_t length;
    bool is_taken = file_exists(path) &&
                    file_kind(path, &length) == FILE_ARCHIVE; /* by the folder of its files */
    if (done && !is_taken && (!*field(upload, "refusal") || symlink("refused", path) != 0))
        done = file_write(path, text_string(&bytes), bytes.length, error);
    text_free(&bytes);
    return done;
}

static bool lay_out_all(Migration *migration, Error *error)
{
    bool done = true;
    /* A download has its place by the files that it was the first to bring. */
    for (size_t i = json_array_size(migration->uploads); i-- > 0;)
        number_of(migration, origins_of(migration->run, json_array_get(migration->uploads, i)));
    for (int inner = 1; inner >= 0; inner--)
        for (size_t i = 0; i < json_array_size(migration->uploads); i++) {
            const json_t *upload = json_array_get(migration->uploads, i);
            for (const char *origin = origins_of(migration->run, upload);
                 done && inner == (*field(upload, "inner") != '\0') &&
                 strspn(origin, DIGITS "abcdef") == ORIGIN_DIGITS && origin[ORIGIN_DIGITS];
                 origin += ORIGIN_DIGITS + 1)
                done = lay_out(migration, upload, origin, error);
        }
    return done;
}

static void put_decision(Migration *migration, const LedgerEntry *entry, const Lookup *by_owner,
                         SheetWriter *writer)
{
    Pool *pool = &migration->run->pool;
    const json_t *counted = NULL;
    bool is_plain = true;
    for (size_t i = 0; i < lookup_count(by_owner, entry->id); i++) {
        const json_t *upload =
            json_array_get(migration->uploads, lookup_get(by_owner, entry->id, i));
        bool counts = *entry->submission && strcmp(field(upload, "digest"), entry->submission) == 0;
        const char *path = names_fold(pool, field(upload, "path"));
        counted = counts && !counted ? upload : counted;
        is_plain &= counts
                        ? names_among(field(upload, "lms"), "canvas|blackboard") ||
                              strstr(path, names_fold(pool, *entry->name ? entry->name : entry->id))
                        : !*field(upload, "digest") && lookup_get(by_owner, entry->id, i) >
                                                           lookup_get(by_owner, entry->id, 0);
    }
    if (!counted || is_plain)
        return;
    const char *cells[] = {entry->id,
                           label_of(migration, counted, origins_of(migration->run, counted)),
                           "the file that counted before the folder was migrated",
                           pool_format(pool, "file@%zu", migration->origin_count)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        sheet_put_text(writer, cells[i]);
    sheet_end_row(writer);
}

static bool write_decisions(Migration *migration, Error *error)
{
    ClassRun *run = migration->run;
    Lookup by_owner = {0};
    for (size_t i = 0; i < json_array_size(migration->uploads); i++)
        for (char *rest =
                 pool_string(&run->pool, field(json_array_get(migration->uploads, i), "owners"));
             rest;)
            lookup_add(&by_owner, strsep(&rest, "/"), i);
    SheetWriter writer = {0};
    sheet_put_names(&writer, "student,decision,reason,case");
    sheet_end_row(&writer);
    for (size_t i = 0; i < run->ledger.entry_count; i++)
        put_decision(migration, &run->ledger.entries[i], &by_owner, &writer);
    Text bytes = sheet_finish(&writer);
    bool done =
        folder_write_durably(&run->folder, folder_path(&run->folder, "held.csv"), &bytes, error);
    text_free(&bytes);
    lookup_free(&by_owner);
    return done;
}

static void add_share(Text *sent, const char *outcome, const char *total)
{
    const char *own_total = strstr(outcome, " of ");
    double whole = atof(own_total ? own_total + strlen(" of ") : total);
    if (isdigit((unsigned char)*outcome) && whole > 0)
        text_addf(sent, "%.9f ", atof(outcome) / whole);
    else if (strcmp(outcome, "excused") == 0)
        text_add(sent, "EX ");
}

/* Any score that a student has had may have been uploaded. */
static void complete_entry(ClassRun *run, LedgerEntry *entry)
{
    Text sent = {0};
    for (const LedgerChange *change = run->ledger.changes;
         change < run->ledger.changes + run->ledger.change_count; change++)
        if (strcmp(change->id, entry->id) == 0)
            add_share(&sent, change->before, entry->total);
    add_share(&sent, entry->outcome, entry->total);
    entry->sent = pool_keep(&run->pool, text_take(&sent));
    entry->has_folder = *entry->submission ? "yes" : "";
    if (*entry->pending_rule && !*run->ledger.settings.pending)
        run->ledger.settings.pending = entry->pending_rule;
}

static bool copy_file(Folder *folder, const char *from, const char *to, Error *error)
{
    Text bytes = {0};
    bool done = !file_exists(from) || (file_read(from, SIZE_MAX / 2, &bytes, error) &&
                                       folder_write_durably(folder, to, &bytes, error));
    text_free(&bytes);
    return done;
}

bool migration_run(ClassRun *run, Error *error)
{
    if (!run->ledger.format_1)
        return true;
    Folder *folder = &run->folder;
    Migration migration = {.run = run, .uploads = json_object_get(run->ledger.format_1, "uploads")};
    const char *shelf = folder_path(folder, SHELF_FOLDER),
               *draft = folder_path(folder, DRAFTS_FOLDER "/" SHELF_FOLDER);
    const char *backup = folder_path(folder, "state/ledger-format-1.json");
    if (file_exists(backup)) /* an earlier try was cut off */
        file_remove_tree(shelf);
    else if (file_exists(shelf) || file_exists(folder_path(folder, "held.csv")))
        return FAIL(error,
                    "labgrade now needs the names " SHELF_FOLDER
                    " and held.csv in %s: move yours elsewhere",
                    folder->root);
    for (size_t i = 0; i < run->ledger.entry_count; i++)
        complete_entry(run, &run->ledger.entries[i]);
    bool done = copy_file(folder, folder_path(folder, LEDGER_FILE), backup, error) &&
                file_make_folders(draft, error) && lay_out_all(&migration, error) &&
                write_decisions(&migration, error) &&
                copy_file(folder, folder_path(folder, "state/gradebook"),
                          pool_format(&run->pool, "%s/%03zu.gradebook-migrated.csv", draft,
                                      migration.origin_count + 1),
                          error) &&
                folder_move(folder, draft, shelf, error) &&
                ledger_write(folder, &run->ledger, error);
    free(migration.origins);
    return done;
}
