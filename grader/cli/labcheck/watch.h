/* watch.h: waits for a file, or one of its own headers, to be saved. */
#ifndef CLI_LABCHECK_WATCH_H
#define CLI_LABCHECK_WATCH_H
#include "base/position.h"

typedef struct {
    const char *path;
    Words headers; /* the paths of all that it has had */
    Text contents; /* of the file and those, at the last look */
} Watch;

/* Call it before the first run, so that a save during a run counts too. */
void watch_start(Watch *watch, const char *path);
void watch_add_headers(Watch *watch, const Headers *headers);
/* Returns once the files have changed, and have stopped changing. */
void watch_wait(Watch *watch);
void watch_free(Watch *watch);

#endif
