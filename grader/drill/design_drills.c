/* design_drills.c: the costs that decide how a reduction or a matrix product is designed. */
#include "drill/draft.h"

void reductions_contention(Draft *draft)
{
    int run = draft_draw(draft, 2, 7), bins = draft_draw(draft, 2, 6), lanes[DRAFT_LANES] = {0};
    draft_begin(draft, "unsigned", DRAFT_LANES);
    draft->line = draft_add(draft, "    atomicAdd(&out[t / %d %% %d], in[t]);", run, bins);
    for (int t = 0; t < DRAFT_LANES; t++)
        if (++lanes[t / run % bins] > draft->expected)
            draft->expected++;
    draft_ask(draft, &view_busiest_address, ACCESS_GLOBAL_ATOMIC,
              "Atomic adds to one address take turns. How many lanes add to the busiest address "
              "on line %d?",
              draft->line);
}

/* Sums each group of values by a tree, in which `guard` picks the threads that add at `index`. */
static void write_tree(Draft *draft, int threads, int group, const char *guard, const char *index)
{
    draft_begin(draft, "float", threads);
    draft_add(draft,
              "    __shared__ float s[%d];\n"
              "    s[t] = in[t];\n"
              "    for (int step = 1; step < %d; step *= 2) {\n"
              "        __syncthreads();\n"
              "        if (%s)",
              threads, group, guard);
    draft->line = draft_add(draft, "            s[%s] += s[%s + step];", index, index);
    draft_add(draft, "    }\n    __syncthreads();\n    out[t] = s[t / %d * %d];", group, group);
}

void reductions_divergence(Draft *draft)
{
    int group = DRAFT_PICK(draft, 64, 128, 256);
    int threads = group * draft_draw(draft, 1 + (group == 64), 640 / group);
    write_tree(draft, threads, group, "t % (2 * step) == 0", "t");
    for (int step = 1; step < group; step *= 2)
        draft->expected += threads / (2 * step > DRAFT_LANES ? 2 * step : DRAFT_LANES);
    draft_ask(draft, &view_requests, ACCESS_SHARED_STORE,
              "A warp runs line %d if any of its lanes does. How many times do warps run it, over "
              "all rounds of the loop?",
              draft->line);
}

void reductions_conflicts(Draft *draft)
{
    int group = DRAFT_PICK(draft, 8, 16, 32, 64), threads = 64 * draft_draw(draft, 2, 7);
    char guard[32];
    TEXT_SET(guard, "2 * step * t < %d", threads);
    write_tree(draft, threads, group, guard, "2 * step * t");
    for (int step = 1; step < group; step *= 2) {
        for (int first = 0; first < threads; first += DRAFT_LANES) {
            int elements[DRAFT_LANES];
            for (int lane = 0, t = first; lane < DRAFT_LANES; lane++, t++)
                elements[lane] = 2 * step * t < threads ? 2 * step * t : -1;
            draft->expected += draft_wavefronts(elements, sizeof(float));
        }
    }
    draft_ask(draft, &view_request_costs, ACCESS_SHARED_STORE,
              "How many wavefronts does the store on line %d take, over all warps and all rounds "
              "of the loop?",
              draft->line);
}

static void begin_product(Draft *draft, int across, int down)
{
    draft->parameters[0] = "a";
    draft->parameters[1] = "b";
    draft->parameters[2] = "c";
    draft->grid = (Dim3){1, 1, 1};
    draft->block = (Dim3){(uint32_t)across, (uint32_t)down, 1};
    draft_add(draft, "__global__ void k(const float *a, const float *b, float *c) {\n"
                     "    int x = threadIdx.x, y = threadIdx.y;");
}

void tiles_none(Draft *draft)
{
    int across = DRAFT_PICK(draft, 4, 8, 16), depth = draft_draw(draft, 9, 30);
    bool rows_on_x = draft_draw(draft, 0, 1);
    int rows = rows_on_x ? across : DRAFT_LANES / across, columns = DRAFT_LANES / rows;
    begin_product(draft, across, DRAFT_LANES / across);
    draft_add(draft,
              "    int row = %c, column = %c;\n"
              "    float sum = 0;\n"
              "    for (int i = 0; i < %d; i++)",
              rows_on_x ? 'x' : 'y', rows_on_x ? 'y' : 'x', depth);
    draft->line = draft_add(draft, "        sum += a[row * %d + i] * b[i * 64 + column];", depth);
    draft_add(draft, "    c[row * 64 + column] = sum;");
    draft->expected = depth * (rows + (columns + 7) / 8);
    draft_ask(draft, &view_sectors, ACCESS_GLOBAL_LOAD,
              "How many 32-byte sectors do the two loads on line %d ask for, over the whole loop? "
              "Count a sector again each time that a load asks for it. The arrays start at "
              "multiples of 256 bytes.",
              draft->line);
}

void tiles_shared(Draft *draft)
{
    int side = DRAFT_PICK(draft, 8, 16);
    int m = side * draft_draw(draft, 2, 4), n = side * draft_draw(draft, 2, 4);
    int depth = side * draft_draw(draft, 2, 5);
    begin_product(draft, side, side);
    draft->grid = (Dim3){(uint32_t)(n / side), (uint32_t)(m / side), 1};
    draft_add(draft,
              "    int row = blockIdx.y * %1$d + y, column = blockIdx.x * %1$d + x;\n"
              "    __shared__ float as[%1$d][%1$d], bs[%1$d][%1$d];\n"
              "    float sum = 0;\n"
              "    for (int start = 0; start < %2$d; start += %1$d) {\n"
              "        as[y][x] = a[row * %2$d + start + x];\n"
              "        bs[y][x] = b[(start + y) * %3$d + column];\n"
              "        __syncthreads();\n"
              "        for (int i = 0; i < %1$d; i++) sum += as[y][i] * bs[i][x];\n"
              "        __syncthreads();\n"
              "    }\n"
              "    c[row * %3$d + column] = sum;",
              side, depth, n);
    draft->matrices[0] = (struct DraftMatrix){"a", m, depth};
    draft->matrices[1] = (struct DraftMatrix){"b", depth, n};
    draft->expected = 2 * m * n * depth / side;
    draft_ask(draft, &view_global_floats, ACCESS_GLOBAL_LOAD,
              "How many floats does the whole launch load from global memory?");
}

void tiles_in_registers(Draft *draft)
{
    int rows = draft_draw(draft, 2, 5), columns = draft_draw(draft, 2, 5);
    int depth = draft_draw(draft, 5, 12);
    begin_product(draft, 8, 4);
    draft_add(draft,
              "    __shared__ float as[%3$d][%4$d], bs[%3$d][%5$d];\n"
              "    for (int i = y * 8 + x; i < %3$d * %4$d; i += 32)\n"
              "        as[i / %4$d][i %% %4$d] = a[i];\n"
              "    for (int i = y * 8 + x; i < %3$d * %5$d; i += 32)\n"
              "        bs[i / %5$d][i %% %5$d] = b[i];\n"
              "    __syncthreads();\n"
              "    float sum[%1$d][%2$d] = {};\n"
              "    for (int i = 0; i < %3$d; i++)\n"
              "        for (int p = 0; p < %1$d; p++)\n"
              "            for (int q = 0; q < %2$d; q++)\n"
              "                sum[p][q] += as[i][y * %1$d + p] * bs[i][x * %2$d + q];\n"
              "    for (int p = 0; p < %1$d; p++)\n"
              "        for (int q = 0; q < %2$d; q++)\n"
              "            c[(y * %1$d + p) * %5$d + x * %2$d + q] = sum[p][q];",
              rows, columns, depth, 4 * rows, 8 * columns);
    draft->matrices[0] = (struct DraftMatrix){"as", depth, 4 * rows};
    draft->matrices[1] = (struct DraftMatrix){"bs", depth, 8 * columns};
    draft->expected = depth * (rows + columns);
    draft_ask(draft, &view_shared_floats, ACCESS_SHARED_LOAD,
              "The compiler unrolls the loops, and keeps each value that it loads in a register. "
              "How many floats does one thread load from shared memory?");
}
