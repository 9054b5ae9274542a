#include "execute/launch_groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "device/dim3.h"

/* Differences run from 0 to 1, and anything below this is alike. */
#define NOTABLE 0.1
/* A line with a smaller share of the requests is too rare to tell launches apart. */
#define BUSY_SHARE 0.02

static double difference(double a, double b)
{
    return a == b ? 0 : fabs(a - b) / fmax(a, b);
}

static double access_difference(const AccessCounts *a, const AccessCounts *b)
{
    if (!a->requests || !b->requests)
        return a->requests || b->requests ? 2 * NOTABLE : 0;
    double in_a = (double)a->requests, in_b = (double)b->requests;
    return fmax(fmax(difference((double)a->cost / in_a, (double)b->cost / in_b),
                     difference((double)a->turns / in_a, (double)b->turns / in_b) / 2),
                difference((double)a->lanes / in_a, (double)b->lanes / in_b) / 2);
}

bool launch_accesses_are_alike(const AccessCounts *one, const AccessCounts *other)
{
    return access_difference(one, other) < NOTABLE;
}

/* The most by which one of the busy accesses of `a` differs in `b`. */
static double one_way_difference(const LineTable *a, const LineTable *b)
{
    static const Traffic none;
    double requests = 0, most = 0;
    for (size_t i = 0; i < a->count; i++)
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            requests += (double)a->items[i].traffic.access[kind].requests;
    for (size_t i = 0; i < a->count; i++) {
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            const AccessCounts *counts = &a->items[i].traffic.access[kind];
            if ((double)counts->requests <= BUSY_SHARE * requests)
                continue;
            const Traffic *other = traffic_find_line(b, a->items[i].line);
            most = fmax(most, access_difference(counts, &(other ? other : &none)->access[kind]));
        }
    }
    return most;
}

static double lines_difference(const LaunchGroup *a, const LaunchGroup *b)
{
    return fmax(one_way_difference(&a->lines, &b->lines), one_way_difference(&b->lines, &a->lines));
}

static bool differ_only_in_size(const LaunchGroup *a, const LaunchGroup *b)
{
    return a->basis == b->basis && lines_difference(a, b) < NOTABLE;
}

static double volume(Dim3 size)
{
    return (double)size.x * size.y * size.z;
}

double launch_shape_threads(LaunchShape shape)
{
    return volume(shape.grid) * volume(shape.block);
}

static bool are_equal(Dim3 a, Dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool have_one_shape(LaunchShape a, LaunchShape b)
{
    return are_equal(a.grid, b.grid) && are_equal(a.block, b.block) &&
           a.dynamic_shared_bytes == b.dynamic_shared_bytes;
}

static double group_difference(const LaunchGroup *a, const LaunchGroup *b)
{
    if (a->basis != b->basis)
        return 2;
    double work = difference((double)a->warp_instructions / (double)a->launch_count,
                             (double)b->warp_instructions / (double)b->launch_count);
    double size = difference(launch_shape_threads(a->most), launch_shape_threads(b->most));
    bool is_one_shape = have_one_shape(a->least, b->least) && have_one_shape(a->most, b->most);
    return fmax(fmax(lines_difference(a, b), 3 * NOTABLE * work),
                is_one_shape ? 0 : NOTABLE * (1 + size));
}

static void free_group(LaunchGroup *group)
{
    free(group->launches);
    free(group->lines.items);
}

/* From the back, so that adding the latest launch costs one step. */
static void join_numbers(LaunchGroup *to, const LaunchGroup *from)
{
    size_t own = to->launch_count, left = from->launch_count;
    for (size_t i = 0; i < left; i++)
        *APPEND(to->launches, to->launch_count) = 0;
    for (size_t at = to->launch_count; left > 0;)
        to->launches[--at] = own > 0 && to->launches[own - 1] > from->launches[left - 1]
                                 ? to->launches[--own]
                                 : from->launches[--left];
}

static void join(LaunchGroup *to, LaunchGroup *from, bool are_alike)
{
    if (launch_shape_threads(from->least) < launch_shape_threads(to->least))
        to->least = from->least;
    if (launch_shape_threads(from->most) >= launch_shape_threads(to->most))
        to->most = from->most;
    if (from->longest.seconds > to->longest.seconds)
        to->longest = from->longest;
    to->is_mixed |= from->is_mixed || !are_alike;
    to->warp_instructions += from->warp_instructions;
    to->seconds += from->seconds;
    to->estimated_seconds += from->estimated_seconds;
    traffic_add_lines(&to->lines, &from->lines);
    join_numbers(to, from);
    free_group(from);
}

/* With `kin`, only groups that differ from it in size alone take part. */
static void join_closest(LaunchGroups *groups, const LaunchGroup *kin)
{
    LaunchGroup *end = groups->items + groups->count, *first = groups->items, *second = first + 1;
    double least = INFINITY;
    for (LaunchGroup *a = groups->items; a < end; a++) {
        for (LaunchGroup *b = a + 1; b < end; b++) {
            double apart = group_difference(a, b);
            if (apart < least &&
                (!kin || (differ_only_in_size(a, kin) && differ_only_in_size(b, kin)))) {
                least = apart;
                first = a;
                second = b;
            }
        }
    }
    join(first, second, least < NOTABLE);
    memmove(second, second + 1, (size_t)(end - second - 1) * sizeof *second);
    groups->count--;
}

void launch_groups_add(LaunchGroups *groups, LaunchGroup launch)
{
    size_t sizes = 1;
    for (size_t i = 0; i < groups->count; i++) {
        sizes += differ_only_in_size(&groups->items[i], &launch);
        if (group_difference(&groups->items[i], &launch) < NOTABLE) {
            join(&groups->items[i], &launch, true);
            return;
        }
    }
    *APPEND(groups->items, groups->count) = launch;
    if (sizes > MOST_LAUNCH_SIZES || groups->count > MOST_LAUNCH_GROUPS)
        join_closest(groups, sizes > MOST_LAUNCH_SIZES ? &launch : NULL);
}

void launch_groups_free(LaunchGroups *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        free_group(&groups->items[i]);
    free(groups->items);
    *groups = (LaunchGroups){0};
}

static void add_range(Text *out, Dim3 least, Dim3 most)
{
    text_add(out, dim3_size_text(least).text);
    if (!are_equal(least, most))
        text_addf(out, " to %s", dim3_size_text(most).text);
}

void launch_group_add_shape(const LaunchGroup *group, Text *out)
{
    size_t least = group->least.dynamic_shared_bytes, most = group->most.dynamic_shared_bytes;
    text_add(out, "<<<");
    add_range(out, group->least.grid, group->most.grid);
    text_add(out, ", ");
    add_range(out, group->least.block, group->most.block);
    if (least || most)
        text_addf(out, ", %zu", least);
    if (least != most)
        text_addf(out, " to %zu", most);
    text_add(out, ">>>");
}

void launch_group_add_numbers(const LaunchGroup *group, Text *out)
{
    size_t count = group->launch_count;
    size_t first = group->launches[0], last = group->launches[count - 1];
    if (count == 1)
        text_addf(out, "launch %zu", first);
    else if (count == 2 || last - first + 1 == count)
        text_addf(out, "launches %zu %s %zu", first, count == 2 ? "and" : "to", last);
    else
        text_addf(out, "%zu launches from %zu to %zu", count, first, last);
}
