/* timing.c: times a recording in rounds of one device copy and one checked replay. */
#include <unistd.h>

#include "gpu/card.h"
#include "gpu/samples.h"

enum { ATTEMPTS = 3, WARM_UP_ROUNDS = 3, ROUNDS_WHEN_SLOW = 7 };
#define SLOW_REPLAY_S 0.05
#define PAUSE_BETWEEN_ATTEMPTS_US 200000

typedef struct {
    GpuDevice *device;
    const GpuTimingPlan *plan;
    Error *error;
    bool has_verified;
    uint64_t verified_digest;
} Timer;

typedef struct {
    Reply copy, replay;
} Round;

static GpuTimingStatus our_failure(const Timer *timer)
{
    *timer->error = timer->device->failure;
    return GPU_TIMING_FAILED;
}

static GpuTimingStatus wrong(const Timer *timer, const char *what)
{
    error_format(timer->error, "%s", what);
    return GPU_TIMING_WRONG;
}

static GpuTimingStatus blame(const Timer *timer, DeviceStatus status)
{
    DeviceStatus fatal = timer->device->fatal;
    if (status != fatal || fatal == DEVICE_UNKNOWN)
        return our_failure(timer);
    if (fatal == DEVICE_LAUNCH_TIMEOUT)
        error_format(timer->error, "a timed run did not end within %g seconds",
                     timer->device->options.kernel_limit_s);
    else
        error_format(timer->error, "a timed run failed with %s", device_status_name(fatal));
    return GPU_TIMING_WRONG;
}

static GpuTimingStatus prepare(const Timer *timer)
{
    GpuDevice *device = timer->device;
    const GpuTimingPlan *plan = timer->plan;
    DeviceRows *listed = (DeviceRows *)device->gpu->worker.window;
    for (size_t i = 0; i < plan->input_count; i++)
        *listed++ = plan->inputs[i];
    for (size_t i = 0; i < plan->output_count; i++)
        *listed++ = plan->outputs[i];
    WorkerRequest request = {.kind = REQUEST_PREPARE,
                             .bytes = (plan->moved_bytes + 1) / 2,
                             .input_count = plan->input_count,
                             .output_count = plan->output_count};
    Reply reply;
    if (card_request(device, &request, &reply) == DEVICE_OK)
        return GPU_TIMED;
    if (reply.result != RESULT_TOO_MUCH_RECORDED)
        return our_failure(timer);
    error_format(timer->error,
                 "the call is too long to time: the limits are %d operations and %zu MiB from the "
                 "host",
                 RECORDED_OPERATIONS_LIMIT, RECORDED_BYTES_LIMIT >> 20);
    return GPU_TIMING_WRONG;
}

static GpuTimingStatus check_replay(Timer *timer, const Reply *replay)
{
    if (replay->input_changed)
        return wrong(timer, "a timed run changed its input");
    if (timer->has_verified && replay->output_digest == timer->verified_digest)
        return GPU_TIMED;
    if (!timer->plan->verify(timer->plan->context))
        return timer->device->fatal ? our_failure(timer)
                                    : wrong(timer, "a timed run gave wrong output");
    timer->has_verified = true;
    timer->verified_digest = replay->output_digest;
    return GPU_TIMED;
}

static GpuTimingStatus run_round(Timer *timer, Round *round)
{
    GpuDevice *device = timer->device;
    WorkerRequest replay = {.kind = REQUEST_TIME_REPLAY, .limit_s = device->options.kernel_limit_s};
    DeviceStatus status =
        card_request(device, &(WorkerRequest){.kind = REQUEST_TIME_COPY}, &round->copy);
    if (status == DEVICE_OK)
        status = card_request(device, &replay, &round->replay);
    return status == DEVICE_OK ? check_replay(timer, &round->replay) : blame(timer, status);
}

/* Gives the number of rounds to measure: slow code needs, and gets, fewer. */
static GpuTimingStatus warm_up(Timer *timer, size_t *rounds)
{
    *rounds = SAMPLES_LIMIT;
    for (int i = 0; i < WARM_UP_ROUNDS; i++) {
        Round round;
        GpuTimingStatus status = run_round(timer, &round);
        if (status != GPU_TIMED)
            return status;
        if (round.replay.seconds > SLOW_REPLAY_S) {
            *rounds = ROUNDS_WHEN_SLOW;
            break;
        }
    }
    return GPU_TIMED;
}

static GpuTimingStatus attempt(Timer *timer, GpuTiming *timing)
{
    Samples copies = {0}, replays = {0};
    size_t rounds, shared_spans = 0;
    GpuTimingStatus status = warm_up(timer, &rounds);
    while (status == GPU_TIMED && copies.count < rounds) {
        Round round = {0};
        status = run_round(timer, &round);
        copies.seconds[copies.count++] = round.copy.seconds;
        replays.seconds[replays.count++] = round.replay.seconds;
        shared_spans += round.copy.card_was_shared + round.replay.card_was_shared;
    }
    if (status != GPU_TIMED)
        return status;

    /* Processes take turns of some milliseconds on a card. A short copy fits in one turn and looks
     * steady while a longer kernel is cut every time, so the copies alone cannot show this. */
    Error reason = {"another process kept taking turns on it"};
    if (2 * shared_spans > rounds || !samples_are_steady(&copies, &reason)) {
        error_format(timer->error, "the GPU is busy: %s", reason.message);
        return GPU_TIMING_UNSTEADY;
    }
    *timing = (GpuTiming){samples_median(&replays), samples_median(&copies)};
    return GPU_TIMED;
}

static GpuTimingStatus time_alone(Timer *timer, GpuTiming *timing)
{
    GpuTimingStatus status = prepare(timer);
    if (status != GPU_TIMED)
        return status;
    status = attempt(timer, timing);
    for (int tried = 1; tried < ATTEMPTS && status == GPU_TIMING_UNSTEADY; tried++) {
        usleep(PAUSE_BETWEEN_ATTEMPTS_US);
        status = attempt(timer, timing);
    }
    return status;
}

GpuTimingStatus gpu_time(Device *device, const GpuTimingPlan *plan, GpuTiming *timing, Error *error)
{
    Timer timer = {.device = (GpuDevice *)device, .plan = plan, .error = error};
    Gpu *gpu = timer.device->gpu;
    *timing = (GpuTiming){0};
    if (timer.device->fatal)
        return blame(&timer, timer.device->fatal);
    if (!gpu->can_lock) {
        *error = gpu->lock_error;
        return GPU_TIMING_FAILED;
    }
    if (!card_lock_take(&gpu->lock, CARD_ALONE, LOCK_PATIENCE_S)) {
        error_format(error, "the GPU is busy: another labcheck held it for %d seconds",
                     LOCK_PATIENCE_S);
        return GPU_TIMING_UNSTEADY;
    }
    GpuTimingStatus status = time_alone(&timer, timing);
    card_lock_release(&gpu->lock);
    return status;
}
