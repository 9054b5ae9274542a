/* A text is cut into statements, each a number, a calculation or an equation, with its unit:
 *
 *     32 lanes hit 16 banks, so 64 / 32 = 2 wavefronts
 *     [32 lanes]  [16 banks]    [64 / 32 = 2 wavefronts]
 *
 * Some are only working: those that count something else than the question does, those that give a
 * name its value, and those in a reason or in brackets. What is left must be one number, or must
 * end in a conclusion. */
#include "lab/answer_value.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { DEEPEST_BRACKETS = 8, MOST_UNIT_WORDS = 2 };

#define COUNTED_THINGS                                                                             \
    "address bank bit block byte column double float lane pixel register row sector thread value " \
    "warp wavefront word "
#define NUMBER_WORDS                                                                            \
    "zero one two three four five six seven eight nine ten twelve sixteen twenty thirty forty " \
    "sixty "                                                                                    \
    "hundred thousand none single half halves twice "
#define DOUBTING_WORDS                                                                     \
    "or not no never nor isn maybe either than between except unless if but instead wait " \
    "least most minus plus times divided squared log mod "

typedef struct {
    const char *at;
    bool grouped; /* a mark before exactly three digits separates thousands */
    int depth;
} Reader;

const char *answer_skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || text_starts_with(at, "\xc2\xa0"))
        at += *at == '\xc2' ? 2 : 1;
    return at;
}

/* A name such as float4 is one word. */
static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) ||
           (length && (isdigit((unsigned char)at[length]) || at[length] == '_')))
        length++;
    return length;
}

/* `words` has a space after each. Gives the one that stands here, or NULL. */
static const char *find_among(const char *at, size_t length, const char *words)
{
    for (; length && *words; words = strchr(words, ' ') + 1)
        if (strncasecmp(at, words, length) == 0 && words[length] == ' ')
            return words;
    return NULL;
}

static bool is_among(const char *at, const char *words)
{
    return find_among(at, word_length(at), words) != NULL;
}

/* Which of the COUNTED_THINGS this word names, in the singular or the plural; or NULL. */
static const char *thing_at(const char *at)
{
    static const char things[] = COUNTED_THINGS;
    size_t length = word_length(at);
    const char *thing = NULL;
    for (size_t ending = 0; !thing && ending < 3 && ending < length; ending++)
        if (ending == 0 || tolower((unsigned char)at[length - 1]) == 's')
            thing = find_among(at, length - ending, things);
    return thing;
}

/* Moves past any of these signs, which end with NULL. */
static bool take(const char **at, const char *const *signs)
{
    const char *start = answer_skip_blanks(*at);
    while (*signs && !text_starts_with(start, *signs))
        signs++;
    if (*signs)
        *at = answer_skip_blanks(start + strlen(*signs));
    return *signs != NULL;
}

#define TAKE(at, ...) take((at), (const char *const[]){__VA_ARGS__, NULL})
#define MINUS "-", "\xe2\x88\x92"

static bool starts_operand(const char *at)
{
    at += strspn(at, "( ");
    TAKE(&at, MINUS);
    return isdigit((unsigned char)at[*at == '.']) ||
           (is_among(at, "sizeof ceil floor ") && *answer_skip_blanks(at + word_length(at)) == '(');
}

static double read_decimal(Reader *reader)
{
    double scale = 0, value = 0;
    for (const char *at = reader->at;; reader->at = ++at) {
        if (isdigit((unsigned char)*at)) {
            value = scale > 0 ? value + (*at - '0') * (scale /= 10) : 10 * value + (*at - '0');
        } else if (!*at || scale > 0 || !isdigit((unsigned char)at[1])) {
            return value;
        } else if (!(reader->grouped && value > 0 && strchr(",. '_", *at) &&
                     strspn(at + 1, "0123456789") == 3)) {
            if (*at != '.' && *at != ',')
                return value;
            scale = 1;
        }
    }
}

/* number: decimal ["KB"]. Letters that stick to it, as in 0x20 or 1e3, must be a known ending. */
static double read_number(Reader *reader)
{
    double value = read_decimal(reader);
    const char *unit = answer_skip_blanks(reader->at);
    if (is_among(unit, "k kb kib kbytes kilobytes ")) {
        reader->at = unit + word_length(unit);
        return 1024 * value;
    }
    bool is_product = *reader->at == 'x' && value > 0;
    return !word_length(reader->at) || is_product || thing_at(reader->at) ||
                   is_among(reader->at, "b f u ")
               ? value
               : NAN;
}

static double read_size(Reader *reader)
{
    static const char *const types[] = {"char ", "short half ", "float int unsigned uint32_t ",
                                        "double float2 ", "float4 "};
    double bytes = NAN;
    for (; word_length(reader->at);
         reader->at = answer_skip_blanks(reader->at + word_length(reader->at))) {
        bytes = NAN;
        for (size_t i = 0; i < COUNT_OF(types); i++)
            bytes = is_among(reader->at, types[i]) ? 1 << i : bytes;
    }
    return bytes;
}

static double read_sum(Reader *reader);

/* operand: ["-"] (number | ["sizeof" | "ceil" | "floor"] "(" ... ")") */
static double read_operand(Reader *reader)
{
    double sign = TAKE(&reader->at, MINUS) ? -1 : 1;
    const char *function = reader->at;
    reader->at += word_length(function);
    if (!TAKE(&reader->at, "("))
        return sign * read_number(reader);
    if (reader->depth++ == DEEPEST_BRACKETS)
        return NAN;
    double value = is_among(function, "sizeof ") ? read_size(reader)
                   : starts_operand(reader->at)  ? read_sum(reader)
                                                 : NAN;
    reader->depth--;
    reader->at += strspn(reader->at, " abcdefghijklmnopqrstuvwxyz");
    if (!TAKE(&reader->at, ")"))
        return NAN;
    return sign * (is_among(function, "ceil ")    ? ceil(value)
                   : is_among(function, "floor ") ? floor(value)
                                                  : value);
}

/* Moves past a sign and the unit before it, as in "8 blocks * 256", if an operand follows. */
static bool take_sign(Reader *reader, const char *const *signs)
{
    const char *rest = reader->at;
    for (int words = 0; words <= MOST_UNIT_WORDS; words++) {
        const char *operand = rest;
        if (take(&operand, signs) && starts_operand(operand)) {
            reader->at = operand;
            return true;
        }
        rest = answer_skip_blanks(rest);
        if (is_among(rest, "so because since as "))
            return false;
        rest += word_length(rest);
    }
    return false;
}

#define TAKE_SIGN(reader, ...) take_sign((reader), (const char *const[]){__VA_ARGS__, NULL})

static double read_power(Reader *reader)
{
    double base = read_operand(reader);
    return TAKE_SIGN(reader, "^", "**") ? pow(base, read_operand(reader)) : base;
}

static double read_product(Reader *reader)
{
    double value = read_power(reader);
    for (;;) {
        if (TAKE_SIGN(reader, "*", "x", "X", "\xc3\x97", "\xc2\xb7"))
            value *= read_power(reader);
        else if (TAKE_SIGN(reader, "/", "\xc3\xb7"))
            value /= read_power(reader);
        else
            return value;
    }
}

/* "2-3" may be a range, and "2 sectors - 64 bytes" an answer with its reason. No count that is
 * asked for is negative, so such a difference is left in doubt. */
static double read_sum(Reader *reader)
{
    double value = read_product(reader);
    for (;;) {
        bool has_unit = word_length(answer_skip_blanks(reader->at)) > 0;
        if (TAKE_SIGN(reader, "+")) {
            value += read_product(reader);
        } else if (TAKE_SIGN(reader, MINUS)) {
            value -= read_product(reader);
            const char *after = answer_skip_blanks(reader->at);
            value =
                value < 0 || (!has_unit && word_length(after) && !thing_at(after)) ? NAN : value;
        } else {
            return value;
        }
    }
}

typedef struct {
    double value;
    const char *thing;   /* that it counts; NULL if it does not say */
    bool is_closed;      /* no word follows it */
    bool is_calculation; /* with no result written out */
} Statement;

static bool is_plain_number(const char *at, bool grouped)
{
    Reader number = {at, grouped, 0}, whole = number;
    read_operand(&number);
    read_sum(&whole);
    return isdigit((unsigned char)*at) && number.at == whole.at;
}

/* An equation ends in its result, even a rounded or a miscalculated one, unless it starts with it.
 */
static Statement read_statement(Reader *reader)
{
    bool opens_with_result = is_plain_number(reader->at, reader->grouped);
    const char *first_unit = NULL;
    double first = read_sum(reader), value = first;
    bool is_calculation = !opens_with_result;
    if (opens_with_result)
        first_unit = thing_at(answer_skip_blanks(reader->at));
    while (TAKE_SIGN(reader, "==", "=", "\xe2\x89\x88", "~")) {
        bool is_result = is_plain_number(reader->at, reader->grouped) && !opens_with_result;
        double next = read_sum(reader);
        is_calculation = false;
        const char *unit = thing_at(answer_skip_blanks(reader->at));
        bool converts = first_unit && unit && unit != first_unit;
        value = is_result || converts || fabs(next - value) <= 1e-9 * fabs(value) ? next : NAN;
    }
    const char *unit = answer_skip_blanks(reader->at);
    return (Statement){value, thing_at(unit), !word_length(unit), is_calculation};
}

/* "How many 32-byte sectors is that?" counts sectors, and "At which byte ...?" bytes. */
static const char *thing_asked(const char *question)
{
    const char *at = strcasestr(question, "how many ");
    for (at = at ? at : strcasestr(question, "which "); at && *at;
         at += strcspn(at, " "), at += *at == ' ')
        if (thing_at(at))
            return thing_at(at);
    return NULL;
}

/* What the statements so far add up to. */
typedef struct {
    const char *asked;
    double value;
    int count;    /* of those that are not working */
    bool is_firm; /* the value was given as the answer, not on the way to one */
    bool has_numbers, is_in_doubt;
    bool is_open_quotient; /* the value is one, and C would have cut it to a whole number */
    /* About the words before the next statement. */
    bool concludes, gives_reason, names_value;
    int open_brackets;
} Tally;

static void add_statement(Tally *tally, Statement statement)
{
    bool is_aside = tally->count > 0 && (tally->gives_reason || tally->open_brackets > 0);
    tally->has_numbers = true;
    bool counts_asked = statement.thing && statement.thing == tally->asked;
    if ((statement.thing && !counts_asked) || (tally->names_value && !counts_asked) ||
        (is_aside && !tally->concludes))
        return;
    bool agrees = fabs(statement.value - tally->value) <= 1e-9 * fabs(tally->value);
    if (tally->count++ > 0 && !agrees)
        tally->is_in_doubt |= tally->is_firm || is_aside || !tally->concludes;
    tally->is_in_doubt |= isnan(statement.value) && !tally->concludes;
    tally->value = statement.value;
    tally->is_open_quotient = statement.is_calculation && statement.value != floor(statement.value);
    tally->is_firm = counts_asked || tally->concludes ||
                     (statement.is_closed && statement.value == floor(statement.value));
}

/* Takes one word or sign that is no part of a statement, and gives what follows it. */
static const char *read_between(Tally *tally, const char *at)
{
    size_t length = word_length(at);
    bool is_aside = tally->count > 0 && (tally->gives_reason || tally->open_brackets > 0);
    if (TAKE(&at, "->", "=>", "\xe2\x86\x92")) {
        tally->is_firm &= is_aside;
        tally->concludes = true;
        return at;
    }
    const char *after = answer_skip_blanks(at + length);
    tally->names_value |= length && *after == '=' && after[1] != '>' &&
                          is_among(at, "x y n m r radius width pitch stride ");
    tally->concludes |= is_among(at, "so thus hence therefore gives makes total answer ");
    /* "8 blocks of 256 threads" is a product that is left to the reader. */
    tally->is_in_doubt |= is_among(at, "of ") && tally->count == 0 && tally->has_numbers &&
                          isdigit((unsigned char)*after);
    tally->gives_reason |= is_among(at, "because since as ");
    tally->open_brackets += (*at == '(') - (*at == ')' && tally->open_brackets > 0);
    /* A sign of arithmetic out here belongs to a calculation with a name in it. */
    bool is_arithmetic = strchr("*+^%<>", *at) || (*at == '/' && !isalpha((unsigned char)at[1]));
    if (!is_aside || tally->concludes)
        tally->is_in_doubt |=
            is_arithmetic || is_among(at, NUMBER_WORDS) || is_among(at, DOUBTING_WORDS);
    return at + (length ? length : 1);
}

static double read_answer(const char *answer, const char *question, bool grouped)
{
    Tally tally = {.asked = thing_asked(question), .value = NAN};
    Reader reader = {answer, grouped, 0};
    while (*(reader.at = answer_skip_blanks(reader.at))) {
        const char *start = reader.at;
        /* A dash or a bracket after the answer opens its reason, unless it is part of a sum. */
        bool opens_reason =
            (tally.count > 0 && *start == '(') || (*start == '-' && start[1] == ' ');
        tally.gives_reason |= *start == '-' && opens_reason;
        if (opens_reason || !starts_operand(start)) {
            reader.at = read_between(&tally, start);
            continue;
        }
        Statement statement = read_statement(&reader);
        reader.at += reader.at == start;
        add_statement(&tally, statement);
        tally.concludes = tally.names_value = false;
    }
    /* Only a share can be a fraction. */
    tally.is_in_doubt |= tally.is_open_quotient && !strstr(question, " per ");
    return tally.is_in_doubt || !isfinite(tally.value) ? NAN : tally.value;
}

double answer_value(const char *answer, const char *question, double key)
{
    double grouped = read_answer(answer, question, true),
           plain = read_answer(answer, question, false);
    if (fabs(plain - key) <= 1e-9 * fabs(key) || fabs(grouped - key) <= 1e-9 * fabs(key))
        return key;
    return isnan(plain) ? plain : grouped;
}
