#include "class/model/policy.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "base/settings.h"

/* The C library knows one zone at a time. Nothing else in labgrade uses local time. */
static void enter_zone(const char *zone)
{
    const char *present = getenv("TZ"), *wanted = *zone ? zone : "UTC";
    if (!present || strcmp(present, wanted) != 0) {
        setenv("TZ", wanted, 1);
        tzset();
    }
}

/* Sets `rest` to what follows the time. */
static time_t read_time(const char *text, const char *zone, const char **rest)
{
    static const char *const forms[] = {"%Y-%m-%d %H:%M:%S",       "%Y-%m-%dT%H:%M:%S",
                                        "%Y-%m-%d %H:%M",          "%Y-%m-%dT%H:%M",
                                        "%Y-%m-%d-%H-%M-%S",       "%A, %d %B %Y, %I:%M %p",
                                        "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm parts = {.tm_isdst = -1}, offset = {0};
        if (!(*rest = strptime(text, forms[i], &parts)))
            continue;
        *rest += **rest == '.' ? strspn(*rest, ".0123456789") : 0;
        *rest += strspn(*rest, " ");
        const char *after_offset =
            **rest == '-' && (*rest)[1] == ' ' ? NULL : strptime(*rest, "%z", &offset);
        *rest = after_offset ? after_offset : *rest;
        enter_zone(zone);
        int day = parts.tm_mday;
        time_t time = after_offset ? timegm(&parts) - offset.tm_gmtoff : mktime(&parts);
        return parts.tm_mday == day ? time : 0; /* not the 31st of June */
    }
    return 0;
}

time_t policy_read_time(const char *text, const char *zone)
{
    const char *rest;
    return read_time(text, zone, &rest);
}

void policy_write_time(time_t time, const char *zone, char text[32])
{
    struct tm parts;
    enter_zone(zone);
    strftime(text, 32, "%Y-%m-%d %H:%M:%S", localtime_r(&time, &parts));
}

static bool take_deadline(LabPolicy *lab, const char *value, Error *error)
{
    const char *zone = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : "", *rest = "";
    char *path =
        text_format("%s/%s", getenv("TZDIR") ? getenv("TZDIR") : "/usr/share/zoneinfo", zone);
    Text rules = {0};
    /* "EST" and its like know no summer time, which is rarely what was meant. */
    bool is_zone =
        strcmp(zone, "UTC") == 0 || (strchr(zone, '/') && file_read(path, 1 << 20, &rules, error));
    text_free(&rules);
    free(path);
    TEXT_SET(lab->zone, "%s", zone);
    lab->deadline = is_zone ? read_time(value, zone, &rest) : 0;
    if (!lab->deadline || rest != zone)
        return FAIL(error,
                    "a deadline is a date, a time and a zone that this machine knows, as in "
                    "2031-03-04 23:59 Europe/Berlin, not '%s'",
                    value);
    lab->deadline += strchr(value, ':') == strrchr(value, ':') ? 59 : 0; /* the whole minute */
    return true;
}

static bool take_attempt(Policy *policy, const char *value, Error *error)
{
    static const char *const names[] = {"last", "last-on-time", "best"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(value, names[i]) == 0)
            policy->attempt = (CountedAttempt)(COUNT_LAST + i);
    return policy->attempt || FAIL(error, "attempt is last, last-on-time or best, not '%s'", value);
}

static LabPolicy *find_lab(const Policy *policy, const char *name)
{
    for (size_t i = 0; i < policy->lab_count; i++)
        if (strcmp(policy->labs[i].lab, name) == 0)
            return &policy->labs[i];
    return NULL;
}

/* labcheck has refused any key that neither program knows. */
static bool take(void *context, const Setting *setting, Error *error)
{
    Policy *policy = context;
    LabPolicy *lab = find_lab(policy, setting->section);
    if (*setting->section && !lab) {
        lab = APPEND(policy->labs, policy->lab_count);
        TEXT_SET(lab->lab, "%s", setting->section);
        lab->weight = 1;
    }
    const struct {
        const char *key;
        double *value, most;
    } numbers[] = {{"late-percent", &policy->loss_percent, 100},
                   {"grace-minutes", &policy->grace_minutes, 10000},
                   {"cutoff-days", &policy->cutoff_days, 366},
                   {"slip-days", &policy->slip_days, 366}};
    for (size_t i = 0; !lab && i < COUNT_OF(numbers); i++)
        if (strcmp(setting->key, numbers[i].key) == 0)
            return setting_number(setting, numbers[i].most, numbers[i].value, error);
    if (!lab)
        return strcmp(setting->key, "attempt") != 0 || take_attempt(policy, setting->value, error);
    if (strcmp(setting->key, "weight") == 0)
        return setting_number(setting, 1000, &lab->weight, error);
    return strcmp(setting->key, "deadline") != 0 || take_deadline(lab, setting->value, error);
}

bool policy_read(const char *course, Policy *policy, Error *error)
{
    *policy = (Policy){.cutoff_days = -1};
    char *path = *course ? memory_string(course) : home_data("labs/course.conf");
    bool done = !file_exists(path) || settings_read(path, take, policy, error);
    free(path);
    return done;
}

LabPolicy policy_of_lab(const Policy *policy, const char *lab)
{
    LabPolicy unlisted = {.weight = 1};
    TEXT_SET(unlisted.lab, "%s", lab);
    return find_lab(policy, lab) ? *find_lab(policy, lab) : unlisted;
}

bool policy_comes_before(const LabPolicy *one, const LabPolicy *other)
{
    return one->deadline != other->deadline ? one->deadline < other->deadline
                                            : strcmp(one->lab, other->lab) < 0;
}

void policy_free(Policy *policy)
{
    free(policy->labs);
    *policy = (Policy){0};
}
