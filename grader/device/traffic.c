#include "device/traffic.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

#define AS_ID(name, id, unit) id,
#define AS_UNIT(name, id, unit) unit,
const char *const access_ids[ACCESS_KIND_COUNT] = {ACCESS_TABLE(AS_ID)};
const char *const access_units[ACCESS_KIND_COUNT] = {ACCESS_TABLE(AS_UNIT)};

void traffic_add(Traffic *sum, const Traffic *more)
{
    sum->warp_instructions += more->warp_instructions;
    sum->lane_instructions += more->lane_instructions;
    sum->shuffles += more->shuffles;
    sum->matrix_instructions += more->matrix_instructions;
    sum->lane_spacings |= more->lane_spacings;
    for (int kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        AccessCounts *to = &sum->access[kind];
        const AccessCounts *from = &more->access[kind];
        to->requests += from->requests;
        to->lanes += from->lanes;
        to->bytes += from->bytes;
        to->cost += from->cost;
        to->ideal += from->ideal;
        to->leaps += from->leaps;
        to->pairing_cost += from->pairing_cost;
        to->turns += from->turns;
        to->caches.l2_sectors += from->caches.l2_sectors;
        to->caches.dram_read_bytes += from->caches.dram_read_bytes;
        to->caches.dram_write_bytes += from->caches.dram_write_bytes;
        to->caches.turns += from->caches.turns;
        to->caches.sector_words += from->caches.sector_words;
        to->caches.used_words += from->caches.used_words;
    }
}

void traffic_weigh_since(Traffic *traffic, const Traffic *before, double weight)
{
    uint64_t now[sizeof(Traffic) / sizeof(uint64_t)], then[COUNT_OF(now)];
    uint64_t spacings = traffic->lane_spacings; /* the one member that is no count */
    memcpy(now, traffic, sizeof now);
    memcpy(then, before, sizeof then);
    for (size_t i = 0; i < COUNT_OF(now); i++)
        now[i] = then[i] + (uint64_t)fmin((double)(now[i] - then[i]) * weight + 0.5, 1e18);
    memcpy(traffic, now, sizeof now);
    traffic->lane_spacings = spacings;
}

void traffic_add_line(LineTable *table, Position line, const Traffic *more)
{
    size_t at = table->count;
    while (at > 0 && position_compare(table->items[at - 1].line, line) > 0)
        at--;
    if (at > 0 && table->items[at - 1].line == line) {
        traffic_add(&table->items[at - 1].traffic, more);
        return;
    }
    size_t later = table->count++ - at;
    table->items = memory_grow(table->items, at + later, sizeof *table->items);
    memmove(&table->items[at + 1], &table->items[at], later * sizeof *table->items);
    table->items[at] = (LineTraffic){.line = line, .traffic = *more};
}

void traffic_add_lines(LineTable *table, const LineTable *more)
{
    for (size_t i = 0; i < more->count; i++)
        traffic_add_line(table, more->items[i].line, &more->items[i].traffic);
}

const Traffic *traffic_find_line(const LineTable *table, Position line)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->items[i].line == line)
            return &table->items[i].traffic;
    return NULL;
}
