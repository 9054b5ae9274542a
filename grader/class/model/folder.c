#include "class/model/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/digest.h"

const char *folder_path(Folder *folder, const char *format, ...)
{
    Text path = {0};
    text_addf(&path, "%s/", folder->root);
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&path, format, arguments);
    va_end(arguments);
    return pool_keep(&folder->pool, text_take(&path));
}

/* A slip such as `--out .` must not replace someone's own files. */
static bool is_ours_to_fill(Folder *folder, Error *error)
{
    static const char *const outputs[] = {
        "index.html",    "scores.csv",   "answers.csv", "upload.csv", "upload.xls", "changes.csv",
        "identical.csv", "feedback.zip", "students",    "similarity", "held.csv",   "downloads"};
    if (file_exists(folder_path(folder, LEDGER_FILE)) ||
        file_exists(folder_path(folder, TERM_FILE)))
        return true;
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (file_exists(folder_path(folder, "%s", outputs[i])))
            return FAIL(error, "%s already holds %s but no " LEDGER_FILE ": choose another --out",
                        folder->root, outputs[i]);
    return true;
}

static bool take_lock(Folder *folder, Error *error)
{
    const char *path = folder_path(folder, "state/lock");
    folder->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock_fd < 0)
        return FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (flock(folder->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return FAIL(error, "another labgrade is at work in %s: wait for it to end", folder->root);
    return FAIL(error, "cannot lock %s: %s", path, strerror(errno));
}

bool folder_open(const char *path, Folder *folder, Error *error)
{
    *folder = (Folder){.lock_fd = -1};
    bool is_new = !file_exists(path);
    if (!file_make_folders(path, error))
        return false;
    struct stat status;
    folder->root = pool_keep(&folder->pool, realpath(path, NULL));
    if (!folder->root || stat(path, &status) != 0 || access(path, W_OK) != 0)
        return FAIL(error, "cannot write in %s: %s", path, strerror(errno));
    if (is_new) /* Grades are for the owner, and for the group that assistants may share. */
        chmod(path, status.st_mode & ~(mode_t)S_IRWXO);
    if (!is_ours_to_fill(folder, error) ||
        !file_make_folders(folder_path(folder, WORK_FOLDER), error) || !take_lock(folder, error))
        return false;
    folder->is_held = true;
    file_remove_tree(folder_path(folder, DRAFTS_FOLDER));
    return file_make_folders(folder_path(folder, DRAFTS_FOLDER), error);
}

void folder_close(Folder *folder)
{
    if (folder->is_held)
        file_remove_tree(folder_path(folder, DRAFTS_FOLDER));
    if (folder->root && folder->lock_fd >= 0)
        close(folder->lock_fd);
    pool_free(&folder->pool);
    *folder = (Folder){0};
}

bool folder_move(Folder *folder, const char *from, const char *to, Error *error)
{
    if (rename(from, to) == 0)
        return true;
    const char *parent = pool_slice(&folder->pool, to, (size_t)(file_base_name(to) - to));
    return file_make_folders(parent, error) &&
           (rename(from, to) == 0 || FAIL(error, "cannot write %s: %s", to, strerror(errno)));
}

bool folder_holds(const char *path, const Text *bytes)
{
    Text old = {0};
    Error ignored;
    bool same = file_read(path, bytes->length, &old, &ignored) && old.length == bytes->length &&
                memcmp(text_string(&old), text_string(bytes), old.length) == 0;
    text_free(&old);
    return same;
}

static bool reach_disk(const char *path, Error *error)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool done = (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) ||
                FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return done;
}

static bool replace(Folder *folder, const char *path, const Text *bytes, bool durably, Error *error)
{
    if (folder_holds(path, bytes))
        return true;
    const char *draft = folder_path(folder, DRAFTS_FOLDER "/%s", file_base_name(path));
    return file_write(draft, text_string(bytes), bytes->length, error) &&
           (!durably || reach_disk(draft, error)) && folder_move(folder, draft, path, error);
}

bool folder_write(Folder *folder, const char *path, const Text *bytes, Error *error)
{
    return replace(folder, path, bytes, false, error);
}

bool folder_write_durably(Folder *folder, const char *path, const Text *bytes, Error *error)
{
    return replace(folder, path, bytes, true, error);
}

const char *folder_stored(Folder *folder, const char *file_name, const char *digest)
{
    return folder_path(folder, STORED_FILES "/%s/%s", digest, file_name);
}

const char *folder_set_aside(Folder *folder, const Text *bytes, Error *error)
{
    const char *digest = digest_of(&folder->pool, text_string(bytes), bytes->length);
    char *path = text_format("%s/" DRAFTS_FOLDER "/%s", folder->root, digest);
    bool done = file_exists(path) || file_write(path, text_string(bytes), bytes->length, error);
    free(path);
    return done ? digest : NULL;
}

bool folder_read_aside(Folder *folder, const char *digest, Text *bytes, Error *error)
{
    char *path = text_format("%s/" DRAFTS_FOLDER "/%s", folder->root, digest);
    bool done = file_read(path, SIZE_MAX / 2, bytes, error);
    free(path);
    return done;
}

static bool store_one(Folder *folder, const char *digest, const char *name, const char *own,
                      Error *error)
{
    Text bytes = {0};
    bool done = folder_read_aside(folder, own, &bytes, error) &&
                folder_write(folder, folder_stored(folder, name, digest), &bytes, error);
    text_free(&bytes);
    return done;
}

bool folder_store(Folder *folder, const char *digest, const char *file_name, const char *own,
                  const char *headers, Error *error)
{
    bool done = store_one(folder, digest, file_name, own, error);
    for (char *rest = pool_string(&folder->pool, headers ? headers : ""); done && *rest;) {
        char *name = strsep(&rest, "\n");
        const char *header = strsep(&name, " ");
        done = store_one(folder, digest, name, header, error);
    }
    return done;
}
