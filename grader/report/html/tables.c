/* tables.c: the sections that are plain tables: checks, kernels, timings and answers. */
#include "report/html/sections.h"

typedef struct {
    const char *tone, *label;
} Badge;

static void add_badge_cell(Text *out, Badge badge)
{
    html_addf(out, "<td><span class=\"badge %s\">%s</span></td>", badge.tone, badge.label);
}

void html_checks(const Result *result, const char *const *remarks, Text *out)
{
    static const Badge badges[CHECK_STATUS_COUNT] = {
        [CHECK_PASSED] = {"good", "passed"},         [CHECK_PARTIAL] = {"warn", "partial"},
        [CHECK_FAILED] = {"bad", "failed"},          [CHECK_PENDING] = {"idle", "pending"},
        [CHECK_NOT_GRADED] = {"idle", "not graded"},
    };
    if (result->check_count == 0)
        return;
    html_section_begin(out, "checks", "Checks");
    html_table_begin(out, "Checks", "Check|Status|>Points");
    for (size_t i = 0; i < result->check_count; i++) {
        const CheckResult *check = &result->checks[i];
        html_addf(out,
                  "<tr><th scope=\"row\">%s<span class=\"quiet\"><code>%s</code>%s%s</span></th>",
                  check->title, check->id, *check->detail ? " · " : "", check->detail);
        add_badge_cell(out,
                       remarks && remarks[i] ? (Badge){"idle", remarks[i]} : badges[check->status]);
        if (check->status == CHECK_PENDING || check->status == CHECK_NOT_GRADED)
            html_addf(out, "<td class=\"number\">– / %g</td></tr>\n", check->max_score);
        else
            html_addf(out, "<td class=\"number\">%g / %g</td></tr>\n", check->score,
                      check->max_score);
    }
    html_table_end(out);
    html_section_end(out);
}

static void add_kernel(Text *out, const KernelResult *kernel)
{
    html_addf(out, "<tr><th scope=\"row\"><code>%s</code></th>", kernel->name);
    const int figures[] = {kernel->registers, kernel->stack_bytes, kernel->spill_bytes,
                           kernel->shared_bytes};
    for (int i = 0; i < 4; i++)
        html_addf(out, "<td class=\"number\">%d</td>", figures[i]);
    if (kernel->threads == 0)
        text_add(out, "<td class=\"number quiet\" colspan=\"3\">not launched</td></tr>\n");
    else
        html_addf(out,
                  "<td class=\"number\">%d</td><td class=\"number\">%d</td>"
                  "<td class=\"number\">%.0f%%</td></tr>\n",
                  kernel->dynamic_shared_bytes, kernel->threads, 100 * kernel->occupancy);
}

void html_kernels(const Result *result, Text *out)
{
    if (result->kernel_count == 0)
        return;
    html_section_begin(out, "kernels", "Kernels");
    html_addf(out,
              "<p class=\"quiet\">As ptxas builds them for %s. Occupancy is the share of an SM's "
              "warp slots that such blocks can fill.</p>\n",
              result->architecture);
    html_table_begin(out, "Kernels",
                     "Kernel|>Registers|>Stack bytes|>Spill bytes|>Static shared bytes|"
                     ">Dynamic shared bytes|>Threads a block|>Occupancy");
    for (size_t i = 0; i < result->kernel_count; i++)
        add_kernel(out, &result->kernels[i]);
    html_table_end(out);
    html_section_end(out);
}

static void add_timing(Text *out, const TimingResult *timing)
{
    html_addf(out, "<tr><th scope=\"row\"><code>%s</code><span class=\"quiet\">%s</span></th>",
              timing->check, timing->case_name);
    if (timing->milliseconds > 0)
        html_addf(out,
                  "<td class=\"number\">%.3g ms</td><td class=\"number\">%.3g ms</td>"
                  "<td class=\"number\"><b>%.1f%%</b></td>",
                  timing->milliseconds, timing->copy_milliseconds, 100 * timing->share);
    else
        text_add(out, "<td class=\"number quiet\" colspan=\"3\">not measured</td>");
    html_addf(out, "<td class=\"number\">%.1f%%</td></tr>\n", 100 * timing->target_share);
}

static void add_timing_remarks(Text *out, const TimingResult *timing)
{
    if (timing->milliseconds > 0 && !timing->calibrated)
        html_addf(out,
                  "<p class=\"quiet\">The target of <code>%s</code> is the default: none was "
                  "calibrated for this card.</p>\n",
                  timing->check);
    if (timing->best_share > 0)
        html_addf(out,
                  "<p>A challenge without points: our best kernel reaches %.0f%% of the copy's "
                  "speed on an %s.</p>\n",
                  100 * timing->best_share, timing->best_card);
}

void html_timings(const Result *result, Text *out)
{
    if (result->timing_count == 0)
        return;
    html_section_begin(out, "speed", "Speed");
    text_add(out, "<p class=\"quiet\">Measured only on a GPU, as a share of the speed of a device "
                  "copy of the same bytes.</p>\n");
    html_table_begin(out, "Timings", "Check|>Your time|>Copy|>Your share|>Full marks from");
    for (size_t i = 0; i < result->timing_count; i++)
        add_timing(out, &result->timings[i]);
    html_table_end(out);
    for (size_t i = 0; i < result->timing_count; i++)
        add_timing_remarks(out, &result->timings[i]);
    html_section_end(out);
}

void html_answers(const Result *result, Text *out)
{
    static const Badge badges[ANSWER_STATUS_COUNT] = {
        [ANSWER_MISSING] = {"warn", "missing"},
        [ANSWER_RIGHT] = {"good", "right"},
        [ANSWER_WRONG] = {"bad", "wrong"},
        [ANSWER_WRITTEN] = {"idle", "for staff"},
        [ANSWER_UNCLEAR] = {"warn", "unclear: give one number"},
        [ANSWER_UNMARKED] = {"idle", "not marked yet"},
    };
    if (result->answer_count == 0)
        return;
    html_section_begin(out, "answers", "Answers");
    html_table_begin(out, "Answers", "No.|Question and your answer|Status");
    for (size_t i = 0; i < result->answer_count; i++) {
        const AnswerResult *answer = &result->answers[i];
        html_addf(out, "<tr><th scope=\"row\">%s</th><td><span class=\"quiet\">%s</span>",
                  answer->id, answer->question);
        if (answer->text && *answer->text)
            html_addf(out, "<p class=\"message\">%s</p>", answer->text);
        text_add(out, "</td>");
        add_badge_cell(out, badges[answer->status]);
        text_add(out, "</tr>\n");
    }
    html_table_end(out);
    html_section_end(out);
}
