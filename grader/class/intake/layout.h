/* layout.h: works out how a download is arranged, from all of its names together. */
#ifndef CLASS_INTAKE_LAYOUT_H
#define CLASS_INTAKE_LAYOUT_H
#include "class/intake/download.h"

typedef struct {
    const char *root; /* the folders around the students: "" or "fall/lab3/" */
    Lms lms;
    size_t title_length; /* of Blackboard's "Lab 3_", or GitHub Classroom's "lab-3-", before each
                            user name */
} Layout;

Layout layout_detect(ClassRun *run, const Download *download);
/* The upload's path below the root; NULL if it lies outside. */
const char *layout_relative(const Layout *layout, const Upload *upload);
/* Whether a word is the lab's or its file's name, and so no student's. */
bool layout_is_lab_word(ClassRun *run, const char *word);
/* Reads "Name: Mara Quill (mquill)", the first line of a Blackboard receipt. */
bool layout_read_receipt(Pool *pool, const char *line, const char **name, const char **user);

#endif
