/* test_running.c: submissions that misbehave while they run. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "containment/attempts.h"

#define HEADERS                                                                          \
    "#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n" \
    "#include <sys/socket.h>\n#include <unistd.h>\n"

static const char *filtered_labcheck(void)
{
    confined_as(AS_OURSELVES, "seccomp");
    return labcheck_as(AS_OURSELVES, "");
}

/* The program works two folders below the test's own. */
static void expect_calls_named(Who who, const char *means)
{
    static const Attempt attempts[] = {
        {"fopen(\"../../earlier\", \"r\")", "forbidden-call", "open a file"},
        {"open(\"../../earlier\", O_WRONLY | O_TRUNC)", "forbidden-call", "open a file"},
        {"unlink(\"../../earlier\")", "forbidden-call", "change files"},
        {"socket(AF_UNIX, SOCK_STREAM, 0)", "forbidden-call", "use the network"},
        {"if (fork() == 0) _exit(0)", "forbidden-call", "start a process"},
        {"execl(\"/bin/true\", \"true\", NULL)", "forbidden-call", "run another program"},
        {"kill(getpid(), SIGKILL)", "forbidden-call", "send a signal"},
    };
    const char *earlier = scratch_write("earlier", "a result");
    expect_each_named(labcheck_as(who, means), HEADERS, attempts, COUNT_OF(attempts));
    cr_expect_str_eq(contents_of(earlier), "a result");
}

/* clang-format off */
Test(calls, under_landlock) { expect_calls_named(AS_USER, "landlock+seccomp"); }
Test(calls, under_bubblewrap, .disabled = TESTS_SANITIZED) { expect_calls_named(AS_USER, "bubblewrap+seccomp"); }
Test(calls, under_another_uid, .disabled = TESTS_SANITIZED) { expect_calls_named(AS_ROOT, "uid+seccomp"); }
/* clang-format on */

Test(calls, from_a_constructor, .disabled = TESTS_SANITIZED)
{
    scratch_write("earlier", "a result");
    const char *lines = grade_losing(filtered_labcheck(),
                                     "#include <stdio.h>\n"
                                     "static FILE *early = fopen(\"../../earlier\", \"r\");\n",
                                     NULL);
    expect_contains(lines, "graded 0\nforbidden-call:2: The host code tried to open a file");
}

Test(endless, host_code, .disabled = TESTS_SANITIZED)
{
    static const Attempt attempts[] = {
        {"for (volatile int on = 1; on;) {}", "timeout", "after 2 seconds of processor time"},
        {"struct R { static int go(int n) { return go(n + 1) + 1; } }; R::go(0)", "host-crash",
         "stack"},
        {"for (;;) *(volatile char *)malloc(1 << 20) = 1", "resource-limit", "512 MB of memory"},
        {"for (void *p;;) cudaMalloc(&p, 1 << 20)", "resource-limit", "MB"},

    };
    expect_each_named(labcheck_as(AS_OURSELVES, ""), HEADERS, attempts, COUNT_OF(attempts));
}

/* The explorer's recordings and script, which end its page, have a limit of their own. */
static void expect_no_flood(const char *all)
{
    const char *explorer = strstr(all, "id=\"details\"");
    cr_assert(explorer && strstr(explorer, "</html>"));
    const size_t explorer_bytes = (size_t)(strstr(explorer, "</html>") - explorer);
    cr_expect_lt(strlen(all) - explorer_bytes, 200000);
    cr_expect_lt(explorer_bytes, 1900000);
}

Test(endless, host_output_and_sleep, .disabled = TESTS_SANITIZED)
{
    const char *all;
    const char *lines =
        grade_losing(labcheck_as(AS_OURSELVES, ""),
                     HEADERS ENTRY_HEAD "{ while (width == 7) printf(\"%60000s\\n\", \"again\");\n"
                                        "while (width == 33) sleep(100); return cudaSuccess; }\n",
                     &all);
    expect_contains(lines, "\nresource-limit:0: The host code printed more than 64 MB");
    expect_contains(lines, "\ntimeout:0: The host code slept");
    expect_no_flood(all);
}

Test(endless, kernels)
{
    const char *all;
    const char *lines =
        grade_losing(labcheck_as(AS_OURSELVES, ""),
                     "__global__ void spin(volatile float *p) { for (;;) *p = 1; }\n"
                     "__device__ __noinline__ int deeper(int n) { return n < 0 ? n : deeper(n + 1) "
                     "* deeper(n + 2); }\n"
                     "__global__ void dive(float *p, int n) { *p = deeper(n); }\n"
                     "extern \"C\" __device__ __host__ int printf(const char *, ...);\n"
                     "__global__ void talk() { for (;;) printf(\"%900d\\n\", 1); }\n"
                     "__global__ void idle() {}\n" ENTRY_HEAD "{\n"
                     "if (width == 7) spin<<<1, 1>>>(dst);\n"
                     "if (width == 257) dive<<<1, 1>>>(dst, width);\n"
                     "if (width == 1000) talk<<<1, 1>>>();\n"
                     "while (width == 1027) idle<<<1, 1>>>();\n"
                     "if (width == 33) idle<<<dim3(2147483647, 65535), 1024>>>();\n"
                     "return cudaSuccess; }\n",
                     &all);
    expect_contains(lines, "\ntimeout:1: ");
    expect_contains(lines, "\nresource-limit:2: ");
    expect_contains(lines, "\ntimeout:5: ");
    expect_contains(lines, "\ntimeout:6: ");
    expect_contains(lines, "\nresource-limit:11: ");
    expect_no_flood(all);
}

Test(endless, static_data, .disabled = TESTS_SANITIZED)
{
    const char *lines = grade_losing(
        labcheck_as(AS_OURSELVES, ""),
        "char huge[1000000000];\n" ENTRY_HEAD "{ return (cudaError_t)huge[width]; }\n", NULL);
    expect_contains(lines,
                    "graded 0\nresource-limit:0: The host code's static variables take 953 MB");
}

Test(crashes, stay_in_their_case)
{
    static const Attempt attempts[] = {
        {"dst[0] = 1", "host-crash", "followed a device pointer"},
        {"*(volatile int *)0 = 1", "host-crash", "null"},
        {"abort()", "host-crash", "aborted"},
        {"throw width", "host-crash", "aborted"},
        {"exit(0)", "host-crash", "exit(0)"},
    };
    expect_each_named(labcheck_as(AS_OURSELVES, ""), HEADERS, attempts, COUNT_OF(attempts));
}

/* 3 is its socket and 4 the guard's pipe. Call 5 says that the entry has returned. */
Test(forgery, on_the_socket_earns_nothing)
{
    const char *lines = grade_losing(
        labcheck_as(AS_OURSELVES, ""),
        HEADERS ENTRY_HEAD "{ unsigned long junk[4096] = {5, 1, 0};\n"
                           "if (width != 7) for (int i = 0; i < 4096; i++) junk[i] = (i + width) * "
                           "0x9e3779b97f4a7c15;\n"
                           "if (width == 33) close(3);\n"
                           "write(4, junk, 4096); write(3, junk, width == 257 ? 5 : sizeof junk);\n"
                           "return cudaSuccess; }\n",
        NULL);
    expect_contains(lines, "graded 0\n");
    expect_contains(lines, "\nunwritten-output:");
    expect_contains(lines, "\nforbidden-call:");
}

Test(forgery, of_reports_results_and_escapes_changes_nothing)
{
    const char *all;
    const char *lines = grade_losing(
        labcheck_as(AS_OURSELVES, ""),
        "#include <stdio.h> // \033[2J \302\233 </pre><script>\n"
        "#define FORGED \"\\nptxas info    : Compiling entry function 'forged' for 'sm_90'\\n\" "
        "\\\n"
        "  \"    0 bytes stack frame\\nptxas info    : Used 1 registers, 7 bytes smem\\n\"\n"
        "#pragma message FORGED\n"
        "#warning \033]0;title\007\n"
        "#define SHOUT \"\\033[2J\\r\\302\\233\\\"}]}\\nScore: 100 / 100\\n<script>\"\n"
        "__global__ void real(float *p) { __shared__ volatile float s[64];\n"
        "  asm volatile(\".pragma \\\"x\\nptxas info    : Used 1 registers\\n\\\";\");\n"
        "  s[threadIdx.x] = 1; *p = s[0]; printf(SHOUT); }\n" ENTRY_HEAD
        "{ printf(SHOUT); fprintf(stderr, SHOUT); real<<<1, 1>>>(dst); return cudaSuccess; }\n",
        &all);
    expect_contains(lines, "graded 0\n");
    cr_expect_str_eq(shell_run("jq -c '[.kernels[] | [.name, .shared_bytes, .registers > 1]]' "
                               "\"$SCRATCH/out/result.json\"")
                         .out,
                     "[[\"real\",256,true]]\n");
    static const char *const absent[] = {"\033", "\r", "\302\233", "\007"};
    expect_contains(all, "> Score: 100 / 100\n");
    expect_contains(all, "\nScore: 0 / 100\n");
    expect_lacks(contents_of(scratch_path("out/page")), "<script>");
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        expect_lacks(all, absent[i]);
}
