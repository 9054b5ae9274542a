/* grade.h: grades one file for one lab, from the compile to the advice. */
#ifndef LAB_GRADE_H
#define LAB_GRADE_H
#include "lab/calibration.h"
#include "lab/quiz.h"
#include "result/result.h"

typedef enum { USE_GPU_IF_USABLE, USE_SIMULATOR_ONLY, USE_GPU } DeviceChoice;

typedef struct {
    const Lab *lab;
    const char *path;
    const Course *course;
    const Calibration *calibration;
    const CardProfile *card; /* for estimates; NULL if none are wanted */
    DeviceChoice device;
    uint64_t seed;
    StudentId student;      /* if it is empty, the file says whose questions it answers */
    const char *submitters; /* if not NULL, another student's file is not graded: see answers.h */
    int jobs;
    bool require_sandbox;
    TraceRequest trace;      /* for the result's recordings; {0} if none is needed */
    bool wants_machine_code; /* of every kernel, and not only if one spills */
    const Case *own_case;    /* if not NULL, only this runs, and nothing is marked */
    /* A picture of the user's, to run on besides the cases; it earns no points. May be NULL. */
    const Array *picture;
    const char *picture_name;
} GradeRequest;

/* False only if the file cannot be read; every other outcome is in the result. `picture_output`
 * gets what the code made of the user's picture, if anything. Release both in any case. */
bool grade_file(const GradeRequest *request, Result *result, Array *picture_output, Error *error);

#endif
