/* test_source.c: files as editors save them, and as input methods type them. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/shell.h"
#include "toolchain/readers.h"
#include "toolchain/source.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

/* The text that the compiler gets, or else the finding's message. */
static void expect_loaded(const char *bytes, size_t length, BuildStatus status, const char *text)
{
    const char *path = scratch_path("a.cu");
    Text source = {0};
    FindingList findings = {0};
    Error error;
    cr_assert(file_write(path, bytes, length, &error));
    cr_assert_eq(source_load(path, &source, &findings, &error), status, "%s", text);
    if (status == BUILD_OK)
        cr_expect_str_eq(source.data, text);
    else
        expect_contains(findings.items[0].message, text);
    text_free(&source);
    findings_free(&findings);
}

Test(source, any_encoding_and_line_end_gives_the_same_text)
{
    static const char same[] = "a;\n//é\n";
    expect_loaded(BYTES("a;\n//é\n"), BUILD_OK, same);
    expect_loaded(BYTES("\357\273\277a;\r\n//é\r\n"), BUILD_OK, same);
    expect_loaded(BYTES("a;\r//é\r"), BUILD_OK, same);
    expect_loaded(BYTES("a;\r\n//\351\r\n\32"), BUILD_OK, same);
    expect_loaded(BYTES("\377\376a\0;\0\r\0\n\0/\0/\0\351\0\r\0\n\0"), BUILD_OK, same);
    expect_loaded(BYTES("\376\377\0a\0;\0\n\0/\0/\0\351\0\n"), BUILD_OK, same);
    expect_loaded(BYTES("a\0;\0\n\0/\0/\0\351\0\n\0"), BUILD_OK, same);
}

/* The Shift-JIS for "table" ends in the byte of a backslash. */
Test(source, a_japanese_comment_does_not_swallow_the_next_line)
{
    expect_loaded(BYTES("//\225\\\r\na;"), BUILD_OK, "//•\357\277\275\na;");
    expect_loaded(BYTES("#define A /*é*/ \\\n1"), BUILD_OK, "#define A /*é*/ \\\n1");
}

Test(source, a_byte_that_is_no_character_leaves_a_mark)
{
    expect_loaded(BYTES("a\201b;"), BUILD_OK, "a\357\277\275b;");
}

Test(source, what_is_not_source_code_is_named)
{
    expect_loaded(BYTES(""), BUILD_REJECTED, "empty");
    expect_loaded(BYTES("\357\273\277 \r\n"), BUILD_REJECTED, "empty");
    expect_loaded(BYTES("%PDF-1.7"), BUILD_REJECTED, "a PDF document");
    expect_loaded(BYTES("PK\3\4 halo.cu"), BUILD_REJECTED, "a zip archive");
    expect_loaded(BYTES("{\\rtf1 int a;}"), BUILD_REJECTED, "rich-text");
    expect_loaded(BYTES("int a;\0int b;"), BUILD_REJECTED, "binary data");
    static char large[(2 << 20) + 1];
    expect_loaded(large, sizeof large, BUILD_REJECTED, "the limit is 2 MB");
}

Test(source, a_name_holds_nothing_that_a_shell_or_nvcc_would_act_on)
{
    static const char *const names[][2] = {
        {"work/halo.cu", "halo.cu"}, {"halo (1).CU", "halo__1_.cu"},
        {"-o.cu", "_o.cu"},          {"$(a);`b`.cu", "__a___b_.cu"},
        {"halo", "halo.cu"},         {".cu", "_cu.cu"},
        {"é.txt", "__.cu"},          {"far-too-long-a-name.cu", "far-too-long.cu"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[16];
        source_safe_name(names[i][0], name, sizeof name);
        cr_expect_str_eq(name, names[i][1]);
    }
}

Test(lookalikes, are_named_in_code_but_not_in_comments_or_strings)
{
    Text source = {0};
    text_add(&source, "// 注；\nputs(\"；\"); /* ；\n； */\na = 1；\nb = 2 – 1;\nint\302\240c;\n");
    FindingList findings = {0};
    lookalikes_report(&source, &findings);
    cr_assert_eq(findings.count, 3);
    static const char *const messages[] = {"(；, U+FF1B), which C does not accept. Type a plain ;",
                                           "a typographic dash", "a no-break space"};
    for (size_t i = 0; i < findings.count; i++) {
        cr_expect_eq(findings.items[i].line, 4 + (int)i);
        expect_contains(findings.items[i].message, messages[i]);
    }
    findings_free(&findings);
    text_free(&source);
}
