/* A lab's compiler cannot see the student's folder, so the headers are brought to it. Any quoted
 * name with a header's suffix counts, which also serves `#include SOME_MACRO`. A name that leads to
 * no file is left for the compiler to complain about. */
/* own_headers.c: makes the user's own headers visible to the compiler. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "toolchain/source.h"
#include "toolchain/workspace.h"

enum { MOST_HEADERS = 64, MOST_HEADER_BYTES = 2 << 20 };

/* The folder of the path as it was given: a link to the file does not move its headers. */
static char *real_folder_of(const char *path)
{
    char *folder = text_format("%.*s.", (int)(file_base_name(path) - path), path);
    char *real = realpath(folder, NULL);
    free(folder);
    return real ? real : memory_string("/");
}

bool own_headers_link(const Program *program, const char *path, Error *error)
{
    char *folder = real_folder_of(path), *link = sandbox_path(program->box, OWN_HEADERS);
    bool done =
        symlink(folder, link) == 0 || FAIL(error, "cannot make %s: %s", link, strerror(errno));
    free(link);
    free(folder);
    return done;
}

void own_headers_collect(Program *program)
{
    Words names = position_headers();
    for (size_t i = 0; i < names.count; i++) {
        char *name = text_format(OWN_HEADERS "/%s", names.items[i]);
        char *path = sandbox_path(program->box, name);
        Text text = {0};
        if (source_load_header(path, MOST_HEADER_BYTES, &text))
            headers_add(&program->headers, names.items[i], &text);
        text_free(&text);
        free(path);
        free(name);
    }
    words_free(&names);
}

typedef struct {
    Program *program;
    char *folder;
    Words names; /* from the folder, in the order found */
    size_t bytes;
} Search;

static bool is_header_name(const char *name)
{
    static const char *const suffixes[] = {".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl", ".inc"};
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return name[0] != '/';
    return false;
}

/* A plain file in the folder or below it. No link may lead elsewhere. */
static bool is_own_file(const Search *search, const char *name)
{
    char *path = text_format("%s/%s", search->folder, name), *real = realpath(path, NULL);
    char *inside = text_format("%s/", strcmp(search->folder, "/") == 0 ? "" : search->folder);
    struct stat status;
    bool is_own = real && !text_starts_with(name, "../") && text_starts_with(real, inside) &&
                  stat(real, &status) == 0 && S_ISREG(status.st_mode);
    free(inside);
    free(real);
    free(path);
    return is_own;
}

/* The course's contract counts, whatever the student's copy of it says. */
static bool add_if_own(Search *search, const char *from, int from_length, const char *quoted)
{
    char *joined = text_format("%.*s%s", from_length, from, quoted), *name = file_tidy_path(joined);
    bool is_own = strcmp(file_base_name(name), search->program->workspace->header_name) != 0 &&
                  is_own_file(search, name);
    if (is_own && !words_contain(&search->names, name) && search->names.count <= MOST_HEADERS)
        WORDS_ADD(&search->names, name);
    free(name);
    free(joined);
    return is_own;
}

/* As the compiler does, looks beside the including file first, then beside the main file. */
static void find_names(Search *search, const char *including, const char *text)
{
    for (const char *at = text; (at = strchr(at, '"'));) {
        size_t length = strcspn(++at, "\"\n");
        char *quoted = memory_copy(at, length);
        if (at[length] == '"' && is_header_name(quoted) &&
            !add_if_own(search, including, (int)(file_base_name(including) - including), quoted))
            add_if_own(search, "", 0, quoted);
        free(quoted);
    }
}

static BuildStatus copy_header(Search *search, const char *name, Error *error)
{
    char *from = text_format("%s/%s", search->folder, name);
    char *to = text_format(OWN_HEADERS "/%s", name);
    Text text = {0};
    BuildStatus status = BUILD_REJECTED;
    if (source_load_header(from, MOST_HEADER_BYTES - search->bytes, &text)) {
        search->bytes += text.length < MOST_HEADER_BYTES - search->bytes
                             ? text.length
                             : MOST_HEADER_BYTES - search->bytes;
        status =
            sandbox_write(search->program->box, to, &text, error) ? BUILD_OK : BUILD_NOT_GRADED;
        headers_add(&search->program->headers, name, &text);
        find_names(search, name, text_string(&text));
    }
    text_free(&text);
    free(to);
    free(from);
    return status;
}

BuildStatus own_headers_copy(Program *program, const char *path, FindingList *findings,
                             Error *error)
{
    Search search = {.program = program, .folder = real_folder_of(path)};
    BuildStatus status = BUILD_OK;
    size_t done = 0;
    find_names(&search, "", text_string(&program->source));
    for (; status == BUILD_OK && done < search.names.count; done++)
        status = done < MOST_HEADERS ? copy_header(&search, search.names.items[done], error)
                                     : BUILD_REJECTED;
    if (status == BUILD_REJECTED) {
        Finding *finding =
            findings_add(findings, FINDING_RESOURCE_LIMIT, 0,
                         "%s cannot be taken. A file may have %d readable headers of its own, of "
                         "%d MB together.",
                         search.names.items[done - 1], MOST_HEADERS, MOST_HEADER_BYTES >> 20);
        TEXT_SET(finding->hint, "Does the file include a whole library, or pasted data?");
    }
    words_free(&search.names);
    free(search.folder);
    return status;
}
