/* test_touches.c: the bytes that a launch is noted to have touched are those of its lanes. */
#include <string.h>

#include "base/random.h"
#include "sim/rig.h"

enum { IDLE = RIG_WORDS, PAGE_WORDS = TOUCHED_SPAN_BYTES / 4 };

/* Runs, repeats, jumps and idle lanes, often across the end of a span. */
static void draw_indexes(Random *random, bool may_repeat, uint32_t *indexes, bool *is_touched)
{
    const int calm = random_between(random, 1, 40);
    int index = PAGE_WORDS - random_between(random, 0, 40);
    for (int lane = 0; lane < 32; lane++) {
        const int choice = random_between(random, 0, 3 + calm);
        index += choice == 0 ? random_between(random, 2, 90) : choice == 1 && may_repeat ? 0 : 1;
        index -= choice == 2 && may_repeat ? random_between(random, 2, 20) : 0;
        indexes[lane] = choice == 3 ? IDLE : (uint32_t)index;
        is_touched[indexes[lane]] = true;
    }
}

Test(touches, are_the_words_of_the_active_lanes)
{
#define INDEXED                                                 \
    "mad.wide.u32 %rd1, %t, 4, %in; ld.global.u32 %r1, [%rd1];" \
    "setp.ne.u32 %p1, %r1, 4096; mad.wide.u32 %rd2, %r1, 4, %out;\n"
    const char *const bodies[] = {INDEXED "@%p1 st.global.u32 [%rd2], %t;",
                                  INDEXED "@%p1 ld.global.u32 %r2, [%rd2];\n"
                                          "@%p1 st.global.u32 [%rd1], %r2;"};
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        uint32_t indexes[32];
        bool wanted[RIG_WORDS + 1] = {0}, found[RIG_WORDS] = {0};
        draw_indexes(&random, round % 2, indexes, wanted);
        const Outcome *run =
            RUN(.body = bodies[round % 2], .input = indexes, .notes_touches = true);
        expect_clean(run);
        size_t count;
        const Touched *touches = sim_touches(run->device, &count);
        for (const Touched *span = touches; span < touches + count; span++)
            for (uint32_t word = 0; span->line == 2 && word < PAGE_WORDS; word++)
                found[(span->start - run->out_address) / 4 + word] |=
                    (touched_word(span, word / 16) >> word % 16 * 4 & 15) == 15;
        cr_assert_eq(memcmp(found, wanted, sizeof found), 0, "round %d", round);
    }
}
