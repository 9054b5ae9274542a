#include "analysis/estimates.h"

#include "base/memory.h"

enum { WARP_THREADS = ARCHITECTURE_WARP_THREADS };

/* With three digits, in the largest unit that leaves at least 1. */
static Amount amount_in(double value, const char *const *units, size_t count)
{
    size_t unit = 0;
    for (; unit + 1 < count && value >= 999.5; unit++)
        value /= 1000;
    bool is_whole = value >= 99.95 || (unit == 0 && value == (double)(long)value);
    Amount amount;
    TEXT_SET(amount.text, "%.*f%s", is_whole ? 0 : value >= 9.995 ? 1 : 2, value, units[unit]);
    return amount;
}

Amount amount_of_seconds(double seconds)
{
    static const char *const units[] = {" us", " ms", " s"};
    return amount_in(1e6 * seconds, units, COUNT_OF(units));
}

Amount amount_of_bytes(double bytes)
{
    static const char *const units[] = {" B", " kB", " MB", " GB", " TB"};
    return amount_in(bytes, units, COUNT_OF(units));
}

Amount amount_of_things(double count)
{
    static const char *const units[] = {"", " k", " M", " G", " T"};
    return amount_in(count, units, COUNT_OF(units));
}

EstimateCard estimates_card(const CardProfile *card)
{
    EstimateCard named = {.is_measured = card->is_measured};
    TEXT_SET(named.name, "%s", card->name);
    TEXT_SET(named.title, "%s", card->title);
    return named;
}

void estimates_name_card(const EstimateCard *card, Text *out)
{
    text_addf(out, "the %s%s", card->title,
              card->is_measured ? "" : " (unmeasured: from published figures)");
}

static bool is_shared(AccessKind kind)
{
    return kind >= ACCESS_SHARED_LOAD && kind <= ACCESS_SHARED_ATOMIC;
}

static bool is_local(AccessKind kind)
{
    return kind == ACCESS_LOCAL_LOAD || kind == ACCESS_LOCAL_STORE;
}

static void explain_dram(const Estimate *estimate, Text *out)
{
    double moved = (double)estimate->dram_read_bytes + (double)estimate->dram_write_bytes;
    double useful = (double)estimate->useful_bytes;
    if (moved > 1.3 * useful)
        text_addf(out,
                  "DRAM moves %s where %s would do. Let neighbouring lanes use neighbouring "
                  "addresses, and use data again while it is still in a cache.",
                  amount_of_bytes(moved).text, amount_of_bytes(useful).text);
    else if (estimate->seconds > 1.15 * estimate->copy_seconds)
        text_add(out, "DRAM moves only the bytes that are needed. More or wider loads in flight "
                      "can still bring it closer to a copy's speed.");
    else
        text_add(out,
                 "DRAM moves only the bytes that are needed, so only needing fewer would help.");
}

static void explain_latency(const Estimate *estimate, Text *out)
{
    if (estimate->seconds < 2 * estimate->launch_seconds)
        text_add(out, "There is so little work that most of the time goes on the launch itself. "
                      "Try a larger size to see what else limits it.");
    else if (estimate->busy_sms < estimate->sms)
        text_addf(out, "Only %d of the %d SMs get a block. Share the work among more blocks.",
                  estimate->busy_sms, estimate->sms);
    else if (2 * estimate->warps_per_sm <= estimate->most_warps_per_sm)
        text_addf(out,
                  "An SM holds %d warps where %d would fit, and they spend their time waiting. Use "
                  "more threads, or fewer registers and less shared memory for each.",
                  estimate->warps_per_sm, estimate->most_warps_per_sm);
    else
        text_add(out,
                 "The SMs are full, but each warp has too little under way while it waits. Let "
                 "a thread load more values, or wider ones, before it uses the first.");
}

static const char *remedy_for(const Estimate *estimate)
{
    AccessKind kind = estimate->access;
    if (is_local(kind) && estimate->limit <= LIMIT_L1)
        return "That is local memory: a spill, or an array with a changing index. Keep those "
               "values in registers.";
    switch (estimate->limit) {
    case LIMIT_L2:
        return kind == ACCESS_GLOBAL_STORE
                   ? "Every store goes on to L2. Let a warp write neighbouring addresses, so that "
                     "it fills whole sectors."
                   : "Too many loads miss L1. Let a warp read neighbouring addresses, or keep "
                     "what a block uses again in shared memory.";
    case LIMIT_L1:
        return is_shared(kind)
                   ? "Each wavefront takes a cycle. Remove any bank conflicts, then let a thread "
                     "use each value more often from a register."
                   : "Even a load that hits L1 takes a cycle, and more if its lanes are far apart. "
                     "Make fewer and wider requests, or reuse values from registers.";
    case LIMIT_CONSTANT:
        return "Constant memory serves one address at a time. Use shared or global memory where "
               "lanes read different places.";
    case LIMIT_ATOMICS:
        return is_shared(kind) ? "Lanes that update one place take turns. Add up within the warp "
                                 "first, or spread them over more copies."
                               : "Updates of one place take turns. Add up within each block first, "
                                 "and give each block so many values that few atomics remain.";
    case LIMIT_ISSUE:
        return "An SM issues four instructions a cycle. Use fewer for each result: less index "
               "arithmetic, fewer idle lanes, more results from each thread.";
    case LIMIT_ARITHMETIC:
        return "Memory keeps up, so only fewer or cheaper operations would help.";
    default:
        return "Blocks start at a fixed rate, whatever their size. Use larger blocks, or give each "
               "thread more work.";
    }
}

void estimates_explain(const Estimate *estimate, Text *out)
{
    text_addf(out, "The limit is %s", limit_names[estimate->limit]);
    if (estimate->line)
        text_addf(out, ", and %s %s", position_words(estimate->line).text,
                  estimate->limit == LIMIT_LATENCY ? "is waited for most" : "pays most");
    text_add(out, ". ");
    if (estimate->limit == LIMIT_LATENCY)
        explain_latency(estimate, out);
    else if (estimate->limit == LIMIT_DRAM && !is_local(estimate->access))
        explain_dram(estimate, out);
    else
        text_add(out, remedy_for(estimate));
    text_addf(out, " The next limit is %s, which alone would need %s.",
              limit_names[estimate->next_limit],
              amount_of_seconds(estimate->limit_seconds[estimate->next_limit]).text);
    if (estimate->spills)
        text_add(out, " The kernel spills, and how often is only a guess.");
}

void estimates_advise(FindingList *advice, const KernelResult *kernel, const Estimate *estimate)
{
    bool wastes_lanes = estimate->threads < WARP_THREADS && estimate->blocks > estimate->sms;
    bool waits_for_starts = estimate->limit == LIMIT_BLOCKS &&
                            estimate->threads < 4 * WARP_THREADS &&
                            estimate->limit_seconds[LIMIT_BLOCKS] > estimate->launch_seconds;
    if (estimate->seconds > 0 && kernel->line && (wastes_lanes || waits_for_starts))
        findings_add(advice, FINDING_SMALL_BLOCKS, kernel->line,
                     "%s runs in %.0f blocks of %d thread%s%s", kernel->name, estimate->blocks,
                     estimate->threads, estimate->threads == 1 ? "" : "s",
                     wastes_lanes ? ", so part of every warp is idle."
                                  : ", and the card cannot start them as fast as they end.");
}
