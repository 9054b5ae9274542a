#include "cli/labgrade/lab_folders.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"

static bool add_if_labs(const CommandLine *request, LabFolders *folders, const char *path,
                        Error *error)
{
    const char *ledger_path = pool_format(&folders->pool, "%s/" LEDGER_FILE, path);
    if (!file_exists(ledger_path))
        return true;
    Ledger ledger;
    Policy policy = {0};
    bool done =
        ledger_read(ledger_path, &ledger, error) &&
        policy_read(request->course ? request->course : ledger.settings.course, &policy, error);
    for (size_t i = 0; done && i < folders->count; i++)
        if (strcmp(folders->items[i].due.lab, ledger.settings.lab) == 0)
            done = FAIL(error, "%s and %s both hold %s: name the labs' folders one by one",
                        folders->items[i].path, path, ledger.settings.lab);
    *APPEND(folders->items, folders->count) =
        (LabFolder){path, policy_of_lab(&policy, ledger.settings.lab)};
    policy_free(&policy);
    ledger_free(&ledger);
    return done;
}

static int by_deadline(const void *left, const void *right)
{
    return policy_comes_before(&((const LabFolder *)left)->due, &((const LabFolder *)right)->due)
               ? -1
               : 1;
}

bool lab_folders_find(const CommandLine *request, LabFolders *folders, Error *error)
{
    *folders = (LabFolders){0};
    bool done = true;
    for (const char *const *path = request->folders; done && *path; path++) {
        size_t before = folders->count;
        done = add_if_labs(request, folders, *path, error);
        DIR *listing = folders->count == before ? opendir(*path) : NULL;
        for (const struct dirent *entry; done && listing && (entry = readdir(listing));)
            done = *entry->d_name == '.' ||
                   add_if_labs(request, folders,
                               pool_format(&folders->pool, "%s/%s", *path, entry->d_name), error);
        if (listing)
            closedir(listing);
        /* As in `labgrade term` with a wildcard, which names the term's own folder too. */
        if (done && folders->count == before &&
            !file_exists(pool_format(&folders->pool, "%s/" TERM_FILE, *path)))
            done = FAIL(error, "%s is no lab's folder, and holds none", *path);
    }
    if (folders->count)
        qsort(folders->items, folders->count, sizeof *folders->items, by_deadline);
    return done && (folders->count || FAIL(error, "no lab's folder was named"));
}
