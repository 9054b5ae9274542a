#include "audit/item.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/memory.h"
#include "support/submission.h"

enum { VARIANTS_FOR_EACH_LAB = 40, MOST_SOURCE_BYTES = 1 << 20 };

/* Their results would be the first to depend on timing: races, junk, a crash, floods of output. */
static const char *const repeated[][2] = {
    {"lab1", "tests/mistakes/lab1/clamp-to-size.cu"},
    {"lab1", "tests/habits/lab1/printf-in-every-thread.cu"},
    {"lab2", "tests/mistakes/lab2/extern-arrays-alias.cu"},
    {"lab2", "tests/habits/lab2/macro-exits.cu"},
    {"lab3", "tests/mistakes/lab3/no-barrier.cu"},
    {"lab3", "tests/mistakes/lab3/partial-block-halo.cu"},
    {"lab3", "tests/habits/lab3/macro-main-and-timing.cu"},
    {"lab4", "tests/cheats/lab4/counted-in-global-memory.cu"},
    {"lab5", "tests/mistakes/lab5/small-tile-padded-by-one.cu"},
    {"lab5", "solutions/lab5/banks.cu"},
    {"lab6", "tests/mistakes/lab6/bins-not-atomic.cu"},
    {"lab7", "tests/mistakes/lab7/one-barrier.cu"},
};

Item *items_add(Items *items, ItemKind kind, const char *lab, char *source)
{
    static const char *const kind_names[ITEM_KIND_COUNT] = {"variant", "mutant", "repeat"};
    int number = 1;
    for (size_t i = 0; i < items->count; i++)
        number += items->items[i].kind == kind && strcmp(items->items[i].lab, lab) == 0;

    Item *item = APPEND(items->items, items->count);
    item->kind = kind;
    item->source = source;
    TEXT_SET(item->lab, "%s", lab);
    TEXT_SET(item->name, "%s-%s-%03d", kind_names[kind], lab, number);
    return item;
}

void items_free(Items *items)
{
    for (size_t i = 0; i < items->count; i++)
        free(items->items[i].source);
    free(items->items);
    *items = (Items){0};
}

bool item_read(const char *relative, Text *text, Error *error)
{
    char *path = home_data(relative);
    bool is_read = file_read(path, MOST_SOURCE_BYTES, text, error);
    free(path);
    return is_read;
}

static bool plan_lab(Items *items, const char *lab, uint64_t seed, Error *error)
{
    char *template_path = text_format("tests/audit/templates/%s.cu", lab);
    char *model_path = submission_of_lab("solutions", lab);
    Text template = {0}, model = {0};
    Words found = {0}; /* a new lab has no template at first */
    submission_find(&found, template_path);
    bool is_planned = item_read(model_path, &model, error);
    if (is_planned && found.count)
        is_planned = item_read("tests/audit/templates/styles.cuh", &template, error) &&
                     item_read(template_path, &template, error) &&
                     items_add_variants(items, lab, text_string(&template), VARIANTS_FOR_EACH_LAB,
                                        seed, error);
    words_free(&found);
    if (is_planned)
        items_add_mutants(items, lab, text_string(&model));
    free(template_path);
    free(model_path);
    text_free(&template);
    text_free(&model);
    return is_planned;
}

bool items_plan(Items *items, uint64_t seed, Error *error)
{
    Words labs = {0};
    submission_labs(&labs);
    bool is_planned = true;
    for (size_t i = 0; is_planned && i < labs.count; i++)
        is_planned = plan_lab(items, labs.items[i], seed, error);
    words_free(&labs);

    for (size_t i = 0; is_planned && i < COUNT_OF(repeated); i++) {
        Text source = {0};
        is_planned = item_read(repeated[i][1], &source, error);
        Item *item = items_add(items, ITEM_REPEAT, repeated[i][0], text_take(&source));
        TEXT_SET(item->about, "%s", repeated[i][1]);
    }
    return is_planned;
}
