#include "lab/own_case.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/words.h"
#include "lab/problem.h"

enum { MOST_WORK = 50000000, MOST_BYTES = 64 << 20, MOST_SAMPLED_BYTES = 1 << 30 };
/* Beyond these, the counting values or the random ones would add up to more than a float holds. */
enum { MOST_COUNTING_CELLS = 1024, WIDEST_WHOLE_ROW = 60000 };

static const Size *end_of_sizes(const OwnCase *form)
{
    const Size *size = form->sizes;
    while (size < form->sizes + OWN_CASE_MOST_SIZES && size->name)
        size++;
    return size;
}

int *own_case_field(Case *test, const Size *size)
{
    return size->field == CASE_WIDTH    ? &test->width
           : size->field == CASE_HEIGHT ? &test->height
                                        : &test->parameter;
}

static const OwnCase *form_named(const Lab *lab, const char *name)
{
    for (const OwnCase *form = lab->own_cases; form && form->usual.entry; form++)
        if (strcmp(form->usual.entry->name, name) == 0)
            return form;
    return NULL;
}

static bool has_height(const OwnCase *form)
{
    return form->sizes[1].name && form->sizes[1].field == CASE_HEIGHT;
}

void own_case_describe(Text *out, const Lab *lab, const Case *test)
{
    const OwnCase *form = form_named(lab, test->entry->name);
    Case sizes = *test;
    if (!form)
        return;
    if (lab->own_cases[1].usual.entry)
        text_addf(out, "%s,", test->entry->name);
    for (const Size *size = form->sizes; size < end_of_sizes(form); size++) {
        if (has_height(form) && size->field != CASE_PARAMETER)
            text_addf(out, "%s%d", size->field == CASE_HEIGHT ? "x" : "",
                      *own_case_field(&sizes, size));
        else
            text_addf(out, "%s%s=%d", size == form->sizes ? "" : ",", size->name,
                      *own_case_field(&sizes, size));
    }
}

/* Cuts the text into names and numbers. The x of "9x1" is a name too. */
static Words read_words(const char *text)
{
    Words words = {0};
    for (const char *at = text; *(at += strspn(at, ", \t="));) {
        size_t length = *at == '-';
        if (isdigit((unsigned char)at[length]))
            length += strspn(at + length, "0123456789");
        else if (strchr("xX*", *at))
            length = 1;
        else if (text_starts_with(at, "×"))
            length = strlen("×");
        else
            length = strcspn(at, ", \t=0123456789");
        Text word = {0};
        text_add_printable(&word, at, length);
        WORDS_ADD(&words, text_string(&word));
        text_free(&word);
        at += length;
    }
    return words;
}

static bool is_number(const char *word)
{
    return word && isdigit((unsigned char)word[*word == '-']);
}

static bool is_times(const char *word)
{
    return strcmp(word, "×") == 0 || strchr("xX*", *word);
}

/* `before` is the size that was given last, if any. */
static const Size *size_named(const OwnCase *form, const char *word, const Size *before)
{
    if (is_times(word) && before == &form->sizes[1] && form->sizes[2].name)
        return &form->sizes[2];
    if (is_times(word))
        return has_height(form) ? &form->sizes[1] : NULL;
    for (const Size *size = form->sizes; size < end_of_sizes(form); size++)
        if (text_starts_with(size->name, word))
            return size;
    return NULL;
}

static bool read_sizes(const OwnCase *form, const Words *words, Case *test, Error *error)
{
    bool is_given[OWN_CASE_MOST_SIZES] = {0};
    const Size *size = NULL;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (strcmp(word, "random") == 0)
            test->data = DATA_WHOLE;
        if (strcmp(word, "random") == 0 || strcmp(word, test->entry->name) == 0)
            continue;
        size = is_number(word) ? form->sizes : size_named(form, word, size);
        if (*word == '.')
            return FAIL(error, "sizes are whole numbers");
        if (!size)
            return FAIL(error, "%s has no size '%.40s'", test->entry->name,
                        is_times(word) ? "height" : word);
        const char *number = is_number(word) ? word : words->items[++i];
        if (!is_number(number))
            return FAIL(error, "%s needs a whole number", size->name);
        if (is_given[size - form->sizes] && is_number(word))
            return FAIL(error, "which size is the %.20s?", number);
        if (is_given[size - form->sizes])
            return FAIL(error, "%s is given twice", size->name);
        long long value = strtoll(number, NULL, 10);
        if (value < size->least || value > size->most)
            return FAIL(error, "the contract allows %s from %d to %d, not %.20s", size->name,
                        size->least, size->most, number);
        is_given[size - form->sizes] = true;
        *own_case_field(test, size) = (int)value;
    }
    const char *objection = form->objection ? form->objection(test) : NULL;
    return !objection || FAIL(error, "%s", objection);
}

static size_t largest_bytes(const Array *arrays, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = array_bytes(&arrays[i]) > most ? array_bytes(&arrays[i]) : most;
    return most;
}

static bool choose_data(const OwnCase *form, Case *test, Error *error)
{
    const Problem problem = problem_set_up(test);
    const size_t input = largest_bytes(problem.inputs, problem.input_count);
    const size_t output = largest_bytes(problem.outputs, problem.output_count);
    if (input > MOST_SAMPLED_BYTES || output > MOST_SAMPLED_BYTES)
        return FAIL(error, "--case: %s is too large to simulate. Try smaller sizes", problem.name);
    if (problem.work > MOST_WORK || input > MOST_BYTES || output > MOST_BYTES) {
        test->is_sampled = true;
        test->is_counted = false;
        test->label = "own";
    }
    if (array_count(&problem.inputs[0]) > MOST_COUNTING_CELLS)
        test->data = test->width > WIDEST_WHOLE_ROW ? DATA_SMALL : DATA_WHOLE;
    if (test->data != DATA_COUNTING && form->usual.data != DATA_WHOLE)
        test->data = form->usual.data;
    return true;
}

/* The examples are of that form, or of all of the lab's. */
static bool refuse(const Lab *lab, const OwnCase *form, const char *why, Error *error)
{
    Text examples = {0};
    for (const OwnCase *other = lab->own_cases; other->usual.entry; other++) {
        if (form && other != form)
            continue;
        text_add(&examples, "\n  ");
        own_case_describe(&examples, lab, &other->usual);
    }
    error_format(error, "--case: %s%s A case looks like this:%s", why,
                 text_ends_with(why, "?") ? "" : ".", text_string(&examples));
    text_free(&examples);
    return false;
}

bool own_case_parse(const Lab *lab, const char *text, Case *test, Error *error)
{
    if (!lab->own_cases)
        return FAIL(error, "%s takes no case of your own", lab->name);
    Words words = read_words(text);
    const OwnCase *form = NULL;
    for (size_t i = 0; !form && i < words.count; i++)
        form = form_named(lab, words.items[i]);
    if (!form && !lab->own_cases[1].usual.entry)
        form = lab->own_cases;
    Error why = {"name the entry to call"};
    if (form) {
        *test = form->usual;
        test->data = DATA_COUNTING;
        test->is_counted = true;
    }
    bool is_read = form && read_sizes(form, &words, test, &why);
    words_free(&words);
    return is_read ? choose_data(form, test, error) : refuse(lab, form, why.message, error);
}
