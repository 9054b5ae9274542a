#include "class/output/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "class/support/names.h"

static int by_name(const void *left, const void *right)
{
    const TallyRow *one = left, *other = right;
    int order = strcmp(one->order, other->order);
    return order ? order : strcmp(one->student->id, other->student->id);
}

/* One who is in no list leaves the class along with their files. */
static bool is_in_class(const Student *student)
{
    return student->row || student->group || student->work.label || student->corrected ||
           student->adjustment_count || student->mark_count;
}

void tally_begin(ClassRun *run, Tally *tally)
{
    *tally = (Tally){0};
    tally->rows = pool_keep(&run->pool, memory_zeroed(run->roster.count, sizeof *tally->rows));
    tally->checks =
        pool_keep(&run->pool, memory_zeroed(run->assignment.check_count, sizeof *tally->checks));
    for (size_t i = 0; i < run->roster.count; i++) {
        Student *student = run->roster.students[i];
        if (is_in_class(student))
            tally->rows[tally->row_count++] =
                (TallyRow){student, .fingerprint = "", .cause = -1,
                           .order = names_for_sorting(&run->pool, student_label(student))};
    }
    qsort(tally->rows, tally->row_count, sizeof *tally->rows, by_name);
}

static void add_checks(const ClassRun *run, Tally *tally, const Result *result)
{
    for (size_t i = 0; i < run->assignment.check_count; i++) {
        const CheckResult *check = result_find_check(result, run->assignment.checks[i].id);
        if (check && check->status != CHECK_PENDING && check->status != CHECK_NOT_GRADED) {
            /* Speed that was lost without a GPU says nothing about how many would earn it. */
            tally->checks[i].scored += !check->is_speed || strcmp(result->device, "simulator") != 0;
            tally->checks[i].passed += check->status == CHECK_PASSED;
        }
    }
}

/* A result lists a cause above what it leads to. */
static int root_cause(const Result *result)
{
    Totals totals = result_totals(result);
    for (size_t i = 0; i < result->findings.count && totals.score < totals.max_score; i++)
        if (result->findings.items[i].severity != SEVERITY_NOTE)
            return (int)result->findings.items[i].id;
    return -1;
}

static void add_likeness(ClassRun *run, TallyRow *row, const Result *result)
{
    const TokenShape *like = likeness_find(known_shapes, run->assignment.lab,
                                           ledger_text(result->source), &row->likeness_percent);
    row->likeness = like && like->count ? like : NULL;
    if (like && !like->count) {
        row->cause = -1;
        notices_add(&run->notices, NOTICE_CONFIRM, row->student->id,
                    "the file has the starter's code, unchanged: did they hand in the wrong copy?");
    }
}

static void add_speed(ClassRun *run, TallyRow *row, const Result *result)
{
    size_t timed = 0;
    double sum = 0;
    for (size_t i = 0; i < result->timing_count; i++) {
        timed += result->timings[i].milliseconds > 0;
        sum += result->timings[i].share;
    }
    if (timed && timed == result->timing_count &&
        !findings_find(&result->findings, FINDING_GPU_MISMATCH, -1)) {
        row->card = pool_string(&run->pool, result->device);
        row->share = sum / (double)timed;
    }
}

void tally_add(ClassRun *run, Tally *tally, TallyRow *row, const Result *result)
{
    const Student *student = row->student;
    tally->by_status[student->score.status]++;
    tally->awaiting_gpu += student->score.awaits_gpu && !student->out_of_date;
    if (!result)
        return;
    row->fingerprint = pool_string(&run->pool, result->fingerprint);
    if (student->score.status != STATUS_GRADED)
        return;
    add_checks(run, tally, result);
    add_speed(run, row, result);
    row->cause = root_cause(result);
    add_likeness(run, row, result);
    const Finding *error = findings_find(&result->findings, FINDING_COMPILE_ERROR, -1);
    if (error)
        notices_add(&run->notices, NOTICE_COMPILE_ERROR, student->id, "%s%.*s",
                    error->line ? pool_format(&run->pool, "%s: ", position_words(error->line).text)
                                : "",
                    (int)strcspn(error->message, "\n"), error->message);
    if (!tally->toolkit && *result->toolkit)
        tally->toolkit = pool_string(&run->pool, result->toolkit);
    if (*result->toolkit && strcmp(tally->toolkit, result->toolkit) != 0)
        notices_add(&run->notices, NOTICE_CONFIRM, NULL,
                    "files were compiled by different toolkits, %s and %s", tally->toolkit,
                    result->toolkit);
}
