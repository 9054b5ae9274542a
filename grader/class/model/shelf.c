#include "class/model/shelf.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/command.h"
#include "class/support/names.h"

static const char *const marks[SHELF_KIND_COUNT] = {"-", ".gradebook-", ".withdrawn-", ".again-"};

ShelfEntry *shelf_add(Folder *folder, Shelf *shelf, ShelfKind kind, const char *rest,
                      const char *path)
{
    char cut[160];
    TEXT_SET(cut, "%s", names_clean(&folder->pool, rest));
    rest = pool_string(&folder->pool, cut);
    ShelfEntry *entry = APPEND(shelf->entries, shelf->count);
    *entry =
        (ShelfEntry){kind,
                     shelf->last_number,
                     pool_format(&folder->pool, "%03d%s%s", shelf->last_number, marks[kind], rest),
                     rest,
                     path,
                     SHELF_NEW};
    return entry;
}

static bool take_numbered(Folder *folder, Shelf *shelf, const char *name)
{
    size_t digits = strspn(name, DIGITS);
    /* A year, as in 2031-03-04.zip, is part of a name. */
    for (ShelfKind kind = 0; digits == 3 && kind < SHELF_KIND_COUNT; kind++) {
        if (!text_starts_with(name + digits, marks[kind]))
            continue;
        name = pool_string(&folder->pool, name);
        *APPEND(shelf->entries, shelf->count) =
            (ShelfEntry){kind,
                         atoi(name),
                         name,
                         name + digits + strlen(marks[kind]),
                         folder_path(folder, SHELF_FOLDER "/%s", name),
                         SHELF_KEPT};
        shelf->last_number = atoi(name) > shelf->last_number ? atoi(name) : shelf->last_number;
        return true;
    }
    return false;
}

bool shelf_read(Folder *folder, int used, Shelf *shelf, Error *error)
{
    enum { MOST_NUMBER = 990 };
    *shelf = (Shelf){.last_number = used};
    const char *path = folder_path(folder, SHELF_FOLDER);
    struct dirent **files = NULL;
    int count = scandir(path, &files, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || FAIL(error, "cannot read %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++)
        if (take_numbered(folder, shelf, files[i]->d_name))
            *files[i]->d_name = '.';
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        if (*name != '.' && !names_among(name, "thumbsdb|desktopini")) {
            shelf->last_number++;
            shelf_add(folder, shelf, SHELF_DOWNLOAD, name,
                      folder_path(folder, SHELF_FOLDER "/%s", name))
                ->state = SHELF_UNNUMBERED;
        }
        free(files[i]);
    }
    free(files);
    return shelf->last_number <= MOST_NUMBER ||
           FAIL(error, "%s has reached its limit of %d numbers: choose another --out", path,
                MOST_NUMBER);
}

const ShelfEntry *shelf_last(const Shelf *shelf, ShelfKind kind)
{
    for (size_t i = shelf->count; i-- > 0;)
        if (shelf->entries[i].kind == kind && shelf->entries[i].state != SHELF_FORGOTTEN)
            return &shelf->entries[i];
    return NULL;
}

/* Links stay links, and files keep their dates. The output folder may lie inside, and is left out.
 */
static bool copy_tree(Folder *folder, const char *from, const char *to, Error *error)
{
    Pool *pool = &folder->pool;
    if (!text_starts_with(folder->root, pool_format(pool, "%s/", from))) {
        Command copy = {0};
        COMMAND_ADD(&copy, "/bin/cp", "-RP", "--preserve=timestamps", "--no-preserve=mode", "--",
                    from, to);
        CommandResult answer = command_run(&copy, NULL, pool);
        return answer.status == 0 || FAIL(error, "cannot write a copy of %s: %s", from,
                                          command_failure("cp", &answer, pool));
    }
    DIR *listing = opendir(from);
    bool done = listing ? file_make_folders(to, error) : FAIL(error, "cannot read %s", from);
    for (const struct dirent *entry; done && (entry = readdir(listing));) {
        const char *child = pool_format(pool, "%s/%s", from, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            strcmp(child, folder->root) != 0)
            done = copy_tree(folder, child, pool_format(pool, "%s/%s", to, entry->d_name), error);
    }
    if (listing)
        closedir(listing);
    return done;
}

static bool save_entry(Folder *folder, const ShelfEntry *entry, Error *error)
{
    const char *place = folder_path(folder, SHELF_FOLDER "/%s", entry->name);
    const char *draft = folder_path(folder, DRAFTS_FOLDER "/%s", entry->name);
    if (entry->state == SHELF_FORGOTTEN)
        return folder_move(folder, entry->path,
                           folder_path(folder, "state/forgotten/%s", entry->name), error);
    if (entry->state == SHELF_UNNUMBERED)
        return folder_move(folder, entry->path, place, error);
    if (!entry->path)
        return folder_write(folder, place, &(Text){0}, error);
    const char *real = pool_keep(&folder->pool, realpath(entry->path, NULL));
    return copy_tree(folder, real ? real : entry->path, draft, error) &&
           folder_move(folder, draft, place, error);
}

bool shelf_save(Folder *folder, Shelf *shelf, ShelfKind kind, Error *error)
{
    for (const ShelfEntry *entry = shelf->entries; entry < shelf->entries + shelf->count; entry++)
        if (entry->kind == kind && entry->state != SHELF_KEPT && !save_entry(folder, entry, error))
            return false;
    return true;
}
