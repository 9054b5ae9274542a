/* test_verdicts.c: whole programs, right and wrong, and what `labcheck run` has to say of each.
 *
 * Comments in tests/run/verdicts/ say it. Any finding that they do not name fails the test,
 * except for advice on speed.
 *
 *     // error: FINDING, // warning: FINDING    this line gets it
 *     // no advice                              not even that is given
 *     // says: TEXT                             a message or a hint holds the text
 *     // prints: TEXT                           the output holds it
 *     // ends as: STATUS                        in place of "succeeded", or "failed" after an error
 */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <glob.h>
#include <jansson.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/shell.h"

typedef struct {
    char name[64];
} Sample;

static void release_samples(struct criterion_test_params *parameters)
{
    cr_free(parameters->params);
}

/* The sanitizers get those whose names start with a capital, which between them use every part. */
ParameterizedTestParameters(verdicts, are_as_the_comments_say)
{
    glob_t found;
    glob(TESTS_SANITIZED ? "tests/run/verdicts/[[:upper:]]*.cu" : "tests/run/verdicts/*.cu", 0,
         NULL, &found);
    size_t count = found.gl_pathc;
    Sample *samples = cr_calloc(count, sizeof *samples);
    for (size_t i = 0; i < count; i++)
        TEXT_SET(samples[i].name, "%s", file_base_name(found.gl_pathv[i]));
    globfree(&found);
    return cr_make_param_array(Sample, samples, count, release_samples);
}

static const char *field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool is_advice(const json_t *finding)
{
    return strstr("bank-conflict uncoalesced local-memory single-thread contended-atomics",
                  field(finding, "id"));
}

static const char *after(const char *line, const char *mark)
{
    return strstr(line, mark) ? strstr(line, mark) + strlen(mark) : NULL;
}

ParameterizedTest(Sample *sample, verdicts, are_as_the_comments_say)
{
    ShellResult run =
        shell_run("$LABCHECK run --json $SCRATCH/run.json tests/run/verdicts/%s", sample->name);
    json_t *result = json_load_file(scratch_path("run.json"), 0, NULL), *finding;
    cr_assert_not_null(result, "%s", run.err);
    char *source = memory_string(shell_run("cat tests/run/verdicts/%s", sample->name).out),
         *rest = source;
    Text found = {0}, said = {0};
    size_t index, named = 0, counted = 0;
    json_array_foreach(json_object_get(result, "findings"), index, finding)
    {
        text_addf(&found, "[%d %s: %s]", (int)json_integer_value(json_object_get(finding, "line")),
                  field(finding, "severity"), field(finding, "id"));
        counted += !is_advice(finding) || strstr(source, field(finding, "id")) ||
                   strstr(source, "// no advice");
        text_addf(&said, "%s %s\n", field(finding, "message"), field(finding, "hint"));
    }
    const char *status = strstr(source, "// error: ") ? "failed" : "succeeded";
    for (int number = 1; rest; number++) {
        const char *line = strsep(&rest, "\n");
        if (after(line, "// error: ") || after(line, "// warning: ")) {
            char *wanted = text_format("[%d %s]", number, after(line, "// "));
            cr_expect(strstr(text_string(&found), wanted), "no %s in\n%s", wanted, run.err);
            free(wanted);
            named++;
        }
        if (after(line, "// says: "))
            expect_contains(text_string(&said), after(line, "// says: "));
        if (after(line, "// prints: "))
            expect_contains(run.out, after(line, "// prints: "));
        status = after(line, "// ends as: ") ? after(line, "// ends as: ") : status;
    }
    cr_expect_eq(counted, named, "%zu findings, not %zu, in\n%s", counted, named, run.err);
    cr_expect_str_eq(field(result, "status"), status, "not %s:\n%s", status, run.err);
    cr_expect_eq(run.status, strcmp(status, "succeeded") == 0 ? 0
                             : strcmp(status, "failed") == 0  ? 1
                                                              : 3);
    free(source);
    text_free(&found);
    text_free(&said);
    json_decref(result);
}
