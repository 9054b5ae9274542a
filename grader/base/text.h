/* text.h: building strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* A growing run of bytes, kept NUL-terminated. Start from {0}; release with text_free. */
typedef struct {
    char *data; /* NULL while nothing has been added: read it through text_string */
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vaddf(Text *text, const char *format, va_list arguments);
/* Adds untrusted bytes as valid UTF-8 with no control characters but newline and tab, so that
 * they cannot steer a terminal or break an encoder. Whatever is dropped shows as U+FFFD. */
void text_add_printable(Text *text, const char *bytes, size_t length);
const char *text_string(const Text *text);
char *text_take(Text *text); /* the caller frees the string; the text is empty again */
void text_free(Text *text);

char *text_format(const char *format, ...) PRINTF_LIKE(1); /* the caller frees it */

/* Formats into a fixed field. Too long a text is cut between characters and ends in "...". */
void text_fit(char *field, size_t size, const char *format, ...) PRINTF_LIKE(3);
void text_vfit(char *field, size_t size, const char *format, va_list arguments);
#define TEXT_SET(field, ...) text_fit((field), sizeof(field), __VA_ARGS__)

#define TEXT_NO_CHARACTER UINT32_MAX
/* Reads one UTF-8 character from at least one byte and returns its length. A malformed sequence
 * counts as one byte with the code TEXT_NO_CHARACTER. */
size_t text_read_character(const char *bytes, size_t length, uint32_t *code);

bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);
/* Where a line starts, counting from 1; NULL if `string` is NULL or has no such line. */
const char *text_line(const char *string, int line);
char *text_trim(char *string); /* cuts white space from both ends, in place */

#endif
