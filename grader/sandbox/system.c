#include "sandbox/system.h"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

#ifndef SYS_clone3
#define SYS_clone3 435
#endif

#define OPEN "open a file"
#define LOOK "look at files"
#define CHANGE "change files"
#define START "start a process or a thread"
#define RUN "run another program"
#define NETWORK "use the network"
#define SIGNAL "send a signal"
#define MEDDLE "reach into another process"
#define ESCAPE "change its own limits or rights"
#define CONNECT "make a pipe or redirect a stream"

/* clang-format off */
#define CALL(name, purpose) {SYS_##name, #name, purpose}
static const struct {
    uint64_t number;
    const char *name, *purpose;
} calls[] = {
    CALL(openat, OPEN), CALL(open_by_handle_at, OPEN), CALL(memfd_create, OPEN),
    CALL(faccessat, LOOK), CALL(readlinkat, LOOK), CALL(getcwd, LOOK), CALL(chdir, LOOK),
    CALL(statfs, LOOK),
    CALL(unlinkat, CHANGE), CALL(mkdirat, CHANGE), CALL(renameat2, CHANGE), CALL(linkat, CHANGE),
    CALL(symlinkat, CHANGE), CALL(fchmodat, CHANGE), CALL(fchownat, CHANGE), CALL(mknodat, CHANGE),
    CALL(truncate, CHANGE), CALL(utimensat, CHANGE), CALL(mount, CHANGE),
    CALL(clone, START), CALL(clone3, START), CALL(execve, RUN), CALL(execveat, RUN),
    CALL(socket, NETWORK), CALL(socketpair, NETWORK), CALL(connect, NETWORK), CALL(bind, NETWORK),
    CALL(kill, SIGNAL), CALL(tkill, SIGNAL), CALL(tgkill, SIGNAL), CALL(rt_sigqueueinfo, SIGNAL),
    CALL(setitimer, SIGNAL), CALL(timer_create, SIGNAL),
    CALL(ptrace, MEDDLE), CALL(process_vm_readv, MEDDLE), CALL(process_vm_writev, MEDDLE),
    CALL(getppid, MEDDLE), CALL(shmget, MEDDLE),
    CALL(prlimit64, ESCAPE), CALL(setrlimit, ESCAPE), CALL(prctl, ESCAPE), CALL(seccomp, ESCAPE),
    CALL(setuid, ESCAPE), CALL(setsid, ESCAPE), CALL(setpgid, ESCAPE), CALL(unshare, ESCAPE),
    CALL(pipe2, CONNECT), CALL(dup3, CONNECT),
#ifdef __x86_64__
    CALL(open, OPEN), CALL(creat, OPEN),
    CALL(access, LOOK), CALL(stat, LOOK), CALL(lstat, LOOK), CALL(readlink, LOOK),
    CALL(unlink, CHANGE), CALL(rename, CHANGE), CALL(renameat, CHANGE), CALL(mkdir, CHANGE),
    CALL(rmdir, CHANGE), CALL(link, CHANGE), CALL(symlink, CHANGE), CALL(chmod, CHANGE),
    CALL(chown, CHANGE), CALL(fork, START), CALL(vfork, START), CALL(alarm, SIGNAL),
    CALL(pipe, CONNECT), CALL(dup2, CONNECT),
#endif
};
/* clang-format on */

char *call_describe(uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i].number == number)
            return text_format("%s (system call %s)", calls[i].purpose, calls[i].name);
    return text_format("make system call number %llu", (unsigned long long)number);
}

enum { CALL_CLOSE_RANGE = 436 }; /* on every processor, since Linux 5.9 */

void descriptors_close_from(int first)
{
    if (syscall(CALL_CLOSE_RANGE, first, ~0U, 0) == 0)
        return;
    DIR *list = opendir("/proc/self/fd");
    if (!list) {
        for (long end = sysconf(_SC_OPEN_MAX); first < end; first++)
            close(first);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(list));) {
        int descriptor = atoi(entry->d_name);
        if (descriptor >= first && descriptor != dirfd(list))
            close(descriptor);
    }
    closedir(list);
}

void descriptors_close(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

uint64_t footprint_bytes(const char *executable)
{
    int file = open(executable, O_RDONLY | O_CLOEXEC);
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint64_t bytes = 0;
    int count = pread(file, &header, sizeof header, 0) == sizeof header ? header.e_phnum : 0;
    for (int i = 0; i < count; i++)
        if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            (segment.p_type == PT_LOAD || segment.p_type == PT_TLS))
            bytes += segment.p_memsz;
    descriptors_close(&file);
    return bytes;
}
