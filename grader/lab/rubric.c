#include "lab/rubric.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lab/edition.h"
#include "lab/marking.h"
#include "report/json.h"

/* The caller frees it. */
static char *goal_of(const Check *check)
{
    Text goal = {0};
    const Scale *scale = &check->scale;
    if (scale->unit)
        text_addf(&goal, "All points up to %g %s, none from %g. ", scale->full, scale->unit,
                  scale->none);
    if (check->timed_on)
        text_addf(&goal,
                  "All points within %g times the model answer's time on a GPU, none from %g. ",
                  CALIBRATION_SLACK, 2 * CALIBRATION_SLACK);
    text_add(&goal, check->goal);
    if (check->timed_on)
        text_add(&goal, " Needs no race or bad access at that size.");
    if (check->score == score_soundness)
        text_add(&goal, " Needs half of the cases right.");
    return text_take(&goal);
}

static double total_of(const Lab *lab, const Course *course)
{
    double total = 0;
    for (const Check *check = lab->checks; check->id; check++)
        total += course_includes(course, check) ? course_points(course, check) : 0;
    return total;
}

static const char *const gate =
    "A count or a time earns points only if the output is right on the case that measures it.";

/* Says whose questions follow. It adds nothing where all students have the same. */
static bool add_whose(Text *out, const Course *course, const Quiz *quiz)
{
    if (*quiz->student.text)
        text_addf(out, "The questions of %s:", quiz->student.text);
    else if (*course_salt(course->salt))
        text_add(out, "The numbers below are only examples. Yours are in your file, once you have "
                      "run: make questions");
    return out->length > 0;
}

void rubric_text(const Lab *lab, const Course *course, const Quiz *quiz, const Terminal *terminal)
{
    terminal_print(terminal, STYLE_BOLD, "%s: %s (%s.cu), %g points\n\n", lab->name, lab->title,
                   lab->stem, total_of(lab, course));
    for (const Check *check = lab->checks; check->id; check++) {
        if (!course_includes(course, check))
            continue;
        char *goal = goal_of(check);
        terminal_print(terminal, STYLE_BOLD, "  %-15s %4g  %s. ", check->id,
                       course_points(course, check), check->title);
        terminal_wrap(terminal, STYLE_PLAIN, 24, goal);
        free(goal);
    }
    text_addf(terminal->out, "\n%s\n\n", gate);
    Text whose = {0};
    if (add_whose(&whose, course, quiz))
        text_addf(terminal->out, "%s\n\n", text_string(&whose));
    text_free(&whose);
    for (int i = 0; i < quiz->questions.count; i++) {
        terminal_print(terminal, STYLE_BOLD, "  Q%d  %s", i + 1,
                       quiz->questions.items[i].written ? "(written, for your instructor) " : "");
        terminal_wrap(terminal, STYLE_PLAIN, 6, quiz_ask(quiz, i, NULL).text);
    }
}

static void add_markdown_text(Text *out, const char *text)
{
    for (; *text; text++)
        text_addf(out, "%s%c", strchr("\\`*_[]<>|", *text) ? "\\" : "", *text);
}

void rubric_markdown(const Lab *lab, const Course *course, const Quiz *quiz, Text *out)
{
    text_add(out, "| Check | Points | Goal |\n|:-----|--:|:--------------|\n");
    for (const Check *check = lab->checks; check->id; check++) {
        if (!course_includes(course, check))
            continue;
        char *goal = goal_of(check);
        text_addf(out, "| %s (`%s`) | %g | ", check->title, check->id,
                  course_points(course, check));
        add_markdown_text(out, goal);
        text_add(out, " |\n");
        free(goal);
    }
    text_addf(out, "| **Total** | **%g** | %s |\n\n", total_of(lab, course), gate);
    Text whose = {0};
    if (add_whose(&whose, course, quiz)) {
        add_markdown_text(out, text_string(&whose));
        text_add(out, "\n\n");
    }
    text_free(&whose);
    for (int i = 0; i < quiz->questions.count; i++) {
        text_addf(out, "- **Q%d**%s ", i + 1, quiz->questions.items[i].written ? " (written)" : "");
        add_markdown_text(out, quiz_ask(quiz, i, NULL).text);
        text_add(out, "\n");
    }
}

static void put_check(Json *json, const Course *course, const Check *check)
{
    char *goal = goal_of(check);
    json_begin_object(json, NULL);
    json_put_string(json, "id", check->id);
    json_put_string(json, "title", check->title);
    json_put_number(json, "max_score", course_points(course, check));
    json_put_boolean(json, "speed", check->timed_on != NULL);
    json_put_string(json, "goal", goal);
    json_end(json);
    free(goal);
}

static void put_question(Json *json, const Quiz *quiz, int index)
{
    char id[16];
    TEXT_SET(id, "Q%d", index + 1);
    json_begin_object(json, NULL);
    json_put_string(json, "id", id);
    json_put_string(json, "text", quiz_ask(quiz, index, NULL).text);
    json_put_boolean(json, "written", quiz->questions.items[index].written != NULL);
    json_end(json);
}

void rubric_json(const Lab *lab, const Course *course, const Quiz *quiz,
                 const Calibration *calibration, Text *out)
{
    char file[64], stamp[17];
    TEXT_SET(file, "%s.cu", lab->stem);
    TEXT_SET(stamp, "%016" PRIx64, edition_hash(lab, course, calibration));
    Json json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_count(&json, "format", RESULT_FORMAT);
    json_put_string(&json, "lab", lab->name);
    json_put_string(&json, "title", lab->title);
    json_put_string(&json, "file", file);
    json_put_number(&json, "total", total_of(lab, course));
    json_begin_array(&json, "checks");
    for (const Check *check = lab->checks; check->id; check++)
        if (course_includes(course, check))
            put_check(&json, course, check);
    json_end(&json);
    json_begin_array(&json, "questions");
    for (int i = 0; i < quiz->questions.count; i++)
        put_question(&json, quiz, i);
    json_end(&json);
    json_put_string(&json, "student", quiz->student.text);
    json_put_boolean(&json, "expects_student", *course_salt(course->salt) != '\0');
    json_put_string(&json, "keys", course->hides_keys ? "staff" : "kit");
    json_put_string(&json, "stamp", stamp);
    json_put_string(&json, "toolkit", course->toolkit);
    json_begin_object(&json, "stems");
    size_t count;
    const Lab *const *labs = lab_all(&count);
    for (size_t i = 0; i < count; i++)
        json_put_string(&json, labs[i]->name, labs[i]->stem);
    json_end(&json);
    json_end(&json);
}
