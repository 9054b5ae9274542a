/* edition.h: a hash of all that decides a lab's results, apart from the file and the seed. */
#ifndef LAB_EDITION_H
#define LAB_EDITION_H
#include "lab/calibration.h"

/* Covers the grader's build, the lab's files, the toolkit, and the settings that bear on this lab:
 * a comment, or another lab's points, leave it as it is. */
uint64_t edition_hash(const Lab *lab, const Course *course, const Calibration *calibration);

#endif
