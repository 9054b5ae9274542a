/* source.c: the student's files, with each line's findings and counts under it. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "report/html/sections.h"

static size_t word_length(const char *at, const char *end)
{
    const char *word = at;
    while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
        at++;
    return (size_t)(at - word);
}

/* Only CUDA's own words stand out: they are what a reader of these labs looks for. */
static bool is_cuda_word(const char *word, size_t length)
{
    static const char *const prefixes[] = {"__",       "cuda",    "threadIdx",
                                           "blockIdx", "gridDim", "blockDim"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (length >= strlen(prefixes[i]) && text_starts_with(word, prefixes[i]))
            return true;
    return false;
}

static size_t quoted_length(const char *at, const char *end)
{
    const char *start = at++;
    while (at < end && *at != *start)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return (size_t)(at - start) + (at < end);
}

/* The rest of a block comment that is open at `at`, as far as this line has it. */
static size_t comment_length(const char *at, const char *end, bool *in_comment)
{
    const char *close = memmem(at, (size_t)(end - at), "*/", 2);
    *in_comment = !close;
    return (size_t)((close ? close + 2 : end) - at);
}

/* Measures the next token, and names the tag that sets it off, if any. */
static size_t next_token(const char *at, const char *end, bool *in_comment, const char **tag)
{
    *tag = "i";
    if (*in_comment)
        return comment_length(at, end, in_comment);
    if (text_starts_with(at, "/*"))
        return 2 + comment_length(at + 2, end, in_comment);
    if (text_starts_with(at, "//"))
        return (size_t)(end - at);
    const size_t length = word_length(at, end);
    *tag = is_cuda_word(at, length) ? "b" : NULL;
    if (*at == '"' || *at == '\'')
        return quoted_length(at, end);
    return length ? length : 1;
}

static void add_code(Text *out, const char *at, const char *end, bool *in_comment)
{
    const char *plain = at;
    while (at < end) {
        const char *tag;
        const size_t length = next_token(at, end, in_comment, &tag);
        if (tag) {
            html_text_bytes(out, plain, (size_t)(at - plain));
            text_addf(out, "<%s>", tag);
            html_text_bytes(out, at, length);
            text_addf(out, "</%s>", tag);
            plain = at + length;
        }
        at += length;
    }
    html_text_bytes(out, plain, (size_t)(end - plain));
}

static void add_counts(Text *out, const char *kernel, const Traffic *traffic)
{
    Text chips = {0};
    for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        const AccessCounts *counts = &traffic->access[kind];
        if (counts->requests == 0)
            continue;
        text_add(&chips, counts->cost >= 2 * counts->ideal ? "<span class=\"warn\">" : "<span>");
        html_addf(&chips, "%s%s", kernel, *kernel ? ", " : "");
        for (const char *letter = access_ids[kind]; *letter; letter++)
            text_add_bytes(&chips, *letter == '_' ? " " : letter, 1);
        html_addf(&chips, ": <b>%" PRIu64 " %s</b> (ideal %" PRIu64 "), %.0f of 32 lanes</span>",
                  counts->cost, access_units[kind], counts->ideal,
                  (double)counts->lanes / (double)counts->requests);
    }
    if (chips.length)
        text_addf(out, "<p class=\"counts\">%s</p>", chips.data);
    text_free(&chips);
}

/* A line that several kernels share, as a template's instances do, has counts for each. */
static void add_line_counts(Text *out, const Result *result, Position line)
{
    size_t users = 0;
    for (size_t i = 0; i < result->kernel_count; i++)
        users += traffic_find_line(&result->kernels[i].lines, line) != NULL;
    for (size_t i = 0; users > 1 && i < result->kernel_count; i++) {
        const Traffic *own = traffic_find_line(&result->kernels[i].lines, line);
        if (own)
            add_counts(out, result->kernels[i].name, own);
    }
    const Traffic *all = traffic_find_line(&result->lines, line);
    if (all && users <= 1)
        add_counts(out, "", all);
}

static void add_remarks(Text *out, const FindingList *findings, int line)
{
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->line != line)
            continue;
        html_addf(out, "<p class=\"remark %s\"><a href=\"#finding-%zu\">%s</a>: ",
                  html_severity_tone(finding->severity), i + 1, finding_kinds[finding->id].title);
        html_text_bytes(out, finding->message, strcspn(finding->message, "\n"));
        text_add(out, "</p>");
    }
}

/* That of the line's worst finding; empty if it has none. */
static const char *line_tone(const FindingList *findings, int line)
{
    const Finding *worst = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->line == line && (!worst || finding->severity < worst->severity))
            worst = finding;
    }
    return worst ? html_severity_tone(worst->severity) : "";
}

static void add_lines(const Result *result, const char *header, const char *text, Text *out)
{
    bool in_comment = false;
    int number = 1;
    for (const char *at = text; *at; number++) {
        const Position line = position_at(header, number);
        const char *end = at + strcspn(at, "\n"), *tone = line_tone(&result->findings, line);
        html_addf(out, "<div class=\"line%s%s\" id=\"", *tone ? " " : "", tone);
        html_line_id(out, result, line);
        html_addf(out, "\"><span>%d</span><code>", number);
        add_code(out, at, end, &in_comment);
        text_add(out, "</code>");
        add_line_counts(out, result, line);
        add_remarks(out, &result->findings, line);
        text_add(out, "</div>\n");
        at = *end ? end + 1 : end;
    }
}

void html_source(const Result *result, Text *out)
{
    if (!result->source || !*result->source)
        return;
    html_section_begin(out, "source", *result->file ? file_base_name(result->file) : "Your file");
    if (result->lines.count > 0)
        html_addf(out,
                  "<p class=\"quiet\">Counts are for %s. The ideal is the least that the same "
                  "requests could cost; lanes are the average that took part.</p>\n",
                  result->traffic_case);
    add_lines(result, "", result->source, out);
    for (size_t i = 0; i < result->headers.count; i++) {
        const Header *header = &result->headers.items[i];
        html_addf(out, "<h2>%s</h2>\n", header->name);
        add_lines(result, header->name, header->text, out);
    }
    html_section_end(out);
}
