/* own_case.h: a case whose sizes the student chooses, from text such as "9x1,r=2".
 *
 * The text has words and numbers, with commas, spaces or "=" between them:
 *
 *     9x1             width and height; a number by itself is the first size
 *     9x1x2           all three sizes
 *     radius=2, r=2   a size, by its name or the start of it
 *     NAME            the entry, if the lab has several
 *     random          data from the seed, in place of 1, 2, 3, ...
 *
 * So a case's name in a report, such as "7 x 1, radius 2", can be given as it stands. */
#ifndef LAB_OWN_CASE_H
#define LAB_OWN_CASE_H
#include "base/error.h"
#include "lab/lab.h"

/* Fails outside the contract, and for a case that would take the simulator too long. */
bool own_case_parse(const Lab *lab, const char *text, Case *test, Error *error);
/* Adds the text for a case of these sizes; nothing if the lab has no such form. */
void own_case_describe(Text *out, const Lab *lab, const Case *test);
int *own_case_field(Case *test, const Size *size);

#endif
