#include "drill/draft.h"

#include <string.h>

#include "sim/cost.h"

int draft_add(Draft *draft, const char *format, ...)
{
    size_t start = draft->code.length;
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&draft->code, format, arguments);
    va_end(arguments);
    text_add(&draft->code, "\n");
    for (size_t i = start; i < draft->code.length; i++)
        draft->line_count += draft->code.data[i] == '\n';
    return draft->line_count;
}

static void open_kernel(Draft *draft, const char *type, int width, int height)
{
    draft->parameters[0] = "in";
    draft->parameters[1] = "out";
    draft->grid = (Dim3){1, 1, 1};
    draft->block = (Dim3){(uint32_t)width, (uint32_t)height, 1};
    draft_add(draft, "__global__ void k(const %s *in, %s *out) {", type, type);
}

void draft_begin(Draft *draft, const char *type, int threads)
{
    open_kernel(draft, type, threads, 1);
    draft_add(draft, "    int t = threadIdx.x;");
}

void draft_begin_2d(Draft *draft, int width, int height)
{
    open_kernel(draft, "float", width, height);
    draft_add(draft, "    int x = threadIdx.x, y = threadIdx.y;");
}

void draft_ask(Draft *draft, const View *view, AccessKind access, const char *format, ...)
{
    draft->view = view;
    draft->access = access;
    va_list arguments;
    va_start(arguments, format);
    text_vfit(draft->question, sizeof draft->question, format, arguments);
    va_end(arguments);
}

int draft_draw(Draft *draft, int low, int high)
{
    return random_between(draft->random, low, high);
}

/* Returns the active lanes. */
static uint32_t place_lanes(const int *elements, int element_bytes, uint64_t *addresses)
{
    uint32_t lanes = 0;
    for (int lane = 0; lane < DRAFT_LANES; lane++) {
        addresses[lane] = elements[lane] < 0 ? 0 : (uint64_t)elements[lane] * element_bytes;
        lanes |= (uint32_t)(elements[lane] >= 0) << lane;
    }
    return lanes;
}

int draft_sectors(const int elements[DRAFT_LANES], int element_bytes)
{
    uint64_t addresses[DRAFT_LANES];
    uint32_t lanes = place_lanes(elements, element_bytes, addresses);
    return lanes ? cost_of_global(addresses, lanes, element_bytes).actual : 0;
}

int draft_wavefronts(const int elements[DRAFT_LANES], int element_bytes)
{
    uint64_t addresses[DRAFT_LANES];
    uint32_t lanes = place_lanes(elements, element_bytes, addresses);
    return lanes ? cost_of_shared(addresses, lanes, element_bytes, false).actual : 0;
}

const DrillTopic drill_topics[DRILL_TOPICS] = {
    {"sectors",
     "lab1",
     "The sectors of a warp's load: strides, offsets and rows",
     {sectors_strided, sectors_shifted, sectors_of_rows}},
    {"launch",
     "lab2",
     "Guards, partly filled blocks and the size of shared memory",
     {launch_guard, launch_guard_2d, launch_overrun}},
    {"races",
     "lab3",
     "Which line races for want of a barrier",
     {races_short, races_long, races_with_reuse}},
    {"occupancy",
     "lab4",
     "How threads, shared memory and registers fill an SM",
     {occupancy_by_shared, occupancy_by_registers, occupancy_by_all}},
    {"wavefronts",
     "lab5",
     "Bank conflicts: strides, tiles and wide values",
     {banks_strided, banks_of_a_tile, banks_wide}},
    {"reductions",
     "lab6",
     "Contended atomics, and the warps and banks of a tree",
     {reductions_contention, reductions_divergence, reductions_conflicts}},
    {"tiles",
     "lab7",
     "A matrix product's loads: with no tile, a shared tile and a register tile",
     {tiles_none, tiles_shared, tiles_in_registers}},
};

const DrillTopic *drill_find_topic(const char *name, Error *error)
{
    Text names = {0};
    const DrillTopic *found = NULL;
    for (const DrillTopic *topic = drill_topics; topic < drill_topics + DRILL_TOPICS; topic++) {
        if (strcasecmp(name, topic->name) == 0 || strcasecmp(name, topic->lab) == 0 ||
            strcmp(name, topic->lab + strlen("lab")) == 0)
            found = topic;
        text_addf(&names, "%s%s", names.length ? ", " : "", topic->name);
    }
    if (!found)
        error_format(error, "there is no topic '%s'. Give a lab's number, or one of:\n%s", name,
                     text_string(&names));
    text_free(&names);
    return found;
}
