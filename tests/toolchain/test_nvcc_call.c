/* test_nvcc_call.c: reading command lines that were written for nvcc. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/shell.h"
#include "toolchain/nvcc_call.h"

static NvccCall call;
static Error error;

static void start(void)
{
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
}

static void release(void)
{
    nvcc_call_free(&call);
}

TestSuite(nvcc_call, .init = start, .fini = release);

static bool read_line(const char *line)
{
    Words words = {0};
    words_split_quoted(&words, line);
    nvcc_call_free(&call);
    bool is_read = nvcc_call_read(&call, &words, &error);
    words_free(&words);
    return is_read;
}

static void expect_words(const Words *words, const char *expected)
{
    Text joined = {0};
    for (size_t i = 0; i < words->count; i++)
        text_addf(&joined, "%s%s", i ? "|" : "", words->items[i]);
    cr_expect_str_eq(text_string(&joined), expected);
    text_free(&joined);
}

Test(nvcc_call, values_are_told_from_files_in_every_spelling)
{
    cr_assert(read_line("-I inc -Iother --include-path=x -D 'A=b c' -O3 -m64 a.cu -Xcompiler "
                        "-o2 -isystem sys -dc b.cpp -lineinfo -march=native -oout.o"));
    expect_words(&call.inputs, "a.cu|b.cpp");
    expect_words(&call.flags, "-I|inc|-Iother|--include-path=x|-D|A=b c|-O3|-m64|-Xcompiler|-o2|"
                              "-isystem|sys|-march=native");
    expect_words(&call.compile_flags, "-lineinfo");
    cr_expect_str_eq(call.output, "out.o");
    cr_expect(call.goal == GOAL_OBJECTS && call.is_relocatable);
}

Test(nvcc_call, only_nvidias_libraries_are_left_out)
{
    cr_assert(read_line("a.o -lcudart_static -l cublas,m -lcuda_utils -lnppig -lcudakernels"));
    expect_words(&call.flags, "-lm|-lcuda_utils|-lcudakernels");
}

Test(nvcc_call, the_variables_and_option_files_take_their_places)
{
    setenv("NVCC_PREPEND_FLAGS", "-ccbin /some/g++", 1);
    cr_expect_null(nvcc_flag_variable_in_use());
    setenv("NVCC_APPEND_FLAGS", "-DLAST -Xptxas=-v,-maxrregcount=40,-O1", 1);
    cr_expect_str_eq(nvcc_flag_variable_in_use(), "NVCC_APPEND_FLAGS");
    char *line = text_format("-DFIRST -maxrregcount 64 --options-file %s a.cu",
                             scratch_write("flags", "-I\"with space\"\r\n-DS=\\\"s\\\"\n"));
    cr_assert(read_line(line), "%s", error.message);
    free(line);
    expect_words(&call.flags, "-DFIRST|-Iwith space|-DS=\"s\"|-DLAST");
    expect_words(&call.ptxas_flags, "-O1");
    cr_expect_eq(call.register_limit, 40);
    cr_expect_str_eq(call.host_compiler, "/some/g++");
}

Test(nvcc_call, one_architecture_is_chosen)
{
    static const char *const rows[][3] = {
        {"", "90", ""},
        {"-arch=native", "90", ""},
        {"-arch sm_86", "86", ""},
        {"-arch=sm_90a", "90a", ""},
        {"-arch=sm_35", "75", "35"},
        {"-gencode arch=compute_50,code=sm_50 -gencode=arch=compute_120,code=sm_120 "
         "--generate-code=arch=compute_80,code=[compute_80,sm_80]",
         "80", ""},
        {"-gencode arch=compute_120,code=sm_120 -gencode arch=compute_100,code=sm_100", "100", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Target target;
        cr_assert(read_line(rows[i][0]), "%s", error.message);
        cr_assert(nvcc_call_target(&call, architecture_find("sm_90"), &target, &error));
        cr_expect_str_eq(target.name, rows[i][1], "%s", rows[i][0]);
        cr_expect_str_eq(target.too_old, rows[i][2], "%s", rows[i][0]);
    }
}

Test(nvcc_call, what_cannot_be_honoured_is_refused_by_name)
{
    static const char *const rows[][2] = {
        {"-dlto -c a.cu", "nvcc's -dlto"},       {"-shared a.cu", "nvcc's -shared"},
        {"-arch=lto_90 a.cu", "'lto_90'"},       {"a.cu -o", "-o needs a value"},
        {"--options-file /nowhere", "/nowhere"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_expect_not(read_line(rows[i][0]), "%s", rows[i][0]);
        expect_contains(error.message, rows[i][1]);
    }
}
