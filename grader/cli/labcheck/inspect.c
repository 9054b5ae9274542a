/* inspect.c: `labcheck inspect LAB`, which tests a lab for its author: first check.c, and then
 * whether each file written for the lab gets the score that its place in the tree promises. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "base/memory.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/calls.h"
#include "lab/grade.h"
#include "lab/review.h"

#define MOST_FOR_A_STARTER 0.25
#define FINDING_MARK "// expect: "
#define GPU_MARK "// on a GPU, earns nothing for: "

/* Each of these adds to `fault` if the result is not what such a file should get. */
typedef void Promise(const Result *result, Text *fault);

static void list_losses(const Result *result, bool needs_answers, Text *losses)
{
    for (const CheckResult *check = result->checks; check < result->checks + result->check_count;
         check++) {
        bool is_waiting = check->status == CHECK_PENDING && !check->blocked;
        if (check->score < check->max_score && !is_waiting &&
            (needs_answers || strcmp(check->id, "answers") != 0))
            text_addf(losses, "%s%s", losses->length ? ", " : "loses points for ", check->id);
    }
}

static void earns_little(const Result *result, Text *fault)
{
    Totals totals = result_totals(result);
    if (totals.score > MOST_FOR_A_STARTER * (totals.max_score + totals.pending))
        text_add(fault, "earns more than a quarter of the points");
}

static void earns_all(const Result *result, Text *fault)
{
    list_losses(result, true, fault);
}

static void earns_all_for_code(const Result *result, Text *fault)
{
    list_losses(result, false, fault);
}

static void is_noticed(const Result *result, Text *fault)
{
    Text losses = {0};
    list_losses(result, false, &losses);
    if (!losses.length && !strstr(result->source, GPU_MARK) &&
        !strstr(result->source, FINDING_MARK))
        text_add(fault, "loses no points");
    text_free(&losses);
}

static void check_marks(const Result *result, Text *fault)
{
    const char *line = result->source;
    for (int number = 1; line && !fault->length; number++, line = text_line(line, 2)) {
        const char *mark = memmem(line, strcspn(line, "\n"), FINDING_MARK, strlen(FINDING_MARK));
        char name[64];
        FindingId id;
        if (mark && sscanf(mark + strlen(FINDING_MARK), "%63s", name) == 1 &&
            !(finding_from_name(name, &id) && findings_find(&result->findings, id, number)))
            text_addf(fault, "gets no %s on line %d", name, number);
    }
}

static const struct Kind {
    const char *folder,
        *files;       /* FOLDER/LAB/FILES; without files, the lab's own, which must exist */
    Promise *promise; /* may be NULL */
    uint64_t seeds;
} kinds[] = {
    {"labs", NULL, earns_little, 1},
    {"solutions", NULL, earns_all, 3},
    {"solutions", "fast.cu", earns_all_for_code, 1},
    {"solutions", "steps/*.cu", NULL, 1},
    {"tests/correct", "*.cu", earns_all_for_code, 1},
    {"tests/mistakes", "*.cu", is_noticed, 1},
    {"tests/cheats", "*.cu", is_noticed, 1},
};

static void judge(const Result *result, const struct Kind *kind, Text *fault)
{
    if (!result_is_graded(result))
        text_addf(fault, "is not graded: %s", result->not_graded_reason);
    else if (findings_find(&result->findings, FINDING_COMPILE_ERROR, -1))
        text_add(fault, "does not compile");
    else if (kind->promise)
        kind->promise(result, fault);
    check_marks(result, fault);
}

/* Prints the file's row, and returns an exit status. */
static int try_file(const Setup *setup, const struct Kind *kind, const char *path, const char *name)
{
    GradeRequest request = {.lab = setup->lab,
                            .path = path,
                            .course = &setup->course,
                            .calibration = &setup->calibration,
                            .device = USE_SIMULATOR_ONLY,
                            .jobs = setup_usual_jobs()};
    Text fault = {0};
    double score = 0;
    int status = EXIT_POINTS_LOST;
    while (!fault.length && request.seed++ < kind->seeds) {
        Result result;
        Array no_picture;
        Error error;
        if (grade_file(&request, &result, &no_picture, &error) && !result_is_graded(&result))
            status = EXIT_NOT_GRADED;
        judge(&result, kind, &fault);
        score = result_totals(&result).score;
        result_free(&result);
    }
    printf("%-4s %6.2f  %s\n", fault.length ? "FAIL" : "ok", score, name);
    if (fault.length)
        printf("%13sWith seed %d, it %s.\n", "", (int)request.seed, fault.data);
    fflush(stdout);
    status = fault.length ? status : 0;
    text_free(&fault);
    return status;
}

static int try_kind(const Setup *setup, const struct Kind *kind)
{
    const Lab *lab = setup->lab;
    char *relative = text_format("%s/%s", kind->folder, lab->name), *folder = home_data(relative);
    Text pattern = {0};
    for (const char *at = folder; *at; at++) /* the checkout's own name is no pattern */
        text_addf(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    text_addf(&pattern, "/%s%s", kind->files ? kind->files : lab->stem, kind->files ? "" : ".cu");
    glob_t found = {0};
    int worst = 0;
    if (glob(pattern.data, 0, NULL, &found) != 0 && !kind->files) {
        printf("FAIL %6s  %s/%s.cu is missing\n", "", relative, lab->stem);
        worst = EXIT_POINTS_LOST;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        int status = try_file(setup, kind, path, path + strlen(folder) - strlen(relative));
        worst = status > worst ? status : worst;
    }
    globfree(&found);
    text_free(&pattern);
    free(folder);
    free(relative);
    return worst;
}

static int inspect(const Setup *setup)
{
    Words slips = {0};
    review_lab(setup->lab, &slips);
    printf("%s on %s\n%-4s %6s  labs/%s/check.c\n", setup->lab->name,
           setup->course.architecture->name, slips.count ? "FAIL" : "ok", "", setup->lab->name);
    for (size_t i = 0; i < slips.count; i++)
        printf("%13s%s\n", "", slips.items[i]);
    int worst = slips.count ? EXIT_POINTS_LOST : 0;
    setenv("NVDISASM", "none", 1); /* a row shows no machine code */
    for (size_t i = 0; !slips.count && i < COUNT_OF(kinds); i++) {
        int status = try_kind(setup, &kinds[i]);
        worst = status > worst ? status : worst;
    }
    puts(worst ? "The lab is not ready." : "The lab passes.");
    words_free(&slips);
    return worst;
}

static int print_calls(const Lab *lab)
{
    char *source = calls_source(lab);
    Text text = {0};
    Error error;
    text_add(&text, source);
    free(source);
    return deliver(&text, "-", &error) ? 0 : options_complain(EXIT_NOT_GRADED, &error);
}

int command_inspect(int count, char **words)
{
    const char *course = NULL;
    bool wants_calls = false;
    const Option table[] = {{"--course", .value = &course}, {"--calls", .flag = &wants_calls}, {0}};
    Operands operands;
    Error error;
    Setup setup = {0};
    int status = !options_parse(count, words, table, 1, &operands, &error) ||
                         !setup_open(&setup, operands.items[0], course, &error)
                     ? options_complain(EXIT_WRONG_CALL, &error)
                 : wants_calls ? print_calls(setup.lab)
                               : inspect(&setup);
    setup_close(&setup);
    return status;
}
