#include "support/submission.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"

void submission_find(Words *paths, const char *pattern)
{
    char *whole = home_data(pattern);
    size_t root_length = strlen(whole) - strlen(pattern);
    glob_t found = {0};
    if (glob(whole, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            WORDS_ADD(paths, found.gl_pathv[i] + root_length);
    globfree(&found);
    free(whole);
}

void submission_labs(Words *names)
{
    Words folders = {0};
    submission_find(&folders, "labs/lab*");
    for (size_t i = 0; i < folders.count; i++)
        WORDS_ADD(names, file_base_name(folders.items[i]));
    words_free(&folders);
}

char *submission_of_lab(const char *folder, const char *lab)
{
    char *pattern = text_format("labs/%s/*.cu", lab);
    Words sources = {0};
    submission_find(&sources, pattern);
    char *path =
        text_format("%s/%s/%s", folder, lab, sources.count ? file_base_name(sources.items[0]) : "");
    words_free(&sources);
    free(pattern);
    return path;
}

bool submission_lists(const char *ids, const char *id)
{
    Words list = {0};
    words_split(&list, ids, " ");
    bool is_listed = words_contain(&list, id);
    words_free(&list);
    return is_listed;
}

void submission_losses(const Result *result, const char *excused, Text *losses)
{
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        bool is_waiting = check->status == CHECK_PENDING && !check->blocked;
        if (check->score < check->max_score && !is_waiting && !submission_lists(excused, check->id))
            text_addf(losses, "  %s: %g of %g, %s\n", check->id, check->score, check->max_score,
                      check->detail);
    }
}
