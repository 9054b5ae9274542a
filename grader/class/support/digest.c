#include "class/support/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <string.h>

static void digest_bytes(const void *bytes, size_t length, uint8_t hash[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, length, bytes);
#if NETTLE_VERSION_MAJOR < 4
    sha256_digest(&context, SHA256_DIGEST_SIZE, hash);
#else
    sha256_digest(&context, hash);
#endif
}

const char *digest_of(Pool *pool, const void *bytes, size_t length)
{
    uint8_t hash[SHA256_DIGEST_SIZE];
    digest_bytes(bytes, length, hash);
    char hex[DIGEST_DIGITS];
    base16_encode_update(hex, DIGEST_DIGITS / 2, hash);
    return pool_slice(pool, hex, DIGEST_DIGITS);
}

bool digest_is_valid(const char *text)
{
    return strspn(text, "0123456789abcdef") == DIGEST_DIGITS && !text[DIGEST_DIGITS];
}

const char *digest_of_text(Pool *pool, const char *text)
{
    return digest_of(pool, text, strlen(text));
}
