/* names.h: compares the names of people and files, however they were typed or encoded. */
#ifndef CLASS_SUPPORT_NAMES_H
#define CLASS_SUPPORT_NAMES_H
#include "base/text.h"
#include "class/support/pool.h"

#define DIGITS "0123456789"

/* The text as UTF-8. If it is not that already, it is read in the `legacy` character set. */
char *names_decode(Pool *pool, const char *text, const char *legacy);
/* One printable line in composed form, so that macOS's "é" equals everyone else's. */
char *names_clean(Pool *pool, const char *text);
/* For logins and addresses: only letter case is ignored. */
char *names_lower(Pool *pool, const char *text);
/* For people, groups and headers: case, accents, spaces and punctuation are ignored.
 * "Núñez, José" gives "nunezjose". Two numbers stay apart: "Team 1.2" gives "team1-2". */
char *names_fold(Pool *pool, const char *text);
/* Lower case and without accents, so that "Émile" and "Øye" stand among the e and the o. */
char *names_for_sorting(Pool *pool, const char *text);
/* Whether the folded text is one of the words in a list such as "student|studentid". */
bool names_among(const char *text, const char *words);
bool names_is_number(const char *text); /* digits only, and at least one */

/* For a message: "ada, bob and 7 more". Start from {.most = N}. */
typedef struct {
    size_t most, count;
    Text shown;
} NameList;

void names_list_add(NameList *list, const char *name);
const char *names_list_end(NameList *list, Pool *pool); /* NULL if it is empty */

#endif
