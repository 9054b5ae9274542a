#include "report/reports.h"

#include <stdlib.h>
#include <string.h>

#include "report/json.h"

static void write_test(Json *json, const CheckResult *check, bool is_secret)
{
    const bool is_measured = check->status != CHECK_PENDING && check->status != CHECK_NOT_GRADED;
    char *name = is_measured ? text_format("%s (%s)", check->title, check->id)
                             : text_format("%s (%s): %g points, not measured here", check->title,
                                           check->id, check->max_score);
    json_begin_object(json, NULL);
    json_one_line(json);
    json_put_string(json, "name", name);
    if (is_measured) {
        json_put_number(json, "score", check->score);
        json_put_number(json, "max_score", check->max_score);
        json_put_string(json, "status", check->status == CHECK_PASSED ? "passed" : "failed");
    }
    json_put_string(json, "output", check->detail);
    if (is_secret)
        json_put_string(json, "visibility", "after_published");
    json_end(json);
    free(name);
}

static void write_points(Json *json, const Result *result, const char *secret)
{
    json_put_number(json, "score", result_totals(result).score);
    json_begin_array(json, "tests");
    for (size_t i = 0; i < result->check_count; i++)
        write_test(json, &result->checks[i], secret && strcmp(result->checks[i].id, secret) == 0);
    json_end(json);
}

void gradescope_report(const Result *result, const char *screen, const char *secret, Text *out)
{
    Text output = {0};
    if (!result_is_graded(result))
        text_addf(&output, "NOT GRADED. This is not a zero: please tell the course staff.\n%s\n\n",
                  result->not_graded_reason);
    text_add(&output, screen);

    Json json = {.out = out};
    json_begin_object(&json, NULL);
    /* The default format is HTML, which would swallow kernel<<<grid, block>>>. */
    json_put_string(&json, "output_format", "text");
    json_put_string(&json, "output", text_string(&output));
    json_put_string(&json, "stdout_visibility", "hidden");
    if (result_is_graded(result))
        write_points(&json, result, secret);
    json_end(&json);
    text_free(&output);
}
