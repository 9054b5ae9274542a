/* sandbox_files.c: moves files into and out of a sandbox's folder. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "sandbox/means.h"

#define LARGEST_FILE_BYTES MEBIBYTES(256)

char *sandbox_path(const Sandbox *sandbox, const char *name)
{
    return text_format("%s/%s", sandbox->keeper.folder, name);
}

bool sandbox_write(const Sandbox *sandbox, const char *name, const Text *contents, Error *error)
{
    char *path = sandbox_path(sandbox, name);
    for (char *slash = path + strlen(path) - strlen(name); (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        if (mkdir(path, 0755) == 0)
            chmod(path, 0755);
        *slash = '/';
    }
    /* Whatever our umask is, the tools may be another user. The folder keeps the rest out. */
    bool done =
        file_write(path, contents->data, contents->length, error) &&
        (chmod(path, 0644) == 0 || FAIL(error, "cannot share %s: %s", path, strerror(errno)));
    free(path);
    return done;
}

bool sandbox_copy_in(const Sandbox *sandbox, const char *path, Error *error)
{
    Text contents = {0};
    bool done = file_read(path, LARGEST_FILE_BYTES, &contents, error) &&
                sandbox_write(sandbox, file_base_name(path), &contents, error);
    text_free(&contents);
    return done;
}

bool sandbox_read(const Sandbox *sandbox, const char *name, Text *contents, Error *error)
{
    char *path = sandbox_path(sandbox, name);
    struct stat status;
    /* A link would have us read, with our rights, what the tool that made it could not. */
    bool done = lstat(path, &status) == 0 && S_ISLNK(status.st_mode)
                    ? FAIL(error, "%s is a link", path)
                    : file_read(path, LARGEST_FILE_BYTES, contents, error);
    free(path);
    return done;
}

static bool lies_in(const char *path, const char *folder)
{
    char *real = realpath(folder, NULL);
    bool inside = real && text_starts_with(path, real) &&
                  (path[strlen(real)] == '/' || path[strlen(real)] == '\0');
    free(real);
    return inside;
}

bool sandbox_hides_public_files(const Sandbox *sandbox)
{
    return sandbox->wall == WALL_LANDLOCK || sandbox->wall == WALL_BUBBLEWRAP;
}

bool sandbox_grants(const Sandbox *sandbox, const char *name)
{
    char *path = sandbox_path(sandbox, name);
    char *real = realpath(name[0] == '/' ? name : path, NULL);
    bool granted = real && lies_in(real, sandbox->keeper.folder);
    for (size_t i = 0; real && !granted && i < sandbox->readable.count; i++)
        granted = lies_in(real, sandbox->readable.items[i]);
    free(real);
    free(path);
    return granted;
}
