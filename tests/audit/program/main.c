/* main.c: the fairness audit. Judges the items side by side, and prints failures and totals. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "audit/judge.h"
#include "base/exit_status.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/words.h"
#include "cli/options.h"

enum { MOST_JOBS = 256 };

static const char usage[] =
    "Usage: audit [--only 'NAME ...'] [--seed N] [--jobs N] [--out FOLDER] [--list]\n"
    "A name is an item's, or its start: mutant-lab3-017, mutant-lab3, variant.\n";

#define AS_ROW(name, fails, words) {fails, words},
static const struct {
    bool fails;
    const char *words;
} verdicts[VERDICT_COUNT] = {VERDICT_TABLE(AS_ROW)};

typedef struct {
    const char *only, *folder;
    uint64_t seed, jobs;
    bool wants_list, wants_help;
} Settings;

typedef struct {
    Judge judge;
    const Item **chosen;
    size_t count;
    pthread_mutex_t lock; /* over the rest, and the output */
    size_t next, done;
    size_t totals[VERDICT_COUNT];
} Audit;

static bool read_settings(int count, char **words, Settings *settings, Error *error)
{
    const char *seed = "1", *jobs = NULL;
    *settings = (Settings){.only = "", .folder = "audit-files"};
    settings->jobs = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    const Option table[] = {
        {"--only", .value = &settings->only},
        {"--out", .value = &settings->folder},
        {"--seed", .value = &seed},
        {"--jobs", .value = &jobs},
        {"--list", .flag = &settings->wants_list},
        {0},
    };
    Operands operands;
    if (!options_parse(count, words, table, 0, &operands, error))
        return false;
    settings->wants_help = operands.help != NULL;
    return options_number("--seed", seed, 0, UINT32_MAX, &settings->seed, error) &&
           (!jobs || options_number("--jobs", jobs, 1, MOST_JOBS, &settings->jobs, error));
}

static bool choose_named(Audit *audit, const Items *items, const char *name, Error *error)
{
    size_t before = audit->count;
    for (size_t i = 0; i < items->count; i++)
        if (text_starts_with(items->items[i].name, name))
            *APPEND(audit->chosen, audit->count) = &items->items[i];
    return audit->count > before || FAIL(error, "no item's name starts with '%s'", name);
}

static bool choose(Audit *audit, const Items *items, const char *only, Error *error)
{
    Words names = {0};
    words_split(&names, only, " ,");
    bool are_known = names.count > 0 || choose_named(audit, items, "", error);
    for (size_t i = 0; are_known && i < names.count; i++)
        are_known = choose_named(audit, items, names.items[i], error);
    words_free(&names);
    return are_known;
}

static void record(Audit *audit, const Item *item, Verdict verdict, const char *why)
{
    audit->totals[verdict]++;
    audit->done++;
    if (verdicts[verdict].fails)
        printf("FAILED %s (%s)\n  %s\n%s", item->name, verdicts[verdict].words, item->about, why);
    fflush(stdout);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "%zu of %zu\r", audit->done, audit->count);
}

static void *work(void *context)
{
    Audit *audit = context;
    pthread_mutex_lock(&audit->lock);
    while (audit->next < audit->count) {
        const Item *item = audit->chosen[audit->next++];
        pthread_mutex_unlock(&audit->lock);
        Text why = {0};
        Verdict verdict = judge_item(&audit->judge, item, &why);
        pthread_mutex_lock(&audit->lock);
        record(audit, item, verdict, text_string(&why));
        text_free(&why);
    }
    pthread_mutex_unlock(&audit->lock);
    return NULL;
}

static void judge_all(Audit *audit, uint64_t jobs)
{
    pthread_t others[MOST_JOBS];
    size_t started = 0;
    while (started + 1 < jobs && started < COUNT_OF(others) &&
           pthread_create(&others[started], NULL, work, audit) == 0)
        started++;
    work(audit);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

static int summarise(const Audit *audit)
{
    int status = EXIT_SUCCESS;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (audit->totals[verdict] == 0)
            continue;
        printf("%5zu %s\n", audit->totals[verdict], verdicts[verdict].words);
        if (verdicts[verdict].fails)
            status = EXIT_FAILURE;
    }
    printf("The audit %s. Each file, screen and result is in %s.\n",
           status == EXIT_SUCCESS ? "passes" : "FAILS", audit->judge.folder);
    return status;
}

static int run(Audit *audit, const Settings *settings)
{
    Error error;
    Text equivalents = {0};
    bool is_ready = item_read("tests/audit/equivalent.txt", &equivalents, &error) &&
                    file_make_folders(settings->folder, &error);
    audit->judge = (Judge){.folder = settings->folder,
                           .seed = settings->seed,
                           .equivalents = text_string(&equivalents)};
    for (size_t i = 0; is_ready && i < audit->count; i++)
        is_ready = judge_prepare(&audit->judge, audit->chosen[i], &error);
    if (is_ready)
        judge_all(audit, settings->jobs);
    free(audit->judge.models);
    text_free(&equivalents);
    return is_ready ? summarise(audit) : options_complain(EXIT_NOT_GRADED, &error);
}

static int list(const Audit *audit)
{
    for (size_t i = 0; i < audit->count; i++)
        printf("%-17s %s\n", audit->chosen[i]->name, audit->chosen[i]->about);
    return EXIT_SUCCESS;
}

int main(int count, char **words)
{
    Settings settings;
    Error error;
    if (!read_settings(count - 1, words + 1, &settings, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    if (settings.wants_help)
        return fputs(usage, stdout) < 0;

    Items items = {0};
    Audit audit = {.lock = PTHREAD_MUTEX_INITIALIZER};
    int status;
    if (!items_plan(&items, settings.seed, &error))
        status = options_complain(EXIT_NOT_GRADED, &error);
    else if (!choose(&audit, &items, settings.only, &error))
        status = options_complain(EXIT_WRONG_CALL, &error);
    else
        status = settings.wants_list ? list(&audit) : run(&audit, &settings);
    free(audit.chosen);
    items_free(&items);
    return status;
}
