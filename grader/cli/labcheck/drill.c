/* drill.c: `labcheck drill [TOPIC]`, which asks for predictions until the student stops.
 *
 * Each topic has a standing, which a right answer raises by one and a wrong one lowers. Every two
 * points are a level. The standings are kept between runs, in the user's state folder. */
#include "drill/drill.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/settings.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/answer_value.h"
#include "report/terminal_style.h"

enum { POINTS_PER_LEVEL = 2, BEST_STANDING = POINTS_PER_LEVEL * DRILL_LEVELS };

typedef struct {
    const DrillTopic *topic;     /* NULL: all in turn */
    uint64_t level, count, seed; /* the first two are 0 unless they were given */
    DrillSettings settings;
    int standings[DRILL_TOPICS];
    char *path; /* of the standings; NULL if the user has no home */
    int asked, right;
    Text screen;
} Practice;

static const char usage[] =
    "Usage: labcheck drill [TOPIC] [OPTION...]\n"
    "\n"
    "Makes up a small kernel, asks for a prediction, and shows what the simulator counts. TOPIC\n"
    "is a name from --list or a lab's number. Without one, the topics of your labs take turns.\n"
    "\n";

static char *standings_path(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return text_format("%s/cuda-memory-labs/drill.conf", state);
    return home && *home == '/' ? text_format("%s/.local/state/cuda-memory-labs/drill.conf", home)
                                : NULL;
}

static bool take_standing(void *standings, const Setting *setting, Error *error)
{
    const DrillTopic *topic = drill_find_topic(setting->key, error);
    double standing;
    if (topic && setting_number(setting, BEST_STANDING, &standing, error))
        ((int *)standings)[topic - drill_topics] = (int)standing;
    return true;
}

/* Practice goes on where they cannot be kept. */
static void save_standings(const Practice *practice)
{
    if (!practice->path)
        return;
    Text text = {0};
    for (int i = 0; i < DRILL_TOPICS; i++)
        text_addf(&text, "%s = %d\n", drill_topics[i].name, practice->standings[i]);
    char *folder = file_folder_of(practice->path, 1);
    Error ignored;
    if (file_make_folders(folder, &ignored))
        file_write(practice->path, text.data, text.length, &ignored);
    free(folder);
    text_free(&text);
}

static int level_of(int standing)
{
    return standing < BEST_STANDING ? 1 + standing / POINTS_PER_LEVEL : DRILL_LEVELS;
}

/* The weakest of those whose lab is here. Once all are mastered, any of them. */
static const DrillTopic *next_topic(const Practice *practice, Random *random)
{
    int weakest = 0, present[DRILL_TOPICS] = {0}, count = 0;
    for (int i = 0; i < DRILL_TOPICS; i++) {
        if (!lab_find(drill_topics[i].lab))
            continue;
        if (!count || practice->standings[i] < practice->standings[weakest])
            weakest = i;
        present[count++] = i;
    }
    if (count && practice->standings[weakest] == BEST_STANDING)
        weakest = present[random_between(random, 0, count - 1)];
    return &drill_topics[weakest];
}

static void list_topics(Practice *practice)
{
    for (int i = 0; i < DRILL_TOPICS; i++)
        text_addf(&practice->screen, "%s  %-11s level %d  %s\n", drill_topics[i].lab,
                  drill_topics[i].name, level_of(practice->standings[i]), drill_topics[i].summary);
}

typedef enum { REPLY_NUMBER, REPLY_PASS, REPLY_STOP } Reply;

static Reply read_reply(Practice *practice, const Drill *drill, double *number)
{
    char *line = NULL;
    size_t capacity = 0;
    Reply reply = REPLY_STOP;
    Error ignored; /* then nobody is reading */
    text_add(&practice->screen, "Your answer (? shows it, q stops): ");
    while (deliver(&practice->screen, "-", &ignored) && getline(&line, &capacity, stdin) > 0) {
        const char *typed = text_trim(line);
        if (strcasecmp(typed, "q") == 0 || strcasecmp(typed, "quit") == 0)
            break;
        *number = strcasecmp(typed, "none") == 0
                      ? 0
                      : answer_value(typed, drill->question, drill->answer);
        if (strcmp(typed, "?") == 0 || !isnan(*number)) {
            reply = isnan(*number) ? REPLY_PASS : REPLY_NUMBER;
            break;
        }
        text_add(&practice->screen, "Type one number, or a calculation such as 4 * 8: ");
    }
    if (!isatty(STDIN_FILENO) || feof(stdin)) /* no line end was echoed */
        text_add(&practice->screen, "\n");
    free(line);
    return reply;
}

/* A level that the student chose says nothing about their standing. */
static void record(Practice *practice, const Drill *drill, bool is_right, const Terminal *terminal)
{
    int *standing = &practice->standings[drill->topic - drill_topics];
    practice->asked++;
    practice->right += is_right;
    if (practice->level)
        return;
    *standing += is_right ? *standing < BEST_STANDING : -(*standing > 0);
    save_standings(practice);
    if (level_of(*standing) != drill->level)
        terminal_print(terminal, STYLE_BOLD, "\nYou are %s level %d of %s.\n",
                       is_right ? "up to" : "back at", level_of(*standing), drill->topic->name);
}

/* False if the student stops. */
static bool ask(Practice *practice, const Drill *drill)
{
    const Terminal terminal = {&practice->screen, practice->settings.colour};
    terminal_print(&terminal, STYLE_BOLD, "%s== %s, level %d of %d ==", practice->asked ? "\n" : "",
                   drill->topic->name, drill->level, DRILL_LEVELS);
    text_addf(terminal.out, "\n\n%s\n", text_string(&drill->listing));
    terminal_wrap(&terminal, STYLE_PLAIN, 0, drill->question);
    double number = NAN;
    Reply reply = read_reply(practice, drill, &number);
    if (reply == REPLY_STOP)
        return false;
    bool is_right = number == drill->answer;
    text_add(terminal.out, "\n");
    if (is_right)
        terminal_print(&terminal, STYLE_GOOD, "Right. ");
    else if (reply == REPLY_NUMBER)
        terminal_print(&terminal, STYLE_BAD, "Not %.10g. ", number);
    text_addf(terminal.out, "The simulator says %d.\n\n%s", drill->answer,
              text_string(&drill->picture));
    record(practice, drill, is_right, &terminal);
    return true;
}

static bool practise(Practice *practice, Error *error)
{
    Random random = {practice->seed};
    bool done = true, goes_on = true;
    while (done && goes_on && (!practice->count || (uint64_t)practice->asked < practice->count)) {
        Drill drill = {.topic = practice->topic ? practice->topic : next_topic(practice, &random)};
        drill.level = practice->level ? (int)practice->level
                                      : level_of(practice->standings[drill.topic - drill_topics]);
        drill.random.state = random_next(&random);
        done = deliver(&practice->screen, "-", error) &&
               drills_make(&drill, 1, &practice->settings, error);
        goes_on = done && ask(practice, &drill);
        drill_free(&drill);
    }
    if (practice->asked)
        text_addf(&practice->screen, "\n%d of %d right.\n", practice->right, practice->asked);
    return done;
}

static bool read_call(int count, char **words, Practice *practice, bool *lists, bool *helps,
                      Error *error)
{
    const char *level = NULL, *how_many = NULL, *seed = NULL, *course_path = NULL;
    /* clang-format off */
    const Option table[] = {
        {"--list", NULL, NULL, "Lists the topics, with your level in each.", .flag = lists},
        {"--level", "N", "LEVEL=", "Stays at this level, from 1 to 3, and leaves yours as it is.",
         .value = &level},
        {"--count", "N", "COUNT=", "Stops after this many questions.", .value = &how_many},
        {"--seed", "N", "SEED=", "With a topic and a level, gives the same kernels again.",
         .value = &seed},
        {"--course", "FILE", "COURSE=", "Takes the architecture from these course settings.",
         .value = &course_path},
        {0},
    };
    /* clang-format on */
    Operands operands;
    if (!options_parse(count, words, table, 1, &operands, error))
        return false;
    *helps = operands.help != NULL;
    if (*helps) {
        options_print_help(operands.help, usage, table, "");
        return true;
    }
    practice->settings = (DrillSettings){.jobs = 1, .colour = terminal_wants_colour(STDOUT_FILENO)};
    bool is_read = course_read_architecture(course_path, &practice->settings.architecture, error);
    practice->seed = (uint64_t)time(NULL) << 24 ^ (uint64_t)getpid();
    if (is_read && operands.count)
        practice->topic = drill_find_topic(operands.items[0], error);
    return is_read && (!operands.count || practice->topic) &&
           (!level || options_number("--level", level, 1, DRILL_LEVELS, &practice->level, error)) &&
           (!how_many || options_number("--count", how_many, 1, 1000, &practice->count, error)) &&
           (!seed || options_number("--seed", seed, 0, UINT64_MAX, &practice->seed, error));
}

int command_drill(int count, char **words)
{
    Practice practice = {0};
    bool lists = false, helps = false;
    Error error, ignored; /* with no standings to read, each topic starts at its first level */
    if (!read_call(count, words, &practice, &lists, &helps, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    if (helps)
        return 0;
    practice.path = standings_path();
    if (practice.path)
        settings_read(practice.path, take_standing, practice.standings, &ignored);
    if (lists)
        list_topics(&practice);
    bool done = lists || practise(&practice, &error);
    done = deliver(&practice.screen, "-", done ? &error : &ignored) && done;
    free(practice.path);
    return done ? 0 : options_complain(EXIT_NOT_GRADED, &error);
}
