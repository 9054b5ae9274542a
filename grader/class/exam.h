/* exam.h: prints a different paper for each student of a roster, and a key for staff.
 *
 * A question is a drill whose seed is a digest of a secret, the exam's title, the student's id and
 * the question's place. The secret is drawn once and kept in the exam's folder. So the folder gives
 * the same papers again, also after a student has joined, and the kit alone gives none of them. */
#ifndef CLASS_EXAM_H
#define CLASS_EXAM_H
#include "class/model/roster.h"
#include "drill/drill.h"

enum { EXAM_MOST_QUESTIONS = 30 };

typedef struct {
    const char *folder, *title;
    struct ExamQuestion {
        const DrillTopic *topic;
        int level;
    } questions[EXAM_MOST_QUESTIONS];
    size_t question_count;
    DrillSettings settings;
} Exam;

/* Reads a list such as "sectors, races:3, lab5". A topic without a level gets `level`. */
bool exam_read_topics(Exam *exam, const char *list, int level, Error *error);
/* Writes papers.pdf, key.pdf, key.csv and working.txt into the folder. */
bool exam_write(const Exam *exam, const Roster *roster, Error *error);

#endif
