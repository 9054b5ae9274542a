#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_int caught;
static atomic_long caught_at_ms;
static int wakes = -1;

static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* `timeout` sends its signal twice, and a closing terminal does too. */
static void on_signal(int number)
{
    int saved_errno = errno;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!caught) {
        caught_at_ms = now_ms;
        caught = number;
        signal(SIGPIPE, SIG_IGN); /* whatever read our output may have had the signal too */
        eventfd_write(wakes, 1);
    } else if (now_ms - caught_at_ms > 1000) {
        end_by(number);
    }
    errno = saved_errno;
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    if (wakes < 0)
        wakes = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; wakes >= 0 && i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
}

bool interrupt_is_one(int signal)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signals[i] == signal)
            return true;
    return false;
}

int interrupt_signal(void)
{
    return caught;
}

int interrupt_descriptor(void)
{
    return wakes;
}

void interrupt_pass_on(void)
{
    if (!caught)
        return;
    fflush(NULL);
    end_by(caught);
}
