/* test_html.c: what a student's page says, and that it says nothing else. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "report/html.h"
#include "report/html/png.h"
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

Test(html, formats_numbers_and_escapes_only_strings)
{
    Text text = {0};
    html_addf(&text, "<p title=\"%s\">%+g %d %zu %.1f%%</p>", "<&'\">\x1b\xff", 2.5, -3,
              (size_t)1 << 40, 0.25 + 0.5);
    cr_expect_str_eq(text.data,
                     "<p title=\"&lt;&amp;&#39;&quot;&gt;\ufffd\ufffd\">+2.5 -3 1099511627776 "
                     "0.8%</p>");
    text_free(&text);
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
        "<div class=\"line bad\" id=\"line-6\">",
        "<span>global load: <b>2560 sectors</b> (ideal 2048), 32 of 32 lanes",
        "<span class=\"warn\">shared store: <b>1024 wavefronts</b> (ideal 512), 16 of 32 lanes",
        "<i>   of comment */</i>",
        "<i>// a &lt; b</i>",
        "printf(&quot;// no comment&quot;);",
        "<th scope=\"col\">x=2</th>",
        "<td class=\"bad\"><strong>-</strong></td>",
        "Difference: white is wrong",
        "<b>2 wavefronts</b> where 1 would do",
        "Time (ms)",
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
    const HtmlOptions options = {"Zoë O'Example", true, "11.5 / 50", &late, 1,
                                 "-a\n+b<c>\n",   NULL, true};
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
    const HtmlOptions options = {"<xss>", false, "<xss>", &adjustment, 1, "<xss>", NULL, false};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        const char *page = page_of(sample_random(seed), options);
        cr_assert(strstr(page, "&lt;xss&gt;"));
        cr_assert_not(strstr(page, "<xss") || strstr(page, "xss=\"") || strstr(page, "xss='") ||
                          strchr(page, '\x1b'),
                      "seed %d", (int)seed);
    }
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
