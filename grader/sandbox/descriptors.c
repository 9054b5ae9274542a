#include "sandbox/system.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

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
