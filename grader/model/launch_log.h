/* launch_log.h: what estimator.c gathers of one launch, and conclusion.c makes an Estimate of. */
#ifndef MODEL_LAUNCH_LOG_H
#define MODEL_LAUNCH_LOG_H
#include "model/sm.h"

enum { TRACED_OPS = 1000000 }; /* for all warps that the SM holds; the rest of a long warp is cut */

/* The lowest and the highest global address that a site has touched. */
typedef struct {
    uint64_t start, end;
    bool is_store;
} Span;

typedef struct {
    KernelCode *code;
    Dim3 grid;
    uint64_t blocks, sm_blocks; /* in all, and on the SM that has most */
    uint64_t resident;          /* blocks on the whole card; 0 if none fits */
    int threads, sms;
    SmSetting setting;
    SiteLoad *sites; /* by number */
    Span *spans;     /* likewise, in a sample that has the first and the last block; else NULL */

    /* The running block. */
    uint64_t number;
    bool is_followed, is_logged;

    L2Log l2;
    uint64_t logged_blocks;
    double logged_density; /* see L2Sample */
    SmTrace trace;
    uint64_t followed_blocks, traced_ops;

    /* Of the blocks that stand for the launch's work: all, or in a sample the followed ones. */
    uint64_t weighed_blocks, weighed_ops, heaviest_block_ops;
    uint64_t *block_ops; /* of each block, if all ran and they are only a few waves; else NULL */
} LaunchLog;

/* requests.c: these take what the running block does. */
void launch_log_code(LaunchLog *log, unsigned warp, const Block *code);
void launch_log_request(LaunchLog *log, const SimRequest *request);
void launch_log_span(LaunchLog *log, const SimRequest *request);

/* conclusion.c. Also adds the CacheCounts to the kernel's lines. It uses the log up. */
void launch_log_conclude(LaunchLog *log, Estimate *estimate);

#endif
