/* lab.h: what a lab's check.c tells the grader: its entries, cases and rubric.
 * docs/writing-a-lab.md walks through one. */
#ifndef LAB_LAB_H
#define LAB_LAB_H
#include "base/findings.h"
#include "lab/array.h"
#include "runtime/entry.h"

typedef struct Entry Entry;
typedef struct Marking Marking;
typedef struct Trial Trial;

typedef enum {
    DATA_WHOLE,     /* see array_fill_whole */
    DATA_FRACTIONS, /* see array_fill_fractions */
    DATA_COUNTING,  /* 1, 2, 3, ... (in bytes 8, 16, 24, ...), to be traced by hand */
    DATA_LARGE,     /* whole numbers below 65536, which a narrow tile cannot hold */
    DATA_WHITE,     /* 255 everywhere */
    DATA_PICTURE,   /* the case's picture */
    DATA_SMALL,     /* see array_fill_small */
    /* From -8 to 8 without 0. Sums of these stay small, and so are exact in any order, while a
     * term that is left out always shows. */
    DATA_SIGNED,
} DataKind;

/* One call of an entry. The entry's set_up gives the three sizes their meaning. */
typedef struct {
    const char *check; /* the id of the check that it counts for; NULL if none */
    const Entry *entry;
    int width, height, parameter;
    DataKind data;
    const char *picture; /* a file in datasets/, which the seed crops to the size */
    const char *label;   /* by which a check or a question refers to it */
    bool is_counted;     /* its traffic is measured and shown */
    /* Too large to simulate whole, so only a few blocks run: see sample.h. With a label, a check
     * may time it on a GPU; without one, it is a far case. */
    bool is_sampled;
    bool refuse_launches; /* every launch fails, and the entry has to return that error */
    /* At a far corner of the contract. It waits until the entry's other cases pass. It adds no
     * points by passing, but a fault or a wrong value in it costs as in any other case. */
    bool is_far;
    /* Right but wasteful code may meet the instruction limit in it. That costs what is measured on
     * the case, but nothing of its own check. */
    bool is_heavy;
} Case;

enum { PROBLEM_MOST_INPUTS = 4, PROBLEM_MOST_OUTPUTS = 4 };

typedef struct Problem Problem;

/* One cell of an output, from the inputs by array_get. */
typedef double CellReference(const Case *test, const Problem *problem, int x, int y);

typedef struct {
    enum { OUTPUT_CELLS, OUTPUT_SUM, OUTPUT_IN_PLACE } kind;
    size_t input;        /* in place: the input that holds what the array starts with */
    CellReference *cell; /* the first output has the entry's; set_up may give the others theirs */
} OutputRole;

/* A case made concrete. */
struct Problem {
    char name[96];
    Array inputs[PROBLEM_MOST_INPUTS];
    /* What the outputs should hold, in the order of the arguments. `expected` is the first. */
    union {
        Array expected;
        Array outputs[PROBLEM_MOST_OUTPUTS];
    };
    OutputRole roles[PROBLEM_MOST_OUTPUTS];
    size_t input_count, output_count;
    double tolerance;
    /* The global loads of the plainest solution. The instruction limit grows with it. */
    uint64_t work;
    /* For a timed case whose whole reference would take too long: a GPU's output is compared with
     * `cell` at some thousands of places, which the seed picks. */
    bool is_spot_checked;
    bool needs_own_kernels; /* launching one of CUB's or Thrust's voids the case */
    struct {
        enum { ARGUMENT_VALUE, ARGUMENT_INPUT, ARGUMENT_OUTPUT } kind;
        uint64_t value; /* or the array's index */
    } arguments[ENTRY_MOST_ARGUMENTS];
    size_t argument_count;
};

/* Each of these declares the entry's next argument. */
void problem_pass_input(Problem *problem, Array shape);
/* It starts as junk, and the entry has to write every cell. */
void problem_pass_output(Problem *problem, Array shape);
/* An output to which every cell of the inputs contributes, such as a total or a histogram. */
void problem_pass_sum(Problem *problem, Array shape);
/* The next input and the next output in one. The reference finds the output as a copy of the input,
 * and the entry need not write the cells that stay as they are. */
void problem_pass_in_place(Problem *problem, Array shape);
void problem_pass_value(Problem *problem, uint64_t value); /* of any integer type */
void problem_pass_float(Problem *problem, float value);
void problem_pass_double(Problem *problem, double value);

/* The grader, `make native` and the benchmark all make their calls from this. */
struct Entry {
    const char *name;
    const char *parameters; /* as in the header, each with its name: "const float *in, int n" */
    /* Sets the name, the arguments, the work and any tolerance. The arrays have no data yet. */
    void (*set_up)(const Case *test, Problem *problem);
    /* The CPU reference: fills the outputs from the inputs. */
    void (*reference)(const Case *test, const Problem *problem);
    /* Of the first output. Without it, a sampled case's values are not checked. */
    CellReference *cell;
};

/* An entry's first three cases should be small, and unlike each other: if none of them ends, its
 * other cases are not run. */
typedef struct {
    Case *cases;
    size_t count;
    Random random;
} Plan;

void plan_add(Plan *plan, Case test);
void plan_add_all(Plan *plan, const Case *cases, size_t count);
#define PLAN_ADD_ALL(plan, cases) plan_add_all((plan), (cases), sizeof(cases) / sizeof(Case))
int plan_draw(Plan *plan, int low, int high); /* a size that the seed chooses */

/* A count that should be low: points slide from all at `full` to nothing at `none`. */
typedef struct {
    double full, none;
    const char *unit;
} Scale;

#define FINDING_BIT(name) (UINT64_C(1) << FINDING_##name)
#define ACCESS_FAULTS                                                                          \
    (FINDING_BIT(OUT_OF_BOUNDS_GLOBAL) | FINDING_BIT(OUT_OF_BOUNDS_SHARED) |                   \
     FINDING_BIT(OUT_OF_BOUNDS_LOCAL) | FINDING_BIT(OUT_OF_BOUNDS_CONSTANT) |                  \
     FINDING_BIT(MISALIGNED) | FINDING_BIT(INPUT_MODIFIED) | FINDING_BIT(OUT_OF_BOUNDS_HOST) | \
     FINDING_BIT(SHARED_ALIAS))
#define ORDERING_FAULTS                                                                     \
    (FINDING_BIT(RACE_SHARED) | FINDING_BIT(RACE_GLOBAL) | FINDING_BIT(DIVERGENT_BARRIER) | \
     FINDING_BIT(WARP_MASK) | FINDING_BIT(RACE_STREAMS) | FINDING_BIT(RACE_HOST))
#define JUNK_FAULTS                                                          \
    (FINDING_BIT(UNINITIALIZED_SHARED) | FINDING_BIT(UNINITIALIZED_GLOBAL) | \
     FINDING_BIT(UNINITIALIZED_LOCAL) | FINDING_BIT(SHUFFLE_SOURCE) |        \
     FINDING_BIT(DIVISION_BY_ZERO))
#define ENDLESS_FAULTS (FINDING_BIT(TIMEOUT) | FINDING_BIT(RESOURCE_LIMIT))

/* One row of the rubric. Ids are public, and stored in results and adjustments. */
typedef struct {
    const char *id, *title;
    double points; /* unless the course settings give others */
    const char *goal;
    void (*score)(Marking *marking); /* one from marking.h, or the lab's own */
    const char *measured_on;         /* a case's label */
    Scale scale;
    uint64_t faults; /* for score_soundness */
    /* For score_speed: the timed case's label, and the model answer's share of the copy's speed
     * that is assumed on a card that has no calibration. */
    const char *timed_on;
    double usual_share;
} Check;

/* One of the sizes that a student may give to --case, with the contract's limits. */
typedef struct {
    const char *name; /* as the contract calls it */
    enum { CASE_WIDTH, CASE_HEIGHT, CASE_PARAMETER } field;
    int least, most;
} Size;

enum { OWN_CASE_MOST_SIZES = 3 };

/* How a student calls one entry with sizes of their own. */
typedef struct {
    /* The entry, and the sizes that stand where the student gives none. Its data, if it names any,
     * serve for a case that is random, or too large for 1, 2, 3, ... */
    Case usual;
    Size sizes[OWN_CASE_MOST_SIZES];
    int native[OWN_CASE_MOST_SIZES]; /* the sizes for `make native`, if not the usual ones */
    /* The rest of the contract, such as a rule between two sizes. It returns what is broken, or
     * NULL. It may be NULL itself. */
    const char *(*objection)(const Case *test);
} OwnCase;

/* The lab's own hint for a kind of finding, in place of the general one. */
typedef struct {
    FindingId id;
    const Entry *entry; /* NULL: for any */
    const char *text;
} Hint;

typedef struct {
    const char *name, *title;
    const char *stem; /* "halo": the student edits halo.cu, and halo.h is the contract */
    void (*plan)(Plan *plan);
    const Check *checks; /* ends with a NULL id */
    /* The case that runs on a picture of the user's, which sets its size; no entry if none does.
     * Its width is the least that the contract allows. */
    Case own_picture;
    const OwnCase *own_cases; /* one for each entry; ends with a NULL entry */
    const Hint *hints;        /* ends with a NULL text; may be NULL */
    bool draws_banks;         /* the worst shared access, even if no conflict costs points */
    /* The kernel of the case `measured_on` is assembled under each register limit, and timed on the
     * case `timed_on`. */
    struct {
        const char *measured_on, *timed_on;
        int limits[8]; /* ends with 0 */
    } sweep;
} Lab;

/* Written once in a check.c, this makes the lab known. */
#define LAB_REGISTER(lab)                                        \
    __attribute__((constructor)) static void register_this(void) \
    {                                                            \
        lab_register(&(lab));                                    \
    }
void lab_register(const Lab *lab);

const Lab *const *lab_all(size_t *count);                    /* in order of name */
const Lab *lab_find(const char *name);                       /* or NULL */
const Check *lab_find_check(const Lab *lab, const char *id); /* or NULL */
/* The shipped file labs/NAME/STEM + suffix, as a path that the caller frees. */
char *lab_path(const Lab *lab, const char *suffix);
const char *lab_hint(const Lab *lab, FindingId id, const Entry *entry); /* or NULL */

#endif
