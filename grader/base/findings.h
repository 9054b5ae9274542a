/* findings.h: what the grader has to say about a program, each thing once. */
#ifndef BASE_FINDINGS_H
#define BASE_FINDINGS_H
#include <stdint.h>

#include "base/finding_table.h"
#include "base/position.h"

#define AS_ENUM(name, ...) FINDING_##name,
typedef enum { FINDING_TABLE(AS_ENUM) FINDING_COUNT } FindingId;
#undef AS_ENUM

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    const char *id, *title, *hint, *explanation;
    Severity severity;
} FindingKind;

extern const FindingKind finding_kinds[FINDING_COUNT];
extern const char *const severity_names[3];

typedef struct {
    FindingId id;
    Severity severity;
    Position line;     /* 0 if no line is to blame */
    uint64_t count;    /* how often it occurred */
    char message[640]; /* the first occurrence; printable, as text_add_printable leaves it */
    char hint[240];
    char case_name[96]; /* the case in which it first occurred, if any */
} Finding;

/* Start from {0}; release with findings_free. */
typedef struct {
    Finding *items;
    size_t count;
} FindingList;

/* Records an occurrence. One with the id and line of an earlier one only raises its count (at
 * line 0, only if the message is the same too). The result is valid until the list next grows. */
Finding *findings_add(FindingList *list, FindingId id, int line, const char *format, ...)
    PRINTF_LIKE(4);
Finding *findings_add_copy(FindingList *list, const Finding *finding);
/* The first with this id and line, or NULL. A line of -1 matches any. */
Finding *findings_find(const FindingList *list, FindingId id, int line);
void findings_remove(FindingList *list, size_t index);
bool findings_have_error(const FindingList *list);
void findings_free(FindingList *list);

bool finding_from_name(const char *name, FindingId *id);

#endif
