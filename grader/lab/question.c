#include "lab/question.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int remember(Asking *asking, const char *name, int value)
{
    assert(asking->number_count < ASKING_MOST_NUMBERS);
    asking->numbers[asking->number_count].name = name;
    asking->numbers[asking->number_count++].value = value;
    return value;
}

int ask_between(Asking *asking, const char *name, int usual, int low, int high, int step)
{
    if (!asking->is_own)
        return remember(asking, name, usual);
    assert(step > 0 && low <= high);
    return remember(asking, name,
                    low + step * random_between(&asking->random, 0, (high - low) / step));
}

int ask_among(Asking *asking, const char *name, int usual, const int *choices, int count)
{
    return remember(asking, name,
                    asking->is_own ? choices[random_between(&asking->random, 0, count - 1)]
                                   : usual);
}

void ask_text(Asking *asking, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vfit(asking->text, sizeof asking->text, format, arguments);
    va_end(arguments);
}

bool ask_is_own(const Asking *asking)
{
    return asking->is_own;
}

Case *ask_case(Asking *asking)
{
    return &asking->test;
}

int asked(const Asking *asking, const char *name)
{
    for (int i = 0; i < asking->number_count; i++)
        if (strcmp(asking->numbers[i].name, name) == 0)
            return asking->numbers[i].value;
    abort(); /* a slip in the lab's keys.c, which grading its model answer finds */
}

static Questions *known;
static size_t known_count;

static Questions *find(const char *lab)
{
    for (size_t i = 0; i < known_count; i++)
        if (strcmp(known[i].lab, lab) == 0)
            return &known[i];
    return NULL;
}

static Questions *find_or_add(const char *lab)
{
    Questions *questions = find(lab);
    if (!questions) {
        questions = APPEND(known, known_count);
        questions->lab = lab;
    }
    return questions;
}

void questions_register(const char *lab, const Question *questions)
{
    Questions *all = find_or_add(lab);
    all->items = questions;
    for (all->count = 0; questions->ask || questions->written; questions++)
        all->count++;
}

void questions_register_key(const char *lab, Key *key)
{
    find_or_add(lab)->key = key;
}

Questions questions_of(const char *lab)
{
    const Questions *questions = find(lab);
    return questions ? *questions : (Questions){.lab = lab};
}
