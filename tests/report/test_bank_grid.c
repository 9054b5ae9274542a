/* test_bank_grid.c: the picture of an access has as many rows as the hardware took wavefronts. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "report/bank_grid.h"
#include "support/shell.h"

static BankGrid grid_of(int bytes_per_lane, int stride_bytes)
{
    BankAccess access = {.bytes_per_lane = bytes_per_lane};
    for (int lane = 0; lane < BANK_GRID_LANES; lane++)
        access.offsets[lane] = lane * stride_bytes;
    BankGrid grid;
    bank_grid(&access, &grid);
    return grid;
}

Test(bank_grid, a_stride_of_two_words_makes_the_upper_half_wait)
{
    BankGrid grid = grid_of(4, 8);
    cr_assert_eq(grid.row_count, 2);
    cr_expect(!grid.rows[0].is_conflict && grid.rows[1].is_conflict);
    cr_expect_eq(grid.rows[0].lanes[6], 1U << 3);
    cr_expect_eq(grid.rows[1].lanes[6], 1U << 19);
    cr_expect_eq(grid.rows[0].lanes[7], 0);
}

Test(bank_grid, lanes_that_want_one_word_share_a_cell)
{
    BankGrid grid = grid_of(1, 1);
    cr_assert_eq(grid.row_count, 1);
    cr_expect_eq(grid.rows[0].lanes[1], 0xf0);
}

Test(bank_grid, the_second_half_warp_of_doubles_is_no_conflict)
{
    BankGrid grid = grid_of(8, 8);
    cr_assert_eq(grid.row_count, 2);
    cr_expect(!grid.rows[1].is_conflict && grid.rows[1].first_lane == 16);
    cr_expect_eq(grid.rows[1].lanes[3], 1U << 17);
}

Test(bank_grid, rows_equal_the_wavefronts_recorded_on_a_card)
{
    const char *row = contents_of(project_path("tests/hopper/shared_wavefronts.csv"));
    int compared = 0;
    for (; (row = strchr(row, '\n')) && *++row; compared++) {
        char *at = (char *)strchr(row, ',');
        BankAccess access = {.is_store = text_starts_with(row, "st")};
        access.bytes_per_lane = (int)strtol(at + 1, &at, 10);
        access.wavefronts = (int)strtol(at + 1, &at, 10);
        for (int lane = 0; lane < BANK_GRID_LANES; lane++)
            access.offsets[lane] = (int)strtol(at + 1, &at, 10);
        BankGrid grid;
        bank_grid(&access, &grid);
        cr_expect_eq(grid.row_count, access.wavefronts, "row %d", compared + 1);
    }
    cr_expect_gt(compared, 1000);
}
