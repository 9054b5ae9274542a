/* watch.c: it compares contents, since neither file events nor times can be trusted on a network
 * drive, or on a Windows folder under WSL. */
#include "cli/labcheck/watch.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"

enum { MOST_FILE_BYTES = 4 << 20, PAUSE_NS = 150 * 1000 * 1000 };

static void add_contents(Text *contents, const char *path)
{
    Error ignored; /* a file that is missing for now reads as empty */
    file_read(path, MOST_FILE_BYTES, contents, &ignored);
    text_add(contents, "\f");
}

/* Reads the files again, and says whether they have changed. */
static bool look(Watch *watch)
{
    Text old = watch->contents;
    watch->contents = (Text){0};
    add_contents(&watch->contents, watch->path);
    for (size_t i = 0; i < watch->headers.count; i++)
        add_contents(&watch->contents, watch->headers.items[i]);
    bool differs = old.length != watch->contents.length ||
                   memcmp(text_string(&old), text_string(&watch->contents), old.length) != 0;
    text_free(&old);
    return differs;
}

static bool pause_and_look(Watch *watch)
{
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    return look(watch);
}

void watch_start(Watch *watch, const char *path)
{
    *watch = (Watch){.path = path};
    look(watch);
}

void watch_add_headers(Watch *watch, const Headers *headers)
{
    int folder_length = (int)(file_base_name(watch->path) - watch->path);
    for (size_t i = 0; i < headers->count; i++) {
        char *path = text_format("%.*s%s", folder_length, watch->path, headers->items[i].name);
        if (!words_contain(&watch->headers, path)) {
            WORDS_ADD(&watch->headers, path);
            add_contents(&watch->contents, path);
        }
        free(path);
    }
}

void watch_wait(Watch *watch)
{
    while (!pause_and_look(watch))
        continue;
    /* An editor may remove the file, or empty it, before it writes the new text. */
    while (pause_and_look(watch) || !file_exists(watch->path))
        continue;
}

void watch_free(Watch *watch)
{
    words_free(&watch->headers);
    text_free(&watch->contents);
}
