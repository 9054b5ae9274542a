/* launch_drills.c: what follows from a launch's shape: busy warps, overruns and occupancy. */
#include <limits.h>

#include "drill/draft.h"

enum { KB = 1024, REGISTER_STEP = 8 };

static int blocks_for(int count, int size)
{
    return (count + size - 1) / size;
}

static void ask_for_warps(Draft *draft)
{
    draft_ask(draft, &view_requests, ACCESS_GLOBAL_STORE,
              "How many warps of the whole grid have at least one lane that runs line %d?",
              draft->line);
}

/* Each block ends in a warp that is not full, and the last block is not full either. */
void launch_guard(Draft *draft)
{
    int threads = DRAFT_PICK(draft, 48, 72, 80, 100, 112, 150), whole = draft_draw(draft, 2, 6);
    int rest = draft_draw(draft, 1, threads - 1);
    draft_begin(draft, "float", threads);
    draft->grid.x = (uint32_t)whole + 1;
    draft_add(draft, "    int i = blockIdx.x * blockDim.x + t;\n    if (i < %d)",
              whole * threads + rest);
    draft->line = draft_add(draft, "        out[i] = in[i];");
    draft->expected = whole * blocks_for(threads, DRAFT_LANES) + blocks_for(rest, DRAFT_LANES);
    ask_for_warps(draft);
}

void launch_guard_2d(Draft *draft)
{
    int across = DRAFT_PICK(draft, 8, 16), down = DRAFT_PICK(draft, 8, 12);
    int width = draft_draw(draft, across + 1, 3 * across - 1);
    int height = draft_draw(draft, down + 1, 3 * down - 1);
    draft_begin_2d(draft, across, down);
    draft->grid.x = (uint32_t)blocks_for(width, across);
    draft->grid.y = (uint32_t)blocks_for(height, down);
    draft_add(draft,
              "    x += blockIdx.x * blockDim.x;\n"
              "    y += blockIdx.y * blockDim.y;\n"
              "    if (x < %d && y < %d)",
              width, height);
    draft->line = draft_add(draft, "        out[y * %d + x] = in[y * %d + x];", width, width);
    draft->expected = (int)draft->grid.x * blocks_for(height, DRAFT_LANES / across);
    ask_for_warps(draft);
}

/* The launch counts the halos in bytes, and not in floats. */
void launch_overrun(Draft *draft)
{
    int threads = DRAFT_LANES * draft_draw(draft, 2, 8), radius = 2 * draft_draw(draft, 3, 16);
    draft_begin(draft, "float", threads);
    draft->dynamic_bytes = 4 * threads + 2 * radius;
    draft_add(draft,
              "    extern __shared__ float tile[];\n"
              "    for (int i = t; i < %d + 2 * %d; i += %d)",
              threads, radius, threads);
    draft->line = draft_add(draft, "        tile[i] = in[i];");
    draft_add(draft, "    __syncthreads();\n    out[t] = tile[t];");
    draft->expected = threads + 2 * radius - draft->dynamic_bytes / 4;
    draft_ask(draft, &view_strays, ACCESS_SHARED_STORE,
              "How many floats does line %d store past the end of the block's shared memory?",
              draft->line);
}

/* ---- Occupancy ---- */

typedef struct {
    const char *name;
    int of_sm, of_block;
} Room;

enum { ROOMS = 4 };

/* Plain division, as the question explains it. It is what a card does if a block's bytes are whole
 * kilobytes, and if its warps come in fours where registers are short. */
static void list_rooms(const Draft *draft, const Sighting *seen, Room rooms[ROOMS])
{
    const Architecture *sm = draft->architecture;
    int threads = (int)draft->block.x;
    int registers = blocks_for(seen->resources->registers, REGISTER_STEP) * REGISTER_STEP;
    rooms[0] = (Room){"threads", sm->threads_per_sm, threads};
    rooms[1] = (Room){"registers", ARCHITECTURE_REGISTERS, registers * threads};
    rooms[2] = (Room){"shared bytes", sm->shared_bytes_per_sm,
                      draft->dynamic_bytes ? draft->dynamic_bytes + sm->shared_bytes_reserved : 0};
    rooms[3] = (Room){"blocks", sm->blocks_per_sm, 1};
}

static int blocks_on_paper(const Room rooms[ROOMS])
{
    int fewest = INT_MAX;
    for (int i = 0; i < ROOMS; i++) {
        int fit = rooms[i].of_block > 0 ? rooms[i].of_sm / rooms[i].of_block : INT_MAX;
        fewest = fit < fewest ? fit : fewest;
    }
    return fewest;
}

/* Only ptxas knows the registers, so the question is finished here. */
static int measure_warps(Draft *draft, const Sighting *seen)
{
    const Architecture *sm = draft->architecture;
    int threads = (int)draft->block.x, registers = seen->resources->registers;
    Room rooms[ROOMS];
    list_rooms(draft, seen, rooms);
    draft->expected = blocks_on_paper(rooms) * threads / DRAFT_LANES;
    Text shared = {0};
    if (draft->dynamic_bytes)
        text_addf(&shared, " It has %d bytes of shared memory.", sm->shared_bytes_per_sm);
    if (draft->dynamic_bytes && sm->shared_bytes_reserved)
        text_addf(&shared, " Each block takes %d more than it asks for.",
                  sm->shared_bytes_reserved);
    TEXT_SET(draft->question,
             "ptxas gives k %d registers a thread, which the card rounds up to a multiple of 8. An "
             "SM has room for %d threads, %d blocks and %d registers.%s How many warps of k can "
             "one SM hold at once?",
             registers, sm->threads_per_sm, sm->blocks_per_sm, ARCHITECTURE_REGISTERS,
             text_string(&shared));
    text_free(&shared);
    return architecture_blocks_per_sm(sm, registers, threads, (size_t)draft->dynamic_bytes) *
           threads / DRAFT_LANES;
}

static void draw_rooms(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    enum { LONGEST_BAR = 40 };
    Room rooms[ROOMS];
    list_rooms(draft, seen, rooms);
    int blocks = blocks_on_paper(rooms), warps = (int)draft->block.x / DRAFT_LANES;
    terminal_print(terminal, STYLE_DIM, "  %-13s%8s%10s   blocks that fit\n", "", "an SM",
                   "a block");
    for (const Room *room = rooms; room < rooms + ROOMS; room++) {
        if (!room->of_block)
            continue;
        int fit = room->of_sm / room->of_block;
        text_addf(terminal->out, "  %-13s%8d%10d  %3d ", room->name, room->of_sm, room->of_block,
                  fit);
        for (int i = 0; i < fit && i < LONGEST_BAR; i++)
            terminal_print(terminal, i < blocks ? STYLE_GOOD : STYLE_DIM, i < blocks ? "#" : ".");
        text_add(terminal->out, fit == blocks ? " the limit\n" : "\n");
    }
    text_addf(terminal->out, "\n%d x %d = %d warps, an occupancy of %.0f%%.\n", blocks, warps,
              blocks * warps,
              100.0 * blocks * draft->block.x / draft->architecture->threads_per_sm);
}

static const View view_occupancy = {measure_warps, draw_rooms, TRACE_NO_RUN};

/* The values are all live at the barrier, so each takes a register. */
static void write_resident(Draft *draft, int threads, int values, int kilobytes)
{
    draft_begin(draft, "float", threads);
    draft->grid.x = 1000;
    draft->dynamic_bytes = kilobytes * KB;
    draft->view = &view_occupancy;
    if (kilobytes)
        draft_add(draft, "    extern __shared__ float tile[];\n    tile[t] = in[t];");
    if (values)
        draft_add(draft,
                  "    float v[%d];\n"
                  "    #pragma unroll\n"
                  "    for (int i = 0; i < %d; i++) v[i] = in[i * %d + t];",
                  values, values, threads);
    draft_add(draft, "    __syncthreads();");
    if (values)
        draft_add(draft,
                  "    #pragma unroll\n"
                  "    for (int i = 0; i < %d; i++) out[i * %d + t] = v[i]%s;",
                  values, threads, kilobytes ? " * tile[0]" : "");
    else
        draft_add(draft, "    out[t] = tile[%d - t];", threads - 1);
}

void occupancy_by_shared(Draft *draft)
{
    int threads = DRAFT_LANES * draft_draw(draft, 2, 12);
    write_resident(draft, threads, 0, draft_draw(draft, 12, 47));
}

void occupancy_by_registers(Draft *draft)
{
    int threads = DRAFT_PICK(draft, 128, 128, 256, 384);
    write_resident(draft, threads, draft_draw(draft, 28, 90), 0);
}

void occupancy_by_all(Draft *draft)
{
    int threads = DRAFT_PICK(draft, 128, 128, 256), values = draft_draw(draft, 28, 72);
    write_resident(draft, threads, values, draft_draw(draft, 16, 47));
}
