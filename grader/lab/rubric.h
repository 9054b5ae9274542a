/* rubric.h: a lab's checks and questions as the course has set them, for people and programs. */
#ifndef LAB_RUBRIC_H
#define LAB_RUBRIC_H
#include "lab/calibration.h"
#include "lab/quiz.h"
#include "report/terminal_style.h"

void rubric_text(const Lab *lab, const Course *course, const Quiz *quiz, const Terminal *terminal);
void rubric_markdown(const Lab *lab, const Course *course, const Quiz *quiz, Text *out);
/* With a stamp that changes whenever a file could get another result under the same seed. */
void rubric_json(const Lab *lab, const Course *course, const Quiz *quiz,
                 const Calibration *calibration, Text *out);

#endif
