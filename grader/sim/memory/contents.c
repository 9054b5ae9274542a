/* contents.c: memory for the data of pages, with a count of who holds it.
 *
 * Whole pages are cut from large chunks, which the system can map with few faults. The count in
 * front of each also keeps a column of a matrix from falling into one set of the host's cache. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "sim/memory/page.h"

typedef struct Content {
    struct Content *next_spare;
    uint32_t holders, bytes;
} Content;

enum {
    HEADER_BYTES = 64,
    ITEM_BYTES = HEADER_BYTES + PAGE_BYTES,
    SMALL_CHUNKS = 8, /* come first, so that a small program stays small */
    SMALL_CHUNK_BYTES = 16 * ITEM_BYTES,
    LARGE_CHUNK_BYTES = 8 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
};

static Content *content_of(const uint8_t *data)
{
    return (Content *)(data - HEADER_BYTES);
}

static void add_chunk(Contents *contents)
{
    bool is_small = contents->chunk_count < SMALL_CHUNKS;
    size_t bytes = is_small ? SMALL_CHUNK_BYTES : LARGE_CHUNK_BYTES;
    size_t alignment = is_small ? HEADER_BYTES : HUGE_PAGE_BYTES;
    uint8_t *chunk = memory_resize(NULL, bytes + alignment, 1);
    *APPEND(contents->chunks, contents->chunk_count) = chunk;
    contents->next = chunk + -(uintptr_t)chunk % alignment;
    contents->end = contents->next + bytes;
    if (!is_small)
        (void)madvise(contents->next, bytes, MADV_HUGEPAGE);
}

static Content *take_whole(Contents *contents)
{
    Content *content = contents->spare;
    if (content) {
        contents->spare = content->next_spare;
        return content;
    }
    if (!contents->next || contents->end - contents->next < ITEM_BYTES)
        add_chunk(contents);
    contents->next += ITEM_BYTES;
    return (Content *)(contents->next - ITEM_BYTES);
}

uint8_t *contents_take(Contents *contents, uint32_t bytes)
{
    Content *content =
        bytes == PAGE_BYTES ? take_whole(contents) : memory_resize(NULL, HEADER_BYTES + bytes, 1);
    *content = (Content){NULL, 1, bytes};
    contents->used_bytes += bytes;
    return (uint8_t *)content + HEADER_BYTES;
}

uint8_t *contents_share(uint8_t *data)
{
    if (data)
        content_of(data)->holders++;
    return data;
}

bool contents_are_shared(const uint8_t *data)
{
    return content_of(data)->holders > 1;
}

void contents_release(Contents *contents, uint8_t *data)
{
    Content *content = data ? content_of(data) : NULL;
    if (!content || --content->holders > 0)
        return;
    contents->used_bytes -= content->bytes;
    if (content->bytes != PAGE_BYTES) {
        free(content);
        return;
    }
    content->next_spare = contents->spare;
    contents->spare = content;
}

void contents_free(Contents *contents)
{
    for (size_t i = 0; i < contents->chunk_count; i++)
        free(contents->chunks[i]);
    free(contents->chunks);
}
