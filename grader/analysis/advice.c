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

static void advise_on_traffic(FindingList *advice, const KernelResult *kernel)
{
    for (size_t i = 0; i < COUNT_OF(wastes); i++) {
        AccessKind kind = wastes[i].kind;
        Culprit worst = advice_worst_line(&kernel->lines, kind, kind, wastes[i].waste);
        if (!worst.line || wastes[i].waste(&worst.counts) == 0)
            continue;
        Text words = {0};
        advice_describe_excess(&words, &worst);
        advice_fit_hint(findings_add(advice, wastes[i].finding, worst.line, "In %s, %s.",
                                     kernel->name, words.data),
                        &worst);
        text_free(&words);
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
        estimates_advise(&advice, &rows[i]);
        advise_on_stack(&advice, module, &codes[i], &rows[i]);
    }
    for (size_t i = 0; i < advice.count; i++) {
        advice.items[i].severity = severity;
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
