/* test_pgm.c: pictures are read in every Netpbm form, and bad ones refused. */
#include <criterion/criterion.h>
#include <string.h>

#include "lab/pgm.h"
#include "support/shell.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void expect_pixels(const char *bytes, size_t length, int first, int second)
{
    Array image;
    Error error = {0};
    cr_assert(pgm_parse(bytes, length, &image, &error), "%s", error.message);
    cr_expect_eq(image.width, 2);
    cr_expect_eq(image.height, 1);
    cr_expect_eq(image.data[0], first, "%d", image.data[0]);
    cr_expect_eq(image.data[1], second, "%d", image.data[1]);
    array_free(&image);
}

static void expect_refusal(const char *bytes, size_t length, const char *reason)
{
    Array image;
    Error error = {0};
    cr_expect_not(pgm_parse(bytes, length, &image, &error));
    expect_contains(error.message, reason);
}

Test(pgm, binary_pixels_may_look_like_white_space_or_comments)
{
    expect_pixels(BYTES("P5\n2 1\n255\n\n#"), '\n', '#');
    expect_pixels(BYTES("P5 # by hand\n2\t1 # size\n255 \r\n"), '\r', '\n');
}

Test(pgm, a_header_with_windows_line_ends_shifts_nothing)
{
    expect_pixels(BYTES("P5\r\n2 1\r\n255\r\nAB"), 'A', 'B');
    expect_pixels(BYTES("P5\r2 1\r255\r\nB"), '\n', 'B');
}

Test(pgm, other_depths_are_scaled)
{
    expect_pixels(BYTES("P5\n2 1\n65535\n\x80\x80\xff\xff"), 128, 255);
    expect_pixels(BYTES("P2\n2 1\n15\n1 15\n"), 17, 255);
}

Test(pgm, colour_becomes_its_brightness)
{
    expect_pixels(BYTES("P6\n2 1\n255\n\xff\0\0\0\xff\0"), 76, 150);
    expect_pixels(BYTES("\xef\xbb\xbfP3\r\n2 1\r\n255\r\n0 0 255  9 9 9"), 29, 9);
}

Test(pgm, what_is_wrong_is_named)
{
    expect_refusal(BYTES(""), "not a PGM");
    expect_refusal(BYTES("\x89PNG\r\n"), "convert");
    expect_refusal(BYTES("P5\n0 1\n255\n"), "needs a width");
    expect_refusal(BYTES("P5\n2 2\n255\nabc"), "ends before its 2 x 2");
    expect_refusal(BYTES("P2\n2 1\n9\n3 10"), "pixel 1 of row 0");
    expect_refusal(BYTES("P5\n60000 60000\n255\n"), "too large");
    expect_refusal(BYTES("P5\n99999999999999999999 1\n255\n"), "too large");
}

Test(pgm, a_written_picture_reads_back)
{
    unsigned char pixels[] = {1, 2, 99, 3, 4, 99};
    Array padded = {.name = "image",
                    .element = ELEMENT_BYTE,
                    .width = 2,
                    .height = 2,
                    .pitch = 3,
                    .data = pixels},
          image;
    Error error;
    cr_assert(pgm_write(scratch_path("out.pgm"), &padded, &error));
    cr_assert(pgm_read(scratch_path("out.pgm"), &image, &error));
    cr_expect_arr_eq(image.data, "\1\2\3\4", 4);
    array_free(&image);
}

Test(pgm, a_png_and_a_jpeg_are_decoded)
{
    shell_run("cd $SCRATCH && pgmmake 0.5 9 7 >grey && pnmtopng -force grey >\"it's.png\" && "
              "pnmtojpeg grey >grey.jpg && head -c 40 it*.png >cut.png");
    static const char *const names[] = {"it's.png", "grey.jpg"};
    Array image;
    Error error;
    for (int i = 0; i < 2; i++) {
        cr_assert(pgm_read(scratch_path(names[i]), &image, &error), "%s", error.message);
        cr_expect(image.width == 9 && image.height == 7 && image.data[62] == 128);
        array_free(&image);
    }
    cr_expect_not(pgm_read(scratch_path("cut.png"), &image, &error));
    expect_contains(error.message, "is damaged");
}
