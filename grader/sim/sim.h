/* sim.h: a device that executes PTX on the CPU, checks every access and counts the traffic.
 *
 * Faults go to the findings list. A launch returns what the card would: it goes on past a fault
 * that a GPU lets through (the load gives junk, the store is dropped) and stops at one that a GPU
 * stops at. The same calls always give the same results. Devices share no state, so each may run
 * on its own thread. */
#ifndef SIM_SIM_H
#define SIM_SIM_H
#include "base/findings.h"
#include "device/device.h"
#include "device/estimate.h"
#include "device/touches.h"
#include "device/trace.h"
#include "device/traffic.h"
#include "ptx/ptx.h"

typedef struct {
    const PtxModule *module; /* this and the findings outlive the device */
    FindingList *findings;
    DeviceInfo info; /* memory_bytes limits the allocations; untouched memory costs nothing */
    DeviceOutput output;
    /* Warp instructions over all launches, then `timeout`; 0: none. What takes the simulator far
     * longer than an instruction (starting a warp, printf, atomics, copies) counts as several. */
    uint64_t instruction_limit;
    /* Past so many, no further block starts: the launch stops with no finding. 0: no such point. */
    uint64_t patience;
    /* Host memory for checks, frames and code, then `resource-limit`; 0: 2 GiB. */
    uint64_t bookkeeping_limit_bytes;
    /* No one will call sim_last_writer or sim_visit_written. The records of a launch's accesses
     * then go when it ends, stay in proportion to the data, and are not held to that limit. */
    bool forgets_writers;
    bool skips_repeats; /* of a launch on the same input; see repeats.h. Needs forgets_writers. */
    /* Follow values from global loads to global stores, for the `stored_*` counts. Slower. */
    bool trace_values;
    /* Above 0: run only this many blocks of each launch (first, last and others by the seed), to
     * look at a launch too large to simulate. Copies and fills of more than 1 MiB are then checked
     * and counted, but move nothing. See sim_sample. */
    uint32_t sample_blocks;
    uint64_t seed;
    /* For a whole program. The first runs only some blocks of a large launch, and scales its counts
     * up (run/sampling.h). With the second, a signal stops a launch as the limit does, and
     * `timeout` is only for a block that cannot end (run/stopping.h). The third adds `not-finite`.
     */
    bool samples_launches, explains_stops, finds_nonfinite;
    struct SimListener *listener; /* gives each launch its estimate; may be NULL */
    Trace *trace; /* receives the steps that it asks for, and outlives the device; may be NULL */
    /* Called a few times a second during a long launch; may be NULL. */
    void (*progress)(void *context, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    void *progress_context;
} SimOptions;

/* What one launch did. */
typedef struct {
    const PtxKernel *kernel;
    uint64_t blocks_run;
    bool is_repeat; /* it did not have to run */
    Traffic traffic;
    LineTable lines;
    BankAccess worst_bank_access;  /* the most wavefronts above its ideal */
    uint32_t shared_bytes_touched; /* distinct bytes, in the block that touched most */
    /* With trace_values, the bytes stored to global memory whose value derives from a global load
     * that went through shared memory, and from one that did not. A value can count as both. */
    uint64_t stored_via_shared_bytes, stored_direct_bytes;
    /* With trace_values, the bytes of such values that one thread loaded from shared memory after
     * another had stored them. */
    uint64_t exchanged_bytes;
    /* With trace_values or in a sample, the most bytes that one block stored to global memory,
     * and that one loaded from there. */
    uint64_t block_stored_bytes, block_loaded_bytes;
    uint64_t block_input_bytes; /* with trace_values, the most from read-only buffers alone */
    Estimate estimate;
    /* With samples_launches. */
    bool is_sampled;            /* blocks were left out, and the counts are scaled up */
    bool is_given_up;           /* it could not go on without what was left out */
    bool has_guessed_addresses; /* they came from values that an earlier sample left out */
} SimLaunch;

/* What the grader knows about one of its own buffers, for sharper checks and messages. */
typedef struct {
    char name[24]; /* "dst" */
    size_t element_bytes;
    size_t row_bytes, pitch; /* writing between the two is out of bounds; reading is allowed */
    bool is_list;            /* it has one row, and its elements are named by their index */
    bool read_only;          /* a store is `input-modified` */
    /* If set, it makes the buffer's bytes as kernels come to need them. */
    void (*make)(const void *context, uint64_t offset, uint8_t *data, size_t bytes);
    const void *context;
} SimBuffer;

typedef struct {
    int line; /* 0 if a copy or a fill wrote it */
    Dim3 block, thread;
} SimWriter;

/* What the runtime knows of an allocation, for a message. */
typedef struct {
    char name[200]; /* "the cudaMalloc from line 12" */
    /* The latest copy or fill from its start, if there was one. */
    const char *filled_by;
    Position filled_on;
    size_t filled_row_bytes;
} SimHistory;

/* How the simulator reaches the host's side of a program. */
typedef struct {
    void *context;
    bool (*history)(void *context, DeviceAddress allocation, SimHistory *history);
    /* Reads the host's memory for a kernel. If it fails, so does the launch, with INITIALIZATION.
     */
    bool (*fetch)(void *context, DeviceAddress from, void *to, size_t bytes);
    /* Whether such memory stays with the host, as pinned memory does and managed memory does not.
     */
    bool (*is_remote)(void *context, DeviceAddress allocation);
} SimHost;

/* Fresh managed memory is filled with this, which tells what the host has not written. */
#define SIM_UNSET_WORD UINT64_C(0xcdc9a5f1cdd3b7e9)

/* What an operation returns at the bookkeeping limit. No card would have. */
#define SIM_OUT_OF_RECORDS DEVICE_NOT_PERMITTED

/* A typical card of that architecture, under a name that says it is simulated. */
DeviceInfo sim_default_info(const Architecture *architecture);
Device *sim_open(const SimOptions *options); /* never fails; release with ops->close */

/* Call after uploading its contents. From here on the buffer's rules hold for copies and fills
 * too, and sim_last_writer knows nothing of what was written before. */
void sim_describe_buffer(Device *device, DeviceAddress address, const SimBuffer *buffer);
/* False if nothing wrote this byte since its buffer was allocated or described. */
bool sim_last_writer(const Device *device, DeviceAddress address, SimWriter *writer);

/* Calls `visit` for each range of a described buffer that kernels have written. */
void sim_visit_written(const Device *device, DeviceAddress buffer,
                       void (*visit)(void *context, uint64_t offset, uint32_t bytes),
                       void *context);

/* How far a run with sample_blocks or samples_launches can be believed. */
typedef struct {
    /* A kernel read what only a block or a copy that was left out could have written. The findings
     * from that number on, and all values, may follow from that. */
    bool has_guessed;
    size_t sure_findings;
    bool has_synced_grid; /* so a block may have used the work of others, as a second launch does */
    bool lost_patience;   /* see SimOptions */
    /* If every block of each launch stored, or loaded, as much as its busiest did. */
    double most_stored_bytes, most_loaded_bytes;
    double most_input_bytes; /* of the launches that get an input; infinite if one came after a
                                guess */
} SimSample;

SimSample sim_sample(const Device *device);

/* With explains_stops: where the instruction limit or a signal found the simulator. */
typedef struct {
    bool has_stopped;
    bool is_endless;
    char block[40]; /* the running one; this and the rest are empty if there was none */
    Position line;
    uint64_t block_instructions;
} SimStop;

const SimStop *sim_stop(const Device *device);

/* Whether a kernel stored junk in these bytes. If so, adds the finding about where it came from,
 * which ends "The value " and `where_it_went`; with NULL it adds none. */
bool sim_blame_junk(Device *device, DeviceAddress address, size_t bytes, const char *where_it_went);
/* How many bytes of these rows nothing wrote, in runs too long to be a struct's padding. */
uint64_t sim_count_unwritten(Device *device, DeviceRows rows, DeviceAddress *first);
/* The first load that lay wholly between a described buffer's rows; line 0 if there was none. */
const Finding *sim_padding_read(const Device *device);

void sim_describe_byte(const Device *device, DeviceAddress address, Text *out); /* adds its place */
void sim_set_host(Device *device, SimHost host);
/* Only for messages: unlike a described buffer, such an allocation may be used as it likes. */
void sim_set_pitch(Device *device, DeviceAddress allocation, size_t pitch, size_t row_bytes);
/* Lets kernels use memory of the host's, which they then fetch as they go. An address of 0 is
 * chosen here; a module's variable keeps its own. Release it with ops->release. */
DeviceStatus sim_add_host_memory(Device *device, DeviceAddress *address, size_t bytes);
void sim_empty_kernel_heap(Device *device); /* frees all that kernels have allocated */
/* Whether launches note what they touch in device memory. In the host's they always do. */
void sim_note_touches(Device *device, bool notes);
/* Whether they also note which stores change nothing. That is slow, and delays repeats. */
void sim_note_kept_values(Device *device, bool notes);
/* Whether the program has only the default stream so far, so that no kernel can wait for another.
 */
void sim_note_one_stream(Device *device, bool has_one);
const Touched *sim_touches(const Device *device, size_t *count); /* of the latest launch */

/* One for each call of ops->launch, in order. Valid until the next launch. */
const SimLaunch *sim_launches(const Device *device, size_t *count);
/* Empties that list, for callers that read each launch as it ends and may see very many. */
void sim_forget_launches(Device *device);
/* What ops->copy and ops->fill moved, as the global sectors of an ideal kernel. */
Traffic sim_copy_traffic(const Device *device);

#endif
