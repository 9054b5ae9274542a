/* access_drills.c: what one warp's load costs, in sectors or in wavefronts. */
#include "drill/draft.h"

static void ask_for_sectors(Draft *draft, const int *elements, int element_bytes)
{
    draft->expected = draft_sectors(elements, element_bytes);
    draft_ask(draft, &view_sectors, ACCESS_GLOBAL_LOAD,
              "How many 32-byte sectors does the load on line %d touch? The array starts at a "
              "multiple of 256 bytes.",
              draft->line);
}

void sectors_strided(Draft *draft)
{
    static const char *const types[] = {"char", "short", "float"};
    int kind = draft_draw(draft, 0, 2), bytes = 1 << kind;
    int stride = draft_draw(draft, 2, 28 / bytes), elements[DRAFT_LANES];
    draft_begin(draft, types[kind], DRAFT_LANES);
    draft->line = draft_add(draft, "    out[t] = in[%d * t];", stride);
    for (int t = 0; t < DRAFT_LANES; t++)
        elements[t] = stride * t;
    ask_for_sectors(draft, elements, bytes);
}

/* Never a whole number of sectors. */
static int draw_offset(Draft *draft, int most_sectors)
{
    int sectors = draft_draw(draft, 0, most_sectors);
    return 8 * sectors + draft_draw(draft, 1, 7);
}

void sectors_shifted(Draft *draft)
{
    int stride = draft_draw(draft, 2, 7), lanes = draft_draw(draft, 11, 30);
    int offset = draw_offset(draft, 4), elements[DRAFT_LANES];
    draft_begin(draft, "float", DRAFT_LANES);
    draft_add(draft, "    if (t < %d)", lanes);
    draft->line = draft_add(draft, "        out[t] = in[%d * t + %d];", stride, offset);
    for (int t = 0; t < DRAFT_LANES; t++)
        elements[t] = t < lanes ? stride * t + offset : -1;
    ask_for_sectors(draft, elements, sizeof(float));
}

/* The rows start at different places in their sectors. */
void sectors_of_rows(Draft *draft)
{
    bool rows_on_x = draft_draw(draft, 0, 1);
    int width = rows_on_x ? 8 : 4, stride = draft_draw(draft, 2, 7);
    int pitch = 32 + draw_offset(draft, 4), left = draft_draw(draft, 1, 7), elements[DRAFT_LANES];
    draft_begin_2d(draft, width, DRAFT_LANES / width);
    draft->line = draft_add(draft, "    out[y * %d + x] = in[%c * %d + %d * %c + %d];", width,
                            rows_on_x ? 'x' : 'y', pitch, stride, rows_on_x ? 'y' : 'x', left);
    for (int t = 0; t < DRAFT_LANES; t++) {
        int x = t % width, y = t / width;
        elements[t] = (rows_on_x ? x : y) * pitch + stride * (rows_on_x ? y : x) + left;
    }
    ask_for_sectors(draft, elements, sizeof(float));
}

static void ask_for_wavefronts(Draft *draft, const int *elements, int element_bytes)
{
    draft->expected = draft_wavefronts(elements, element_bytes);
    draft_ask(draft, &view_banks, ACCESS_SHARED_LOAD,
              "How many wavefronts does the load from shared memory on line %d take?", draft->line);
}

/* Each power of two is as likely to be the stride's factor. */
static void write_strided(Draft *draft, const char *type, int bytes, int most_twos)
{
    int twos = draft_draw(draft, 0, most_twos), stride = DRAFT_PICK(draft, 3, 5, 7) << twos;
    int elements[DRAFT_LANES];
    draft_begin(draft, type, DRAFT_LANES);
    draft_add(draft,
              "    __shared__ %s s[%d];\n"
              "    for (int i = t; i < %d; i += 32) s[i] = in[i];\n"
              "    __syncthreads();",
              type, DRAFT_LANES * stride, DRAFT_LANES * stride);
    draft->line = draft_add(draft, "    out[t] = s[%d * t];", stride);
    for (int t = 0; t < DRAFT_LANES; t++)
        elements[t] = stride * t;
    ask_for_wavefronts(draft, elements, bytes);
}

void banks_strided(Draft *draft)
{
    write_strided(draft, "float", sizeof(float), 5);
}

/* A warp reads down several columns, as in a transpose by a narrow block. */
void banks_of_a_tile(Draft *draft)
{
    int rows = DRAFT_PICK(draft, 8, 16), across = DRAFT_LANES / rows;
    int columns = DRAFT_PICK(draft, 16, 24, 32, 33, 48, 64, 80, 96);
    int left = draft_draw(draft, 1, 8), used = draft_draw(draft, rows / 2 + 1, rows);
    int elements[DRAFT_LANES];
    draft_begin_2d(draft, rows, across);
    draft_add(draft,
              "    __shared__ float tile[%d][%d];\n"
              "    for (int c = y; c < %d; c += %d) tile[x][c] = in[c * %d + x];\n"
              "    __syncthreads();",
              rows, columns, columns, across, rows);
    draft->line =
        draft_add(draft, "    if (x < %d) out[y * %d + x] = tile[x][y + %d];", used, rows, left);
    for (int t = 0; t < DRAFT_LANES; t++)
        elements[t] = t % rows < used ? t % rows * columns + t / rows + left : -1;
    ask_for_wavefronts(draft, elements, sizeof(float));
}

void banks_wide(Draft *draft)
{
    bool is_double = draft_draw(draft, 0, 1);
    write_strided(draft, is_double ? "double" : "float4", is_double ? 8 : 16, 3);
}
