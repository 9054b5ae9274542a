/* answer_value.h: the number that an answer gives, as people write one: "1,200 bytes", "7/2",
 * "40 KB", "0 static + 1200 dynamic", "9 blocks x 100 = 900" or "700 for 200, so 3.5".
 *
 * Where a text has several numbers and does not say which is the answer, nothing is guessed. */
#ifndef LAB_ANSWER_VALUE_H
#define LAB_ANSWER_VALUE_H
#include <stdbool.h>

/* Spaces, tabs and no-break spaces. */
const char *answer_skip_blanks(const char *at);
/* The answer's number, or NAN if that is in doubt. The question tells what is being counted.
 * "1,200" and "1.200" are a thousand or so in one country and about one in another, so there the
 * reading that is `key` counts. */
double answer_value(const char *answer, const char *question, double key);

#endif
