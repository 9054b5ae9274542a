/* digest.h: names bytes by their content. It is half of SHA-256, because a student must not be able
 * to craft a file that shares a name, and so a result, with another's. */
#ifndef CLASS_SUPPORT_DIGEST_H
#define CLASS_SUPPORT_DIGEST_H
#include "class/support/pool.h"

enum { DIGEST_DIGITS = 32 };

const char *digest_of(Pool *pool, const void *bytes, size_t length); /* in hex */
const char *digest_of_text(Pool *pool, const char *text);
bool digest_is_valid(const char *text);

#endif
