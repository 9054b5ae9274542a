/* profile.h: what the time model knows of one card, from its file in labs/cards/.
 * bench/card/ measures each constant, and docs/estimate.md explains them. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H
#include "base/error.h"
#include "device/architecture.h"

/* X(name, stem of its keys). Each kind of instruction has STEM-cycles and STEM-latency. */
#define KIND_TABLE(X)               \
    X(FLOAT, "float")               \
    X(INTEGER, "integer")           \
    X(MULTIPLY, "multiply")         \
    X(DOUBLE, "double")             \
    X(SPECIAL, "special")           \
    X(SHUFFLE, "shuffle")           \
    X(BARRIER, "barrier")           \
    X(BRANCH, "branch")             \
    X(DIVIDE, "divide")             \
    X(LONG_DIVIDE, "long-divide")   \
    X(FLOAT_DIVIDE, "float-divide") \
    X(FLOAT_ROOT, "float-root")     \
    X(DOUBLE_DIVIDE, "double-divide")

#define AS_ENUM(name, ...) KIND_##name,
/* A plain instruction, such as an addition, takes whichever unit is free. So does reading a
 * parameter or a special register, but that takes longer. */
typedef enum {
    KIND_TABLE(AS_ENUM) KIND_PLAIN,
    KIND_PARAMETER,
    KIND_ACCESS,
    KIND_COUNT
} InstructionKind;
#undef AS_ENUM

/* A constant's key is its name with hyphens. Cycles and latencies are in the SM's clock. */
/* clang-format off */
#define CONSTANT_TABLE(X) \
    X(sms) X(clock_mhz) X(launch_us) X(cold_start_us) X(predicate_latency) X(block_start_cycles) X(block_pause_cycles) \
    X(warp_start_cycles) \
    X(l1_kb) X(l1_latency) X(l1_line_cycles) X(l1_request_cycles) X(shared_latency) \
    X(wavefront_cycles) X(swap_cycles) X(swap_retry_cycles) X(swap_latency) X(constant_latency) \
    X(constant_cycles) \
    X(link_read_cycles) X(link_write_cycles) \
    X(l2_mb) X(l2_dirty_mb) X(l2_partial_mb) X(l2_latency) X(l2_slowest_latency) X(l2_read_sector_ps) X(l2_read_request_ps) \
    X(l2_write_ps) X(atomic_sector_ps) X(atomic_turn_ns) X(float_atomic_turn_ns) \
    X(dram_latency) X(dram_slowest_latency) X(dram_queue_latency) X(dram_turn_latency) X(dram_read_gbs) \
    X(dram_write_gbs) X(dram_copy_gbs) X(dram_strided_read_ps) X(dram_strided_write_ps) \
    X(dram_scattered_read_ps) X(dram_scattered_write_ps) X(pinned_copy_gbs) X(pageable_copy_gbs)
/* clang-format on */

/* One rung of a lab's ladder, as the model estimates it on this card. */
typedef struct {
    char check[64]; /* "lab3.speed" */
    char name[64];  /* "sliding window" */
    double seconds;
} Rung;

typedef struct {
    char name[64], title[128]; /* "h100", "NVIDIA H100 80GB HBM3" */
    const Architecture *architecture;
    bool is_measured; /* rather than taken from published figures */
    struct {
        double cycles;  /* of one of an SM's four schedulers, for one warp's instruction */
        double latency; /* until its result can be used */
    } kinds[KIND_COUNT];
#define AS_MEMBER(name) double name;
    CONSTANT_TABLE(AS_MEMBER)
#undef AS_MEMBER
    Rung *rungs;
    size_t rung_count;
} CardProfile;

/* Reads NAME.conf from the folder `cards` beside the course's settings, or else from the shipped
 * one. Release with profile_free, even after a failure. */
bool profile_read(const char *name, const char *course_path, CardProfile *card, Error *error);
void profile_free(CardProfile *card);

/* A device copy that reads and writes so many bytes in all. */
double profile_copy_seconds(const CardProfile *card, double moved_bytes);

#endif
