/* types.h: PTX's data types and state spaces. */
#ifndef PTX_TYPES_H
#define PTX_TYPES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PTX_BITS, PTX_UNSIGNED, PTX_SIGNED, PTX_FLOAT } PtxClass;

/* X(name, spelling, bytes, class) */
#define PTX_TYPE_TABLE(X)          \
    X(NO_TYPE, "", 0, BITS)        \
    X(PRED, "pred", 0, BITS)       \
    X(B8, "b8", 1, BITS)           \
    X(B16, "b16", 2, BITS)         \
    X(B32, "b32", 4, BITS)         \
    X(B64, "b64", 8, BITS)         \
    X(B128, "b128", 16, BITS)      \
    X(U8, "u8", 1, UNSIGNED)       \
    X(U16, "u16", 2, UNSIGNED)     \
    X(U32, "u32", 4, UNSIGNED)     \
    X(U64, "u64", 8, UNSIGNED)     \
    X(S8, "s8", 1, SIGNED)         \
    X(S16, "s16", 2, SIGNED)       \
    X(S32, "s32", 4, SIGNED)       \
    X(S64, "s64", 8, SIGNED)       \
    X(U16X2, "u16x2", 4, UNSIGNED) \
    X(S16X2, "s16x2", 4, SIGNED)   \
    X(E4M3X2, "e4m3x2", 2, BITS)   \
    X(E5M2X2, "e5m2x2", 2, BITS)   \
    X(F16, "f16", 2, FLOAT)        \
    X(F16X2, "f16x2", 4, FLOAT)    \
    X(BF16, "bf16", 2, FLOAT)      \
    X(BF16X2, "bf16x2", 4, FLOAT)  \
    X(F32, "f32", 4, FLOAT)        \
    X(F64, "f64", 8, FLOAT)

#define AS_ENUM(name, ...) PTX_##name,
typedef enum { PTX_TYPE_TABLE(AS_ENUM) PTX_TYPE_COUNT } PtxType;
#undef AS_ENUM

typedef struct {
    const char *name;
    uint8_t bytes;
    PtxClass class;
} PtxTypeFacts;

extern const PtxTypeFacts ptx_types[PTX_TYPE_COUNT];

typedef enum {
    PTX_GENERIC,
    PTX_GLOBAL,
    PTX_CONST,
    PTX_SHARED,
    PTX_LOCAL,
    PTX_PARAM,
    PTX_SPACE_COUNT,
} PtxSpace;

/* These take a word without its dot, and return PTX_NO_TYPE or PTX_GENERIC for any other word. */
PtxType ptx_type_named(const char *word, size_t length);
PtxSpace ptx_space_named(const char *word, size_t length);

/* Whether `length` bytes spell exactly `name`. */
bool ptx_word_is(const char *word, size_t length, const char *name);

#endif
