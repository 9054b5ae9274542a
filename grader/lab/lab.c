#include "lab/lab.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/home.h"
#include "base/memory.h"

static_assert(FINDING_COUNT <= 64, "FINDING_BIT needs a bit for each finding");

static const Lab **known;
static size_t lab_count;

void lab_register(const Lab *lab)
{
    *APPEND(known, lab_count) = lab;
    for (size_t at = lab_count - 1; at > 0 && strverscmp(known[at - 1]->name, lab->name) > 0;
         at--) {
        known[at] = known[at - 1];
        known[at - 1] = lab;
    }
}

const Lab *const *lab_all(size_t *count)
{
    *count = lab_count;
    return known;
}

const Lab *lab_find(const char *name)
{
    for (size_t i = 0; i < lab_count; i++)
        if (strcmp(known[i]->name, name) == 0)
            return known[i];
    return NULL;
}

const Check *lab_find_check(const Lab *lab, const char *id)
{
    for (const Check *check = lab->checks; check->id; check++)
        if (strcmp(check->id, id) == 0)
            return check;
    return NULL;
}

char *lab_path(const Lab *lab, const char *suffix)
{
    char *relative = text_format("labs/%s/%s%s", lab->name, lab->stem, suffix);
    char *path = home_data(relative);
    free(relative);
    return path;
}

const char *lab_hint(const Lab *lab, FindingId id, const Entry *entry)
{
    for (const Hint *hint = lab->hints; hint && hint->text; hint++)
        if (hint->id == id && (!hint->entry || hint->entry == entry))
            return hint->text;
    return NULL;
}

void plan_add(Plan *plan, Case test)
{
    *APPEND(plan->cases, plan->count) = test;
}

void plan_add_all(Plan *plan, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        plan_add(plan, cases[i]);
}

int plan_draw(Plan *plan, int low, int high)
{
    return random_between(&plan->random, low, high);
}
