/* folder.h: the output folder, which one run at a time holds. Paths are relative to it.
 *
 *   downloads/                 every download and gradebook: see shelf.h
 *   state/forgotten/           what --forget took out of there
 *   state/lock                 held for the length of a run
 *   state/ledger.json          what the folder remembers between runs
 *   state/files/DIGEST/FILE    each file that was chosen, with its headers, named by their content
 *   state/results/KEY.json     every complete result, named by file, seed and grader
 *   state/timed/DIGEST.json    a file's last result with a measured time, under whatever key
 *   state/work/                where labcheck writes; a file here counts only once it is checked
 *   state/drafts/              files on their way into place
 *
 * A file takes its place by rename, so a run that is killed leaves the old one or the new one. */
#ifndef CLASS_MODEL_FOLDER_H
#define CLASS_MODEL_FOLDER_H
#include "base/error.h"
#include "class/support/pool.h"

#define LEDGER_FILE "state/ledger.json"
#define TERM_FILE "state/term" /* marks a folder of `labgrade term` */
#define STORED_FILES "state/files"
#define STORED_RESULTS "state/results"
#define TIMED_RESULTS "state/timed"
#define WORK_FOLDER "state/work"
#define DRAFTS_FOLDER "state/drafts"

typedef struct {
    Pool pool;        /* owns the paths that are handed out */
    const char *root; /* absolute; NULL while the folder is not open */
    int lock_fd;
    bool is_held;
} Folder;

/* Makes the folder if need be. Fails if another run holds it. Close it even after a failure. */
bool folder_open(const char *path, Folder *folder, Error *error);
void folder_close(Folder *folder);

const char *folder_path(Folder *folder, const char *format, ...) PRINTF_LIKE(2); /* absolute */
/* These take paths from folder_path, and make the folders above the target. */
bool folder_write(Folder *folder, const char *path, const Text *bytes, Error *error);
/* For what no rerun could make again: it reaches the disk before it replaces the old file. */
bool folder_write_durably(Folder *folder, const char *path, const Text *bytes, Error *error);
bool folder_move(Folder *folder, const char *from, const char *to, Error *error);
/* Whether the file holds exactly these bytes. */
bool folder_holds(const char *path, const Text *bytes);

/* Sets a file's text aside until the run ends. Returns its digest, or NULL. */
const char *folder_set_aside(Folder *folder, const Text *bytes, Error *error);
bool folder_read_aside(Folder *folder, const char *digest, Text *bytes, Error *error);
/* Puts what was set aside where it is graded: `own` as `file_name`, and the headers of an Attempt.
 */
bool folder_store(Folder *folder, const char *digest, const char *file_name, const char *own,
                  const char *headers, Error *error);
const char *folder_stored(Folder *folder, const char *file_name, const char *digest);

#endif
