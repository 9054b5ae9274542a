/* quiz.h: which questions one student gets, and how their file says so.
 *
 * The numbers come from the lab's name, the student's id and the course's salt. `make questions`
 * and `make submit` write the wording into the file, with this line:
 *
 *     // Questions of student: ab123 (set 7f3a9c)
 *
 * So a file alone decides its score, whoever grades it and however they spell the id. The set is a
 * hash of the numbers. If the course's salts no longer give that set, the answers were written for
 * other questions, and must not be marked. */
#ifndef LAB_QUIZ_H
#define LAB_QUIZ_H
#include "lab/course.h"
#include "lab/question.h"

#define QUIZ_ID_LINE "Questions of student:"
#define QUIZ_WRITTEN "In your own words:"
#define QUIZ_BLANK "Set STUDENT in local.mk, and `make questions` puts your question here."

/* In lower case, and without spaces or quotes. Empty for no student. */
typedef struct {
    char text[65];
} StudentId;

bool quiz_read_id(const char *typed, StudentId *id, Error *error); /* NULL is no student */
/* Whether it is in a list with commas, such as "ab123@uni.example,0042". An address also stands for
 * the part before its @, and leading zeros do not count. */
bool quiz_id_is_among(const StudentId *id, const char *list);

typedef struct {
    Questions questions;
    StudentId student;  /* whose they are */
    StudentId recorded; /* in the file */
    const char *salt;
    bool is_outdated; /* the file records this student, but another set */
} Quiz;

/* The questions of `student`, or if that is NULL or empty, of the one whom the source records.
 * The source may be NULL. The quiz borrows from the course. */
Quiz quiz_choose(const Lab *lab, const Course *course, const StudentId *student,
                 const char *source);
/* Counts from 0. `about` is the case that the question is about, or NULL if only words are wanted.
 */
Asking quiz_ask(const Quiz *quiz, int index, const Case *about);
void quiz_add_id_line(const Quiz *quiz, Text *out); /* without a line end */
bool quiz_is_id_line(const char *line);

/* quiz_wording.c. Adds the source with the quiz's wording above each `// Q1:`, and its id line.
 * Without a student, QUIZ_BLANK stands for the wording. Only our own words are ever taken out.
 * `reworded` gets a list such as "Q1, Q3": those that had an answer before they were changed. */
void quiz_write(const Quiz *quiz, const char *source, Text *out, Text *reworded);

#endif
