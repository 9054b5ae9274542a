/* marks.h: the comments by which a test submission says what the grader must make of it.
 *
 *     // expect: FINDING             this line gets that finding
 *     // expect either: FINDING      one of the lines marked so gets it, where they are equally at
 * fault
 *     // expect anywhere: FINDING    the file gets it, on whatever line
 *     // says: TEXT                  a finding's message or hint holds the text
 *     // loses only: CHECK ...       every other check but the answers keeps its points
 *     // earns nothing for: CHECK ...
 *     // at most: POINTS, // at least: POINTS
 *     // on a GPU, earns nothing for: speed     without one, those points have to stay pending */
#ifndef TESTS_SUBMISSIONS_MARKS_H
#define TESTS_SUBMISSIONS_MARKS_H
#include "submissions/graded.h"

/* Checks each mark in the graded file, and returns how many there are. */
int expect_marks(const Graded *graded);

#endif
