/* roster.h: the students of a class, found by whatever people call them. Start from {0}. */
#ifndef CLASS_MODEL_ROSTER_H
#define CLASS_MODEL_ROSTER_H
#include "base/error.h"
#include "class/model/student.h"
#include "class/support/lookup.h"

typedef struct {
    Pool pool;
    Student **students;
    size_t count;
    Lookup by_id, by_login, by_name, by_group;
    Lookup departed; /* the folded ids of those whom only an earlier gradebook lists */
} Roster;

typedef struct {
    size_t *items; /* positions in the roster; they live as long as it does */
    size_t count;
} Matches;

/* An id that could not name a folder, or that is taken, gets a suffix. Returns the position. */
size_t roster_add(Roster *roster, const char *id, const char *name);
void roster_name(Roster *roster, size_t student, const char *name); /* if there is none yet */
void roster_add_former_name(Roster *roster, size_t student, const char *name);
void roster_add_login(Roster *roster, size_t student, const char *login);
void roster_join_group(Roster *roster, size_t student, const char *group);

Matches roster_by_id(Roster *roster, const char *id);
Matches roster_by_login(Roster *roster, const char *login); /* or by id, or by e-mail address */
/* The same, but if `spares_ids`, the student who has this as their id is not among them. */
Matches roster_by_other_login(Roster *roster, const char *login, bool spares_ids);
Matches roster_by_name(Roster *roster, const char *name); /* given name first or last */
Matches roster_by_group(Roster *roster, const char *group);
Matches roster_find(Roster *roster, const char *text); /* by id, else login, else name */
bool roster_goes_by(Roster *roster, const Student *student, const char *name);
/* Whom staff mean by what they typed: exactly one student, or all of a group. */
bool roster_resolve(Roster *roster, const char *text, Matches *matches, Error *error);
Student *roster_first(const Roster *roster, Matches matches);
void roster_free(Roster *roster);

#endif
