#include "class/scoring/likeness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

/* A solution that differs from the starter by fewer runs is what anyone would write. */
enum { RUN_TOKENS = 12, FEWEST_RUNS = 100, LEAST_PERCENT = 75 };

#define KEPT_WORDS                                                                              \
    " for while if else return float int __shared__ __syncthreads threadIdx blockIdx blockDim " \
    "gridDim __global__ __device__ "

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (text_starts_with(at, "//"))
            at += strcspn(at, "\n");
        else if (text_starts_with(at, "/*"))
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        else
            return at;
    }
}

static int ascending(const void *left, const void *right)
{
    uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

TokenShape likeness_shape(const char *source)
{
    TokenShape shape = {0};
    uint64_t recent[RUN_TOKENS] = {0}, exact = HASH_START;
    size_t length;
    for (const char *at = source; *(at = skip_blanks(at)); at += length) {
        for (length = 1; is_word(*at) && (is_word(at[length]) ||
                                          (isdigit((unsigned char)*at) && at[length] == '.'));)
            length++;
        exact = hash_bytes(exact, at, length);
        char word[20] = " ";
        if (is_word(*at) && length < sizeof word - 2)
            memcpy(word + 1, at, length), word[length + 1] = ' ';
        if (strchr("{}", *at) || strcmp(word, " const ") == 0)
            continue;
        memmove(recent, recent + 1, sizeof recent - sizeof *recent);
        recent[RUN_TOKENS - 1] = !is_word(*at) || (word[1] && strstr(KEPT_WORDS, word))
                                     ? hash_bytes(HASH_START, at, length)
                                     : 1;
        *APPEND(shape.hashes, shape.count) =
            (uint32_t)(hash_bytes(HASH_START, recent, sizeof recent) >> 16);
    }
    if (shape.count)
        qsort(shape.hashes, shape.count, sizeof *shape.hashes, ascending);
    size_t kept = 0;
    for (size_t i = 0; i < shape.count; i++)
        if (!kept || shape.hashes[kept - 1] != shape.hashes[i])
            shape.hashes[kept++] = shape.hashes[i];
    return (TokenShape){.exact = (uint32_t)exact, .count = kept, .hashes = shape.hashes};
}

bool likeness_has(const TokenShape *shape, uint32_t hash)
{
    return shape->count && bsearch(&hash, shape->hashes, shape->count, sizeof hash, ascending);
}

const TokenShape *likeness_find(const TokenShape *known, const char *lab, const char *source,
                                int *percent)
{
    TokenShape own = likeness_shape(source);
    const TokenShape *best = NULL;
    *percent = LEAST_PERCENT - 1;
    for (; known->lab; known++) {
        size_t shared = 0;
        if (strcmp(known->lab, lab) != 0)
            continue;
        for (size_t i = 0; i < known->count; i++)
            shared += likeness_has(&own, known->hashes[i]);
        int share = known->count >= FEWEST_RUNS ? (int)(100 * shared / known->count)
                    : !known->count && known->exact == own.exact ? 100
                                                                 : 0;
        if (share > *percent) {
            best = known;
            *percent = share;
        }
    }
    free(own.hashes);
    return best;
}
