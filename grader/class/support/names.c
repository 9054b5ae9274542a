#include "class/support/names.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/unicode.h"

static bool is_utf8(const char *text)
{
    uint32_t code = 0;
    for (size_t at = 0, length = strlen(text); at < length && code != TEXT_NO_CHARACTER;)
        at += text_read_character(text + at, length - at, &code);
    return code != TEXT_NO_CHARACTER;
}

char *names_decode(Pool *pool, const char *text, const char *legacy)
{
    if (is_utf8(text))
        return pool_string(pool, text);
    Text decoded = {0};
    unicode_convert(&decoded, text, strlen(text), legacy, "UTF-8");
    return pool_keep(pool, text_take(&decoded));
}

static char *mapped(Pool *pool, const char *text, int options)
{
    Text printable = {0};
    text_add_printable(&printable, text, strlen(text));
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text_string(&printable), 0, &result,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_STRIPCC |
                     options);
    text_free(&printable);
    return result ? pool_keep(pool, result) : pool_string(pool, "");
}

char *names_clean(Pool *pool, const char *text)
{
    return mapped(pool, text, 0);
}

char *names_lower(Pool *pool, const char *text)
{
    return mapped(pool, text, UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
}

static bool is_letter_or_digit(uint32_t code)
{
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

char *names_fold(Pool *pool, const char *text)
{
    char *folded = mapped(pool, text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
    size_t kept = 0;
    bool after_gap = false;
    for (size_t at = 0, length = strlen(folded), used; at < length; at += used) {
        uint32_t code;
        used = text_read_character(folded + at, length - at, &code);
        bool keep = is_letter_or_digit(code);
        if (keep && after_gap && kept && isdigit((unsigned char)folded[kept - 1]) &&
            isdigit((unsigned char)folded[at]))
            folded[kept++] = '-';
        if (keep) {
            memmove(folded + kept, folded + at, used);
            kept += used;
        }
        after_gap = !keep;
    }
    folded[kept] = '\0';
    return folded;
}

char *names_for_sorting(Pool *pool, const char *text)
{
    static const char *const plain[][2] = {{"ø", "o~"}, {"ł", "l~"}, {"đ", "d~"}, {"æ", "ae"},
                                           {"œ", "oe"}, {"ı", "i~"}, {"þ", "th"}, {"ð", "d~"}};
    char *key = mapped(pool, text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
    for (size_t i = 0; i < COUNT_OF(plain); i++) /* these have no accent to strip */
        for (char *at = key; (at = strstr(at, plain[i][0]));)
            memcpy(at, plain[i][1], 2);
    return key;
}

bool names_among(const char *text, const char *words)
{
    Pool pool = {0};
    const char *word = pool_format(&pool, "|%s|", names_fold(&pool, text));
    bool found = strstr(pool_format(&pool, "|%s|", words), word) != NULL;
    pool_free(&pool);
    return found;
}

bool names_is_number(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

void names_list_add(NameList *list, const char *name)
{
    if (list->count++ < list->most)
        text_addf(&list->shown, "%s%s", list->shown.length ? ", " : "", name);
}

const char *names_list_end(NameList *list, Pool *pool)
{
    if (list->count > list->most)
        text_addf(&list->shown, " and %zu more", list->count - list->most);
    return list->count ? pool_keep(pool, text_take(&list->shown)) : NULL;
}
