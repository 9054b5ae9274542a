/* fusion.c: ptxas joins neighbouring shared accesses, and the counts must be those of its code.
 *
 * Accesses to values of one size join if they lie in one aligned piece of up to 16 bytes, their
 * addresses are a constant apart, the alignment can be proved, and no barrier, loop or shared
 * access of the other direction comes between them. A load also joins an earlier one that every
 * way to it passes. Each still executes on its own; only what it is charged changes.
 *
 * Take `s[4*t] + s[4*t+1] + s[4*t+2] + s[4*t+3]` on floats. The PTX has four loads of 4 bytes, each
 * with a four-way bank conflict: 16 wavefronts. But they lie at base + 0, 4, 8 and 12, and base is
 * a multiple of 16, so they form one Group. The first is charged as one load of 16 bytes, which
 * takes 4 wavefronts and has no conflict. The other three are charged nothing.
 *
 * The machine code has the last word, for each Family. No access joins further than any did there.
 * And if they are wider there on average, ptxas has unrolled a loop that the PTX still has, and
 * joined its rounds. Whether it does so depends on sizes that only it knows. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/decode/sources.h"

enum { MOST_MEMBERS = 16, MOST_OPEN_GROUPS = 64 };

/* Accesses to one piece. */
typedef struct {
    RowIndex base;
    uint32_t start; /* from the base */
    unsigned bytes, element_bytes;
    bool is_store;
    const Op *opener;
    Site *members[MOST_MEMBERS];
    uint8_t positions[MOST_MEMBERS];
    unsigned member_count;
} Group;

/* The loads, or the stores, whose addresses are a constant apart. */
typedef struct {
    PtxMachineAccesses machine;
    uint64_t requests, bytes; /* as they are charged */
} Family;

typedef struct {
    const Sources *sources;
    const LowBits *low_bits;
    Family *families;
    Group groups[MOST_OPEN_GROUPS];
    size_t group_count;
} Fusion;

static uint32_t byte_run(unsigned start, unsigned bytes)
{
    return ((1U << bytes) - 1) << start;
}

static uint32_t bytes_used(const Group *group, unsigned member)
{
    const Site *site = group->members[member];
    uint32_t used = 0;
    FOR_EACH_BIT (element, site->used_elements)
        used |=
            byte_run(group->positions[member] + element * site->element_bytes, site->element_bytes);
    /* A load of part of a word is not narrowed. */
    for (unsigned word = 0; site->bytes >= 4 && word < group->bytes; word += 4)
        used |= used & byte_run(word, 4) ? byte_run(word, 4) : 0;
    return used;
}

/* The first member that needs these bytes pays for them. */
static void charge(const Group *group, unsigned start, unsigned bytes)
{
    unsigned member = 0;
    while (!(bytes_used(group, member) & byte_run(start, bytes)))
        member++;
    Site *site = group->members[member];
    if (site->fused_requests++ == 0) {
        site->fused_bytes = (uint8_t)bytes;
        site->fused_offset = (int8_t)(start - group->positions[member]);
    }
}

/* A load takes all 16 bytes for the sake of any three words; nothing else covers a gap. */
static void close_group(const Group *group)
{
    uint32_t left = 0;
    for (unsigned i = 0; i < group->member_count; i++) {
        left |= bytes_used(group, i);
        group->members[i]->fused_requests = 0;
    }
    if (!group->is_store && lane_count(left) >= 12)
        left = byte_run(0, 16);
    for (unsigned bytes = group->bytes; bytes > 0; bytes /= 2) {
        for (unsigned start = 0; start < group->bytes; start += bytes) {
            if (~left & byte_run(start, bytes))
                continue;
            charge(group, start, bytes);
            left &= ~byte_run(start, bytes);
        }
    }
}

/* A group is closed if any of these applies. */
typedef struct {
    bool loads, stores;
    RowIndex base;
    const Op *opened_after;
} Ending;

static void close_groups(Fusion *fusion, Ending ending)
{
    size_t kept = 0;
    for (size_t i = 0; i < fusion->group_count; i++) {
        const Group *group = &fusion->groups[i];
        if ((group->is_store ? ending.stores : ending.loads) || group->base == ending.base ||
            (ending.opened_after && group->opener > ending.opened_after))
            close_group(group);
        else if (kept++ != i)
            fusion->groups[kept - 1] = *group;
    }
    fusion->group_count = kept;
}

static Group *open_group(Fusion *fusion, const Group *wanted)
{
    for (Group *group = fusion->groups; group < fusion->groups + fusion->group_count; group++)
        if (group->base == wanted->base && group->start == wanted->start &&
            group->bytes == wanted->bytes && group->element_bytes == wanted->element_bytes &&
            group->member_count < MOST_MEMBERS)
            return group;
    if (fusion->group_count == MOST_OPEN_GROUPS)
        close_groups(fusion, (Ending){.loads = true, .stores = true});
    fusion->groups[fusion->group_count] = *wanted;
    return &fusion->groups[fusion->group_count++];
}

static bool is_plain_shared(const Op *op)
{
    return op->site && op->detail == PTX_SHARED && op->site->touch < TOUCH_ATOMIC_READ;
}

static Family *family_of(const Fusion *fusion, const Op *op)
{
    uint64_t offset = 0;
    return &fusion->families[2 * sources_base(fusion->sources, op->in[0], &offset) +
                             op->site->is_store];
}

static void read_machine_code(const Fusion *fusion, const Op *op)
{
    PtxMachineAccesses *all = &family_of(fusion, op)->machine;
    const PtxMachineAccesses *own = &op->site->machine;
    all->count += own->count;
    all->bytes += own->bytes;
    all->widest = own->widest > all->widest ? own->widest : all->widest;
}

/* Bytes never join, and 16-bit values only when they are stored. */
static unsigned widest_piece(const Fusion *fusion, const Op *op)
{
    const Site *site = op->site;
    const unsigned seen = family_of(fusion, op)->machine.widest;
    const unsigned possible = site->bytes >= 4                     ? 16
                              : site->bytes == 2 && site->is_store ? 8
                                                                   : site->bytes;
    return seen >= site->bytes && seen < possible ? seen : possible;
}

static void add_access(Fusion *fusion, const Op *op)
{
    Site *site = op->site;
    uint64_t offset = site->offset;
    RowIndex base = sources_base(fusion->sources, op->in[0], &offset);
    const Constant *constant = fusion->sources->constant_at[base];
    LowBits known = fusion->low_bits[base];
    if (constant)
        known = (LowBits){MOST_LOW_BITS, constant->value % 16};
    const unsigned widest = widest_piece(fusion, op);
    unsigned bytes = 1U << known.count < widest ? 1U << known.count : widest;
    unsigned position = (known.value + offset) % bytes;
    if (position + site->bytes > bytes) {
        bytes = site->bytes;
        position = 0;
    }
    Group *group = open_group(fusion, &(Group){.base = base,
                                               .start = (uint32_t)offset - position,
                                               .bytes = bytes,
                                               .element_bytes = site->element_bytes,
                                               .is_store = site->is_store,
                                               .opener = op});
    group->positions[group->member_count] = (uint8_t)position;
    group->members[group->member_count++] = site;
}

static bool orders_memory(const Op *op)
{
    Mnemonic mnemonic = op->form.mnemonic;
    return mnemonic == DO_membar || mnemonic == DO_fence || mnemonic == DO_bar ||
           mnemonic == DO_barrier || mnemonic == DO_call;
}

static void pass_op(Fusion *fusion, const Op *op)
{
    const Site *site = op->site;
    bool may_be_shared = site && (op->detail == PTX_SHARED || op->detail == PTX_GENERIC);
    if (is_plain_shared(op)) {
        close_groups(fusion, (Ending){.loads = site->is_store, .stores = !site->is_store});
        if (!op->is_guarded)
            add_access(fusion, op);
    } else if (may_be_shared || orders_memory(op)) {
        close_groups(fusion, (Ending){.loads = true, .stores = true});
    }
    for (unsigned i = 0; i < op->output_count; i++)
        close_groups(fusion, (Ending){.base = op->out[i]});
}

/* For each block, what the edges into it end: a loop's ends all, and another what it jumps over. */
static Ending *find_block_endings(const Routine *routine)
{
    Ending *endings = memory_zeroed(routine->block_count, sizeof *endings);
    for (const Block *from = routine->blocks + routine->block_count; from-- > routine->blocks;) {
        endings[from - routine->blocks].stores = true;
        if (from->next.to)
            endings[from->next.to - routine->blocks].opened_after = from->end - 1;
        if (from->taken.to) {
            endings[from->taken.to - routine->blocks].opened_after = from->end - 1;
            endings[from->taken.to - routine->blocks].loads |= from->taken.to <= from;
        }
    }
    return endings;
}

static void add_charge(const Fusion *fusion, const Op *op)
{
    Family *family = family_of(fusion, op);
    family->requests += op->site->fused_requests;
    family->bytes += op->site->fused_requests * op->site->fused_bytes;
}

static void join_rounds(const Fusion *fusion, const Op *op)
{
    Site *site = op->site;
    const Family *family = family_of(fusion, op);
    const PtxMachineAccesses *machine = &family->machine;
    if (!site->fused_requests || site->fused_bytes < 4 || site->fused_bytes >= machine->widest ||
        machine->bytes * family->requests <= family->bytes * machine->count)
        return;
    site->fused_requests = 1;
    site->fused_bytes = machine->widest;
    site->round_mask = machine->widest - 1;
}

static void visit_accesses(const Fusion *fusion, bool only_in_loops,
                           void (*visit)(const Fusion *fusion, const Op *op))
{
    const Routine *routine = fusion->sources->routine;
    for (const Block *block = routine->blocks; block < routine->blocks + routine->block_count;
         block++)
        for (const Op *op = block->first; op < block->end; op++)
            if (is_plain_shared(op) && fusion->sources->is_live[op - routine->ops] &&
                (!only_in_loops || block->loops_rank > block->rank))
                visit(fusion, op);
}

void fusion_apply(const Sources *sources)
{
    const Routine *routine = sources->routine;
    LowBits *low_bits = alignment_find(sources);
    Fusion fusion = {.sources = sources,
                     .low_bits = low_bits,
                     .families = memory_zeroed(2 * routine->row_count, sizeof(Family))};
    visit_accesses(&fusion, false, read_machine_code);
    Ending *endings = find_block_endings(routine);
    for (size_t i = 0; i < routine->block_count; i++) {
        close_groups(&fusion, endings[i]);
        for (const Op *op = routine->blocks[i].first; op < routine->blocks[i].end; op++)
            if (sources->is_live[op - routine->ops])
                pass_op(&fusion, op);
    }
    close_groups(&fusion, (Ending){.loads = true, .stores = true});
    visit_accesses(&fusion, false, add_charge);
    visit_accesses(&fusion, true, join_rounds);
    free(fusion.families);
    free(endings);
    free(low_bits);
}
