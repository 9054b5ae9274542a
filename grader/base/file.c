#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/words.h"

static bool read_open_file(int fd, const char *path, size_t limit_bytes, Text *out, Error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(error, "%s is not a regular file", path);
    text_add(out, "");
    char chunk[65536];
    for (size_t total = 0; total <= limit_bytes && (size_t)status.st_size <= limit_bytes;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return FAIL(error, "cannot read %s: %s", path, strerror(errno));
        if (got > 0) {
            text_add_bytes(out, chunk, (size_t)got);
            total += (size_t)got;
        }
    }
    return FAIL(error, "%s is larger than the limit of %zu bytes", path, limit_bytes);
}

bool file_read(const char *path, size_t limit_bytes, Text *out, Error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block us */
    if (fd < 0)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool done = read_open_file(fd, path, limit_bytes, out, error);
    close(fd);
    return done;
}

static bool write_and_close(int fd, const char *data, size_t bytes)
{
    while (fd >= 0 && bytes > 0) {
        ssize_t put = write(fd, data, bytes);
        if (put < 0 && errno != EINTR)
            break;
        data += put > 0 ? put : 0;
        bytes -= put > 0 ? (size_t)put : 0;
    }
    return fd >= 0 && close(fd) == 0 && bytes == 0;
}

bool file_write(const char *path, const void *data, size_t bytes, Error *error)
{
    struct stat status;
    bool done;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        /* A pipe or a device, such as /dev/stdout, is written to and never replaced. */
        done = write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, bytes);
    } else {
        char *target = realpath(path, NULL);
        char *draft = text_format("%s.%ld.part", target ? target : path, (long)getpid());
        int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
        done = write_and_close(fd, data, bytes) && rename(draft, target ? target : path) == 0;
        int reason = errno;
        if (!done)
            unlink(draft);
        free(draft);
        free(target);
        errno = reason;
    }
    return done || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_make_folders(const char *path, Error *error)
{
    char *prefix = text_format("%s/", path);
    bool done = true;
    for (char *slash = strchr(prefix + 1, '/'); done && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat status;
        if (mkdir(prefix, 0777) != 0) {
            int reason = errno == EEXIST ? ENOTDIR : errno;
            if (stat(prefix, &status) != 0 || !S_ISDIR(status.st_mode))
                done = FAIL(error, "cannot make the folder %s: %s", prefix, strerror(reason));
        }
        *slash = '/';
    }
    free(prefix);
    return done;
}

static void remove_entry(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (folder) {
        fchmod(fd, 0700);
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_entry(fd, entry->d_name);
        closedir(folder);
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void file_remove_tree(const char *path)
{
    remove_entry(AT_FDCWD, path);
}

char *file_scratch_folder(Error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *pattern = text_format("%s/cuda-labs-XXXXXX", parent);
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder)
        error_format(error, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
    free(pattern);
    return folder;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *file_folder_of(const char *path, int levels_up)
{
    char *folder = memory_string(path);
    for (char *slash; levels_up > 0 && (slash = strrchr(folder, '/')); levels_up--)
        *slash = '\0';
    return folder;
}

char *file_tidy_path(const char *relative_path)
{
    Words parts = {0};
    words_split(&parts, relative_path, "/");
    const char **kept = memory_zeroed(parts.count + 1, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++) {
        if (strcmp(parts.items[i], "..") == 0 && count > 0 && strcmp(kept[count - 1], "..") != 0)
            count--;
        else if (strcmp(parts.items[i], ".") != 0)
            kept[count++] = parts.items[i];
    }
    Text path = {0};
    text_add(&path, "");
    for (size_t i = 0; i < count; i++)
        text_addf(&path, "%s%s", i ? "/" : "", kept[i]);
    free(kept);
    words_free(&parts);
    return text_take(&path);
}

char *file_absolute(const char *path)
{
    char *real = realpath(path, NULL), *here = real || *path == '/' ? NULL : getcwd(NULL, 0);
    if (!real)
        real = here ? text_format("%s/%s", here, path) : memory_string(path);
    free(here);
    return real;
}

char *file_relative(const char *folder, const char *path)
{
    Words from = {0}, to = {0};
    words_split(&from, folder, "/");
    words_split(&to, path, "/");
    size_t common = 0;
    while (common < from.count && common + 1 < to.count &&
           strcmp(from.items[common], to.items[common]) == 0)
        common++;
    Text way = {0};
    text_add(&way, "");
    for (size_t i = common; i < from.count; i++)
        text_add(&way, "../");
    for (size_t i = common; i < to.count; i++)
        text_addf(&way, "%s%s", to.items[i], i + 1 < to.count ? "/" : "");
    words_free(&from);
    words_free(&to);
    return text_take(&way);
}
