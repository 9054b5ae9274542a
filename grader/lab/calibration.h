/* calibration.h: the speed of the model answers on each kind of card, from calibration.conf. */
#ifndef LAB_CALIBRATION_H
#define LAB_CALIBRATION_H
#include "lab/course.h"

/* Full marks go to a time within this many times the model answer's, and none to twice that. */
#define CALIBRATION_SLACK 1.2

/* The share of the speed points: all of them at the target's speed, and none at half of it. */
static inline double calibration_points(double speed, double target_speed)
{
    double share = 2 * speed / target_speed - 1;
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

typedef enum { SHARE_OF_MODEL, SHARE_OF_BEST } ShareKind;

typedef struct {
    char card[128], key[96];
    double share; /* of a device copy's speed */
} CalibrationRow;

typedef struct {
    CalibrationRow *rows;
    size_t count;
} Calibration;

/* Reads the shipped file, then the one beside the course's settings, whose rows win. Either may be
 * absent. Release with calibration_free, even after a failure. */
bool calibration_read(const Course *course, Calibration *calibration, Error *error);
bool calibration_add_file(Calibration *calibration, const char *path, Error *error); /* just one */
bool calibration_write(const Course *course, const Calibration *calibration, Error *error);
char *calibration_path(const Course *course); /* where it is written; the caller frees it */
void calibration_free(Calibration *calibration);

/* NULL if there is none. A NULL card asks for the highest share on any card. */
const CalibrationRow *calibration_find(const Calibration *calibration, const char *card,
                                       const Lab *lab, const char *check, ShareKind kind);
void calibration_set(Calibration *calibration, const char *card, const Lab *lab, const char *check,
                     ShareKind kind, double share);

#endif
