#include "lab/edition.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/home.h"
#include "lab/calls.h"
#include "toolchain/toolkit.h"

enum { LARGEST_FILE_BYTES = 1 << 28 };

/* Frees the path. */
static uint64_t with_file(uint64_t hash, char *path)
{
    Text bytes = {0};
    Error ignored; /* a missing file stops the grading itself, with a better message */
    file_read(path, LARGEST_FILE_BYTES, &bytes, &ignored);
    hash = hash_bytes(hash, bytes.data, bytes.length);
    text_free(&bytes);
    free(path);
    return hash;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Frees the path. */
static uint64_t with_folder(uint64_t hash, char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        hash = with_file(hash, text_format("%s/%s", path, entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    free(path);
    return hash;
}

uint64_t edition_hash(const Lab *lab, const Course *course, const Calibration *calibration)
{
    Text settings = {0};
    Toolkit toolkit;
    Error ignored;
    text_addf(&settings, "%s %s %s", toolkit_find(&toolkit, &ignored) ? toolkit.version : "none",
              course->architecture->name, course->toolkit);
    text_addf(&settings, " salt %s %d", course_salt(course->salt), course->hides_keys);
    for (size_t i = 0; i < course->earlier_salts.count; i++)
        text_addf(&settings, " %s", course->earlier_salts.items[i]);
    for (const Check *check = lab->checks; check->id; check++)
        if (course_includes(course, check))
            text_addf(&settings, " %s %g", check->id, course_points(course, check));
    for (size_t i = 0; i < calibration->count; i++) {
        const CalibrationRow *row = &calibration->rows[i];
        if (text_starts_with(row->key, lab->name))
            text_addf(&settings, " %s %s %g", row->card, row->key, row->share);
    }
    uint64_t hash = hash_bytes(HASH_START, settings.data, settings.length);
    text_free(&settings);
    hash = with_file(hash, home_program("labcheck"));
    hash = with_file(hash, lab_path(lab, ".h"));
    char *calls = calls_source(lab);
    hash = hash_bytes(hash, calls, strlen(calls));
    free(calls);
    return with_folder(with_folder(hash, home_library("")), home_data("datasets"));
}
