#include "lab/counts.h"

#include "analysis/advice.h"
#include "lab/problem.h"

enum { SECTOR_BYTES = 32 };

double counts_load_sectors(const Trial *trial)
{
    /* An atomic reads too, and so could stand in for a load. */
    const AccessCounts *access = trial->traffic.access;
    return (double)(access[ACCESS_GLOBAL_LOAD].cost + access[ACCESS_GLOBAL_ATOMIC].cost);
}

double counts_store_sectors(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return (double)(access[ACCESS_GLOBAL_STORE].cost + access[ACCESS_GLOBAL_ATOMIC].cost);
}

double counts_load_ratio(const Trial *trial)
{
    return counts_load_sectors(trial) * SECTOR_BYTES / (double)problem_input_bytes(&trial->problem);
}

double counts_store_ratio(const Trial *trial)
{
    return counts_store_sectors(trial) * SECTOR_BYTES /
           (double)problem_output_bytes(&trial->problem);
}

static double cost(const AccessCounts *counts)
{
    return (double)counts->cost;
}

/* Requests beyond those that full warps would make. */
static double idleness(const AccessCounts *counts)
{
    return (double)counts->requests - (double)counts->lanes / WARP_LANES;
}

static double bytes(const AccessCounts *counts)
{
    return (double)counts->bytes;
}

static double ratio(uint64_t count, uint64_t against)
{
    return against ? (double)count / (double)against : 0;
}

double counts_active_lanes(const Trial *trial, AccessKind kind)
{
    return ratio(trial->traffic.access[kind].lanes, trial->traffic.access[kind].requests);
}

double counts_replays(const Trial *trial, AccessKind kind)
{
    const AccessCounts *counts = &trial->traffic.access[kind];
    return cost(counts) - (double)counts->ideal * counts_active_lanes(trial, kind) / WARP_LANES;
}

double counts_conflicts(const Trial *trial)
{
    const AccessCounts *access = trial->traffic.access;
    return advice_excess(&access[ACCESS_SHARED_LOAD]) +
           advice_excess(&access[ACCESS_SHARED_STORE]) +
           advice_excess(&access[ACCESS_SHARED_ATOMIC]) -
           0.75 * (double)access[ACCESS_SHARED_LOAD].pairing_cost;
}

double counts_leaps(const Trial *trial, AccessKind kind)
{
    const AccessCounts *counts = &trial->traffic.access[kind];
    return ratio(counts->leaps, counts->lanes - counts->requests);
}

double counts_per_warp_of_outputs(const Trial *trial, double count)
{
    return count * WARP_LANES / (double)trial_outputs(trial);
}

static Culprit worst_line(const Trial *trial, AccessKind first, AccessKind last,
                          AccessMeasure *measure)
{
    return advice_worst_line(&trial->lines, first, last, measure);
}

static double per_request(const Culprit *culprit, uint64_t count)
{
    return (double)count / (double)culprit->counts.requests;
}

static void blame_excess(Marking *marking, const Trial *trial, FindingId id, Culprit culprit)
{
    if (advice_excess(&culprit.counts) == 0)
        return;
    Text words = {0};
    advice_describe_excess(&words, &culprit);
    advice_fit_hint(marking_finding(marking, trial, id, culprit.line, "%s", words.data), &culprit);
    text_free(&words);
}

void blame_idle_lanes(Marking *marking, const Trial *trial, AccessKind kind)
{
    Culprit worst = worst_line(trial, kind, kind, idleness);
    if (worst.counts.requests)
        marking_finding(marking, trial, FINDING_SERIAL_LOAD, worst.line,
                        "this line makes %llu load requests with %.3g of 32 lanes active",
                        (unsigned long long)worst.counts.requests,
                        per_request(&worst, worst.counts.lanes));
}

void blame_scatter(Marking *marking, const Trial *trial, AccessKind kind)
{
    blame_excess(marking, trial, FINDING_UNCOALESCED, worst_line(trial, kind, kind, advice_excess));
}

static void blame_reloading(Marking *marking, const Trial *trial, double times)
{
    const double most_for_halos = 4;
    const AccessCounts *loads = &trial->traffic.access[ACCESS_GLOBAL_LOAD];
    double misses = ratio(loads->caches.l2_sectors, loads->cost);
    char caches[160] = "";
    if (misses > 0 && misses < 0.5)
        TEXT_SET(caches,
                 ". L1 serves about %.0f%% of those loads, so they cost instructions and L1's "
                 "time rather than DRAM's",
                 100 - 100 * misses);
    Finding *finding = marking_finding(
        marking, trial, FINDING_REDUNDANT_LOADS,
        worst_line(trial, ACCESS_GLOBAL_LOAD, ACCESS_GLOBAL_LOAD, bytes).line,
        "each byte of the input is loaded %.3g times, mostly on this line%s", times, caches);
    bool has_tiny_blocks = trial_threads(trial) < (double)trial->blocks * WARP_LANES;
    if (trial->stored_via_shared_bytes && (times < most_for_halos || has_tiny_blocks))
        TEXT_SET(finding->hint, "Which of a block's values does the next block load too? How could "
                                "they be a smaller part of its tile?");
}

/* The waste is a product of three factors, and the largest is the one to mend first. */
void blame_loads(Marking *marking, const Trial *trial)
{
    const AccessKind kind = ACCESS_GLOBAL_LOAD;
    const AccessCounts *all = &trial->traffic.access[kind];
    if (!all->requests)
        return;
    double idle = ratio(all->requests * WARP_LANES, all->lanes);
    double scatter = ratio(all->cost, all->ideal);
    double times = ratio(all->bytes, problem_input_bytes(&trial->problem));
    if (idle > scatter && idle > times)
        blame_idle_lanes(marking, trial, kind);
    else if (scatter > times)
        blame_scatter(marking, trial, kind);
    else
        blame_reloading(marking, trial, times);
}

void blame_stores(Marking *marking, const Trial *trial)
{
    const AccessKind first = ACCESS_GLOBAL_STORE, last = ACCESS_GLOBAL_ATOMIC;
    const AccessCounts *stores = &trial->traffic.access[first];
    const AccessCounts *atomics = &trial->traffic.access[last];
    double scatter = ratio(stores->cost + atomics->cost, stores->ideal + atomics->ideal);
    double times = ratio(stores->bytes + atomics->bytes, problem_output_bytes(&trial->problem));
    if (times > scatter)
        marking_finding(
            marking, trial, FINDING_REDUNDANT_STORES, worst_line(trial, first, last, bytes).line,
            "global memory takes %.3g times the output's bytes, mostly from this line", times);
    else
        blame_excess(marking, trial, FINDING_UNCOALESCED,
                     worst_line(trial, first, last, advice_excess));
}

static double leaps(const AccessCounts *counts)
{
    return (double)counts->leaps;
}

void blame_leaps(Marking *marking, const Trial *trial, AccessKind kind)
{
    Culprit worst = worst_line(trial, kind, kind, leaps);
    marking_finding(
        marking, trial, FINDING_UNCOALESCED, worst.line,
        "neighbouring lanes %s different rows on this line. Only the narrow block keeps a "
        "warp down to %.3g sectors; in a wider one each lane would take its own",
        kind == ACCESS_GLOBAL_LOAD ? "read" : "write", per_request(&worst, worst.counts.cost));
}

void blame_conflicts(Marking *marking, const Trial *trial)
{
    blame_excess(marking, trial, FINDING_BANK_CONFLICT,
                 worst_line(trial, ACCESS_SHARED_LOAD, ACCESS_SHARED_ATOMIC, advice_excess));
}

void blame_constant_reads(Marking *marking, const Trial *trial)
{
    blame_excess(marking, trial, FINDING_CONSTANT_DIVERGENCE,
                 worst_line(trial, ACCESS_CONSTANT_LOAD, ACCESS_CONSTANT_LOAD, advice_excess));
}
