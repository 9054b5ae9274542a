#include "base/words.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void words_addf(Words *words, const char *format, ...)
{
    Text word = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&word, format, arguments);
    va_end(arguments);
    words->items = memory_resize(words->items, words->count + 2, sizeof(char *));
    words->items[words->count++] = text_take(&word);
    words->items[words->count] = NULL;
}

void words_add_list(Words *words, const char *const *list)
{
    for (; list && *list; list++)
        words_addf(words, "%s", *list);
}

void words_split(Words *words, const char *string, const char *separators)
{
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        words_addf(words, "%.*s", (int)length, string);
        string += length;
    }
}

void words_split_quoted(Words *words, const char *line)
{
    static const char spaces[] = " \t\r\n";
    while (*(line += strspn(line, spaces))) {
        Text word = {0};
        for (char quote = 0; *line && (quote || !strchr(spaces, *line)); line++) {
            if (*line == '\\' && line[1] && quote != '\'' && strchr(" \"'\\", line[1]))
                text_add_bytes(&word, ++line, 1);
            else if (quote ? *line == quote : *line == '"' || *line == '\'')
                quote = quote ? '\0' : *line;
            else
                text_add_bytes(&word, line, 1);
        }
        WORDS_ADD(words, text_string(&word));
        text_free(&word);
    }
}

bool words_contain(const Words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

void words_free(Words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (Words){0};
}
