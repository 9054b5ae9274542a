#include "device/estimate.h"

#define AS_ID(name, id, words) id,
#define AS_WORDS(name, id, words) words,
const char *const limit_ids[LIMIT_COUNT] = {LIMIT_TABLE(AS_ID)};
const char *const limit_names[LIMIT_COUNT] = {LIMIT_TABLE(AS_WORDS)};

void estimate_add(Estimate *sum, double *longest_seconds, const Estimate *more)
{
    Estimate before = *sum;
    if (more->seconds > *longest_seconds) {
        *longest_seconds = more->seconds;
        *sum = *more;
    }
    sum->obstacle = before.obstacle ? before.obstacle : more->obstacle;
    sum->seconds = before.seconds + more->seconds;
    sum->launch_seconds = before.launch_seconds + more->launch_seconds;
    sum->copy_seconds = before.copy_seconds + more->copy_seconds;
    for (int limit = 0; limit < LIMIT_COUNT; limit++)
        sum->limit_seconds[limit] = before.limit_seconds[limit] + more->limit_seconds[limit];
    sum->requests = before.requests + more->requests;
    sum->load_sectors = before.load_sectors + more->load_sectors;
    sum->l2_read_sectors = before.l2_read_sectors + more->l2_read_sectors;
    sum->l2_write_sectors = before.l2_write_sectors + more->l2_write_sectors;
    sum->dram_read_bytes = before.dram_read_bytes + more->dram_read_bytes;
    sum->dram_write_bytes = before.dram_write_bytes + more->dram_write_bytes;
    sum->useful_bytes = before.useful_bytes + more->useful_bytes;
    sum->atomic_turns = before.atomic_turns + more->atomic_turns;
}
