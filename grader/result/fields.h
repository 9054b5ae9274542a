/* fields.h: the JSON name of each plain field of a result. The writer and the reader both walk
 * these tables, so they cannot drift apart. Names are public: add rows, never rename one. */
#ifndef RESULT_FIELDS_H
#define RESULT_FIELDS_H
#include "result/result.h"

typedef enum {
    FIELD_TEXT,   /* char[size] */
    FIELD_STRING, /* char *, owned, or NULL */
    FIELD_INT,
    FIELD_COUNT, /* uint64_t */
    FIELD_NUMBER,
    FIELD_BOOL,
    FIELD_POSITION, /* the key holds the line, and "file" the header, if it is in one */
    FIELD_CHOICE,   /* an enum, by one of `size` names */
} FieldType;

typedef struct {
    const char *key; /* NULL ends a table */
    FieldType type;
    size_t offset, size;
    const char *const *names;
    bool required; /* points rest on it: a file without it is refused */
} Field;

extern const Field result_fields[], result_text_fields[], check_fields[], finding_fields[],
    kernel_fields[], answer_fields[], timing_fields[], sweep_fields[], line_fields[],
    access_fields[], bank_fields[], header_fields[], mismatch_fields[];

#endif
