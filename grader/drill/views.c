/* views.c: reads the answers that several topics ask for from a trace, and draws them. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "drill/draft.h"
#include "report/terminal_tables.h"

enum { SECTOR_BYTES = 32, MOST_SECTOR_ROWS = 12 };

/* Walks over the steps that a draft asks about, in all traced blocks. With no line, any will do. */
typedef struct {
    const Draft *draft;
    const Sighting *seen;
    size_t trace, next;
    const TraceLaunch *launch;
    const TraceStep *step;
} Walk;

static bool walk_on(Walk *walk)
{
    for (; walk->trace < walk->seen->trace_count; walk->trace++, walk->next = 0) {
        walk->launch = walk->seen->traces[walk->trace].launches;
        while (walk->next < walk->launch->blocks->step_count) {
            const TraceStep *step = walk->step = &walk->launch->blocks->steps[walk->next++];
            if (step->kind == STEP_ACCESS && step->access == walk->draft->access &&
                (!walk->draft->line || step->line == walk->draft->line))
                return true;
        }
    }
    return false;
}

static bool is_active(const TraceStep *step, int lane)
{
    return step->lanes >> lane & 1;
}

static const TraceArray *array_of(const Walk *walk)
{
    return &walk->launch->arrays[walk->step->arrays[__builtin_ctz(walk->step->lanes)]];
}

static const char *name_of(const Walk *walk)
{
    const TraceArray *array = array_of(walk);
    return array->parameter == TRACE_NONE ? array->name : walk->draft->parameters[array->parameter];
}

static int total_cost(Draft *draft, const Sighting *seen)
{
    int cost = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);)
        cost += walk.step->cost;
    return cost;
}

/* ---- Sectors ---- */

/* A byte a character. False if no lane is in the sector that starts there. */
static bool mark_sector(const TraceStep *step, int64_t start, char bytes[SECTOR_BYTES + 1])
{
    memset(bytes, '.', SECTOR_BYTES);
    bytes[SECTOR_BYTES] = '\0';
    for (int lane = 0; lane < DRAFT_LANES; lane++)
        if (is_active(step, lane) && step->offsets[lane] / SECTOR_BYTES == start / SECTOR_BYTES)
            memset(bytes + step->offsets[lane] - start, '#', (size_t)step->bytes);
    return strchr(bytes, '#') != NULL;
}

static void draw_request(const Walk *walk, const Terminal *terminal)
{
    const TraceStep *step = walk->step;
    terminal_print(terminal, STYLE_DIM, "  sector  bytes of %s\n", name_of(walk));
    int number = 0;
    for (int64_t start = 0; start < (int64_t)array_of(walk)->bytes; start += SECTOR_BYTES) {
        char bytes[SECTOR_BYTES + 1];
        if (!mark_sector(step, start, bytes))
            continue;
        if (++number < MOST_SECTOR_ROWS || number == step->cost)
            text_addf(terminal->out, "  %6d  %4d to %-4d  %s\n", number, (int)start,
                      (int)start + SECTOR_BYTES - 1, bytes);
        else if (number == MOST_SECTOR_ROWS)
            text_add(terminal->out, "     ...\n");
    }
    text_add(terminal->out, "\n");
}

/* The first request for each array. */
static void draw_sectors(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    int requests = 0, arrays = 0, drawn = 0, round_cost = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);) {
        int bit = 1 << array_of(&walk)->parameter;
        requests++;
        if (drawn & bit)
            continue;
        draw_request(&walk, terminal);
        drawn |= bit;
        arrays++;
        round_cost += walk.step->cost;
    }
    text_add(terminal->out, "A # is a byte that a lane asks for. The whole sector moves.\n");
    if (requests > arrays)
        text_addf(terminal->out, "That is the first of %d rounds, and each asks for %d sectors.\n",
                  requests / arrays, round_cost);
}

const View view_sectors = {total_cost, draw_sectors, TRACE_FIRST_BLOCK};

/* ---- Banks ---- */

static void draw_banks(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);) {
        BankAccess access = {.bytes_per_lane = walk.step->bytes};
        for (int lane = 0; lane < DRAFT_LANES; lane++)
            access.offsets[lane] =
                is_active(walk.step, lane)
                    ? (int32_t)((int64_t)array_of(&walk)->address + walk.step->offsets[lane])
                    : -1;
        terminal_bank_grid(&access, terminal);
    }
    text_add(terminal->out, "\nA row is a wavefront, and shows the lane that each bank serves.\n");
}

const View view_banks = {total_cost, draw_banks, TRACE_FIRST_BLOCK};

/* ---- A table with a column for each warp ---- */

static int active_lanes(const TraceStep *step)
{
    return __builtin_popcount(step->lanes);
}

static int stray_lanes(const TraceStep *step)
{
    return __builtin_popcount(step->stray_lanes);
}

static int cost_of(const TraceStep *step)
{
    return step->cost;
}

/* A row for each block, or in a single block for each round: a warp's first request, its second and
 * so on. In these kernels a warp that sits out a round sits out the later ones too. */
static void draw_warps(const Draft *draft, const Sighting *seen, int (*cell)(const TraceStep *),
                       const char *meaning, const Terminal *terminal)
{
    enum { MOST_ROWS = 16 };
    const int warps = (int)(draft->block.x * draft->block.y + DRAFT_LANES - 1) / DRAFT_LANES;
    int cells[MOST_ROWS][TRACE_WARPS] = {0}, rounds[TRACE_WARPS] = {0}, rows = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);) {
        int row = seen->trace_count > 1 ? (int)walk.trace : rounds[walk.step->warp]++;
        cells[row][walk.step->warp] = cell(walk.step);
        rows = row >= rows ? row + 1 : rows;
    }
    terminal_print(terminal, STYLE_DIM, "  %-13s", "warp");
    for (int warp = 0; warp < warps; warp++)
        terminal_print(terminal, STYLE_DIM, "%4d", warp);
    for (int row = 0; row < rows; row++) {
        char label[32];
        if (seen->trace_count == 1)
            TEXT_SET(label, "round %d", row + 1);
        else if (draft->grid.y == 1)
            TEXT_SET(label, "block %d", row);
        else
            TEXT_SET(label, "block (%u, %u)", row % draft->grid.x, row / draft->grid.x);
        text_addf(terminal->out, "\n  %-13s", label);
        for (int warp = 0; warp < warps; warp++)
            if (cells[row][warp])
                text_addf(terminal->out, "%4d", cells[row][warp]);
            else
                terminal_print(terminal, STYLE_DIM, "   .");
    }
    text_addf(terminal->out, "\n\n%s\n", meaning);
}

static int count_requests(Draft *draft, const Sighting *seen)
{
    int requests = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);)
        requests++;
    return requests;
}

static int count_strays(Draft *draft, const Sighting *seen)
{
    int strays = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);)
        strays += stray_lanes(walk.step);
    return strays;
}

static void draw_requests(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    draw_warps(draft, seen, active_lanes,
               "A number is a warp that runs the line, with so many lanes. Count the numbers.",
               terminal);
}

static void draw_costs(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    draw_warps(draft, seen, cost_of,
               "A number is the wavefronts of one warp's store. Fewer lanes work in each round,\n"
               "but they crowd into fewer banks.",
               terminal);
}

static void draw_strays(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    draw_warps(draft, seen, stray_lanes, "A number is the lanes that store past the end.",
               terminal);
    text_addf(terminal->out, "The launch asks for %d bytes, which hold %d floats.\n",
              draft->dynamic_bytes, draft->dynamic_bytes / (int)sizeof(float));
}

const View view_requests = {count_requests, draw_requests, TRACE_ALL_BLOCKS};
const View view_request_costs = {total_cost, draw_costs, TRACE_FIRST_BLOCK};
const View view_strays = {count_strays, draw_strays, TRACE_FIRST_BLOCK};

/* ---- Atomics ---- */

static uint32_t lanes_with(const TraceStep *step, int lane)
{
    uint32_t lanes = 0;
    for (int other = 0; other < DRAFT_LANES; other++)
        lanes |= (uint32_t)(step->offsets[other] == step->offsets[lane]) << other;
    return lanes & step->lanes;
}

static int most_at_one_address(Draft *draft, const Sighting *seen)
{
    int most = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);)
        for (int lane = 0; lane < DRAFT_LANES; lane++)
            if (__builtin_popcount(lanes_with(walk.step, lane)) > most)
                most = __builtin_popcount(lanes_with(walk.step, lane));
    return most;
}

static void draw_queues(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);) {
        for (int lane = 0; lane < DRAFT_LANES; lane++) {
            uint32_t queue = lanes_with(walk.step, lane);
            if (!queue || __builtin_ctz(queue) != lane)
                continue;
            text_addf(terminal->out, "  %s[%d] <-", name_of(&walk),
                      (int)walk.step->offsets[lane] / walk.step->bytes);
            for (; queue; queue &= queue - 1)
                text_addf(terminal->out, "%3d", __builtin_ctz(queue));
            text_add(terminal->out, "\n");
        }
    }
    text_add(terminal->out, "\nEach row is the queue of lanes at one address.\n");
}

const View view_busiest_address = {most_at_one_address, draw_queues, TRACE_FIRST_BLOCK};

/* ---- Matrices ---- */

static int floats_of_launch(Draft *draft, const Sighting *seen)
{
    return (int)(seen->traffic.access[draft->access].bytes / sizeof(float));
}

static int floats_of_first_thread(Draft *draft, const Sighting *seen)
{
    int bytes = 0;
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);)
        bytes += walk.step->warp == 0 && is_active(walk.step, 0) ? walk.step->bytes : 0;
    return bytes / (int)sizeof(float);
}

/* Marks what the first `lanes` of each warp load, with a character for each square of `scale`.
 * Returns how many floats that is. */
static int draw_matrix(const Draft *draft, const Sighting *seen, const struct DraftMatrix *matrix,
                       int lanes, int scale, const Terminal *terminal)
{
    const int rows = matrix->rows / scale, columns = matrix->columns / scale;
    char *cells = memory_zeroed((size_t)rows * columns, 1);
    int floats = 0;
    memset(cells, '.', (size_t)rows * columns);
    for (Walk walk = {.draft = draft, .seen = seen}; walk_on(&walk);) {
        for (int lane = 0; strcmp(name_of(&walk), matrix->name) == 0 && lane < lanes; lane++) {
            int at = (int)walk.step->offsets[lane] / (int)sizeof(float);
            for (int end = at + walk.step->bytes / (int)sizeof(float); at < end; at++, floats++)
                cells[at / matrix->columns / scale * columns + at % matrix->columns / scale] = '#';
        }
    }
    terminal_print(terminal, STYLE_DIM, "  %s, %d x %d: %d floats\n", matrix->name, matrix->rows,
                   matrix->columns, floats);
    for (int at = 0; at < rows * columns; at++)
        text_addf(terminal->out, "%s %c%s", at % columns ? "" : " ", cells[at],
                  (at + 1) % columns ? "" : "\n");
    text_add(terminal->out, "\n");
    free(cells);
    return floats;
}

static void draw_block_loads(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    int side = (int)draft->block.x, floats = 0;
    for (size_t i = 0; i < COUNT_OF(draft->matrices); i++)
        floats += draw_matrix(draft, seen, &draft->matrices[i], DRAFT_LANES, side, terminal);
    text_addf(terminal->out,
              "A # is a tile of %d x %d that block (0, 0) loads. Each of the %u blocks loads %d "
              "floats.\nWithout tiles it would be %d times as many.\n",
              side, side, draft->grid.x * draft->grid.y, floats, side);
}

static void draw_thread_loads(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    for (size_t i = 0; i < COUNT_OF(draft->matrices); i++)
        draw_matrix(draft, seen, &draft->matrices[i], 1, 1, terminal);
    text_add(terminal->out, "A # is a float that thread (0, 0) loads. In each row, it multiplies "
                            "each of one array's\nby each of the other's.\n");
}

const View view_global_floats = {floats_of_launch, draw_block_loads, TRACE_FIRST_BLOCK};
const View view_shared_floats = {floats_of_first_thread, draw_thread_loads, TRACE_FIRST_BLOCK};
