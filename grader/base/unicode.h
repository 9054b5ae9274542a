/* unicode.h: reads text in the encodings that editors and spreadsheets save. */
#ifndef BASE_UNICODE_H
#define BASE_UNICODE_H
#include "base/text.h"

/* Adds the bytes in another encoding, by iconv's names. What does not convert becomes U+FFFD in
 * UTF-8, and is left out otherwise. Without such a converter, the process ends as "not graded". */
void unicode_convert(Text *out, const char *bytes, size_t length, const char *from, const char *to);
/* Adds a saved file's text as UTF-8 with "\n" line ends and no byte-order mark. UTF-16 is
 * recognised with or without its mark; other bytes that are not UTF-8 are kept as they are. */
void unicode_normalise(Text *out, const char *bytes, size_t length);

#endif
