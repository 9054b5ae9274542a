#include "lab/course.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "base/memory.h"
#include "base/settings.h"

enum { MOST_POINTS = 1000 };

static bool take_architecture(Course *course, const char *value, Error *error)
{
    size_t count;
    const Architecture *all = architecture_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(all[i].name, value) == 0) {
            course->architecture = &all[i];
            return true;
        }
    }
    Text names = {0};
    for (size_t i = 0; i < count; i++)
        text_addf(&names, "%s%s", i ? ", " : "", all[i].name);
    error_format(error, "architecture is one of %s, not '%s'", text_string(&names), value);
    text_free(&names);
    return false;
}

static bool take_toolkit(Course *course, const char *value, Error *error)
{
    if (strcasecmp(value, "any") == 0)
        return true;
    if (!*value || value[strspn(value, "0123456789.")] || strlen(value) >= sizeof course->toolkit)
        return FAIL(error, "toolkit is a version such as 13.0, or any, not '%s'", value);
    TEXT_SET(course->toolkit, "%s", value);
    return true;
}

static bool take_salt(Course *course, const char *value, Error *error)
{
    if (!*value || strpbrk(value, ", \t") || strlen(value) >= sizeof course->salt)
        return FAIL(error, "salt is one word such as spring-2031, or none, not '%s'", value);
    TEXT_SET(course->salt, "%s", value);
    return true;
}

static bool take_keys(Course *course, const char *value, Error *error)
{
    course->hides_keys = strcasecmp(value, "staff") == 0;
    return course->hides_keys || strcasecmp(value, "kit") == 0 ||
           FAIL(error, "keys is kit or staff, not '%s'", value);
}

/* A student kit holds only some of the labs, but all of the settings. */
static bool names_absent_lab(const char *section)
{
    return text_starts_with(section, "lab") && section[3] &&
           !section[3 + strspn(section + 3, "0123456789")];
}

static bool take_points(Course *course, const Setting *setting, Error *error)
{
    const Lab *lab = lab_find(setting->section);
    if (!lab)
        return names_absent_lab(setting->section) ||
               FAIL(error, "[%s] is no lab's name: write one such as [lab3]", setting->section);
    const Check *check = lab_find_check(lab, setting->key);
    if (!check)
        return FAIL(error,
                    "%s has no check '%s'; `labcheck rubric %s` lists them. Settings for "
                    "the whole course go above the first [section]",
                    lab->name, setting->key, lab->name);
    double points;
    if (!setting_number(setting, MOST_POINTS, &points, error))
        return false;
    *APPEND(course->points, course->point_count) = (CoursePoints){check, round(100 * points) / 100};
    return true;
}

/* labgrade reads and checks these. */
static bool is_policy(const Setting *setting)
{
    char key[64];
    TEXT_SET(key, " %s ", setting->key);
    return strstr(*setting->section ? " deadline weight "
                                    : " late-percent grace-minutes cutoff-days slip-days attempt ",
                  key) &&
           (!*setting->section || lab_find(setting->section));
}

static bool take(void *context, const Setting *setting, Error *error)
{
    if (is_policy(setting))
        return true;
    if (*setting->section)
        return take_points(context, setting, error);
    if (strcmp(setting->key, "architecture") == 0)
        return take_architecture(context, setting->value, error);
    if (strcmp(setting->key, "toolkit") == 0)
        return take_toolkit(context, setting->value, error);
    if (strcmp(setting->key, "speed") == 0)
        return setting_switch(setting, &((Course *)context)->scores_speed, error);
    if (strcmp(setting->key, "salt") == 0)
        return take_salt(context, setting->value, error);
    if (strcmp(setting->key, "keys") == 0)
        return take_keys(context, setting->value, error);
    if (strcmp(setting->key, "earlier-salts") == 0) {
        words_split(&((Course *)context)->earlier_salts, setting->value, ", \t");
        return true;
    }
    if (strcmp(setting->key, "card") == 0) {
        TEXT_SET(((Course *)context)->card, "%s", setting->value);
        return true;
    }
    return FAIL(error,
                "unknown setting '%s': there are architecture, toolkit, speed, card, salt, "
                "earlier-salts, keys, late-percent, grace-minutes, cutoff-days, slip-days and "
                "attempt; and deadline, weight and "
                "points under a lab's [section]",
                setting->key);
}

static Course defaults(void)
{
    return (Course){
        .architecture = architecture_find("sm_90"), .scores_speed = true, .card = "h100"};
}

bool course_read(const char *path, Course *course, Error *error)
{
    *course = defaults();
    course->path = path ? memory_string(path) : home_data("labs/course.conf");
    return settings_read(course->path, take, course, error);
}

bool course_parse(const char *bytes, size_t length, Course *course, Error *error)
{
    *course = defaults();
    return settings_parse("course.conf", bytes, length, take, course, error);
}

static bool take_only_architecture(void *context, const Setting *setting, Error *error)
{
    return *setting->section || strcmp(setting->key, "architecture") != 0 ||
           take_architecture(context, setting->value, error);
}

bool course_read_architecture(const char *path, const Architecture **architecture, Error *error)
{
    Course course = defaults();
    char *shipped = home_data("labs/course.conf");
    bool done = settings_read(path ? path : shipped, take_only_architecture, &course, error);
    free(shipped);
    *architecture = course.architecture;
    return done;
}

void course_free(Course *course)
{
    free(course->path);
    free(course->points);
    words_free(&course->earlier_salts);
    *course = (Course){0};
}

bool course_read_card(const Course *course, const char *name, CardProfile *card, Error *error)
{
    *card = (CardProfile){0};
    name = name ? name : course->card;
    return strcasecmp(name, "none") == 0 || profile_read(name, course->path, card, error);
}

const char *course_salt(const char *setting)
{
    return strcasecmp(setting, "none") == 0 ? "" : setting;
}

bool course_includes(const Course *course, const Check *check)
{
    return course->scores_speed || !check->timed_on;
}

double course_points(const Course *course, const Check *check)
{
    for (size_t i = 0; i < course->point_count; i++)
        if (course->points[i].check == check)
            return course->points[i].points;
    return check->points;
}

bool course_expects_toolkit(const Course *course, const char *version)
{
    size_t length = strlen(course->toolkit);
    return !length || (text_starts_with(version, course->toolkit) && strchr(".", version[length]));
}
