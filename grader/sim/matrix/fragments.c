#include "sim/matrix/fragments.h"

enum { PATCH_LINES = 8, LINE_LANES = 4, MOST_LINES = 32, MOST_LINE_BYTES = 128 };

/* The card works out an 8 x 32 product as its transpose, so the factors swap their layouts. */
Layout layout_of(ProductShape shape, MatrixRole role, PtxType type)
{
    unsigned bytes = type_bytes(type);
    bool is_swapped = shape.n == 32;
    Layout layout = {.element_bytes = bytes,
                     .run = role == MATRIX_SUM ? 2
                            : bytes < 4        ? 4 / bytes
                                               : 1,
                     .lines_are_columns = role == MATRIX_SUM ? is_swapped : role == RIGHT_FACTOR};
    layout.lines = layout.lines_are_columns ? shape.n : shape.m;
    layout.length = role != MATRIX_SUM ? shape.k : is_swapped ? shape.m : shape.n;
    layout.stacked = layout.lines > PATCH_LINES && layout.lines_are_columns == is_swapped ? 2 : 1;
    return layout;
}

unsigned layout_rows(const Layout *layout)
{
    return layout->lines * layout->length * layout->element_bytes / ROW_BYTES;
}

static unsigned patch_width(const Layout *layout)
{
    return LINE_LANES * layout->run;
}

static unsigned patch_at(const Layout *layout, unsigned line, unsigned position)
{
    unsigned down = line / PATCH_LINES, across = layout->length / patch_width(layout);
    return (down / layout->stacked * across + position / patch_width(layout)) * layout->stacked +
           down % layout->stacked;
}

unsigned layout_place(const Layout *layout, unsigned line, unsigned position)
{
    unsigned lane = line % PATCH_LINES * LINE_LANES + position / layout->run % LINE_LANES;
    unsigned element = patch_at(layout, line, position) * layout->run + position % layout->run;
    return place_of_lanes_byte(0, lane, element * layout->element_bytes);
}

static void aim(TileAccess *access, unsigned lane, unsigned line, unsigned offset, unsigned bytes)
{
    access->lanes |= 1U << lane;
    access->bytes = bytes;
    access->line.lane[lane] = line;
    access->offset.lane[lane] = offset;
}

/* Lanes fetch their own elements, singly if those do not lie together. But a patch of halves can be
 * turned in the registers, so it is fetched in whole words either way. */
static void plan_patch(const Layout *layout, bool crosses, bool by_rows, unsigned line,
                       unsigned position, TilePlan *plan)
{
    unsigned patch = patch_at(layout, line, position), bytes = layout->element_bytes;
    unsigned first_line = crosses ? position : line, start = (crosses ? line : position) * bytes;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        unsigned down = lane / LINE_LANES, along = lane % LINE_LANES * layout->run;
        if (by_rows)
            aim(&plan->accesses[patch / 4], patch % 4 * PATCH_LINES + down, first_line + down,
                start, 16);
        else if (!crosses || bytes == 2)
            aim(&plan->accesses[patch], lane, first_line + down, start + along * bytes,
                layout->run * bytes);
        else
            for (unsigned i = 0; i < layout->run; i++)
                aim(&plan->accesses[patch * layout->run + i], lane, first_line + along + i,
                    start + down * bytes, bytes);
    }
}

static void find_places(const Layout *layout, bool crosses, TilePlan *plan)
{
    uint16_t tile[MOST_LINES][MOST_LINE_BYTES] = {{0}};
    unsigned row = 0, bytes = layout->element_bytes;
    for (const TileAccess *access = plan->accesses; access < plan->accesses + plan->access_count;
         access++) {
        FOR_EACH_BIT (lane, access->lanes)
            for (unsigned i = 0; i < access->bytes; i++)
                tile[access->line.lane[lane]][access->offset.lane[lane] + i] =
                    (uint16_t)place_of_lanes_byte(row, lane, i);
        row += rows_for_bytes(access->bytes);
    }
    for (unsigned line = 0; line < layout->lines; line++)
        for (unsigned position = 0; position < layout->length; position++)
            for (unsigned i = 0; i < bytes; i++)
                plan->places[layout_place(layout, line, position) + place_of_lanes_byte(0, 0, i)] =
                    crosses ? tile[position][line * bytes + i] : tile[line][position * bytes + i];
}

void tile_plan(const Layout *layout, bool crosses, bool by_rows, TilePlan *plan)
{
    memset(plan, 0, sizeof *plan);
    for (unsigned line = 0; line < layout->lines; line += PATCH_LINES)
        for (unsigned position = 0; position < layout->length; position += patch_width(layout))
            plan_patch(layout, crosses, by_rows, line, position, plan);
    while (plan->access_count < MOST_TILE_ACCESSES && plan->accesses[plan->access_count].lanes)
        plan->access_count++;
    find_places(layout, crosses, plan);
}
