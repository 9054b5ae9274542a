/* test_html.c: what a student's page says, and that it says nothing else. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "report/html/png.h"
#include "report/html/template.h"
#include "report/html_report.h"
#include "report/sample.h"
#include "support/shell.h"

/* Releases the result. */
static const char *page_of(Result result, HtmlOptions options)
{
    Text page = {0};
    html_report(&result, &options, &page);
    const char *kept = contents_of(scratch_write("page.html", page.data));
    text_free(&page);
    result_free(&result);
    return kept;
}

Test(html, a_template_gets_text_as_text)
{
    Slots *slots = slots_new();
    slots_text(slots, "name", "<&'\">\x1b\xff{{report}}");
    Text text = {0};
    template_render("student.html", slots, &text);
    slots_path(slots, "report", "a b/\"#.html");
    slots_set(slots, "name", "%+g", 2.5);
    template_render("student.html", slots, &text);
    cr_expect_str_eq(text.data, "&lt;&amp;&#39;&quot;&gt;\ufffd\ufffd{{report}}"
                                "<a href=\"a%20b/%22%23.html\">+2.5</a>");
    text_free(&text);
    slots_free(slots);
}

Test(html, shows_every_part_of_a_result)
{
    const char *page = page_of(sample_kept(), (HtmlOptions){0});
    const char *const parts[] = {
        ">16.5 / 35<",
        "Another 15, for speed, are pending",
        "Line 6: what makes one",
        ">– / 15<",
        "992 times",
        "<a href=\"#line-6\">line 6</a>",
        "<div class=\"line bad\" id=\"line-6\"",
        "<span>global load: <b>2560 sectors</b> (ideal 2048), 32 of 32 lanes",
        "<span class=\"warn\">shared store: <b>1024 wavefronts</b> (ideal 512), 16 of 32 lanes",
        "// a &lt; b",
        "printf(&quot;// no comment&quot;);",
        "<th scope=\"col\">x=2</th>",
        "<td class=\"bad\"><strong>-</strong></td>",
        "Difference: white is wrong",
        "\"worst_shared\"",
        ">75%<",
        "<b>20.0%</b>",
        "90% of the copy",
        "Because x &lt; y &amp;&amp; y &gt; z.",
        "hello from thread 0",
        "18446744073709551557",
        NULL,
    };
    for (const char *const *part = parts; *part; part++)
        cr_expect(strstr(page, *part), "the page lacks %s", *part);
}

Test(html, a_class_run_adds_its_own_parts_and_withholds_the_seed)
{
    const HtmlAdjustment late = {"late", "Two days <late>", -5};
    const HtmlOptions options = {
        "Zoë O'Example", true, "11.5 / 50", &late, 1, "-a\n+b<c>\n", .is_speed_settled = true};
    const char *page = page_of(sample_kept(), options);
    expect_contains(page, "Zoë O&#39;Example");
    expect_contains(page, "class=\"score\">11.5 / 50<");
    expect_contains(page, "Two days &lt;late&gt;</td><td class=\"number\">-5<");
    expect_contains(page, "+b&lt;c&gt;");
    expect_lacks(page, "1844674407");
}

Test(html, not_graded_shows_a_reason_and_no_score)
{
    const char *page = page_of((Result){.not_graded_reason = "disk full"}, (HtmlOptions){0});
    expect_contains(page, "class=\"score\">Not graded<");
    expect_contains(page, "disk full");
    expect_lacks(page, "0 / 0");
    expect_lacks(page, "<section");
}

Test(html, no_text_ever_becomes_markup)
{
    const HtmlAdjustment adjustment = {"<xss>", "<xss>", 1};
    const HtmlOptions options = {"<xss>",
                                 false,
                                 "<xss>",
                                 &adjustment,
                                 1,
                                 "<xss>",
                                 .earlier = "{\"format\": \"</script><xss>\", \"findings\": []}"};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        const char *page = page_of(sample_random(seed), options);
        cr_assert(strstr(page, "&lt;xss&gt;"));
        cr_assert_not(strstr(page, "<xss") || strchr(page, '\x1b'), "seed %d", (int)seed);
        /* Quotes are harmless in the data, which holds no "<" at all. */
        const size_t markup = (size_t)(strstr(page, "<script") - page);
        cr_assert_not(memmem(page, markup, "xss=\"", 5) || memmem(page, markup, "xss='", 5),
                      "seed %d", (int)seed);
        cr_assert(text_starts_with(strchr(page + markup + 1, '<'), "</script>\n<script"));
    }
}

static const char *earlier_in(const char *page)
{
    const char *start = strstr(page, "id=\"earlier\">") + strlen("id=\"earlier\">");
    return contents_of(scratch_write("earlier", strndupa(start, strcspn(start, "<"))));
}

static Result result_of_source(const char *source)
{
    return (Result){.source = memory_string(source)};
}

Test(html, the_earlier_result_is_that_of_the_last_other_source)
{
    const char *first = page_of(result_of_source("edit<1>"), (HtmlOptions){0});
    const char *again = page_of(result_of_source("edit<1>"), (HtmlOptions){.earlier = first});
    cr_expect_str_eq(earlier_in(again), "");
    const char *second = page_of(result_of_source("edit<2>"), (HtmlOptions){.earlier = again});
    expect_contains(earlier_in(second), "edit\\u003c1>");
    again = page_of(result_of_source("edit<2>"), (HtmlOptions){.earlier = second});
    cr_expect_str_eq(earlier_in(again), earlier_in(second));
    const char *third = page_of(result_of_source("edit<3>"), (HtmlOptions){.earlier = again});
    expect_contains(earlier_in(third), "edit\\u003c2>");
    expect_lacks(third, "edit\\u003c1>");
    cr_expect(html_holds_result(third) &&
              html_holds_result(contents_of(project_path(SAMPLE_PATH))));
    cr_expect_not(html_holds_result("int main() {}"));
}

/* 32 warps load 1,000 times each, at about 500 bytes a step. The last step has the finding. */
Test(html, a_long_trace_is_cut_to_fit_but_keeps_its_finding)
{
    enum { STEPS = 32000 };
    Result result = sample_kept();
    Trace *trace = &APPEND(result.recordings, result.recording_count)->trace;
    TraceLaunch *launch = APPEND(trace->launches, trace->launch_count);
    *APPEND(launch->arrays, launch->array_count) = (TraceArray){.name = "src"};
    TraceBlock *block = APPEND(launch->blocks, launch->block_count);
    for (unsigned i = 0; i < STEPS; i++) {
        TraceStep *step = APPEND(block->steps, block->step_count);
        *step = (TraceStep){.line = 6,
                            .warp = i / 1000,
                            .lanes = UINT32_MAX,
                            .race = TRACE_NONE,
                            .finding = i == STEPS - 1 ? FINDING_MISALIGNED : TRACE_NONE,
                            .type = PTX_U32,
                            .elements = 1,
                            .has_values = true};
        memset(step->values, 0x55, sizeof step->values);
    }
    const char *page = page_of(result, (HtmlOptions){0});
    cr_expect(strlen(page) > 1500000 && strlen(page) < 2000000, "%zu bytes", strlen(page));
    cr_expect(strstr(page, "\"6\", \"misaligned\", [31,"));
    cr_expect(strstr(page, "\"6\", \"\", [30,"), "every warp keeps its first steps");
    cr_expect(strstr(page, "\"left_out\": [[0,"), "the first warp keeps all");
    cr_expect_not(strstr(page, "\"left_out\": [[[0,32]]]"), "what is lost is counted");
}

/* 256 rows of 257 bytes need two stored blocks. netpbm checks both kinds of checksum. */
Test(html, another_decoder_reads_our_png)
{
    static unsigned char pixels[256 * 256];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (unsigned char)(i * i / 7);
    Text png = {0};
    png_encode(&(Picture){256, 256, pixels}, &png);
    Error error;
    cr_assert(file_write(scratch_path("a.png"), png.data, png.length, &error));
    cr_assert(file_write(scratch_path("a.raw"), pixels, sizeof pixels, &error));
    text_free(&png);
    ShellResult run = shell_run("cd $SCRATCH && pngtopnm a.png >a.pgm && "
                                "(printf 'P5\\n256 256\\n255\\n'; cat a.raw) | cmp - a.pgm");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(html, a_browser_lays_pages_out_at_every_width, .disabled = TESTS_SANITIZED)
{
    scratch_write("kept.html", page_of(sample_kept(), (HtmlOptions){0}));
    scratch_write("random.html", page_of(sample_random(7), (HtmlOptions){0}));
    skip_without_browser();
    ShellResult run = shell_run("tests/report/inspect.sh $SCRATCH/kept.html $SCRATCH/random.html");
    cr_expect_str_eq(run.out, "4 layouts, 12 pictures, 0 problems\n", "%s%s", run.out, run.err);
}
