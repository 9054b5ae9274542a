/* blocks.c: knows how large the host's arrays are, so that a copy past the end of one is found.
 *
 * Heap blocks pass through the malloc below, which `new` and std::vector call too. The compiler
 * lists the global variables. Of an array on the stack, only its function's frame is known. */
#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <unwind.h>

#include "runtime/standin/standin.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's and the compiler's. */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

static void *tree;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_in_tree; /* which allocates too */

static void enter(void)
{
    is_in_tree = true;
    pthread_mutex_lock(&lock);
}

static void leave(void)
{
    pthread_mutex_unlock(&lock);
    is_in_tree = false;
}

static int compare(const void *left, const void *right)
{
    const HostBlock *a = left, *b = right;
    return (a->start >= b->start + b->bytes) - (b->start >= a->start + a->bytes);
}

static void *add(HostBlockKind kind, void *start, size_t bytes)
{
    HostBlock *block = start && bytes && !is_in_tree ? __libc_malloc(sizeof *block) : NULL;
    if (!block)
        return start;
    *block = (HostBlock){kind, ADDRESS(start), bytes};
    enter();
    HostBlock **listed = tsearch(block, &tree, compare);
    if (!listed || *listed != block)
        __libc_free(block);
    leave();
    return start;
}

static HostBlock find(uint64_t address, bool removes)
{
    HostBlock found = {BLOCK_UNKNOWN, address, 1};
    if (!address || is_in_tree)
        return found;
    enter();
    HostBlock **listed = tfind(&found, &tree, compare), *block = listed ? *listed : NULL;
    found = block ? *block : found;
    if (block && removes) {
        tdelete(&found, &tree, compare);
        __libc_free(block);
    }
    leave();
    return found;
}

static void *(*next_malloc)(size_t);

/* The sandbox has a malloc too, which tells the grader of a failure. */
static void *or_told(void *block, size_t bytes)
{
    if (!block && next_malloc)
        __libc_free(next_malloc(bytes));
    return block;
}

void standin_prepare_blocks(void)
{
    next_malloc = dlsym(RTLD_NEXT, "malloc");
    pthread_atfork(enter, leave, leave);
}

/* Weak, in case the program brings its own. */
__attribute__((weak)) void *malloc(size_t bytes)
{
    return add(BLOCK_HEAP, or_told(__libc_malloc(bytes), bytes), bytes);
}

__attribute__((weak)) void *calloc(size_t count, size_t bytes)
{
    return add(BLOCK_HEAP, or_told(__libc_calloc(count, bytes), count * bytes), count * bytes);
}

__attribute__((weak)) void *realloc(void *block, size_t bytes)
{
    find(ADDRESS(block), true);
    return add(BLOCK_HEAP, or_told(__libc_realloc(block, bytes), bytes), bytes);
}

__attribute__((weak)) void free(void *block)
{
    find(ADDRESS(block), true);
    __libc_free(block);
}

/* As gcc and clang describe a variable to an address sanitizer. */
typedef struct {
    void *start;
    size_t bytes, other_fields[6];
} Global;

void __asan_register_globals(const Global *globals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(BLOCK_GLOBAL, globals[i].start, globals[i].bytes);
}

void __asan_unregister_globals(void)
{
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The frames come from the innermost outward, so their addresses rise. */
static _Unwind_Reason_Code find_frame(struct _Unwind_Context *context, void *argument)
{
    HostBlock *block = argument;
    uint64_t end = _Unwind_GetCFA(context);
    if (end <= block->start)
        return _URC_NO_REASON;
    *block = (HostBlock){BLOCK_STACK, block->start, end - block->start};
    return _URC_END_OF_STACK;
}

HostBlock standin_measure(uint64_t address)
{
    HostBlock block = find(address, false);
    if (block.kind == BLOCK_UNKNOWN && address > ADDRESS(__builtin_frame_address(0)))
        _Unwind_Backtrace(find_frame, &block);
    return block;
}
