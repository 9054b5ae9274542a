/* drill.h: makes up small kernels, each with a question whose answer the simulator gives.
 *
 *     Drill drill = {.topic = drill_find_topic("sectors", &error), .level = 1, .random = {seed}};
 *     drills_make(&drill, 1, &(DrillSettings){architecture, .jobs = 1}, &error);
 *
 * A topic writes the kernel, and works the answer out from the source, as a student would. Then
 * nvcc compiles the kernel and the simulator runs it. A compiler may merge or drop an access, and a
 * question about the source would then be unfair. So a drill whose two answers differ is thrown
 * away, and another is drawn. */
#ifndef DRILL_DRILL_H
#define DRILL_DRILL_H
#include "base/error.h"
#include "base/random.h"
#include "device/architecture.h"

enum { DRILL_LEVELS = 3, DRILL_TOPICS = 7 };

typedef struct Draft Draft;

typedef struct {
    const char *name, *lab, *summary;
    void (*write[DRILL_LEVELS])(Draft *draft); /* the easiest first */
} DrillTopic;

extern const DrillTopic drill_topics[DRILL_TOPICS]; /* in the order of the labs */
/* By its name, or its lab as "lab3" or "3". On failure, NULL and an error that lists them. */
const DrillTopic *drill_find_topic(const char *name, Error *error);

typedef struct {
    /* The caller sets these. The same values give the same drill with the same toolkit. */
    const DrillTopic *topic;
    int level; /* from 1 */
    Random random;

    Text listing; /* the kernel with numbered lines, and its launch */
    char question[600];
    int answer;
    Text picture; /* lines for a terminal, which show how the answer comes about */
    int redraws;
} Drill;

typedef struct {
    const Architecture *architecture;
    int jobs;
    bool colour; /* in the pictures */
} DrillSettings;

/* Fills in the drills. Many of them share one run of nvcc. Free each, even after a failure. */
bool drills_make(Drill *drills, size_t count, const DrillSettings *settings, Error *error);
void drill_free(Drill *drill);

#endif
