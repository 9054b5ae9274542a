/* course.h: what an instructor has set, in labs/course.conf or a file like it. */
#ifndef LAB_COURSE_H
#define LAB_COURSE_H
#include "base/error.h"
#include "base/words.h"
#include "device/architecture.h"
#include "lab/lab.h"
#include "model/profile.h"

typedef struct {
    const Check *check;
    double points;
} CoursePoints;

typedef struct {
    char *path;
    const Architecture *architecture;
    char toolkit[24]; /* of record, such as "13.0"; empty if any will do */
    bool scores_speed;
    char card[64];       /* for which times are estimated */
    char salt[128];      /* as it was set: see course_salt */
    Words earlier_salts; /* with which students may have drawn their questions */
    bool hides_keys;     /* from the kit */
    CoursePoints *points;
    size_t point_count;
} Course;

/* A NULL path means the shipped file. Release with course_free, even after a failure. */
bool course_read(const char *path, Course *course, Error *error);
bool course_parse(const char *bytes, size_t length, Course *course, Error *error);
/* Passes over all else, so it also serves a program that knows no lab. */
bool course_read_architecture(const char *path, const Architecture **architecture, Error *error);
void course_free(Course *course);
/* The card of that name, or the course's if it is NULL. The card "none" is left without a name.
 * Release it with profile_free, even after a failure. */
bool course_read_card(const Course *course, const char *name, CardProfile *card, Error *error);

/* What questions are drawn with. It is "" for the setting `none`, and a course that has another
 * expects an id in each file. */
const char *course_salt(const char *setting);
bool course_includes(const Course *course, const Check *check);
double course_points(const Course *course, const Check *check);
/* Whether a version such as "13.0.88" is the toolkit of record. */
bool course_expects_toolkit(const Course *course, const char *version);

#endif
