/* choice.h: picks the file to grade, and its headers, from what a student handed in at one time. */
#ifndef CLASS_INTAKE_CHOICE_H
#define CLASS_INTAKE_CHOICE_H
#include "class/intake/owners.h"

typedef struct {
    ClassRun *run;
    const Student *student;
    const OwnedFile **owned; /* at least one */
    size_t count;
} HandIn;

/* Where two different files have an equal right, it picks neither and sets the problem. */
Attempt choice_make(const HandIn *hand_in);
/* The digest of a file together with an Attempt's headers. */
const char *choice_digest(Pool *pool, const char *own_digest, const char *headers);

#endif
