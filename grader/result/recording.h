/* recording.h: one case of a lab that ran again, so that a report can show it step by step. */
#ifndef RESULT_RECORDING_H
#define RESULT_RECORDING_H
#include "device/trace.h"

enum { RECORDING_MOST_INPUTS = 4 };

typedef struct {
    char text[16]; /* "-" if it was never written; "junk" if with what nothing had set */
    bool is_wrong;
} Cell;

/* A part of an array. It has no cells if the array is too large, or was never filled. */
typedef struct {
    char name[24];
    int width, height;
    int left, top, columns, rows;
    Cell *cells; /* row after row */
} CellGrid;

typedef struct {
    char case_name[96];
    bool is_counted;
    Trace trace;
    CellGrid inputs[RECORDING_MOST_INPUTS], expected, actual;
    size_t input_count;
} Recording;

#endif
