/* questions.c: lab 1's questions. Their keys are in keys.c. */
#include "lab/question.h"

static void along_a_row(Asking *asking)
{
    int stride = ask_between(asking, "stride", 2, 3, 24, 1);
    ask_text(asking,
             "The 32 lanes of a warp load one byte each, from columns 0, %d, %d, ... %d of an "
             "aligned row. How many 32-byte sectors is that?",
             stride, 2 * stride, 31 * stride);
}

static void down_a_column(Asking *asking)
{
    int rows = ask_between(asking, "rows", 32, 9, 31, 1);
    int pitch = ask_between(asking, "pitch", 512, 256, 1024, 128);
    ask_text(asking,
             ask_is_own(asking)
                 ? "Now %d of them load column 0, each of another row, with a pitch of %d bytes. "
                   "How many sectors?"
                 : "Now they load column 0 of %d different rows, with a pitch of %d bytes. How "
                   "many sectors?",
             rows, pitch);
}

static void pixel_byte(Asking *asking)
{
    int pitch = ask_between(asking, "pitch", 512, 384, 1024, 64);
    int width = ask_between(asking, "width", 300, pitch - 200, pitch - 40, 1);
    int x = ask_between(asking, "x", 5, 11, 99, 1);
    int y = ask_between(asking, "y", 3, 3, 9, 1);
    ask_text(asking,
             "An image is %d pixels wide, with a pitch of %d bytes. At which byte is pixel "
             "x = %d, y = %d?",
             width, pitch, x, y);
}

/* Half of either size is odd, so it never fills whole blocks. */
static void own_threads(Asking *asking)
{
    Case *test = ask_case(asking);
    test->width = ask_between(asking, "width", 100, 70, 398, 4);
    test->height = ask_between(asking, "height", 60, 42, 198, 4);
    ask_text(asking, "How many threads does your resize_half start for a source of %d x %d pixels?",
             test->width, test->height);
}

static const Question questions[] = {
    {.ask = along_a_row},
    {.ask = down_a_column},
    {.ask = pixel_byte},
    {.ask = own_threads, .about = "asked"},
    {.written = "Put rows on threadIdx.x, then columns. Predict the sectors per pixel, measure "
                "them, and explain the difference."},
    {0},
};
QUESTIONS_REGISTER("lab1", questions)
