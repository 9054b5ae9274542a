#include "class/output/parts.h"

#include <ctype.h>
#include <string.h>

#include "class/support/command.h"

enum { BIN_COUNT = 10, WIDTH_PIXELS = 460, HEIGHT_PIXELS = 340 };

static void begin_script(Text *script, const char *name)
{
    text_addf(script,
              "set terminal svg size %d,%d name '%s' font 'sans-serif,13' noenhanced\n"
              "set border 3 linecolor '#566170'\n"
              "set tics nomirror out scale 0.5\n"
              "set style fill solid noborder\n"
              "set linetype 1 linecolor '#1d5aa8'\n"
              "set linetype 2 linecolor '#dde2e9'\n"
              "unset key\n",
              WIDTH_PIXELS, HEIGHT_PIXELS, name);
}

/* gnuplot runs what stands in backquotes, so a label keeps only the plainest characters. */
static void add_label(Text *script, const char *text)
{
    text_add(script, "\"");
    for (; *text; text++)
        text_add_bytes(script, isalnum((unsigned char)*text) || *text == '-' ? text : " ", 1);
    text_add(script, "\"");
}

static bool draw(Text *script, Text *out, Error *error)
{
    Pool pool = {0};
    Command gnuplot = {0};
    COMMAND_ADD(&gnuplot, "gnuplot", "--default-settings");
    CommandResult drawing = command_run(&gnuplot, text_string(script), &pool);
    const char *svg = strstr(drawing.out, "<svg");
    bool done = drawing.status == 0 && svg;
    if (done)
        text_add(out, svg);
    else
        error_format(error, "%s", command_failure("gnuplot", &drawing, &pool));
    pool_free(&pool);
    text_free(script);
    return done;
}

bool plot_scores(const ClassRun *run, const Tally *tally, Text *out, Error *error)
{
    size_t bins[BIN_COUNT] = {0}, tallest = 1;
    double width = class_run_total(run) / BIN_COUNT;
    for (size_t i = 0; i < tally->row_count; i++) {
        const Score *score = &tally->rows[i].student->score;
        if (score->status != STATUS_GRADED)
            continue;
        size_t bin = (size_t)(score->points / width);
        bin = bin < BIN_COUNT ? bin : BIN_COUNT - 1;
        tallest = ++bins[bin] > tallest ? bins[bin] : tallest;
    }
    Text script = {0};
    begin_script(&script, "Scores");
    text_add(&script, "$bins << END\n");
    for (int bin = 0; bin < BIN_COUNT; bin++)
        text_addf(&script, "%g %zu\n", (bin + 0.5) * width, bins[bin]);
    text_addf(&script,
              "END\n"
              "set xlabel 'Score'; set xrange [0:%g]; set xtics %g\n"
              "set ylabel 'Students'; set yrange [0:%g]; set ytics %zu\n"
              "set boxwidth 0.9 relative\n"
              "plot $bins with boxes linetype 1, "
              "$bins using 1:2:($2 > 0 ? sprintf('%%.0f', $2) : '') with labels offset 0,0.6\n",
              class_run_total(run), width, 1.15 * (double)tallest, (tallest + 4) / 5);
    return draw(&script, out, error);
}

bool plot_pass_rates(const ClassRun *run, const Tally *tally, Text *out, Error *error)
{
    Text script = {0};
    begin_script(&script, "Checks");
    text_add(&script, "$checks << END\n");
    for (size_t i = 0; i < run->assignment.check_count; i++) {
        const CheckTally *check = &tally->checks[i];
        add_label(&script, run->assignment.checks[i].id);
        if (check->scored)
            text_addf(&script, " %g \"%zu of %zu\"\n",
                      100.0 * (double)check->passed / (double)check->scored, check->passed,
                      check->scored);
        else
            text_add(&script, " 0 \"pending\"\n");
    }
    text_addf(&script,
              "END\n"
              "set xlabel 'Students with full marks'; set xrange [0:100]; set xtics 25\n"
              "set format x '%%g%%%%'; set yrange [%g:-0.6]; set ytics scale 0; set rmargin 13\n"
              "plot $checks using (50):0:(50):(0.33):ytic(1) with boxxyerror linetype 2, "
              "$checks using ($2/2):0:($2/2):(0.33) with boxxyerror linetype 1, "
              "$checks using (100):0:3 with labels left offset 0.7,0\n",
              (double)run->assignment.check_count - 0.4);
    return draw(&script, out, error);
}
