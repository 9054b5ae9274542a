#include "model/profile.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/settings.h"

/* The bounds keep the model's tables small and its sums finite. */
#define LEAST_CONSTANT 0.001
#define MOST_CONSTANT 100000.0
enum { MOST_SMS = 4096 };

static const struct {
    const char *name;
    size_t offset;
} constants[] = {
#define AS_CONSTANT(name) {#name, offsetof(CardProfile, name)},
#define AS_PAIR(name, stem)                                             \
    {stem "-cycles", offsetof(CardProfile, kinds[KIND_##name].cycles)}, \
        {stem "-latency", offsetof(CardProfile, kinds[KIND_##name].latency)},
    CONSTANT_TABLE(AS_CONSTANT) KIND_TABLE(AS_PAIR)};

typedef struct {
    char text[48];
} Key;

static Key key_of(size_t index)
{
    Key key;
    TEXT_SET(key.text, "%s", constants[index].name);
    for (char *at = key.text; (at = strchr(at, '_'));)
        *at = '-';
    return key;
}

static double *value_of(CardProfile *card, size_t index)
{
    return (double *)((char *)card + constants[index].offset);
}

static bool take_number(const Setting *setting, double most, double *number, Error *error)
{
    return setting_number(setting, most, number, error) &&
           (*number >= LEAST_CONSTANT ||
            FAIL(error, "%s must be at least %g", setting->key, LEAST_CONSTANT));
}

static bool take_rung(CardProfile *card, const Setting *setting, Error *error)
{
    Rung *rung = APPEND(card->rungs, card->rung_count);
    TEXT_SET(rung->check, "%s", setting->section);
    TEXT_SET(rung->name, "%s", setting->key);
    for (char *at = rung->name; (at = strchr(at, '-'));)
        *at = ' ';
    bool is_taken = take_number(setting, 1e9, &rung->seconds, error);
    rung->seconds /= 1e6;
    return is_taken;
}

static bool take(void *context, const Setting *setting, Error *error)
{
    CardProfile *card = context;
    if (*setting->section)
        return take_rung(card, setting, error);
    if (strcmp(setting->key, "title") == 0) {
        Text title = {0};
        text_add_printable(&title, setting->value, strlen(setting->value));
        TEXT_SET(card->title, "%s", text_string(&title));
        text_free(&title);
        return true;
    }
    if (strcmp(setting->key, "architecture") == 0)
        return (card->architecture = architecture_find(setting->value)) ||
               FAIL(error, "'%s' is no architecture that labcheck knows", setting->value);
    if (strcmp(setting->key, "measured") == 0)
        return setting_switch(setting, &card->is_measured, error);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(setting->key, key_of(i).text) == 0)
            return take_number(setting, value_of(card, i) == &card->sms ? MOST_SMS : MOST_CONSTANT,
                               value_of(card, i), error);
    return FAIL(error, "'%s' is no constant of the model", setting->key);
}

static bool check_whole(CardProfile *card, const char *path, Error *error)
{
    if (!*card->title || !card->architecture || card->sms < 1)
        return FAIL(error, "%s needs a title, an architecture and at least one SM", path);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (*value_of(card, i) == 0)
            return FAIL(error, "%s lacks %s", path, key_of(i).text);
    card->kinds[KIND_PLAIN].latency = card->kinds[KIND_INTEGER].latency;
    card->kinds[KIND_PARAMETER].latency = card->constant_latency;
    return true;
}

static bool read_among(const glob_t *files, const char *name, CardProfile *card, Error *error)
{
    Text known = {0};
    for (size_t i = 0; i < files->gl_pathc; i++) {
        const char *path = files->gl_pathv[i], *file = file_base_name(path);
        TEXT_SET(card->name, "%.*s", (int)(strlen(file) - strlen(".conf")), file);
        if (strcasecmp(card->name, name) == 0) {
            text_free(&known);
            return settings_read(path, take, card, error) && check_whole(card, path, error);
        }
        if (!strstr(text_string(&known), card->name))
            text_addf(&known, "%s%s", known.length ? ", " : "", card->name);
    }
    error_format(error, "there is no card '%s'. The cards are: %s", name, text_string(&known));
    text_free(&known);
    return false;
}

static void list_folder(const char *folder, size_t length, int flags, glob_t *files)
{
    Text pattern = {0};
    for (size_t i = 0; i < length; i++)
        text_addf(&pattern, "%s%c", strchr("*?[\\", folder[i]) ? "\\" : "", folder[i]);
    text_add(&pattern, "cards/*.conf");
    glob(pattern.data, flags, NULL, files);
    text_free(&pattern);
}

bool profile_read(const char *name, const char *course_path, CardProfile *card, Error *error)
{
    *card = (CardProfile){0};
    glob_t files = {0};
    char *shipped = home_data("labs/course.conf");
    list_folder(course_path, (size_t)(file_base_name(course_path) - course_path), 0, &files);
    list_folder(shipped, (size_t)(file_base_name(shipped) - shipped), GLOB_APPEND, &files);
    bool is_read = read_among(&files, name, card, error);
    globfree(&files);
    free(shipped);
    return is_read;
}

void profile_free(CardProfile *card)
{
    free(card->rungs);
    *card = (CardProfile){0};
}

double profile_copy_seconds(const CardProfile *card, double moved_bytes)
{
    return (card->launch_us + card->cold_start_us) / 1e6 + moved_bytes / card->dram_copy_gbs / 1e9;
}
