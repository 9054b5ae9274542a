/* closed_folders.c: lets a spare user reach a toolkit that lies under a folder such as /root.
 *
 * In a view of the file system that only the new process has, an empty folder covers /root, and
 * the toolkit appears inside that at its usual path. The rest of /root stays out of reach. */
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/means.h"

enum { MOST_HIDDEN = 64 };

static void note_if_hidden(Sandbox *sandbox, const char *path)
{
    char *real = realpath(path, NULL);
    struct stat status;
    for (char *slash = real; slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (stat(real, &status) != 0 || status.st_mode & S_IXOTH)
            continue;
        if (!words_contain(&sandbox->closed, real))
            WORDS_ADD(&sandbox->closed, real);
        *slash = '/';
        if (sandbox->hidden.count < MOST_HIDDEN)
            WORDS_ADD(&sandbox->hidden, real);
        break;
    }
    free(real);
}

void closed_folders_find(Sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->readable.count; i++)
        note_if_hidden(sandbox, sandbox->readable.items[i]);
    note_if_hidden(sandbox, sandbox->keeper.folder);
}

static bool show_again(const char *path, int descriptor)
{
    char place[PATH_MAX], source[32];
    struct stat status;
    if (fstat(descriptor, &status) != 0 || snprintf(place, sizeof place, "%s", path) >= PATH_MAX)
        return false;
    for (char *slash = place; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(place, 0755);
    }
    if (S_ISDIR(status.st_mode))
        mkdir(place, 0755);
    else
        mknod(place, S_IFREG | 0644, 0);
    snprintf(source, sizeof source, "/proc/self/fd/%d", descriptor);
    return mount(source, place, NULL, MS_BIND | MS_REC, NULL) == 0 && close(descriptor) == 0;
}

bool closed_folders_open(const Sandbox *sandbox)
{
    int descriptors[MOST_HIDDEN];
    size_t count = sandbox->hidden.count;
    if (!count)
        return true;
    bool done = unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
    for (size_t i = 0; i < count; i++)
        descriptors[i] = open(sandbox->hidden.items[i], O_PATH | O_CLOEXEC);
    for (size_t i = 0; done && i < sandbox->closed.count; i++)
        done = mount("none", sandbox->closed.items[i], "tmpfs", MS_NOSUID | MS_NODEV,
                     "mode=755,size=64k") == 0;
    for (size_t i = 0; done && i < count; i++)
        done = show_again(sandbox->hidden.items[i], descriptors[i]);
    return done;
}
