/* test_kernel_heap.c: malloc and free in a kernel. */
#include "sim/rig.h"

#define HEAP                                                         \
    .before = ".extern .func (.param .b64 r) malloc(.param .b64 n);" \
              ".extern .func free(.param .b64 p);",                  \
    .heap_bytes = 1 << 20
#define MALLOC(bytes)                                                          \
    "{ .param .b64 n, r; st.param.b64 [n], " #bytes "; call (r), malloc, (n);" \
    "ld.param.b64 %rd1, [r]; }\n"
#define FREE(pointer) "{ .param .b64 p; st.param.b64 [p], " pointer "; call free, (p); }\n"
#define KEEP "ld.u32 %r1, [%rd1+4]; st.global.u32 [%mine], %r1;\n"

Test(kernel_heap, each_thread_gets_memory_of_its_own)
{
    const Outcome *run =
        RUN(HEAP, .body = MALLOC(8) "st.u32 [%rd1+4], %t;" KEEP FREE("%rd1") FREE("0"));
    expect_clean(run);
    cr_expect_eq(run->out[31], 31);
    cr_expect_eq(COUNTS(run, GLOBAL_LOAD).lanes, 32);
}

Test(kernel_heap, its_memory_has_bounds_and_starts_as_junk)
{
    expect_finding(RUN(HEAP, .body = MALLOC(8) "st.u32 [%rd1+8], %t;"),
                   FINDING_OUT_OF_BOUNDS_GLOBAL, 2,
                   "byte 8 of the kernel's malloc or new on line 1, which has 8 bytes");
    expect_finding(RUN(HEAP, .body = MALLOC(8) "st.u32 [%rd1+-4], %t;"),
                   FINDING_OUT_OF_BOUNDS_GLOBAL, 2, "byte -4 of");
    expect_finding(RUN(HEAP, .body = MALLOC(8) KEEP FREE("%rd1")), FINDING_UNINITIALIZED_GLOBAL, 2,
                   "byte 4 of the kernel's malloc or new on line 1");
}

Test(kernel_heap, a_stale_pointer_names_its_free)
{
    expect_finding(RUN(HEAP, .body = MALLOC(8) FREE("%rd1") KEEP), FINDING_OUT_OF_BOUNDS_GLOBAL, 3,
                   "on line 1, which was freed on line 2");
    const Outcome *run = RUN(HEAP, .body = MALLOC(8) FREE("%rd1") FREE("%rd1"));
    expect_finding(run, FINDING_INVALID_FREE, 3, "which was freed on line 2");
    cr_expect_eq(run->status, DEVICE_LAUNCH_FAILURE);
}

Test(kernel_heap, free_takes_only_what_malloc_gave)
{
    expect_finding(RUN(HEAP, .body = FREE("%out")), FINDING_INVALID_FREE, 1, "no malloc or new");
    expect_finding(RUN(HEAP, .body = MALLOC(8) "add.u64 %rd1, %rd1, 4;" FREE("%rd1")),
                   FINDING_INVALID_FREE, 2, "byte 4 of");
}

Test(kernel_heap, a_full_heap_gives_null_and_a_hint)
{
    const Outcome *run = RUN(HEAP, .body = MALLOC(300000) "st.u32 [%rd1], %t;");
    expect_finding(run, FINDING_OUT_OF_BOUNDS_GLOBAL, 2, "thread 3 of block 0 wrote address 0x0");
    cr_expect(strstr(run->findings.items[0].hint, "cudaLimitMallocHeapSize"));
    expect_clean(RUN(HEAP, .body = MALLOC(300000) "st.u32 [%rd1], %t;" FREE("%rd1"), .blocks = 9,
                     .threads = 3));
}

Test(kernel_heap, without_a_heap_it_is_unsupported)
{
    expect_finding(RUN(.before = ".extern .func free(.param .b64 p);", .body = FREE("0")),
                   FINDING_UNSUPPORTED, 1, "in a lab's kernel");
}
