#include "class/output/parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/version.h"
#include "class/output/staff_page.h"
#include "class/scoring/score.h"

enum { MOST_FINDINGS = 8, MOST_ON_SPEED_BOARD = 20, MOST_SETS = 20, MOST_NAMES_IN_SET = 8 };

typedef struct {
    ClassRun *run;
    const Publication *publication;
    const Tally *tally;
    Text *out;
} Overview;

/* The student's name, as a link to the report if there is one. */
static void add_student(Text *out, const Student *student)
{
    if (!student->key) {
        html_text(out, student_label(student));
        return;
    }
    text_add(out, "<a href=\"students/");
    page_add_path(out, student->id);
    html_addf(out, "/report.html\">%s</a>", student_label(student));
}

static void add_header(const Overview *page)
{
    const size_t *counts = page->tally->by_status;
    const UploadPlan *upload = &page->publication->upload;
    html_addf(page->out,
              "<header class=\"top\"><div><p class=\"eyebrow\">%s: the class</p><h1>%s</h1></div>"
              "<p>%zu graded, %zu not graded, %zu absent, %zu excused</p></header>\n",
              page->run->assignment.lab, page->run->assignment.title, counts[STATUS_GRADED],
              counts[STATUS_NOT_GRADED], counts[STATUS_ABSENT], counts[STATUS_EXCUSED]);
    page_add_upload(page->out, upload->file, upload->explanation, !page->tally->unsettled);
}

static void add_notices(const Overview *page)
{
    const Notices *notices = &page->run->notices;
    Roster *roster = &page->run->roster;
    page_begin_card(page->out, "Needs a person", notices->count ? NULL : "Nothing.");
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++) {
        if (!notices_count(notices, kind))
            continue;
        html_addf(page->out, "<div class=\"callout %s\"><h3>%s (%zu)</h3>\n",
                  kind <= NOTICE_UNMATCHED ? "bad" : "warn", notice_titles[kind],
                  notices_count(notices, kind));
        for (size_t i = 0; i < notices->count; i++) {
            const Notice *notice = &notices->items[i];
            if (notice->kind != kind)
                continue;
            text_add(page->out, "<p class=\"message\">");
            if (notice->student) {
                const Student *student =
                    roster->students[roster_by_id(roster, notice->student).items[0]];
                text_add(page->out, "<b>");
                add_student(page->out, student);
                text_add(page->out, "</b>");
                if (*student->name)
                    html_addf(page->out, " (%s)", student->id);
                text_add(page->out, ": ");
            }
            html_addf(page->out, "%s</p>\n", notice->text);
        }
        if (kind == NOTICE_HELD)
            html_addf(page->out, "<p><b>%s</b></p>\n", NOTICE_HOW_TO_RELEASE);
        text_add(page->out, "</div>\n");
    }
    text_add(page->out, "</section>\n");
}

static void add_moves(const Overview *page)
{
    if (!page->publication->moved_count)
        return;
    page_begin_card(page->out, "Scores that moved in this run",
                    "changes.csv lists those of every run.");
    page_begin_table(page->out, "Student|#Before|#Now|Because of");
    for (size_t i = 0; i < page->publication->moved_count; i++) {
        const LedgerChange *move = &page->publication->moved[i];
        html_addf(page->out,
                  "<tr><td>%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td>"
                  "<td>%s</td></tr>\n",
                  move->name, move->before, move->after, move->cause);
    }
    page_end_table_card(page->out);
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
    page_begin_card(page->out, "Scores and checks", describe_scores(page));
    text_add(page->out,
             "<div class=\"figures\"><figure role=\"img\" aria-label=\"Histogram of scores\">");
    bool drawn = plot_scores(page->run, page->tally, page->out, &error);
    text_add(page->out, "</figure><figure role=\"img\" aria-label=\"Pass rate per check\">");
    drawn = drawn && plot_pass_rates(page->run, page->tally, page->out, &error);
    text_add(page->out, "</figure></div>\n");
    if (!drawn)
        html_addf(page->out, "<p class=\"callout warn\">No plots: %s</p>\n", error.message);
    html_addf(page->out, "<details%s><summary>Pass rates as a table</summary>\n",
              drawn ? "" : " open");
    page_begin_table(page->out, "Check|Id|#Worth|#Full marks");
    for (size_t i = 0; i < page->run->assignment.check_count; i++) {
        const AssignmentCheck *check = &page->run->assignment.checks[i];
        html_addf(page->out,
                  "<tr><td>%s</td><td><code>%s</code></td><td class=\"number\">%g</td>"
                  "<td class=\"number\">%zu of %zu</td></tr>\n",
                  check->title, check->id, check->max_score, page->tally->checks[i].passed,
                  page->tally->checks[i].scored);
    }
    text_add(page->out, "</tbody></table></div></details></section>\n");
}

static void add_causes(const Overview *page)
{
    const Tally *tally = page->tally;
    size_t counts[FINDING_COUNT] = {0};
    for (size_t i = 0; i < tally->row_count; i++)
        if (tally->rows[i].cause >= 0)
            counts[tally->rows[i].cause]++;
    int shown = 0;
    for (; shown < MOST_FINDINGS; shown++) {
        int top = 0;
        for (int id = 0; id < FINDING_COUNT; id++)
            top = counts[id] > counts[top] ? id : top;
        if (!counts[top])
            break;
        if (!shown) {
            page_begin_card(
                page->out, "What to teach again",
                "Each student who lost points counts once, under the cause to mend first.");
            page_begin_table(page->out, "#Students|Cause");
        }
        html_addf(page->out,
                  "<tr><td class=\"number\">%zu</td><th>%s <code>%s</code>"
                  "<span class=\"quiet\">%s</span><span class=\"quiet\">",
                  counts[top], finding_kinds[top].title, finding_kinds[top].id,
                  finding_kinds[top].explanation);
        for (size_t i = 0; i < tally->row_count; i++)
            if (tally->rows[i].cause == top) {
                add_student(page->out, tally->rows[i].student);
                text_add(page->out, --counts[top] ? " · " : "</span></th></tr>\n");
            }
    }
    if (shown)
        page_end_table_card(page->out);
}

static void add_copies(const Overview *page)
{
    bool is_shown = false;
    for (const TallyRow *row = page->tally->rows; row < page->tally->rows + page->tally->row_count;
         row++) {
        if (!row->likeness)
            continue;
        if (!is_shown) {
            page_begin_card(page->out, "Like a public solution",
                            "Leads only: nothing is deducted. Names, numbers, comments and the "
                            "starter's code are left out of the comparison.");
            page_begin_table(page->out, "Student|Solution|#Found in the file");
        }
        is_shown = true;
        text_add(page->out, "<tr><td>");
        add_student(page->out, row->student);
        html_addf(page->out, "</td><td>%s</td><td class=\"number\">%d%%</td></tr>\n",
                  row->likeness->path, row->likeness_percent);
    }
    if (is_shown)
        page_end_table_card(page->out);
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
    if (!count || !rows[0].card) {
        page_begin_card(page->out, "Speed board", "Nothing has been timed on a GPU.");
        text_add(page->out, "</section>\n");
        return;
    }
    page_begin_card(page->out, "Speed board",
                    "Speed as a share of a device copy of the same bytes.");
    page_begin_table(page->out, "#Place|Student|#Share of a copy|Card");
    for (size_t i = 0; i < count && i < MOST_ON_SPEED_BOARD && rows[i].card; i++) {
        html_addf(page->out, "<tr><td class=\"number\">%zu</td><td>", i + 1);
        add_student(page->out, rows[i].student);
        html_addf(page->out, "</td><td class=\"number\">%.1f%%</td><td>%s</td></tr>\n",
                  100 * rows[i].share, rows[i].card);
    }
    page_end_table_card(page->out);
}

static void add_identical(const Overview *page)
{
    const IdenticalSets *sets = &page->publication->identical;
    if (!sets->count)
        return;
    page_begin_card(
        page->out, "Identical PTX",
        "Leads only: nothing is deducted. Short kernels, and starters that were left as they "
        "were, agree by themselves. identical.csv lists them all.");
    page_begin_table(page->out, "#Files|Students");
    for (size_t i = 0; i < sets->count && i < MOST_SETS; i++) {
        const IdenticalSet *set = &sets->items[i];
        html_addf(page->out, "<tr><td class=\"number\">%zu</td><td>", set->count);
        for (size_t member = 0; member < set->count && member < MOST_NAMES_IN_SET; member++) {
            text_add(page->out, member ? " · " : "");
            add_student(page->out, set->rows[member].student);
        }
        text_add(page->out, set->count > MOST_NAMES_IN_SET ? " · …</td></tr>\n" : "</td></tr>\n");
    }
    page_end_table_card(page->out);
}

static void add_badge(Text *out, bool is_shown, const char *tone, const char *text)
{
    if (is_shown)
        html_addf(out, "<span class=\"badge %s\">%s</span> ", tone, text);
}

static void add_students(const Overview *page)
{
    text_add(page->out, "<div id=\"students\">");
    page_begin_card(page->out, "Students", NULL);
    page_begin_table(page->out, "Name|Id|#Score|Remarks|To mend first");
    for (size_t i = 0; i < page->tally->row_count; i++) {
        const Student *student = page->tally->rows[i].student;
        const Score *score = &student->score;
        text_add(page->out, "<tr><td>");
        add_student(page->out, student);
        html_addf(page->out, "</td><td>%s</td><td class=\"number\">", student->id);
        if (score->status == STATUS_GRADED)
            html_addf(page->out, "%g / %g", score->points, score->out_of);
        text_add(page->out, "</td><td>");
        add_badge(page->out, score->status != STATUS_GRADED,
                  score->status == STATUS_NOT_GRADED ? "bad" : "idle",
                  student_status_names[score->status]);
        add_badge(page->out, student->is_held, "bad", "held");
        add_badge(page->out, student->is_left_alone, "idle", "left as in the LMS");
        add_badge(page->out, student->work.late, "warn", "late");
        add_badge(page->out, student->out_of_date, "warn", "out of date");
        add_badge(page->out, student_is_corrected(student), "idle", "corrected");
        add_badge(page->out, student->adjustment_count && score->status == STATUS_GRADED, "idle",
                  "adjusted");
        int cause = page->tally->rows[i].cause;
        html_addf(page->out, "%s</td><td>%s</td></tr>\n", ledger_text(student->group),
                  cause < 0 ? "" : finding_kinds[cause].id);
    }
    page_end_table_card(page->out);
    text_add(page->out, "</div>\n");
}

static void add_footer(const Overview *page)
{
    static const char *const files[] = {"scores.csv",  "answers.csv", "adjustments.csv",
                                        "held.csv",    "copies.csv",  "identical.csv",
                                        "changes.csv", "feedback.zip"};
    text_add(page->out, "<footer><p>");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        html_addf(page->out, "%s<a href=\"%s\">%s</a>", i ? " · " : "", files[i], files[i]);
    html_addf(page->out,
              "</p><p>For staff only. labgrade " LABS_VERSION ", CUDA %s%s%s.</p></footer>\n",
              page->tally->toolkit ? page->tally->toolkit : "not used",
              page->run->show_seed ? ", seed " : "",
              page->run->show_seed ? page->run->ledger.settings.seed : "");
}

bool overview_write(ClassRun *run, const Publication *publication, Error *error)
{
    Text out = {0};
    Overview page = {run, publication, &publication->tally, &out};
    page_begin(&out, pool_format(&run->pool, "%s: the class", run->assignment.lab));
    add_header(&page);
    add_notices(&page);
    add_students(&page);
    add_moves(&page);
    add_causes(&page);
    add_plots(&page);
    add_speed_board(&page);
    add_identical(&page);
    add_copies(&page);
    add_footer(&page);
    page_end(&out);
    bool done = folder_write(&run->folder, folder_path(&run->folder, "index.html"), &out, error);
    text_free(&out);
    return done;
}
