/* question.h: how a lab states its questions. docs/questions.md walks through one.
 *
 * A numeric question is a function that draws its numbers by name, and then words the question:
 *
 *     int threads = ask_between(asking, "threads", 96, 128, 1024, 32);
 *     ask_text(asking, "How many warps has a block of %d threads?", threads);
 *
 * A student without an id gets the usual number, here 96. The lab's key reads the number back:
 *
 *     return asked(asking, "threads") / 32.0;
 *
 * The first part stands in labs/NAME/questions.c and the second in labs/NAME/keys.c, so that a
 * course can leave the keys out of its kit. */
#ifndef LAB_QUESTION_H
#define LAB_QUESTION_H
#include "lab/lab.h"

enum { ASKING_MOST_NUMBERS = 8 };

/* One question as it is put to one student. A lab uses it through the functions below. */
typedef struct {
    char text[400];
    bool is_own; /* the numbers are drawn, and not the usual ones */
    Random random;
    struct {
        const char *name;
        int value;
    } numbers[ASKING_MOST_NUMBERS];
    int number_count;
    Case test;
} Asking;

/* One of low, low + step and so on, up to high. */
int ask_between(Asking *asking, const char *name, int usual, int low, int high, int step);
int ask_among(Asking *asking, const char *name, int usual, const int *choices, int count);
#define ASK_AMONG(asking, name, usual, ...)                          \
    ask_among((asking), (name), (usual), (const int[]){__VA_ARGS__}, \
              (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int)))
void ask_text(Asking *asking, const char *format, ...) PRINTF_LIKE(2);
bool ask_is_own(const Asking *asking);
/* A copy of the case that the question is `about`, for it to put its numbers in. The copy runs for
 * this question alone, so no other point depends on a student's id. */
Case *ask_case(Asking *asking);
/* The number that was drawn under this name. */
int asked(const Asking *asking, const char *name);

/* It has either `ask` or `written`. A list of them, from Q1 on, ends with {0}. */
typedef struct {
    void (*ask)(Asking *asking);
    const char *about;   /* if it asks about the student's own code: a case's label */
    const char *written; /* the text of a question that a person marks */
} Question;

/* Calculates the answer to a question, counted from 1. The trial is that of its case, or NULL. */
typedef double Key(int question, const Asking *asking, const Trial *trial);

typedef struct {
    const char *lab;
    const Question *items;
    int count;
    Key *key; /* NULL if this program was built without the lab's keys.c */
} Questions;

/* Each is written once, in its file. */
#define QUESTIONS_REGISTER(lab, questions)                            \
    __attribute__((constructor)) static void register_questions(void) \
    {                                                                 \
        questions_register((lab), (questions));                       \
    }
#define KEYS_REGISTER(lab, key)                                  \
    __attribute__((constructor)) static void register_keys(void) \
    {                                                            \
        questions_register_key((lab), (key));                    \
    }
void questions_register(const char *lab, const Question *questions);
void questions_register_key(const char *lab, Key *key);
Questions questions_of(const char *lab); /* a count of 0 if it has none */

#endif
