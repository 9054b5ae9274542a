#include "class/model/notices.h"

#include <stdlib.h>

#include "base/memory.h"
#include "class/support/names.h"

const char *const notice_titles[NOTICE_KIND_COUNT] = {
    [NOTICE_HELD] = "Held",
    [NOTICE_NOT_GRADED] = "Not graded",
    [NOTICE_REFUSED] = "Refused files",
    [NOTICE_UNMATCHED] = "Unmatched",
    [NOTICE_COMPILE_ERROR] = "Compile errors",
    [NOTICE_CONFIRM] = "Please confirm",
};

void notices_add(Notices *notices, NoticeKind kind, const char *student, const char *format, ...)
{
    char text[1200];
    va_list arguments;
    va_start(arguments, format);
    text_vfit(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *key = pool_format(&notices->pool, "%s/%s", student ? student : "", text);
    if (lookup_count(&notices->seen, key))
        return;
    lookup_add(&notices->seen, key, notices->count);
    *APPEND(notices->items, notices->count) =
        (Notice){kind, student, names_clean(&notices->pool, text)};
}

size_t notices_count(const Notices *notices, NoticeKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < notices->count; i++)
        count += notices->items[i].kind == kind;
    return count;
}

void notices_free(Notices *notices)
{
    pool_free(&notices->pool);
    free(notices->items);
    lookup_free(&notices->seen);
    *notices = (Notices){0};
}
