/* review.h: finds the slips in a lab's check.c that need no compiler to be seen. */
#ifndef LAB_REVIEW_H
#define LAB_REVIEW_H
#include "base/words.h"
#include "lab/lab.h"

/* Adds a sentence for each slip. A lab with one may give wrong scores, or stop the grader. */
void review_lab(const Lab *lab, Words *slips);

#endif
