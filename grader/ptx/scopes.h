/* scopes.h: what each name means in each scope, while a module is parsed. */
#ifndef PTX_SCOPES_H
#define PTX_SCOPES_H
#include <stddef.h>
#include <stdint.h>

typedef enum {
    NAME_UNUSED,
    NAME_REGISTER, /* index: PTX_NONE until its first use */
    NAME_RANGE,    /* the "%r" of %r<9>; index: how many there are */
    NAME_VARIABLE,
    NAME_FUNCTION,
    NAME_LABEL,
    NAME_LOCATION,
} NameKind;

typedef struct {
    uint32_t scope;
    const char *text; /* not copied: it outlives the table */
    size_t length;
} NameKey;

typedef struct {
    NameKey key;
    NameKind kind;
    uint32_t index;
    uint8_t type; /* a register's PtxType */
} Name;

/* Start from {0}; free the slots. */
typedef struct {
    Name *slots;
    size_t capacity, count;
} NameTable;

/* Results are valid until the next scopes_define. */
Name *scopes_find(const NameTable *table, NameKey key);                            /* or NULL */
Name *scopes_define(NameTable *table, NameKey key, NameKind kind, uint32_t index); /* or redefine */

#endif
