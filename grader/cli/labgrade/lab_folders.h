/* lab_folders.h: finds the labs' folders that `labgrade term` was given. */
#ifndef CLI_LABGRADE_LAB_FOLDERS_H
#define CLI_LABGRADE_LAB_FOLDERS_H
#include "cli/labgrade/request.h"

typedef struct {
    const char *path;
    LabPolicy due;
} LabFolder;

typedef struct {
    Pool pool;
    LabFolder *items; /* by their deadlines, which is the order in which slip days are spent */
    size_t count;
} LabFolders;

/* The caller frees the items and the pool, even after a failure. */
bool lab_folders_find(const CommandLine *request, LabFolders *folders, Error *error);

#endif
