/* likeness.h: tells whether a file is a lab's starter, or a copy of one of our solutions.
 *
 * A file's shape is its tokens without comments, and with every name and every number alike. Each
 * run of a few such tokens gives a hash. A copy has most of a solution's hashes, whatever was
 * renamed; those that the starter has too are left out. */
#ifndef CLASS_SCORING_LIKENESS_H
#define CLASS_SCORING_LIKENESS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *lab, *path; /* NULL ends a list */
    uint32_t exact;         /* of all tokens as they are */
    size_t count;           /* 0 for a starter */
    uint32_t *hashes;       /* rising, each once */
} TokenShape;

extern const TokenShape
    known_shapes[]; /* made by scripts/shapes.c, so that labgrade holds no solution's text */

TokenShape likeness_shape(const char *source); /* the caller frees its hashes */
bool likeness_has(const TokenShape *shape, uint32_t hash);
/* The starter if the source equals it; else the solution that it is most like, if it is like any.
 */
const TokenShape *likeness_find(const TokenShape *known, const char *lab, const char *source,
                                int *percent);

#endif
