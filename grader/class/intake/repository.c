/* repository.c: a student's git repository as dated attempts. libgit2 reads it, since git itself
 * would run what the repository's own settings name. */
#include <git2.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/intake/download.h"
#include "class/intake/file_kind.h"
#include "class/support/names.h"

enum { MOST_COMMITS = 500, MOST_FILES = 10000 };

typedef struct {
    ClassRun *run;
    git_repository *repository;
    Download *download;
    const char *shown; /* the path of the tree that is being walked */
    time_t committed;
    int files_left;
    bool is_stored;
    Error *error;
} Reading;

static int take_blob(const char *folder, const git_tree_entry *entry, void *context)
{
    Reading *reading = context;
    const char *name = git_tree_entry_name(entry);
    size_t length;
    bool is_source = file_kind(name, &length) == FILE_CUDA;
    git_filemode_t mode = git_tree_entry_filemode(entry);
    git_blob *blob = NULL;
    if (reading->files_left-- <= 0)
        return -1;
    if (file_is_litter(name) || strcmp(name, "..") == 0 || strchr(name, '/'))
        return 1;
    if ((mode != GIT_FILEMODE_BLOB && mode != GIT_FILEMODE_BLOB_EXECUTABLE) ||
        !(is_source || file_is_header(name)))
        return 0;
    if (git_blob_lookup(&blob, reading->repository, git_tree_entry_id(entry)) != 0)
        return -1;
    Pool *pool = &reading->run->pool;
    Upload *upload = APPEND(reading->download->items, reading->download->count);
    *upload = (Upload){names_clean(pool, pool_format(pool, "%s%s%s", reading->shown, folder, name)),
                       "", .first_line = "", .committed = reading->committed};
    Text bytes = {0};
    if (git_blob_rawsize(blob) > MOST_SOURCE_BYTES) {
        upload->refusal = "is larger than the limit of 1 MiB for a source file";
    } else {
        text_add_bytes(&bytes, git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob));
        const char *digest = folder_set_aside(&reading->run->folder, &bytes, reading->error);
        *(is_source ? &upload->digest : &upload->other_digest) = digest;
        reading->is_stored &= digest != NULL;
    }
    text_free(&bytes);
    git_blob_free(blob);
    return 0;
}

/* Of a copy of the student kit, only this lab's folder is read. */
static bool take_commit(Reading *reading, const git_commit *commit, const char *shown)
{
    Pool *pool = &reading->run->pool;
    const char *lab = pool_format(pool, "labs/%s", reading->run->assignment.lab);
    git_object *tree = NULL;
    bool is_kit =
        git_object_lookup_bypath(&tree, (const git_object *)commit, lab, GIT_OBJECT_TREE) == 0;
    reading->shown = is_kit ? pool_format(pool, "%s%s/", shown, lab) : shown;
    reading->files_left = MOST_FILES;
    bool done =
        (is_kit || git_object_peel(&tree, (const git_object *)commit, GIT_OBJECT_TREE) == 0) &&
        git_tree_walk((git_tree *)tree, GIT_TREEWALK_PRE, take_blob, reading) == 0;
    git_object_free(tree);
    return done;
}

static bool take_commits(Reading *reading, const char *shown)
{
    git_object *head = NULL;
    bool done = git_revparse_single(&head, reading->repository, "HEAD^{commit}") == 0;
    git_commit *commit = (git_commit *)head;
    for (int count = 0; done && commit; count++) {
        /* No commit comes after its child, whatever the clock of its machine said. */
        time_t time = git_commit_time(commit) > MOST_COMMITS ? (time_t)git_commit_time(commit)
                                                             : MOST_COMMITS + 1;
        reading->committed = count && time >= reading->committed ? reading->committed - 1 : time;
        git_commit *parent = NULL;
        done = count < MOST_COMMITS && take_commit(reading, commit, shown) &&
               (reading->committed <= reading->run->due.deadline ||
                git_commit_parentcount(commit) == 0 || git_commit_parent(&parent, commit, 0) == 0);
        git_commit_free(commit);
        commit = parent;
    }
    return done;
}

bool repository_read(ClassRun *run, const char *real, const char *shown, Download *download,
                     Error *error)
{
    char *path = text_format("%s/.git", real);
    Reading reading = {run, .download = download, .is_stored = true, .error = error};
    if (run->due.deadline && file_exists(path)) {
        size_t first = download->count;
        git_libgit2_init();
#if LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 5
        git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0); /* assistants share the folder */
#endif
        if (git_repository_open_bare(&reading.repository, path) != 0 ||
            !take_commits(&reading, shown)) {
            download->count = first;
            *APPEND(download->items, download->count) =
                (Upload){pool_format(&run->pool, "%s%s", shown, run->assignment.file), "",
                         .first_line = "", .committed = 1,
                         .refusal = "is in a repository that is damaged, shallow, or has over 500 "
                                    "commits after the deadline"};
        }
        git_repository_free(reading.repository);
        git_libgit2_shutdown();
    }
    pool_keep(&run->pool, path);
    return reading.is_stored;
}
