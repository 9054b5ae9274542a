/* notices.h: what a run found that needs a person. Start from {0}. */
#ifndef CLASS_MODEL_NOTICES_H
#define CLASS_MODEL_NOTICES_H
#include "class/support/lookup.h"
#include "class/support/pool.h"

typedef enum {
    NOTICE_HELD,
    NOTICE_NOT_GRADED,
    NOTICE_REFUSED,
    NOTICE_UNMATCHED,
    NOTICE_COMPILE_ERROR,
    NOTICE_CONFIRM,
    NOTICE_KIND_COUNT
} NoticeKind;

#define NOTICE_HOW_TO_RELEASE \
    "Mend the cause, or type release or keep as the decision in held.csv, and run again."

extern const char *const notice_titles[NOTICE_KIND_COUNT];

typedef struct {
    NoticeKind kind;
    const char *student; /* an id, or NULL */
    const char *text;    /* one printable line */
} Notice;

typedef struct {
    Pool pool;
    Notice *items;
    size_t count;
    Lookup seen;
} Notices;

/* Adds each notice once. The student's id is borrowed. */
void notices_add(Notices *notices, NoticeKind kind, const char *student, const char *format, ...)
    PRINTF_LIKE(4);
size_t notices_count(const Notices *notices, NoticeKind kind);
void notices_free(Notices *notices);

#endif
