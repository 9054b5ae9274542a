/* mutants.c: makes each small slip that a model answer allows.
 *
 * Plain text is enough to find the places: clang-format puts spaces round every binary operator,
 * and round no pointer's star, template's bracket or launch's chevron. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "audit/item.h"
#include "base/memory.h"

typedef struct {
    const char *from, *to;
} Slip;

/* clang-format off */
static const Slip slips[] = {
    /* Bounds off by one. */
    {" < ", " <= "}, {" <= ", " < "}, {" > ", " >= "}, {" >= ", " > "}, {" - 1", ""}, {" + 1", ""},
    {" = 0;", " = 1;"},
    /* Barriers removed. */
    {"__syncthreads();", ";"},
    /* Operators changed. */
    {" + ", " - "}, {" / ", " % "}, {" % ", " / "}, {" >> ", " << "}, {" ^ ", " | "},
    {" ^= ", " |= "}, {" && ", " || "}, {" || ", " && "}, {" == ", " != "},
    {"min(", "max("}, {"max(", "min("},
    /* Indexes changed. */
    {"]", " + 1]"}, {"Idx.x", "Idx.y"}, {"Idx.y", "Idx.x"}, {" * width", " * height"},
    {" * height", " * width"},
    /* Right on small cases: an index that is too narrow, and a grid that stops growing. */
    {"blockIdx.x", "(blockIdx.x % 251)"}, {"blockIdx.y", "(blockIdx.y % 1021)"},
    {"<<<grid", "<<<dim3(min(grid.x, 1000u), grid.y)"}, {"<<<grid", "<<<dim3(grid.x, min(grid.y, 1000u))"},
    {"blocks_for(n", "blocks_for(min(n, 250000)"}, {"tiles_over(width", "tiles_over(min(width, 40000)"},
    {"dst[y * dst_pitch + x]", "dst[(size_t)((float)y * dst_pitch + x)]"},
    {"dst[row + start + t]", "dst[(size_t)((float)row + start + t)]"},
};
/* clang-format on */

typedef struct {
    const char *lab, *source;
    char function[64]; /* the one that the line is in */
    bool is_device_code;
    const char *start, *end; /* of the line, up to any comment */
} Line;

/* A function starts in column 0, with __global__ or __device__ if it is one of those. Its name is
 * on that line, or on the next if it has launch bounds. */
static void note_function(Line *line, bool follows_bounds)
{
    const char *bracket = memchr(line->start, '(', (size_t)(line->end - line->start));
    if (!bracket || *line->start == '#' ||
        (!follows_bounds && isspace((unsigned char)*line->start)))
        return;
    if (!follows_bounds)
        line->is_device_code = text_starts_with(line->start, "__");
    const char *name = bracket;
    while (name > line->start && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    TEXT_SET(line->function, "%.*s", (int)(bracket - name), name);
}

/* Whether the bracket at `at` closes the size in a declaration, where one more changes no index. */
static bool closes_a_size(const Line *line, const char *at)
{
    static const char *const declarers[] = {"__shared__ ", "unsigned ", "float ", "double "};
    size_t before = (size_t)(at - line->start);
    if (memmem(line->start, before, " = ", 3))
        return false;
    for (size_t i = 0; i < COUNT_OF(declarers); i++)
        if (memmem(line->start, before, declarers[i], strlen(declarers[i])))
            return true;
    return false;
}

static bool fits(const Line *line, const char *at, const Slip *slip)
{
    const char *after = at + strlen(slip->from);
    if (after > line->end || !text_starts_with(at, slip->from))
        return false;
    /* " - 1" is not the start of " - 16", nor " * width" that of a longer name. */
    if (isalnum((unsigned char)after[-1]) && (isalnum((unsigned char)*after) || *after == '_'))
        return false;
    return *at != ']' || !closes_a_size(line, at);
}

/* A function can have the same line twice, and a reason for one mutant must not excuse the other.
 */
static void describe(const Items *items, Item *item, const char *function, const char *changed)
{
    TEXT_SET(item->about, "%s %s: %s", item->lab, function, changed);
    int place = 1;
    for (const Item *other = items->items; other < item; other++)
        if (strcmp(other->about, item->about) == 0)
            TEXT_SET(item->about, "%s %s: %s (%d)", item->lab, function, changed, ++place);
}

static void add_mutant(Items *items, const Line *line, const char *at, const Slip *slip)
{
    const char *after = at + strlen(slip->from);
    char *source = text_format("%.*s%s%s", (int)(at - line->source), line->source, slip->to, after);
    char *changed = text_format("%.*s%s%.*s", (int)(at - line->start), line->start, slip->to,
                                (int)(line->end - after), after);
    Item *item = items_add(items, ITEM_MUTANT, line->lab, source);
    describe(items, item, line->function, text_trim(changed));
    item->is_in_device_code = line->is_device_code;
    free(changed);
}

void items_add_mutants(Items *items, const char *lab, const char *source)
{
    Line line = {.lab = lab, .source = source};
    for (line.start = source; *line.start;) {
        size_t length = strcspn(line.start, "\n");
        const char *comment = memmem(line.start, length, "//", 2);
        line.end = comment ? comment : line.start + length;
        note_function(&line, text_starts_with(line.function, "__"));

        for (const char *at = line.start; *line.start != '#' && at < line.end; at++)
            for (size_t i = 0; i < COUNT_OF(slips); i++)
                if (fits(&line, at, &slips[i]))
                    add_mutant(items, &line, at, &slips[i]);
        line.start += length + (line.start[length] == '\n');
    }
}
