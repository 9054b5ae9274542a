/* result.h: everything that grading one file found, as plain data. The terminal, the JSON file and
 * the HTML page all show this. Start from {0}, grow the arrays with APPEND, end with result_free.
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H
#include "base/findings.h"
#include "device/estimate.h"
#include "execute/launch_groups.h"
#include "result/recording.h"

enum { RESULT_FORMAT = 1 };

typedef enum {
    CHECK_PASSED,
    CHECK_PARTIAL,
    CHECK_FAILED,
    CHECK_PENDING,    /* speed, until a GPU measures it; answers, if only staff have the keys */
    CHECK_NOT_GRADED, /* our fault: staff must look */
    CHECK_STATUS_COUNT,
} CheckStatus;

extern const char *const check_status_names[CHECK_STATUS_COUNT];

/* The card for which times are estimated. Its name is empty if they are not. */
typedef struct {
    char name[64], title[128]; /* "h100", "NVIDIA H100 80GB HBM3" */
    bool is_measured;          /* rather than modelled from published figures */
} EstimateCard;

typedef struct {
    char id[32], title[64];
    CheckStatus status;
    double score, max_score; /* the score is 0 while pending or not graded */
    bool is_speed;
    bool blocked;     /* pending, but sure to lose points: wrong output, or a blank answer */
    char detail[200]; /* "3 of 5 cases", "0.19 sectors per output; full marks up to 0.25" */
} CheckResult;

/* One instruction of PTX. */
typedef struct {
    char *label, *text; /* the label is NULL if none stands before it */
    Position line;
} PtxRow;

/* One instruction of SASS, the code that the card runs. */
typedef struct {
    char *label, *text; /* as in a PtxRow */
    Position line;
    int offset;         /* its byte in the kernel */
    int ptx;            /* the index of the PtxRow that it came from; -1 if there is none */
    int live_registers; /* that hold a value here */
    bool is_in_loop;
    /* If `bytes` is above 0, it is an access of this kind, and each lane moves that many. */
    AccessKind access;
    int bytes;
    int joined_from_bytes; /* ptxas joined neighbouring accesses of this width into it; or 0 */
    bool is_spill;
} SassRow;

/* A kernel and the functions that it calls, in the order of their addresses. */
typedef struct {
    PtxRow *ptx;
    SassRow *sass;
    size_t ptx_count, sass_count;
} MachineCode;

typedef struct {
    char name[128];
    Position line;                                         /* 0 for a library's kernel */
    int registers, stack_bytes, spill_bytes, shared_bytes; /* ptxas's; spill is stores plus loads */
    int register_limit;                                    /* the most that ptxas was allowed */
    char limit_reason[320];                                /* sentences that work it out */
    MachineCode code; /* empty unless it was asked for: see analysis/machine_code.h */
    /* Of its launch on a measured case; 0 threads if it was never launched. */
    int threads, dynamic_shared_bytes;
    double occupancy; /* 0 to 1 */
    /* Sums over its launches: in a lab, over those of the cases that are counted. */
    uint64_t launch_count, warp_instructions;
    double seconds;
    Estimate estimate; /* see estimate_add */
    LineTable lines;
    LaunchGroups groups; /* the same launches, told apart; empty in a lab */
} KernelResult;

enum { WINDOW_COLUMNS = 8, WINDOW_ROWS = 4 };

typedef struct {
    int width, height;     /* at most 256 each; 0 if there is no picture */
    unsigned char *pixels; /* grey, row after row */
} Picture;

/* The smallest case with a wrong output. */
typedef struct {
    char case_name[96];
    int width, height;    /* of the output */
    uint64_t wrong_count; /* 0: no case had a wrong output */
    char where[160];      /* "all in the last column" */
    char own_case[64];    /* its sizes as --case takes them; may be empty */
    /* A window of cells around the first wrong one, as text. A cell may read "-" or "junk". */
    int left, top, columns, rows;
    char expected[WINDOW_ROWS][WINDOW_COLUMNS][16], actual[WINDOW_ROWS][WINDOW_COLUMNS][16];
    bool wrong[WINDOW_ROWS][WINDOW_COLUMNS];
} Mismatch;

/* A case worth looking at: a photograph that went wrong, else any that did, else a right one. */
typedef struct {
    char case_name[96];
    Picture expected, actual, difference; /* in the last, white marks a wrong cell */
} Pictures;

/* One kernel under one register limit. */
typedef struct {
    int limit, registers, spill_bytes;
    double occupancy;
    double milliseconds; /* 0 without a GPU */
} SweepRow;

typedef struct {
    char check[32], case_name[96];
    double milliseconds, copy_milliseconds; /* both 0 while pending */
    double share, target_share;             /* of the copy's speed: measured, and for full marks */
    double best_share;                      /* the recorded best, a challenge; 0 if there is none */
    char best_card[128];
    bool calibrated; /* the target was measured on a card of this name */
} TimingResult;

enum { MOST_RUNGS = 12 };

/* A timed case as the model of a card estimates it, beside the rungs of the lab's ladder. */
typedef struct {
    char check[32], case_name[96];
    Estimate estimate;
    double model_seconds, best_seconds; /* 0 if the card's file has no ladder for it */
    double target_seconds;              /* for full marks */
    double share_of_points;             /* that this time would earn, from 0 to 1 */
    struct EstimatedRung {
        char name[64];
        double seconds;
        bool is_reached;
    } rungs[MOST_RUNGS]; /* slowest first */
    size_t rung_count;
} EstimatedTiming;

typedef enum {
    ANSWER_MISSING,
    ANSWER_RIGHT,
    ANSWER_WRONG,
    ANSWER_WRITTEN,
    ANSWER_UNCLEAR,  /* its number is in doubt: it has earned nothing, and a person can mark it */
    ANSWER_UNMARKED, /* it earns nothing, whatever it says, until the code compiles or is right */
    ANSWER_READ,     /* its number is clear, but only the staff have the key */
    ANSWER_STATUS_COUNT
} AnswerStatus;

extern const char *const answer_status_names[ANSWER_STATUS_COUNT];

typedef struct {
    char id[8]; /* "Q1" */
    char question[400];
    bool is_written; /* a person marks it */
    AnswerStatus status;
    double points; /* what it is worth in the Answers check, earned or not; 0 if it is written */
    char *text;
} AnswerResult;

typedef struct {
    char lab[32], title[64], file[256];
    char not_graded_reason[1024]; /* empty: graded */
    char grader[24], toolkit[24], architecture[16], sandbox[64];
    char device[128]; /* "simulator", or the card's name */
    uint64_t seed;
    char student[65];      /* whose questions were asked; empty for the usual ones */
    char fingerprint[17];  /* of the normalised PTX, in hex; empty if it did not compile */
    char *source;          /* printable UTF-8; NULL if unread */
    Headers headers;       /* the student's own */
    char *output;          /* the start of what the code printed; NULL if nothing */
    char output_case[128]; /* the case that printed it, and whether that failed */
    char next_step[400];   /* the one thing to fix next; empty if nothing */

    CheckResult *checks;
    size_t check_count;
    FindingList findings; /* most urgent first */
    KernelResult *kernels;
    size_t kernel_count;
    char machine_code_gap[256]; /* why their code was wanted and is missing; or empty */
    AnswerResult *answers;
    size_t answer_count;
    TimingResult *timings;
    size_t timing_count;
    EstimateCard card;
    EstimatedTiming *estimates;
    size_t estimate_count;
    char **notes; /* about this run, such as why the GPU was not used */
    size_t note_count;

    char traffic_case[200]; /* the cases that `lines` adds up */
    LineTable lines;
    BankAccess bank_access; /* worth drawing if it has any wavefronts */
    /* If it has a name, the student chose this case. Nothing else ran, and there are no checks. */
    Recording own_case;
    bool own_case_is_right;
    Mismatch mismatch;
    Pictures pictures;
    char sweep_kernel[128];
    SweepRow *sweep;
    size_t sweep_count;
    /* Only for a page or for --trace, and in no stored result. The most urgent comes first. */
    Recording *recordings;
    size_t recording_count;
} Result;

/* max_score plus pending is the lab's total. Checks that are not graded count as pending. */
typedef struct {
    double score, max_score, pending;
} Totals;

Totals result_totals(const Result *result);
bool result_is_graded(const Result *result);
/* Whether it lost points, or would on a GPU; or whether the student's own case has an error. */
bool result_has_failed(const Result *result);
CheckResult *result_find_check(const Result *result, const char *id);         /* or NULL */
void result_add_note(Result *result, const char *format, ...) PRINTF_LIKE(2); /* each text once */
const char *result_pending_for(const Result *result); /* "speed", "answers" or both */
bool result_has_numeric_answer(const Result *result);
/* Shares the points of the check "answers" equally among the numeric questions. */
void result_share_answer_points(Result *result);
void kernel_results_free(KernelResult *kernels, size_t count);
void result_free(Result *result);

#endif
