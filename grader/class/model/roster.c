#include "class/model/roster.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "class/support/digest.h"
#include "class/support/names.h"

enum { MOST_ID_BYTES = 100 };

static const char *folder_name(Roster *roster, const char *id)
{
    char safe[MOST_ID_BYTES];
    TEXT_SET(safe, "%s", names_clean(&roster->pool, id));
    for (char *at = safe; *at; at++)
        if (*at == '/' || *at == '\\' || (at == safe && *at == '.'))
            *at = '_';
    const char *name = text_trim(safe);
    if (!*name || strcmp(name, id) != 0)
        name =
            pool_format(&roster->pool, "%s-%.8s", name, digest_of(&roster->pool, id, strlen(id)));
    while (lookup_count(&roster->by_id, name))
        name = pool_format(&roster->pool, "%s-unmatched", name);
    return pool_string(&roster->pool, name);
}

/* Spreadsheets drop a number's leading zeros, and some add ".0". */
static const char *login_key(Roster *roster, const char *login)
{
    char *key = names_lower(&roster->pool, login);
    size_t digits = strspn(key, DIGITS);
    if (digits && (key[digits] == '.' || key[digits] == ',') &&
        names_among(key + digits + 1, "0|00"))
        key[digits] = '\0';
    while (names_is_number(key) && key[0] == '0' && key[1])
        key++;
    return key;
}

void roster_name(Roster *roster, size_t student, const char *name)
{
    if (*roster->students[student]->name)
        return;
    roster->students[student]->name = names_clean(&roster->pool, name);
    roster_add_former_name(roster, student, name);
}

void roster_add_former_name(Roster *roster, size_t student, const char *name)
{
    Pool *pool = &roster->pool;
    if (roster_goes_by(roster, roster->students[student], name))
        return;
    lookup_add(&roster->by_name, names_fold(pool, name), student);
    const char *turn = strchr(name, ',') ? strchr(name, ',') : strrchr(name, ' ');
    if (turn)
        lookup_add(&roster->by_name,
                   names_fold(pool, pool_format(pool, "%s %.*s", turn, (int)(turn - name), name)),
                   student);
}

size_t roster_add(Roster *roster, const char *id, const char *name)
{
    Student *student = memory_zeroed(1, sizeof *student);
    student->id = folder_name(roster, id);
    student->name = "";
    size_t position = roster->count;
    *APPEND(roster->students, roster->count) = student;
    lookup_add(&roster->by_id, student->id, position);
    lookup_add(&roster->by_login, login_key(roster, id), position);
    roster_name(roster, position, name);
    return position;
}

void roster_add_login(Roster *roster, size_t student, const char *login)
{
    if (strchr(login, '@') && !roster->students[student]->email)
        roster->students[student]->email = pool_string(&roster->pool, login);
    lookup_add(&roster->by_login, login_key(roster, login), student);
    const char *user = pool_slice(&roster->pool, login, strcspn(login, "@"));
    lookup_add(&roster->by_login, login_key(roster, user), student);
}

void roster_join_group(Roster *roster, size_t student, const char *group)
{
    const char *key = names_fold(&roster->pool, group);
    if (*key && !roster->students[student]->group) {
        roster->students[student]->group = names_clean(&roster->pool, group);
        lookup_add(&roster->by_group, key, student);
    }
}

static Matches matches_of(Roster *roster, const Lookup *lookup, const char *key)
{
    Matches matches = {.count = lookup_count(lookup, key)};
    matches.items = pool_keep(&roster->pool, memory_zeroed(matches.count, sizeof *matches.items));
    for (size_t i = 0; i < matches.count; i++)
        matches.items[i] = lookup_get(lookup, key, i);
    return matches;
}

Matches roster_by_id(Roster *roster, const char *id)
{
    return matches_of(roster, &roster->by_id, id);
}

Matches roster_by_login(Roster *roster, const char *login)
{
    Matches matches = roster_by_id(roster, login);
    return matches.count ? matches
                         : matches_of(roster, &roster->by_login, login_key(roster, login));
}

Matches roster_by_other_login(Roster *roster, const char *login, bool spares_ids)
{
    Matches all = matches_of(roster, &roster->by_login, login_key(roster, login)),
            kept = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (!spares_ids || strcmp(roster->students[all.items[i]]->id, login) != 0)
            kept.items[kept.count++] = all.items[i];
    return kept;
}

Matches roster_by_name(Roster *roster, const char *name)
{
    return matches_of(roster, &roster->by_name, names_fold(&roster->pool, name));
}

Matches roster_by_group(Roster *roster, const char *group)
{
    return matches_of(roster, &roster->by_group, names_fold(&roster->pool, group));
}

Matches roster_find(Roster *roster, const char *text)
{
    Matches matches = roster_by_login(roster, text);
    return matches.count ? matches : roster_by_name(roster, text);
}

bool roster_goes_by(Roster *roster, const Student *student, const char *name)
{
    Matches named = roster_by_name(roster, name);
    for (size_t i = 0; i < named.count; i++)
        if (roster->students[named.items[i]] == student)
            return true;
    return false;
}

bool roster_resolve(Roster *roster, const char *text, Matches *matches, Error *error)
{
    *matches = roster_find(roster, text);
    if (matches->count > 1)
        return FAIL(error, "'%s' could be %s or %s: give the id", text,
                    roster->students[matches->items[0]]->id,
                    roster->students[matches->items[1]]->id);
    if (!matches->count)
        *matches = roster_by_group(roster, text);
    return matches->count || FAIL(error, "'%s' is no student or group of this class", text);
}

Student *roster_first(const Roster *roster, Matches matches)
{
    return roster->students[matches.items[0]];
}

void roster_free(Roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        free(roster->students[i]->adjustments);
        free(roster->students[i]->marks);
        free(roster->students[i]->attempts);
        free(roster->students[i]->holds);
        free(roster->students[i]);
    }
    free(roster->students);
    lookup_free(&roster->by_id);
    lookup_free(&roster->by_login);
    lookup_free(&roster->by_name);
    lookup_free(&roster->by_group);
    lookup_free(&roster->departed);
    pool_free(&roster->pool);
    *roster = (Roster){0};
}
