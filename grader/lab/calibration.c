#include "lab/calibration.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/settings.h"

static void put(Calibration *calibration, const CalibrationRow *row)
{
    for (size_t i = 0; i < calibration->count; i++) {
        CalibrationRow *old = &calibration->rows[i];
        if (strcasecmp(old->card, row->card) == 0 && strcmp(old->key, row->key) == 0) {
            *old = *row;
            return;
        }
    }
    *APPEND(calibration->rows, calibration->count) = *row;
}

static bool take(void *context, const Setting *setting, Error *error)
{
    if (!*setting->section)
        return FAIL(error, "%s belongs under a card's name in [brackets]", setting->key);
    if (!text_ends_with(setting->key, ".model") && !text_ends_with(setting->key, ".best"))
        return FAIL(error, "expected a key such as lab3.speed.model, not '%s'", setting->key);
    CalibrationRow row;
    if (!setting_number(setting, 10, &row.share, error))
        return false;
    if (row.share <= 0)
        return FAIL(error, "%s must be above 0", setting->key);
    TEXT_SET(row.card, "%s", setting->section);
    TEXT_SET(row.key, "%s", setting->key);
    put(context, &row);
    return true;
}

char *calibration_path(const Course *course)
{
    int folder_length = (int)(file_base_name(course->path) - course->path);
    return text_format("%.*scalibration.conf", folder_length, course->path);
}

bool calibration_add_file(Calibration *calibration, const char *path, Error *error)
{
    return !file_exists(path) || settings_read(path, take, calibration, error);
}

bool calibration_read(const Course *course, Calibration *calibration, Error *error)
{
    *calibration = (Calibration){0};
    char *paths[] = {home_data("labs/calibration.conf"), calibration_path(course)};
    bool read = true;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        read = read && calibration_add_file(calibration, paths[i], error);
        free(paths[i]);
    }
    return read;
}

static void add_card(Text *file, const Calibration *calibration, size_t first)
{
    const CalibrationRow *rows = calibration->rows;
    for (size_t i = 0; i < first; i++)
        if (strcasecmp(rows[i].card, rows[first].card) == 0)
            return;
    text_addf(file, "\n[%s]\n", rows[first].card);
    for (size_t i = first; i < calibration->count; i++)
        if (strcasecmp(rows[i].card, rows[first].card) == 0)
            text_addf(file, "%s = %.4f\n", rows[i].key, rows[i].share);
}

bool calibration_write(const Course *course, const Calibration *calibration, Error *error)
{
    Text file = {0};
    text_addf(&file,
              "# Written by `make calibrate`: speeds as shares of a device copy's, by card.\n"
              "# The model answer's sets the target; the best is a challenge without points.\n"
              "format = %d\n",
              SETTINGS_FORMAT);
    for (size_t i = 0; i < calibration->count; i++)
        add_card(&file, calibration, i);
    char *path = calibration_path(course);
    bool written = file_write(path, file.data, file.length, error);
    free(path);
    text_free(&file);
    return written;
}

void calibration_free(Calibration *calibration)
{
    free(calibration->rows);
    *calibration = (Calibration){0};
}

static CalibrationRow keyed(const Lab *lab, const char *check, ShareKind kind)
{
    CalibrationRow row = {0};
    TEXT_SET(row.key, "%s.%s.%s", lab->name, check, kind == SHARE_OF_MODEL ? "model" : "best");
    return row;
}

const CalibrationRow *calibration_find(const Calibration *calibration, const char *card,
                                       const Lab *lab, const char *check, ShareKind kind)
{
    CalibrationRow wanted = keyed(lab, check, kind);
    const CalibrationRow *found = NULL;
    for (size_t i = 0; i < calibration->count; i++) {
        const CalibrationRow *row = &calibration->rows[i];
        if (strcmp(row->key, wanted.key) == 0 && (!card || strcasecmp(row->card, card) == 0) &&
            (!found || row->share > found->share))
            found = row;
    }
    return found;
}

void calibration_set(Calibration *calibration, const char *card, const Lab *lab, const char *check,
                     ShareKind kind, double share)
{
    CalibrationRow row = keyed(lab, check, kind);
    TEXT_SET(row.card, "%s", card);
    row.share = share;
    put(calibration, &row);
}
