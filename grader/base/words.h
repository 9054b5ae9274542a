/* words.h: a growing list of strings, such as a command line. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H
#include "base/text.h"

/* Owns its strings. Start from {0}; release with words_free. */
typedef struct {
    char **items; /* ends with NULL, once anything has been added */
    size_t count;
} Words;

void words_addf(Words *words, const char *format, ...) PRINTF_LIKE(2);
void words_add_list(Words *words, const char *const *list); /* up to its NULL */
#define WORDS_ADD(words, ...) words_add_list((words), (const char *const[]){__VA_ARGS__, NULL})
/* Adds the pieces between any of the separators, leaving out empty ones. */
void words_split(Words *words, const char *string, const char *separators);
/* Adds the words of a command line. Quotes keep spaces in a word, and so does a backslash. */
void words_split_quoted(Words *words, const char *line);
bool words_contain(const Words *words, const char *word);
void words_free(Words *words);

#endif
