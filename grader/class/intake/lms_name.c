#include "class/intake/lms_name.h"

#include <ctype.h>
#include <string.h>

#include "class/support/names.h"

/* The length of a number that starts here and ends at an underscore, or 0. */
static size_t number_at(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return text[digits] == '_' ? digits : 0;
}

/* What follows a Canvas id: an attachment id and a file name, or text.html or link.html. */
static bool read_canvas_tail(const char *tail, Pool *pool, LmsName *name)
{
    size_t digits = number_at(tail);
    name->version = pool_slice(pool, tail, digits);
    name->file = digits ? tail + digits + 1 : tail;
    return digits ? *name->file != '\0'
                  : strcmp(tail, "text.html") == 0 || strcmp(tail, "link.html") == 0;
}

static bool read_canvas_anonymous(const char *path, Pool *pool, LmsName *name)
{
    enum { ID_LENGTH = sizeof "anon_Xy7Qp" - 1 };
    *name = (LmsName){.owner = "", .late = text_starts_with(path, "LATE_")};
    path += name->late ? strlen("LATE_") : 0;
    if (!text_starts_with(path, "anon_") || strcspn(path, "/") <= ID_LENGTH ||
        path[ID_LENGTH] != '_')
        return false;
    name->id = pool_slice(pool, path, ID_LENGTH);
    return read_canvas_tail(path + ID_LENGTH + 1, pool, name);
}

/* `gap` is the underscore before the id. */
static bool read_canvas_at(const char *path, const char *gap, Pool *pool, LmsName *name)
{
    size_t digits = number_at(gap + 1);
    if (!digits)
        return false;
    char *owner = pool_slice(pool, path, (size_t)(gap - path));
    *name = (LmsName){.owner = owner, .id = pool_slice(pool, gap + 1, digits)};
    name->late = text_ends_with(owner, "_LATE") || text_ends_with(owner, "_late");
    if (name->late)
        owner[strlen(owner) - strlen("_LATE")] = '\0';
    return read_canvas_tail(gap + digits + 2, pool, name);
}

/* Canvas removes "_digits_" from inside a name, so only the name's last word can be a number. */
static int parse_canvas(const char *path, Pool *pool, LmsName *readings)
{
    if (read_canvas_anonymous(path, pool, readings))
        return 1;
    const char *end = path + strcspn(path, "/"), *gap = strchr(path, '_');
    while (gap && gap < end && !number_at(gap + 1))
        gap = strchr(gap + 1, '_');
    if (!gap || gap >= end)
        return 0;
    int count = read_canvas_at(path, gap, pool, readings);
    const char *next = strchr(gap + 1, '_');
    if (text_starts_with(next, "_LATE_"))
        next += strlen("_LATE");
    return count + read_canvas_at(path, next, pool, &readings[count]);
}

static int parse_moodle(const char *path, Pool *pool, LmsName *name)
{
    static const char marker[] = "_assignsubmission_";
    const char *found = strstr(path, marker);
    if (!found || found > path + strcspn(path, "/"))
        return 0;
    const char *id = found;
    while (id > path && isdigit((unsigned char)id[-1]))
        id--;
    bool has_id = id < found && id > path && id[-1] == '_'; /* the default team has none */
    const char *plugin = found + strlen(marker), *file = plugin + strcspn(plugin, "_/");
    file += *file == '_';
    file += *file == '/';
    *name = (LmsName){.owner = pool_slice(pool, path, (size_t)((has_id ? id - 1 : found) - path)),
                      .id = has_id ? pool_slice(pool, id, (size_t)(found - id)) : "",
                      .version = "",
                      .file = file};
    return 1;
}

static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; shape++, text++)
        if (*shape == '9' ? !isdigit((unsigned char)*text) : *text != *shape)
            return false;
    return true;
}

static int parse_blackboard(const char *path, Pool *pool, LmsName *name)
{
    static const char shape[] = "_9999-99-99-99-99-99";
    const char *stamp = path;
    while (*stamp && *stamp != '/' && !has_shape(stamp, shape))
        stamp++;
    /* The word before the time is "attempt", in the teacher's language. A title and a user precede.
     */
    const char *found = memrchr(path, '_', (size_t)(stamp - path));
    if (*stamp != '_' || !found || !memchr(path, '_', (size_t)(found - path)))
        return 0;
    const char *rest = stamp++ + strlen(shape);
    *name = (LmsName){.owner = pool_slice(pool, path, (size_t)(found - path)),
                      .id = "",
                      .version = pool_slice(pool, stamp, (size_t)(rest - stamp)),
                      .file = *rest == '_' || *rest == '/' ? rest + 1 : ""};
    return *name->file || strcmp(rest, ".txt") == 0;
}

static int parse_gradescope(const char *path, Pool *pool, LmsName *name)
{
    const char *id = text_starts_with(path, "submission_") ? path + strlen("submission_") : "";
    size_t digits = strspn(id, DIGITS);
    if (!digits || id[digits] != '/')
        return 0;
    *name = (LmsName){pool_slice(pool, path, strcspn(path, "/")), "", pool_slice(pool, id, digits),
                      id + digits + 1, false};
    return 1;
}

int lms_name_parse(Lms lms, const char *path, Pool *pool, LmsName readings[LMS_MOST_READINGS])
{
    switch (lms) {
    case LMS_CANVAS: return parse_canvas(path, pool, readings);
    case LMS_MOODLE: return parse_moodle(path, pool, readings);
    case LMS_BLACKBOARD: return parse_blackboard(path, pool, readings);
    case LMS_GRADESCOPE: return parse_gradescope(path, pool, readings);
    default: return 0;
    }
}

int lms_compare_versions(const char *one, const char *other)
{
    size_t length = strlen(one), other_length = strlen(other);
    return length != other_length ? (length > other_length ? 1 : -1) : strcmp(one, other);
}
