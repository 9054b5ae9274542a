#include "analysis/advice.h"

#include <stdlib.h>

#include "analysis/estimates.h"
#include "analysis/frames.h"
#include "base/memory.h"

double advice_excess(const AccessCounts *counts)
{
    return counts->cost > counts->ideal ? (double)(counts->cost - counts->ideal) : 0;
}

Culprit advice_worst_line(const LineTable *lines, AccessKind first, AccessKind last,
                          AccessMeasure *measure)
{
    Culprit worst = {0};
    for (size_t i = 0; i < lines->count; i++) {
        for (AccessKind kind = first; kind <= last; kind++) {
            const AccessCounts *counts = &lines->items[i].traffic.access[kind];
            if (counts->requests &&
                (!worst.counts.requests || measure(counts) > measure(&worst.counts)))
                worst = (Culprit){lines->items[i].line, kind, *counts};
        }
    }
    return worst;
}

void advice_describe_excess(Text *out, const Culprit *culprit)
{
    static const char *const nouns[ACCESS_KIND_COUNT] = {[ACCESS_GLOBAL_LOAD] = "load",
                                                         [ACCESS_GLOBAL_STORE] = "store",
                                                         [ACCESS_SHARED_LOAD] = "load",
                                                         [ACCESS_SHARED_STORE] = "store",
                                                         [ACCESS_CONSTANT_LOAD] = "read"};
    const AccessCounts *counts = &culprit->counts;
    text_addf(out, "a warp's %s on this line takes %.3g %s on average, where %.3g would do",
              nouns[culprit->kind] ? nouns[culprit->kind] : "access",
              (double)counts->cost / (double)counts->requests, access_units[culprit->kind],
              (double)counts->ideal / (double)counts->requests);
}

void advice_fit_hint(Finding *finding, const Culprit *culprit)
{
    if (2 * (double)culprit->counts.pairing_cost > advice_excess(&culprit->counts))
        TEXT_SET(finding->hint,
                 "Every second lane is idle here, so the card serves the warp as one, "
                 "not by halves, and lanes 16 apart can meet in a bank. Could all lanes "
                 "make this load together?");
}

void advice_fit_spill_hint(Finding *finding, const PtxModule *module, const PtxKernel *kernel)
{
    enum { MANY_OFFSETS = 16 };
    int count;
    Position line = frames_unsigned_offsets(module, kernel, &count);
    if (count >= MANY_OFFSETS)
        TEXT_SET(
            finding->hint,
            "The index on %s is unsigned. That may wrap, so the compiler keeps %d "
            "separate offsets for it, where an int would need one step. Which type does it need?",
            position_words(line).text, count);
}

static double excess_from_twice(const AccessCounts *counts)
{
    return counts->cost >= 2 * counts->ideal ? advice_excess(counts) : 0;
}

/* Global accesses get this much room, because a window or an odd start already doubles sectors. */
static double excess_from_four_times(const AccessCounts *counts)
{
    return counts->cost >= 4 * counts->ideal ? advice_excess(counts) : 0;
}

/* Lanes that are close together, as in an array of structs, share their sectors with the accesses
 * to the other fields. If those use up the sectors, the caches waste nothing. */
static double wasted_sectors(const AccessCounts *counts)
{
    const CacheCounts *caches = &counts->caches;
    bool is_used_up =
        2 * counts->leaps < counts->lanes && 4 * caches->used_words > 3 * caches->sector_words;
    return is_used_up ? 0 : excess_from_four_times(counts);
}

static const struct {
    AccessKind kind;
    FindingId finding;
    AccessMeasure *waste;
} wastes[] = {
    {ACCESS_GLOBAL_LOAD, FINDING_UNCOALESCED, wasted_sectors},
    {ACCESS_GLOBAL_STORE, FINDING_UNCOALESCED, wasted_sectors},
    {ACCESS_SHARED_LOAD, FINDING_BANK_CONFLICT, excess_from_twice},
    {ACCESS_SHARED_STORE, FINDING_BANK_CONFLICT, excess_from_twice},
    {ACCESS_CONSTANT_LOAD, FINDING_CONSTANT_DIVERGENCE, excess_from_four_times},
};

static double per_launch(const LaunchGroup *group, double sum)
{
    return sum / (double)group->launch_count;
}

/* "stride", or "launches 3 to 9 of stride" if the kernel has others too. The caller frees it. */
static char *name_of_group(const KernelResult *kernel, const LaunchGroup *group)
{
    Text name = {0};
    if (kernel->groups.count > 1) {
        launch_group_add_numbers(group, &name);
        text_add(&name, " of ");
    }
    text_add(&name, kernel->name);
    return text_take(&name);
}

/* The access of that kind that wastes most in one launch. NULL if none wastes anything. */
static const LaunchGroup *worst_group(const LaunchGroups *groups, AccessKind kind,
                                      AccessMeasure *waste, Culprit *worst)
{
    const LaunchGroup *found = NULL;
    double most = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const LaunchGroup *group = &groups->items[i];
        Culprit culprit = advice_worst_line(&group->lines, kind, kind, waste);
        double wasted = culprit.line ? per_launch(group, waste(&culprit.counts)) : 0;
        if (group->basis != BASIS_GUESS && wasted > most) {
            most = wasted;
            found = group;
            *worst = culprit;
        }
    }
    return found;
}

static void advise_on_traffic(FindingList *advice, const KernelResult *kernel)
{
    LaunchGroup all = {.launch_count = 1, .lines = kernel->lines};
    const LaunchGroups *groups = kernel->groups.count ? &kernel->groups : &(LaunchGroups){&all, 1};
    for (size_t i = 0; i < COUNT_OF(wastes); i++) {
        Culprit worst;
        const LaunchGroup *group = worst_group(groups, wastes[i].kind, wastes[i].waste, &worst);
        if (!group)
            continue;
        Text words = {0};
        char *name = name_of_group(kernel, group);
        advice_describe_excess(&words, &worst);
        advice_fit_hint(
            findings_add(advice, wastes[i].finding, worst.line, "In %s, %s.", name, words.data),
            &worst);
        free(name);
        text_free(&words);
    }
}

/* ptxas joins some adds of a warp into one, which only the model of a card knows. */
static double crowded_turns(const AccessCounts *counts)
{
    enum { CROWD = 8 };
    uint64_t turns = counts->caches.turns ? counts->caches.turns : counts->turns;
    return turns >= CROWD * counts->requests ? (double)turns : 0;
}

static bool advise_on_crowds(FindingList *advice, const KernelResult *kernel, AccessKind kind)
{
    enum { FEW_TURNS = 1024 };
    Culprit worst;
    const LaunchGroup *group = worst_group(&kernel->groups, kind, crowded_turns, &worst);
    if (!group || per_launch(group, crowded_turns(&worst.counts)) < FEW_TURNS)
        return false;
    char *name = name_of_group(kernel, group);
    findings_add(
        advice, FINDING_CONTENDED_ATOMICS, worst.line,
        "In %s, %.3g lanes of a warp update the same address on this line, on average, and "
        "have to take turns.",
        name, (double)worst.counts.turns / (double)worst.counts.requests);
    free(name);
    return true;
}

/* Warps can queue too. A few atomics from each block are the cure, and draw no warning. */
static void advise_on_queue(FindingList *advice, const Estimate *estimate, const char *name)
{
    if (estimate->limit == LIMIT_ATOMICS && estimate->access == ACCESS_GLOBAL_ATOMIC &&
        estimate->seconds > 2 * estimate->launch_seconds &&
        (double)estimate->atomic_turns > 4 * estimate->blocks)
        findings_add(advice, FINDING_CONTENDED_ATOMICS, estimate->line,
                     "In %s, about %s atomics take turns at one place, and the launch waits for "
                     "them.",
                     name, amount_of_things((double)estimate->atomic_turns).text);
}

bool advice_is_divergent_tree(const Traffic *line)
{
    return line->lane_spacings == (2 | 4 | 8);
}

static void advise_on_tree(FindingList *advice, const LaunchGroup *group, const char *name)
{
    const Dim3 block = group->most.block;
    if (block.x * block.y * block.z <= ARCHITECTURE_WARP_THREADS)
        return; /* no warp could rest */
    for (size_t i = 0; i < group->lines.count; i++) {
        const LineTraffic *line = &group->lines.items[i];
        const AccessCounts *stores = &line->traffic.access[ACCESS_SHARED_STORE];
        stores = stores->requests ? stores : &line->traffic.access[ACCESS_GLOBAL_STORE];
        if (line->line && stores->requests && advice_is_divergent_tree(&line->traffic))
            findings_add(advice, FINDING_DIVERGENT_REDUCTION, line->line,
                         "In %s, every 2nd lane runs this line, then every 4th, and so on. On "
                         "average %.3g of a warp's 32 lanes work.",
                         name, (double)stores->lanes / (double)stores->requests);
    }
}

/* One thread is the right tool for setting a few values. */
static void advise_on_one_thread(FindingList *advice, const KernelResult *kernel,
                                 const LaunchGroup *group, const char *name)
{
    enum { FEW_INSTRUCTIONS = 1000 };
    double instructions = per_launch(group, (double)group->warp_instructions);
    if (kernel->line && launch_shape_threads(group->most) == 1 && instructions >= FEW_INSTRUCTIONS)
        findings_add(advice, FINDING_SINGLE_THREAD, kernel->line,
                     "In %s, the launch is <<<1, 1>>>. One thread runs %s instructions in a row, "
                     "while the other 31 lanes of its warp and the rest of the card are idle.",
                     name, amount_of_things(instructions).text);
}

static void advise_on_groups(FindingList *advice, const KernelResult *kernel)
{
    bool is_crowded = advise_on_crowds(advice, kernel, ACCESS_GLOBAL_ATOMIC);
    advise_on_crowds(advice, kernel, ACCESS_SHARED_ATOMIC);
    for (size_t i = 0; i < kernel->groups.count; i++) {
        const LaunchGroup *group = &kernel->groups.items[i];
        if (group->basis == BASIS_GUESS)
            continue;
        char *name = name_of_group(kernel, group);
        estimates_advise(advice, kernel, &group->longest);
        advise_on_one_thread(advice, kernel, group, name);
        advise_on_tree(advice, group, name);
        if (!is_crowded)
            advise_on_queue(advice, &group->longest, name);
        free(name);
    }
}

static void advise_on_stack(FindingList *advice, const PtxModule *module, const PtxKernel *code,
                            const KernelResult *kernel)
{
    Position line = kernel->spill_bytes ? 0 : frames_blame(module, &kernel->lines);
    if (kernel->spill_bytes && kernel->line)
        advice_fit_spill_hint(
            findings_add(
                advice, FINDING_SPILL, kernel->line,
                "ptxas fits %s into %d registers by spilling: %d bytes of stores and loads.",
                kernel->name, kernel->registers, kernel->spill_bytes),
            module, code);
    else if (line)
        findings_add(
            advice, FINDING_LOCAL_MEMORY, line,
            "ptxas gives each thread of %s a stack frame of %d bytes, which this line uses.",
            kernel->name, kernel->stack_bytes);
}

void advice_add(FindingList *findings, Severity severity, const PtxModule *module,
                const KernelResult *rows, size_t count)
{
    FindingList advice = {0};
    const PtxKernel *codes = ptx_kernels(module, &count);
    for (size_t i = 0; i < count; i++) {
        if (rows[i].launch_count == 0)
            continue;
        advise_on_traffic(&advice, &rows[i]);
        if (rows[i].groups.count)
            advise_on_groups(&advice, &rows[i]);
        else
            estimates_advise(&advice, &rows[i], &rows[i].estimate);
        advise_on_stack(&advice, module, &codes[i], &rows[i]);
    }
    for (size_t i = 0; i < advice.count; i++) {
        advice.items[i].severity = severity;
        advice.items[i].count = 1; /* however many groups drew it */
        if (!findings_find(findings, advice.items[i].id, advice.items[i].line))
            findings_add_copy(findings, &advice.items[i]);
    }
    findings_free(&advice);
}

static int rank(const Finding *finding)
{
    return (int)finding->severity * FINDING_COUNT + (int)finding->id;
}

/* By insertion, because qsort may reorder equals. */
void advice_sort(const FindingList *findings)
{
    for (size_t i = 1; i < findings->count; i++) {
        Finding moved = findings->items[i];
        size_t at = i;
        for (; at > 0 && rank(&findings->items[at - 1]) > rank(&moved); at--)
            findings->items[at] = findings->items[at - 1];
        findings->items[at] = moved;
    }
}
