/* shelf.h: the folder downloads/, from which every run works the scores out anew. Its names are
 * numbered in the order in which they came:
 *
 *     001-submissions.zip          a download, as it was given
 *     001.gradebook-export.csv     the gradebook that came with it; an empty one means "none"
 *     002-mail                     a download that was a folder
 *     003.withdrawn-4102           the downloads before this do not count for that student
 *     004.again-001                download 001 was given once more
 *
 * A run first adds its entries in memory. They reach the disk once its input has proved usable. */
#ifndef CLASS_MODEL_SHELF_H
#define CLASS_MODEL_SHELF_H
#include "class/model/folder.h"

#define SHELF_FOLDER "downloads"

typedef enum {
    SHELF_DOWNLOAD,
    SHELF_GRADEBOOK,
    SHELF_WITHDRAWN,
    SHELF_AGAIN,
    SHELF_KIND_COUNT
} ShelfKind;

typedef struct {
    ShelfKind kind;
    int number;
    const char *name, *rest; /* "003.withdrawn-4102", "4102" */
    const char *path;        /* where it can be read now; NULL for a new entry that is empty */
    enum { SHELF_KEPT, SHELF_NEW, SHELF_UNNUMBERED, SHELF_FORGOTTEN } state;
} ShelfEntry;

typedef struct {
    ShelfEntry *entries; /* by rising number */
    size_t count;
    int last_number;
} Shelf;

/* What staff put there without a number comes last. Numbers up to `used` are not given again. */
bool shelf_read(Folder *folder, int used, Shelf *shelf, Error *error);
/* It gets the shelf's last number, so raise that first. */
ShelfEntry *shelf_add(Folder *folder, Shelf *shelf, ShelfKind kind, const char *rest,
                      const char *path);
const ShelfEntry *shelf_last(const Shelf *shelf, ShelfKind kind); /* or NULL */
/* Writes the changes to entries of this kind. Each is there whole or not at all. */
bool shelf_save(Folder *folder, Shelf *shelf, ShelfKind kind, Error *error);

#endif
