/* overview.c: fills report/pages/class.html. */
#include "class/output/parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/version.h"
#include "class/scoring/score.h"
#include "report/html/template.h"

enum { MOST_FINDINGS = 8, MOST_ON_SPEED_BOARD = 20, MOST_SETS = 20, MOST_NAMES_IN_SET = 8 };

typedef struct {
    ClassRun *run;
    const Publication *publication;
    const Tally *tally;
    Slots *slots;
} Overview;

static Slots *add_student(Slots *parent, const char *list, const Student *student)
{
    Slots *row = slots_add(parent, list);
    char *report = text_format("students/%s/report.html", student->id);
    slots_text(row, "name", student_label(student));
    slots_path(row, "report", student->key ? report : NULL);
    free(report);
    return row;
}

static void add_summary(const Overview *page)
{
    const size_t *counts = page->tally->by_status;
    const UploadPlan *upload = &page->publication->upload;
    Slots *slots = page->slots;
    slots_set(slots, "page_title", "%s: the class", page->run->assignment.lab);
    slots_text(slots, "title", page->run->assignment.title);
    slots_set(slots, "graded", "%zu", counts[STATUS_GRADED]);
    slots_set(slots, "not_graded", "%zu", counts[STATUS_NOT_GRADED]);
    slots_set(slots, "absent", "%zu", counts[STATUS_ABSENT]);
    slots_set(slots, "excused", "%zu", counts[STATUS_EXCUSED]);
    slots_text(slots, "upload_file", upload->file);
    slots_text(slots, "upload_explanation", upload->explanation);
    slots_text(slots, "upload_tone", page->tally->unsettled ? "warn" : "good");
    slots_text(slots, "version", LABS_VERSION);
    slots_text(slots, "toolkit", page->tally->toolkit ? page->tally->toolkit : "not used");
    slots_text(slots, "seed", page->run->show_seed ? page->run->ledger.settings.seed : NULL);
}

static void add_notice(Roster *roster, Slots *group, const Notice *notice)
{
    const Student *student =
        notice->student ? roster->students[roster_by_id(roster, notice->student).items[0]] : NULL;
    Slots *row = student ? add_student(group, "notices", student) : slots_add(group, "notices");
    slots_text(row, "id", student && *student->name ? student->id : NULL);
    slots_text(row, "text", notice->text);
}

static void add_notices(const Overview *page)
{
    const Notices *notices = &page->run->notices;
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++) {
        if (!notices_count(notices, kind))
            continue;
        Slots *group = slots_add(page->slots, "notice_kinds");
        slots_text(group, "tone", kind <= NOTICE_UNMATCHED ? "bad" : "warn");
        slots_text(group, "title", notice_titles[kind]);
        slots_set(group, "count", "%zu", notices_count(notices, kind));
        slots_text(group, "advice", kind == NOTICE_HELD ? NOTICE_HOW_TO_RELEASE : NULL);
        for (size_t i = 0; i < notices->count; i++)
            if (notices->items[i].kind == kind)
                add_notice(&page->run->roster, group, &notices->items[i]);
    }
}

static void add_moves(const Overview *page)
{
    for (size_t i = 0; i < page->publication->moved_count; i++) {
        const LedgerChange *move = &page->publication->moved[i];
        Slots *row = slots_add(page->slots, "moves");
        slots_text(row, "name", move->name);
        slots_text(row, "before", move->before);
        slots_text(row, "after", move->after);
        slots_text(row, "cause", move->cause);
    }
}

static int ascending(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

static const char *describe_scores(const Overview *page)
{
    Pool *pool = &page->run->pool;
    double *points = pool_keep(pool, memory_zeroed(page->tally->row_count, sizeof *points)),
           sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < page->tally->row_count; i++)
        if (page->tally->rows[i].student->score.status == STATUS_GRADED)
            sum += points[count++] = page->tally->rows[i].student->score.points;
    qsort(points, count, sizeof *points, ascending);
    return pool_format(pool, "Median %.1f, mean %.1f, from %g to %g.%s",
                       (points[(count - 1) / 2] + points[count / 2]) / 2, sum / (double)count,
                       points[0], points[count - 1],
                       page->tally->awaiting_gpu ? " Speed points are still to come." : "");
}

static void add_plots(const Overview *page)
{
    if (!page->tally->by_status[STATUS_GRADED])
        return;
    Error error;
    Text scores = {0}, checks = {0};
    slots_text(page->slots, "spread", describe_scores(page));
    if (!plot_scores(page->run, page->tally, &scores, &error) ||
        !plot_pass_rates(page->run, page->tally, &checks, &error))
        slots_text(page->slots, "plot_failure", error.message);
    slots_drawing(page->slots, "score_plot", text_string(&scores));
    slots_drawing(page->slots, "check_plot", text_string(&checks));
    text_free(&scores);
    text_free(&checks);
    for (size_t i = 0; i < page->run->assignment.check_count; i++) {
        const AssignmentCheck *check = &page->run->assignment.checks[i];
        Slots *row = slots_add(page->slots, "checks");
        slots_text(row, "title", check->title);
        slots_text(row, "id", check->id);
        slots_set(row, "worth", "%g", check->max_score);
        slots_set(row, "passed", "%zu of %zu", page->tally->checks[i].passed,
                  page->tally->checks[i].scored);
    }
}

static void add_causes(const Overview *page)
{
    const Tally *tally = page->tally;
    size_t counts[FINDING_COUNT] = {0};
    for (size_t i = 0; i < tally->row_count; i++)
        if (tally->rows[i].cause >= 0)
            counts[tally->rows[i].cause]++;
    for (int shown = 0; shown < MOST_FINDINGS; shown++) {
        int top = 0;
        for (int id = 0; id < FINDING_COUNT; id++)
            top = counts[id] > counts[top] ? id : top;
        if (!counts[top])
            break;
        Slots *row = slots_add(page->slots, "causes");
        slots_set(row, "count", "%zu", counts[top]);
        slots_text(row, "title", finding_kinds[top].title);
        slots_text(row, "id", finding_kinds[top].id);
        slots_text(row, "explanation", finding_kinds[top].explanation);
        for (size_t i = 0, listed = 0; i < tally->row_count; i++)
            if (tally->rows[i].cause == top)
                slots_flag(add_student(row, "students", tally->rows[i].student), "is_first",
                           listed++ == 0);
        counts[top] = 0;
    }
}

static void add_copies(const Overview *page)
{
    for (const TallyRow *row = page->tally->rows; row < page->tally->rows + page->tally->row_count;
         row++) {
        if (!row->likeness)
            continue;
        Slots *copy = add_student(page->slots, "copies", row->student);
        slots_text(copy, "solution", row->likeness->path);
        slots_set(copy, "percent", "%d", row->likeness_percent);
    }
}

static int fastest_first(const void *left, const void *right)
{
    const TallyRow *one = left, *other = right;
    int order = ascending(&other->share, &one->share);
    return order ? order : strcmp(one->student->id, other->student->id);
}

static void add_speed_board(const Overview *page)
{
    size_t count = page->tally->row_count;
    TallyRow *rows =
        pool_keep(&page->run->pool, memory_copy(page->tally->rows, count * sizeof *rows));
    qsort(rows, count, sizeof *rows, fastest_first);
    for (size_t i = 0; i < count && i < MOST_ON_SPEED_BOARD && rows[i].card; i++) {
        Slots *row = add_student(page->slots, "fastest", rows[i].student);
        slots_set(row, "place", "%zu", i + 1);
        slots_set(row, "share", "%.1f", 100 * rows[i].share);
        slots_text(row, "card", rows[i].card);
    }
}

static void add_identical(const Overview *page)
{
    const IdenticalSets *sets = &page->publication->identical;
    for (size_t i = 0; i < sets->count && i < MOST_SETS; i++) {
        const IdenticalSet *set = &sets->items[i];
        Slots *row = slots_add(page->slots, "identical");
        slots_set(row, "count", "%zu", set->count);
        slots_flag(row, "has_more", set->count > MOST_NAMES_IN_SET);
        for (size_t member = 0; member < set->count && member < MOST_NAMES_IN_SET; member++)
            slots_flag(add_student(row, "students", set->rows[member].student), "is_first",
                       member == 0);
    }
}

static void add_badge(Slots *row, bool is_shown, const char *tone, const char *text)
{
    if (!is_shown)
        return;
    Slots *badge = slots_add(row, "badges");
    slots_text(badge, "tone", tone);
    slots_text(badge, "text", text);
}

static void add_students(const Overview *page)
{
    for (size_t i = 0; i < page->tally->row_count; i++) {
        const Student *student = page->tally->rows[i].student;
        const Score *score = &student->score;
        const int cause = page->tally->rows[i].cause;
        Slots *row = add_student(page->slots, "students", student);
        slots_text(row, "id", student->id);
        slots_text(row, "group", student->group);
        slots_text(row, "cause", cause < 0 ? NULL : finding_kinds[cause].id);
        if (score->status == STATUS_GRADED)
            slots_set(row, "score", "%g / %g", score->points, score->out_of);
        add_badge(row, score->status != STATUS_GRADED,
                  score->status == STATUS_NOT_GRADED ? "bad" : "idle",
                  student_status_names[score->status]);
        add_badge(row, student->is_held, "bad", "held");
        add_badge(row, student->is_left_alone, "idle", "left as in the LMS");
        add_badge(row, student->work.late, "warn", "late");
        add_badge(row, student->out_of_date, "warn", "out of date");
        add_badge(row, student_is_corrected(student), "idle", "corrected");
        add_badge(row, student->adjustment_count && score->status == STATUS_GRADED, "idle",
                  "adjusted");
    }
}

bool overview_write(ClassRun *run, const Publication *publication, Error *error)
{
    Overview page = {run, publication, &publication->tally, slots_new()};
    add_summary(&page);
    add_notices(&page);
    add_students(&page);
    add_moves(&page);
    add_causes(&page);
    add_plots(&page);
    add_speed_board(&page);
    add_identical(&page);
    add_copies(&page);
    Text out = {0};
    template_render("class.html", page.slots, &out);
    bool done = folder_write(&run->folder, folder_path(&run->folder, "index.html"), &out, error);
    slots_free(page.slots);
    text_free(&out);
    return done;
}
