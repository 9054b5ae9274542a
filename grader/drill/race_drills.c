/* race_drills.c: a chain of shared arrays, with one of its barriers left out.
 *
 *     a[t] = in[t];
 *     __syncthreads();            needed: the next line reads another thread's cell
 *     b[t] = a[(t + 5) % 64];
 *     __syncthreads();            needed only if the next line writes `a` again
 *     c[t] = b[t] * 2;
 *
 * Only the barriers that are needed are written, so a gap between two lines proves nothing. */
#include "drill/draft.h"

enum { MOST_LINKS = 7, COLUMN = 30 };

/* The later line of every race, 0 if there is none, or -1 if they differ. */
static int measure_race(Draft *draft, const Sighting *seen)
{
    (void)draft;
    int line = 0;
    for (size_t i = 0; i < seen->traces->race_count; i++) {
        const RaceSide *sides = seen->traces->races[i].sides;
        int later = sides[0].line > sides[1].line ? sides[0].line : sides[1].line;
        line = !line || line == later ? later : -1;
    }
    return line;
}

/* "reads a[5], writes b[0]". Returns whether one of those is in the race. */
static bool describe(const Trace *trace, unsigned thread, int line, Text *out)
{
    const TraceLaunch *launch = trace->launches;
    const TraceRace *race = trace->race_count ? trace->races : NULL;
    const unsigned lane = thread % DRAFT_LANES;
    bool races = false;
    for (size_t i = 0; i < launch->blocks->step_count; i++) {
        const TraceStep *step = &launch->blocks->steps[i];
        if (step->line != line || step->warp != thread / DRAFT_LANES)
            continue;
        if (step->kind == STEP_BARRIER)
            text_add(out, "---------- waits ----------");
        if (step->kind != STEP_ACCESS || launch->arrays[step->arrays[lane]].space != PTX_SHARED)
            continue;
        text_addf(out, "%s%s %s", out->length ? ", " : "",
                  trace_step_writes(step) ? "writes" : "reads",
                  trace_place(&launch->arrays[step->arrays[lane]], step->offsets[lane]).text);
        for (int side = 0; race && side < 2; side++)
            races |= race->sides[side].thread == thread && race->sides[side].line == line;
    }
    return races;
}

static void draw_two_threads(const Draft *draft, const Sighting *seen, const Terminal *terminal)
{
    const Trace *trace = seen->traces;
    const TraceRace *race = trace->race_count ? trace->races : NULL;
    const unsigned threads[] = {race ? race->sides[0].thread : 0,
                                race ? race->sides[1].thread : draft->block.x - 1};
    terminal_print(terminal, STYLE_DIM, "  line    thread %-*u  thread %u\n", COLUMN - 7,
                   threads[0], threads[1]);
    for (int line = 1; line <= draft->line_count; line++) {
        Text cells[2] = {0};
        bool races[] = {describe(trace, threads[0], line, &cells[0]),
                        describe(trace, threads[1], line, &cells[1])};
        if (cells[0].length)
            text_addf(terminal->out, "  %4d  ", line);
        for (int i = 0; cells[0].length && i < 2; i++)
            terminal_print(terminal, races[i] ? STYLE_BAD : STYLE_PLAIN, "%c %-*s%s",
                           races[i] ? '*' : ' ', i ? 0 : COLUMN, text_string(&cells[i]),
                           i ? "\n" : "");
        text_free(&cells[0]);
        text_free(&cells[1]);
    }
    if (race)
        text_addf(terminal->out,
                  "\nAt the two stars both threads use %s, with no barrier between them.\n",
                  trace_place(&trace->launches->arrays[race->array], race->offset).text);
    else
        text_add(terminal->out, "\nA barrier stands between any two threads' uses of a cell.\n");
    text_add(terminal->out,
             "A thread's use of its own cell may not show, if the value stays in a register.\n");
}

static const View view_race = {measure_race, draw_two_threads, TRACE_FIRST_BLOCK};

typedef struct {
    bool is_foreign; /* it reads another thread's cell */
    bool needs_barrier;
} Link;

/* Link 0 reads `in`, and the last writes `out`. Returns the one whose barrier is to be left out. */
static int plan_chain(Draft *draft, Link *links, int count, bool reuses)
{
    int needed[MOST_LINKS], needed_count = 0;
    links[0] = (Link){0};
    for (int i = 1; i < count; i++) {
        /* After three links without a barrier, the compiler would drop the first one's store. */
        bool is_due = i >= 2 && !links[i - 1].is_foreign && !links[i - 2].is_foreign;
        links[i].is_foreign = draft_draw(draft, 0, 1) || is_due;
        links[i].needs_barrier =
            links[i].is_foreign || (reuses && links[i - 1].is_foreign && i < count - 1);
        if (links[i].needs_barrier)
            needed[needed_count++] = i;
    }
    return needed_count ? needed[draft_draw(draft, 0, needed_count - 1)] : 0;
}

static int add_link(Draft *draft, const char *target, char source, bool is_foreign)
{
    int threads = (int)draft->block.x, term = draft_draw(draft, 2, 9);
    char index[32] = "t";
    switch (is_foreign ? draft_draw(draft, 1, 3) : 0) {
    case 1: TEXT_SET(index, "%d - t", threads - 1); break;
    case 2: TEXT_SET(index, "(t + %d) %% %d", draft_draw(draft, 1, 40), threads); break;
    case 3: TEXT_SET(index, "t ^ %d", 1 << draft_draw(draft, 0, 5)); break;
    default: break;
    }
    return draft_add(draft, "    %s[t] = %c[%s] + %d;", target, source, index, term);
}

static void write_chain(Draft *draft, int count, int arrays, bool may_be_sound)
{
    Link links[MOST_LINKS];
    int threads = DRAFT_PICK(draft, 64, 128, 256);
    int left_out = plan_chain(draft, links, count, arrays < count - 1);
    if (may_be_sound && draft_draw(draft, 1, 6) == 1)
        left_out = 0;
    draft_begin(draft, "float", threads);
    Text names = {0};
    for (int i = 0; i < arrays; i++)
        text_addf(&names, "%s%c[%d]", i ? ", " : "", 'a' + i, threads);
    draft_add(draft, "    __shared__ float %s;\n    a[t] = in[t];", text_string(&names));
    text_free(&names);
    for (int i = 1; i < count; i++) {
        if (links[i].needs_barrier && i != left_out)
            draft_add(draft, "    __syncthreads();");
        const char target[] = {(char)('a' + i % arrays), '\0'};
        int line = add_link(draft, i < count - 1 ? target : "out", (char)('a' + (i - 1) % arrays),
                            links[i].is_foreign);
        if (i == left_out)
            draft->expected = line;
    }
    draft_ask(draft, &view_race, ACCESS_SHARED_LOAD,
              "Which line races with an earlier one, so that it needs a barrier right before it?%s",
              may_be_sound ? " Answer 0 if none does." : "");
}

void races_short(Draft *draft)
{
    write_chain(draft, 5, 4, false);
}

void races_long(Draft *draft)
{
    write_chain(draft, MOST_LINKS, MOST_LINKS - 1, true);
}

void races_with_reuse(Draft *draft)
{
    write_chain(draft, MOST_LINKS, 2, true);
}
