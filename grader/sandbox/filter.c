#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#include "base/memory.h"

#ifdef __x86_64__
#define OWN_CONVENTION AUDIT_ARCH_X86_64
#else
#define OWN_CONVENTION AUDIT_ARCH_AARCH64
#endif

/* clang-format off */
static const int always_allowed[] = {
    SYS_read, SYS_readv, SYS_write, SYS_writev, SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_sendmsg,
    SYS_lseek, SYS_close,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_rt_sigaction, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_futex,
    SYS_getpid, SYS_gettid, SYS_getrandom, SYS_sysinfo, SYS_uname,
    SYS_set_tid_address, SYS_set_robust_list, SYS_exit, SYS_exit_group,
#ifdef __x86_64__
    SYS_time, SYS_pause, SYS_arch_prctl,
#endif
};

static const int allowed_while_loading[] = {
    SYS_execve, SYS_pread64, SYS_fstat, SYS_newfstatat, SYS_faccessat, SYS_readlinkat, SYS_getcwd,
    SYS_prctl,
#ifdef __x86_64__
    SYS_stat, SYS_access, SYS_readlink,
#endif
};

/* The C library makes these for printf, perror and the like, and copes when they fail. */
static const int refused_quietly[] = {
    SYS_fstat, SYS_newfstatat, SYS_ioctl, SYS_fcntl, SYS_dup, SYS_sched_getaffinity,
#ifdef SYS_rseq
    SYS_rseq,
#endif
};
/* clang-format on */

/* Holds if the masked 32-bit word of the call's description has this value. */
typedef struct {
    uint32_t offset, mask, value;
} Condition;

#define ARGUMENT(index) (offsetof(struct seccomp_data, args) + 8 * (index))
#define EQUALS(offset, value) ((Condition){(offset), UINT32_MAX, (value)})
static const Condition always = {0, 0, 0};

static void add(Filter *filter, uint16_t code, uint32_t operand, uint8_t skip_if, uint8_t skip_else)
{
    filter->steps[filter->count++] = (struct sock_filter){code, skip_if, skip_else, operand};
}

static void add_return(Filter *filter, uint32_t action)
{
    add(filter, BPF_RET | BPF_K, action, 0, 0);
}

static void add_load(Filter *filter, uint32_t offset)
{
    add(filter, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void add_list(Filter *filter, const int *calls, size_t count, uint32_t action)
{
    add_load(filter, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < count; i++) {
        add(filter, BPF_JMP | BPF_JEQ | BPF_K, calls[i], 0, 1);
        add_return(filter, action);
    }
}

static void add_rule(Filter *filter, int call, Condition first, Condition second, uint32_t action)
{
    const Condition all[] = {EQUALS(offsetof(struct seccomp_data, nr), call), first, second};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        add_load(filter, all[i].offset);
        add(filter, BPF_ALU | BPF_AND | BPF_K, all[i].mask, 0, 0);
        add(filter, BPF_JMP | BPF_JEQ | BPF_K, all[i].value, 0, 3 * (COUNT_OF(all) - 1 - i) + 1);
    }
    add_return(filter, action);
}

static void allow_if(Filter *filter, int call, Condition first, Condition second)
{
    add_rule(filter, call, first, second, SECCOMP_RET_ALLOW);
}

/* The C library blocks every signal before it starts a process or a thread. A trap would then kill
 * the process before the guard could name the call and its line. So a request to block signals
 * succeeds and does nothing. The mask can still be read, and signals can be unblocked. */
static void keep_signals_deliverable(Filter *filter)
{
    allow_if(filter, SYS_rt_sigprocmask, EQUALS(ARGUMENT(0), SIG_UNBLOCK), always);
    allow_if(filter, SYS_rt_sigprocmask, EQUALS(ARGUMENT(1), 0), EQUALS(ARGUMENT(1) + 4, 0));
    add_rule(filter, SYS_rt_sigprocmask, always, always, SECCOMP_RET_ERRNO | 0);
}

void filter_build(Filter *filter, FilterStage stage, pid_t self)
{
    const uint32_t refuse = SECCOMP_RET_ERRNO | EPERM;
    /* Where both filters object the trap prevails, and the guard then names the call. */
    const uint32_t otherwise = stage == FILTER_RUNNING ? SECCOMP_RET_TRAP : refuse;

    filter->count = 0;
    add_load(filter, offsetof(struct seccomp_data, arch));
    add(filter, BPF_JMP | BPF_JEQ | BPF_K, OWN_CONVENTION, 1, 0);
    add_return(filter, otherwise);
    add_list(filter, always_allowed, COUNT_OF(always_allowed), SECCOMP_RET_ALLOW);
    allow_if(filter, SYS_tgkill, EQUALS(ARGUMENT(0), self), EQUALS(ARGUMENT(2), SIGABRT));
    keep_signals_deliverable(filter);
    if (stage == FILTER_LOADING) {
        add_list(filter, allowed_while_loading, COUNT_OF(allowed_while_loading), SECCOMP_RET_ALLOW);
        allow_if(filter, SYS_openat, (Condition){ARGUMENT(2), O_ACCMODE | O_CREAT | O_TRUNC, 0},
                 always);
        allow_if(filter, SYS_prlimit64, EQUALS(ARGUMENT(0), 0), always);
    } else {
        /* Limits may be read but not set: the pointer to the new one is NULL. */
        allow_if(filter, SYS_prlimit64, EQUALS(ARGUMENT(2), 0), EQUALS(ARGUMENT(2) + 4, 0));
        add_list(filter, refused_quietly, COUNT_OF(refused_quietly), refuse);
    }
    add_return(filter, otherwise);
}
