#include "class/intake/download.h"

#include <archive.h>
#include <archive_entry.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "class/intake/file_kind.h"
#include "class/support/names.h"

enum { MOST_NESTING = 3, MOST_NAME_BYTES = 1024, CHUNK_BYTES = 65536, MOST_LIST_BYTES = 256 << 20 };

typedef struct {
    int64_t entries, mebibytes;
} ArchiveLimits;

static const ArchiveLimits whole_download = {200000, 16384}, one_upload = {10000, 128};

/* What is left for one archive, together with all the archives in it. */
typedef struct {
    const ArchiveLimits *limits;
    int64_t entries, bytes;
    int64_t most_bytes_read; /* of the walk's count, since a header may understate a size */
} Budget;

typedef struct {
    ClassRun *run;
    Download *download;
    Error *error;
    int status;    /* not 0: the walk is over */
    Budget upload; /* of the student's archive that is being read */
    int64_t bytes_read;
} Walk;

/* A file that is about to be read, from an archive or else from a descriptor. */
typedef struct {
    const char *path, *inner;
    int nesting;
    struct archive *archive;
    int fd;
    time_t saved;
} FoundFile;

static const char *read_archive(Walk *walk, int fd, const FoundFile *container, Budget *budget);

static Budget full_budget(const ArchiveLimits *limits, const Walk *walk)
{
    int64_t bytes = limits->mebibytes << 20;
    return (Budget){limits, limits->entries, bytes, walk->bytes_read + 2 * bytes};
}

static Upload *add_upload(Walk *walk, const FoundFile *entry, const char *refusal)
{
    Upload *upload = APPEND(walk->download->items, walk->download->count);
    *upload = (Upload){entry->path, entry->inner, .refusal = refusal, .first_line = "",
                       .saved = entry->saved};
    return upload;
}

static const char *unreadable(Walk *walk, struct archive *archive)
{
    const char *why = archive ? archive_error_string(archive) : strerror(errno);
    return pool_format(&walk->run->pool, "cannot be read (%s)", why ? why : "it is damaged");
}

static ssize_t read_chunk(Walk *walk, const FoundFile *entry, char *chunk)
{
    ssize_t got = entry->archive ? archive_read_data(entry->archive, chunk, CHUNK_BYTES)
                                 : read(entry->fd, chunk, CHUNK_BYTES);
    walk->bytes_read += got > 0 ? got : 0;
    return got;
}

static void take_text(Walk *walk, const FoundFile *entry, FileKind kind)
{
    Text bytes = {0}, text = {0};
    char chunk[CHUNK_BYTES];
    ssize_t got = 0;
    const char *name = *entry->inner ? entry->inner : entry->path;
    bool is_list = !*entry->inner && text_ends_with(name, GRADESCOPE_LIST);
    size_t most = is_list ? MOST_LIST_BYTES : MOST_SOURCE_BYTES;
    while (bytes.length <= most && (got = read_chunk(walk, entry, chunk)) > 0)
        text_add_bytes(&bytes, chunk, (size_t)got);
    if (kind == FILE_TEXT)
        unicode_normalise(&text, text_string(&bytes), bytes.length);
    const char *plain = text_string(&text);
    Upload *upload = add_upload(walk, entry, got < 0 ? unreadable(walk, entry->archive) : NULL);
    size_t line_length = strcspn(plain, "\n");
    if (line_length < MOST_NAME_BYTES)
        upload->first_line = pool_slice(&walk->run->pool, plain, line_length);
    bool is_source = got >= 0 && (kind == FILE_CUDA || strstr(plain, "__global__"));
    bool is_other = got >= 0 && bytes.length <= most && (is_list || file_is_header(name));
    if (is_source && bytes.length > MOST_SOURCE_BYTES) {
        upload->refusal = "is larger than the limit of 1 MiB for a source file";
    } else if (is_source || is_other) {
        const char *digest = folder_set_aside(&walk->run->folder, &bytes, walk->error);
        upload->digest = is_source ? digest : NULL;
        upload->other_digest = is_other ? digest : NULL;
        walk->status = digest ? 0 : EXIT_NOT_GRADED;
    }
    text_free(&bytes);
    text_free(&text);
}

/* A zip's directory, which alone tells links from files, is at its end, so an archive in an
 * archive is copied to a file first. Returns why that failed, or NULL. */
static const char *spool(Walk *walk, const FoundFile *entry, int *fd)
{
    const char *path = folder_path(&walk->run->folder, DRAFTS_FOLDER "/archive");
    *fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    unlink(path);
    char chunk[CHUNK_BYTES];
    ssize_t got = 0;
    bool written = *fd >= 0;
    for (int64_t total = 0; written && (got = read_chunk(walk, entry, chunk)) > 0; total += got) {
        if (total > one_upload.mebibytes << 20)
            return pool_format(&walk->run->pool, "is larger than the limit of %d MiB",
                               (int)one_upload.mebibytes);
        errno = ENOSPC; /* what a short write means */
        written = write(*fd, chunk, (size_t)got) == got;
    }
    if (!written || lseek(*fd, 0, SEEK_SET) != 0) {
        error_format(walk->error, "cannot write %s: %s", path, strerror(errno));
        walk->status = EXIT_NOT_GRADED;
    }
    return got < 0 ? unreadable(walk, entry->archive) : NULL;
}

static void take_archive(Walk *walk, const FoundFile *entry)
{
    if (entry->nesting == MOST_NESTING) {
        add_upload(walk, entry, "lies inside more than 3 archives");
        return;
    }
    if (entry->nesting == 0)
        walk->upload = full_budget(&one_upload, walk);
    size_t first = walk->download->count;
    int fd = entry->fd;
    const char *refusal = entry->archive ? spool(walk, entry, &fd) : NULL;
    if (!refusal && !walk->status)
        refusal = read_archive(walk, fd, entry, &walk->upload);
    if (entry->archive)
        close(fd);
    if (refusal) /* the part that was read may lack the file that matters */
        walk->download->count = first;
    add_upload(walk, entry, refusal);
}

static void take_file(Walk *walk, const FoundFile *entry)
{
    size_t stem_length;
    FileKind kind = file_kind(*entry->inner ? entry->inner : entry->path, &stem_length);
    if (kind == FILE_ARCHIVE)
        take_archive(walk, entry);
    else if (kind != FILE_OTHER ||
             (!entry->nesting && text_ends_with(entry->path, GRADESCOPE_LIST)))
        take_text(walk, entry, kind);
    else if (entry->nesting == 0)
        add_upload(walk, entry, NULL);
}

static const char *unsafe_type(mode_t type)
{
    return S_ISLNK(type) ? "is a link" : !S_ISREG(type) && !S_ISDIR(type) ? "is not a file" : NULL;
}

static const char *unsafe_name(Pool *pool, const char *name)
{
    if (name[0] == '/' || (name[0] && name[1] == ':' && name[2] == '/'))
        return "has an absolute path";
    if (strstr(pool_format(pool, "/%s/", name), "/../"))
        return "has \"..\" in its path";
    return strlen(name) >= MOST_NAME_BYTES - 4 ? "has too long a name" : NULL;
}

/* A zip that does not mark its names as UTF-8 is meant to hold code page 437. */
static const char *tidy_name(Pool *pool, const char *raw)
{
    char cut[MOST_NAME_BYTES];
    TEXT_SET(cut, "%s", raw ? raw : "(no name)");
    char *name = names_clean(pool, names_decode(pool, cut, "CP437"));
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    while (text_starts_with(name, "./"))
        name += 2;
    return name;
}

static void take_member(Walk *walk, struct archive *archive, struct archive_entry *member,
                        const FoundFile *container)
{
    Pool scratch = {0}, *pool = &walk->run->pool;
    const char *name = tidy_name(&scratch, archive_entry_pathname(member));
    const char *refusal = unsafe_name(&scratch, name);
    bool is_folder = archive_entry_filetype(member) == AE_IFDIR;
    if (refusal || !(is_folder || file_is_litter(name))) {
        FoundFile entry = {.inner = "",
                           .archive = archive,
                           .saved = container ? container->saved : archive_entry_mtime(member)};
        entry.path = container ? container->path : pool_string(pool, name);
        if (container) {
            entry.inner = pool_format(pool, "%s/%s", container->inner, name);
            entry.nesting = container->nesting + 1;
        }
        if (!refusal)
            refusal = unsafe_type(archive_entry_hardlink(member) ? S_IFLNK
                                                                 : archive_entry_filetype(member));
        if (refusal)
            add_upload(walk, &entry, refusal);
        else
            take_file(walk, &entry);
    }
    pool_free(&scratch);
}

static struct archive *new_reader(void)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    /* Read as a stream, a zip that was cut short would pass for a smaller class. */
    archive_read_support_format_zip_seekable(archive);
    return archive;
}

/* Returns why the archive as a whole is refused, or NULL. `container` is NULL for the download. */
static const char *read_archive(Walk *walk, int fd, const FoundFile *container, Budget *budget)
{
    struct archive *archive = new_reader();
    struct archive_entry *member;
    const char *refusal = NULL;
    int outcome = archive_read_open_fd(archive, fd, CHUNK_BYTES);
    while (outcome >= ARCHIVE_WARN && !refusal && !walk->status) {
        outcome = archive_read_next_header(archive, &member);
        if (outcome == ARCHIVE_EOF || outcome == ARCHIVE_RETRY || outcome < ARCHIVE_WARN)
            break;
        /* In the LMS's own zip a huge file is skipped at no cost, so it is refused on its own. */
        bool is_free = !container && archive_format(archive) == ARCHIVE_FORMAT_ZIP;
        int64_t bytes = is_free ? 0 : archive_entry_size(member);
        budget->bytes = bytes < 0 || bytes > budget->bytes ? -1 : budget->bytes - bytes;
        if (--budget->entries >= 0 && budget->bytes >= 0)
            take_member(walk, archive, member, container);
        if (budget->entries < 0)
            refusal = pool_format(&walk->run->pool, "holds more than the limit of %d files",
                                  (int)budget->limits->entries);
        else if (budget->bytes < 0 || walk->bytes_read > budget->most_bytes_read)
            refusal = pool_format(&walk->run->pool, "expands to more than the limit of %d MiB",
                                  (int)budget->limits->mebibytes);
    }
    if (!refusal && outcome != ARCHIVE_EOF)
        refusal = unreadable(walk, archive);
    archive_read_free(archive);
    return refusal;
}

static void take_folder(Walk *walk, const char *real, const char *shown);

static void take_path(Walk *walk, const char *real, const char *shown)
{
    FoundFile entry = {.path = shown, .inner = ""};
    struct stat status;
    if (lstat(real, &status) != 0) {
        add_upload(walk, &entry, unreadable(walk, NULL));
    } else if (unsafe_type(status.st_mode)) {
        add_upload(walk, &entry, unsafe_type(status.st_mode));
    } else if (S_ISDIR(status.st_mode)) {
        if (strcmp(real, walk->run->folder.root) == 0)
            return;
        shown = pool_format(&walk->run->pool, "%s/", shown);
        take_folder(walk, real, shown);
        if (!walk->status && !repository_read(walk->run, real, shown, walk->download, walk->error))
            walk->status = EXIT_NOT_GRADED;
    } else {
        entry.saved = status.st_mtime;
        entry.fd = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (entry.fd < 0)
            add_upload(walk, &entry, unreadable(walk, NULL));
        else
            take_file(walk, &entry);
        close(entry.fd);
    }
}

static void take_folder(Walk *walk, const char *real, const char *shown)
{
    Pool scratch = {0};
    struct dirent **children = NULL;
    int count = scandir(real, &children, NULL, alphasort);
    if (count < 0) /* the file that matters may be in there */
        add_upload(
            walk,
            &(FoundFile){pool_format(&walk->run->pool, "%s%s", shown, walk->run->assignment.file),
                         .inner = ""},
            unreadable(walk, NULL));
    for (int i = 0; i < count; i++) {
        const char *name = children[i]->d_name;
        if (walk->download->count > (size_t)whole_download.entries && !walk->status) {
            error_format(walk->error, "the submissions are more than the limit of %d files",
                         (int)whole_download.entries);
            walk->status = EXIT_WRONG_CALL;
        }
        if (!walk->status && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            !file_is_litter(name))
            take_path(walk, pool_format(&scratch, "%s/%s", real, name),
                      pool_format(&walk->run->pool, "%s%s", shown, tidy_name(&scratch, name)));
        free(children[i]);
    }
    free(children);
    pool_free(&scratch);
}

int download_read(ClassRun *run, const char *path, Download *download, Error *error)
{
    *download = (Download){0};
    Walk walk = {.run = run, .download = download, .error = error};
    const char *real = pool_keep(&run->pool, realpath(path, NULL)), *refusal = NULL;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    Budget budget = full_budget(&whole_download, &walk);
    if (!real || fd < 0 || fstat(fd, &status) != 0)
        refusal = unreadable(&walk, NULL);
    else if (strcmp(real, run->folder.root) == 0)
        refusal = "is also the output folder";
    else if (S_ISDIR(status.st_mode))
        take_folder(&walk, real, "");
    else
        refusal = read_archive(&walk, fd, NULL, &budget);
    close(fd);
    if (refusal && !walk.status) {
        error_format(error, "%s %s; the submissions are a folder, a zip or a tar", path, refusal);
        return EXIT_WRONG_CALL;
    }
    return walk.status;
}
