#include "cli/labgrade/screen.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum { BAR_COLUMNS = 30, STEPS_IN_A_LOG = 10 };

static double started_seconds;
static size_t steps_logged;
static bool is_bar_shown;

void progress_begin(const Tasks *tasks)
{
    started_seconds = clock_seconds();
    steps_logged = 0;
    progress_show(tasks);
}

static void print_count(size_t done, size_t count)
{
    fprintf(stderr, "%zu of %zu", done, count);
    if (!done || done == count)
        return;
    double left = (clock_seconds() - started_seconds) / (double)done * (double)(count - done);
    if (left < 90)
        fprintf(stderr, ", about %.0f s left", left < 1 ? 1 : left);
    else
        fprintf(stderr, ", about %.0f min left", left / 60);
}

void progress_show(const Tasks *tasks)
{
    size_t done = tasks->finished_count, count = tasks->count;
    if (count && isatty(STDERR_FILENO)) {
        fputs("\r[", stderr);
        for (size_t column = 0; column < BAR_COLUMNS; column++)
            fputc(column < BAR_COLUMNS * done / count ? '#' : '.', stderr);
        fputs("] ", stderr);
        print_count(done, count);
        fputs("\033[K", stderr);
        is_bar_shown = true;
    } else if (count >= STEPS_IN_A_LOG && STEPS_IN_A_LOG * done / count > steps_logged) {
        steps_logged = STEPS_IN_A_LOG * done / count;
        print_count(done, count);
        fputc('\n', stderr);
    }
}

void progress_end(void)
{
    if (is_bar_shown)
        fputs("\r\033[K", stderr);
    is_bar_shown = false;
}

enum { MOST_LINES_IN_A_LIST = 25 };

static void print_notices(const Notices *notices, NoticeKind kind)
{
    size_t count = notices_count(notices, kind), printed = 0;
    if (count)
        printf("\n%s (%zu)\n", notice_titles[kind], count);
    for (size_t i = 0; i < notices->count && printed < MOST_LINES_IN_A_LIST; i++) {
        const Notice *notice = &notices->items[i];
        if (notice->kind != kind)
            continue;
        printf("  %s%s%s\n", notice->student ? notice->student : "", notice->student ? ": " : "",
               notice->text);
        printed++;
    }
    if (printed < count)
        printf("  and %zu more, in index.html\n", count - printed);
    if (count && kind == NOTICE_HELD)
        puts("  " NOTICE_HOW_TO_RELEASE);
}

static void print_moves(const Publication *publication)
{
    size_t count = publication->moved_count;
    if (count)
        printf("\nScores that moved (%zu)\n", count);
    for (size_t i = 0; i < count && i < MOST_LINES_IN_A_LIST; i++) {
        const LedgerChange *move = &publication->moved[i];
        bool has_name = strcmp(move->id, move->name) != 0;
        printf("  %s%s%s: %s -> %s (%s)\n", move->id, has_name ? " " : "",
               has_name ? move->name : "", move->before, move->after, move->cause);
    }
    if (count > MOST_LINES_IN_A_LIST)
        printf("  and %zu more, in changes.csv\n", count - MOST_LINES_IN_A_LIST);
}

void summary_print(const ClassRun *run, const Publication *publication, const char *out)
{
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        print_notices(&run->notices, kind);
    print_moves(publication);
    const size_t *counts = publication->tally.by_status;
    printf("\n%zu graded, %zu not graded, %zu absent, %zu excused.\n", counts[STATUS_GRADED],
           counts[STATUS_NOT_GRADED], counts[STATUS_ABSENT], counts[STATUS_EXCUSED]);
    const UploadPlan *upload = &publication->upload;
    Text line = {0};
    text_add_printable(&line, upload->explanation, strlen(upload->explanation));
    if (upload->file)
        printf("%s/%s holds %s.\n", out, upload->file, text_string(&line));
    else
        printf("No upload file: %s.\n", text_string(&line));
    text_free(&line);
    printf("Start at %s/index.html\n", out);
}
