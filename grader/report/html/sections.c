/* sections.c: the tables and pictures of a result's page. */
#include <inttypes.h>
#include <math.h>

#include "base/base64.h"
#include "report/html/parts.h"
#include "report/html/png.h"

enum { SHOWN_PIXELS = 248, THINNEST_PIXELS = 24 };

typedef struct {
    const char *tone, *label;
} Badge;

static void set_badge(Slots *row, Badge badge)
{
    slots_text(row, "tone", badge.tone);
    slots_text(row, "status", badge.label);
}

static void add_check(Slots *row, const CheckResult *check, const char *remark)
{
    static const Badge badges[CHECK_STATUS_COUNT] = {
        [CHECK_PASSED] = {"good", "passed"},         [CHECK_PARTIAL] = {"warn", "partial"},
        [CHECK_FAILED] = {"bad", "failed"},          [CHECK_PENDING] = {"idle", "pending"},
        [CHECK_NOT_GRADED] = {"idle", "not graded"},
    };
    slots_text(row, "title", check->title);
    slots_text(row, "id", check->id);
    slots_text(row, "detail", check->detail);
    set_badge(row, remark ? (Badge){"idle", remark} : badges[check->status]);
    slots_set(row, "score", "%g", check->score);
    slots_set(row, "max_score", "%g", check->max_score);
    if (check->status == CHECK_PENDING || check->status == CHECK_NOT_GRADED)
        slots_text(row, "score", "–");
}

static void add_kernel(Slots *row, const KernelResult *kernel)
{
    const int figures[] = {kernel->registers,    kernel->stack_bytes,          kernel->spill_bytes,
                           kernel->shared_bytes, kernel->dynamic_shared_bytes, kernel->threads};
    slots_text(row, "name", kernel->name);
    for (int i = 0; i < (kernel->threads ? 6 : 4); i++)
        slots_set(slots_add(row, "figures"), "figure", "%d", figures[i]);
    if (kernel->threads)
        slots_set(row, "occupancy", "%.0f", 100 * kernel->occupancy);
}

static void add_sweep_row(Slots *row, const SweepRow *sweep)
{
    slots_set(row, "limit", "%d", sweep->limit);
    slots_set(row, "registers", "%d", sweep->registers);
    slots_set(row, "spill_bytes", "%d", sweep->spill_bytes);
    slots_set(row, "occupancy", "%.0f", round(100 * sweep->occupancy));
    if (sweep->milliseconds > 0)
        slots_set(row, "time", "%.3g", sweep->milliseconds);
}

static void add_timing(Slots *row, const TimingResult *timing)
{
    slots_text(row, "check", timing->check);
    slots_text(row, "case", timing->case_name);
    slots_set(row, "target", "%.1f", 100 * timing->target_share);
    slots_text(row, "best_card", timing->best_card);
    if (timing->best_share > 0)
        slots_set(row, "best", "%.0f", 100 * timing->best_share);
    if (timing->milliseconds <= 0)
        return;
    slots_set(row, "time", "%.3g", timing->milliseconds);
    slots_set(row, "copy", "%.3g", timing->copy_milliseconds);
    slots_set(row, "share", "%.1f", 100 * timing->share);
    slots_flag(row, "is_default", !timing->calibrated);
}

static void add_answer(Slots *row, const AnswerResult *answer)
{
    static const Badge badges[ANSWER_STATUS_COUNT] = {
        [ANSWER_MISSING] = {"warn", "missing"},
        [ANSWER_RIGHT] = {"good", "right"},
        [ANSWER_WRONG] = {"bad", "wrong"},
        [ANSWER_WRITTEN] = {"idle", "for staff"},
        [ANSWER_UNCLEAR] = {"warn", "unclear: give one number"},
        [ANSWER_UNMARKED] = {"idle", "not marked yet"},
        [ANSWER_READ] = {"idle", "read; staff have the key"},
    };
    slots_text(row, "id", answer->id);
    slots_text(row, "question", answer->question);
    slots_text(row, "text", answer->text);
    set_badge(row, badges[answer->status]);
}

static void add_side(Slots *side, const Mismatch *mismatch, bool is_actual)
{
    slots_text(side, "caption", is_actual ? "Yours" : "Expected");
    for (int x = 0; x < mismatch->columns; x++)
        slots_set(slots_add(side, "columns"), "x", "%d", mismatch->left + x);
    for (int y = 0; y < mismatch->rows; y++) {
        Slots *row = slots_add(side, "rows");
        slots_set(row, "y", "%d", mismatch->top + y);
        for (int x = 0; x < mismatch->columns; x++) {
            Slots *cell = slots_add(row, "cells");
            slots_text(cell, "text", (is_actual ? mismatch->actual : mismatch->expected)[y][x]);
            slots_text(cell, "tone", !mismatch->wrong[y][x] ? NULL : is_actual ? "bad" : "good");
        }
    }
}

static void add_mismatch(Slots *section, const Mismatch *mismatch)
{
    slots_text(section, "case", mismatch->case_name);
    slots_text(section, "where", mismatch->where);
    slots_set(section, "width", "%d", mismatch->width);
    slots_set(section, "height", "%d", mismatch->height);
    slots_set(section, "wrong", "%" PRIu64 " %s", mismatch->wrong_count,
              mismatch->wrong_count == 1 ? "is" : "are");
    add_side(slots_add(section, "sides"), mismatch, false);
    add_side(slots_add(section, "sides"), mismatch, true);
}

/* A picture of a single row or column is stretched until it can be seen. */
static int shown_size(int side, int longest)
{
    const int size = side * SHOWN_PIXELS / longest;
    return size > THINNEST_PIXELS ? size : THINNEST_PIXELS;
}

static void add_picture(Slots *page, const Picture *picture, const char *caption, const char *alt)
{
    if (picture->width == 0)
        return;
    const int longest = picture->width > picture->height ? picture->width : picture->height;
    Text png = {0}, encoded = {0};
    png_encode(picture, &png);
    base64_encode(&encoded, png.data, png.length);
    Slots *figure = slots_add(page, "pictures");
    slots_text(figure, "caption", caption);
    slots_text(figure, "alt", alt);
    slots_set(figure, "width", "%d", shown_size(picture->width, longest));
    slots_set(figure, "height", "%d", shown_size(picture->height, longest));
    slots_text(figure, "png", encoded.data);
    text_free(&png);
    text_free(&encoded);
}

static bool is_all_black(const Picture *picture)
{
    for (int i = 0; i < picture->width * picture->height; i++)
        if (picture->pixels[i])
            return false;
    return true;
}

static void add_pictures(Slots *page, const Pictures *pictures)
{
    slots_text(page, "picture_case", pictures->case_name);
    if (is_all_black(&pictures->difference)) {
        add_picture(page, &pictures->actual, "Yours, as expected", "Your output");
        return;
    }
    add_picture(page, &pictures->expected, "Expected", "The expected output");
    add_picture(page, &pictures->actual, "Yours", "Your output");
    add_picture(page, &pictures->difference, "Difference: white is wrong",
                "A map of the wrong cells");
}

void sections_add(Slots *page, const Result *result, const char *const *check_remarks)
{
    slots_text(page, "architecture", result->architecture);
    slots_text(page, "sweep_kernel", result->sweep_kernel);
    slots_text(page, "printed", result->output);
    slots_text(page, "printed_case", result->output_case);
    for (size_t i = 0; i < result->check_count; i++)
        add_check(slots_add(page, "checks"), &result->checks[i],
                  check_remarks ? check_remarks[i] : NULL);
    for (size_t i = 0; i < result->kernel_count; i++)
        add_kernel(slots_add(page, "kernels"), &result->kernels[i]);
    for (size_t i = 0; i < result->sweep_count; i++)
        add_sweep_row(slots_add(page, "sweep"), &result->sweep[i]);
    for (size_t i = 0; i < result->timing_count; i++)
        add_timing(slots_add(page, "timings"), &result->timings[i]);
    for (size_t i = 0; i < result->answer_count; i++)
        add_answer(slots_add(page, "answers"), &result->answers[i]);
    if (result->mismatch.wrong_count > 0)
        add_mismatch(slots_add(page, "mismatch"), &result->mismatch);
    add_pictures(page, &result->pictures);
}
