/* Beyond the main file's lines, numbers are handed out a page of 256 lines at a time. The first 512
 * pages fit the 18 bits that the race detector has for a position. */
#include "base/position.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { FIRST_PAGED = 1 << 17, PAGE_LINES = 256, MOST_PAGES = 1 << 15 };

typedef struct {
    const char *header;
    int first_line;
} LinePage;

static LinePage pages[MOST_PAGES];
static atomic_int page_count;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static int find_or_add_page(const char *header, int first_line)
{
    pthread_mutex_lock(&adding);
    int count = page_count, at = 0;
    while (at < count &&
           (pages[at].first_line != first_line || strcmp(pages[at].header, header) != 0))
        at++;
    if (at == count && at < MOST_PAGES) {
        pages[at] = (LinePage){memory_string(header), first_line};
        page_count++;
    }
    pthread_mutex_unlock(&adding);
    return at;
}

Position position_at(const char *header, int line)
{
    if (line <= 0 || (!*header && line < FIRST_PAGED))
        return line > 0 ? line : 0;
    Text name = {0};
    text_add_printable(&name, header, strlen(header));
    int page = find_or_add_page(text_string(&name), line - line % PAGE_LINES);
    text_free(&name);
    return page < MOST_PAGES ? FIRST_PAGED + page * PAGE_LINES + line % PAGE_LINES : 0;
}

/* `names` has an item for each of `paths`: its name as a header, or NOT_OWN. */
static struct {
    char *main_path;
    Words system_folders, paths, names;
} project;

#define NOT_OWN "/"

void position_set_project(const char *main_path, const Words *system_folders)
{
    project.main_path = memory_string(main_path);
    for (size_t i = 0; i < system_folders->count; i++) {
        char *folder = file_absolute(system_folders->items[i]);
        words_addf(&project.system_folders, "%s/", folder);
        free(folder);
    }
}

/* nvcc's own code for the host lies in files such as "main.cudafe1.stub.c". */
static void add_project_path(const char *path)
{
    char *real = file_absolute(path), *folder = file_folder_of(project.main_path, 1);
    char *name = file_relative(folder, real);
    bool is_own = *path && (*path == '/' || file_exists(real)) && !strstr(path, ".cudafe1.");
    for (size_t i = 0; i < project.system_folders.count; i++)
        is_own &= !text_starts_with(real, project.system_folders.items[i]);
    WORDS_ADD(&project.paths, path);
    WORDS_ADD(&project.names, strcmp(real, project.main_path) == 0 ? "" : is_own ? name : NOT_OWN);
    free(name);
    free(folder);
    free(real);
}

static Position position_in_project(const char *path, int line)
{
    pthread_mutex_lock(&adding);
    size_t at = 0;
    while (at < project.paths.count && strcmp(project.paths.items[at], path) != 0)
        at++;
    if (at == project.paths.count)
        add_project_path(path);
    const char *name = project.names.items[at];
    pthread_mutex_unlock(&adding);
    return strcmp(name, NOT_OWN) == 0 ? 0 : position_at(name, line);
}

Position position_in_path(const char *path, int line, const char *main_name)
{
    if (project.main_path)
        return position_in_project(path, line);
    const char *folder = strstr(path, OWN_HEADERS "/");
    if (!folder)
        return strcmp(file_base_name(path), file_base_name(main_name)) == 0 ? position_at("", line)
                                                                            : 0;
    char *header = file_tidy_path(folder + strlen(OWN_HEADERS "/"));
    Position position = position_at(header, line);
    free(header);
    return position;
}

static const LinePage *page_of(Position position)
{
    int page = position < FIRST_PAGED ? MOST_PAGES : (position - FIRST_PAGED) / PAGE_LINES;
    return page < page_count ? &pages[page] : NULL;
}

const char *position_header(Position position)
{
    return page_of(position) ? page_of(position)->header : "";
}

int position_line(Position position)
{
    return page_of(position) ? page_of(position)->first_line + position % PAGE_LINES : position;
}

int position_compare(Position a, Position b)
{
    if (a < FIRST_PAGED || b < FIRST_PAGED)
        return (a > b) - (a < b);
    int by_header = strcmp(position_header(a), position_header(b));
    return by_header ? by_header : position_line(a) - position_line(b);
}

Words position_headers(void)
{
    Words headers = {0};
    for (int i = 0; i < page_count; i++)
        if (*pages[i].header && !words_contain(&headers, pages[i].header))
            WORDS_ADD(&headers, pages[i].header);
    return headers;
}

PositionWords position_words(Position position)
{
    PositionWords words;
    const char *header = position_header(position);
    TEXT_SET(words.text, "line %d%s%s", position_line(position), *header ? " of " : "", header);
    return words;
}

static char *printable(const char *bytes, size_t length)
{
    Text text = {0};
    text_add(&text, "");
    text_add_printable(&text, bytes, length);
    return text_take(&text);
}

void headers_add(Headers *headers, const char *name, const Text *text)
{
    *APPEND(headers->items, headers->count) =
        (Header){printable(name, strlen(name)), printable(text->data, text->length)};
}

const Header *headers_find(const Headers *headers, const char *name)
{
    for (size_t i = 0; i < headers->count; i++)
        if (strcmp(headers->items[i].name, name) == 0)
            return &headers->items[i];
    return NULL;
}

const char *headers_line_at(const Headers *headers, const char *main_text, Position position)
{
    const char *name = position_header(position);
    const Header *header = headers_find(headers, name);
    return text_line(header ? header->text : *name ? NULL : main_text, position_line(position));
}

void headers_free(Headers *headers)
{
    for (size_t i = 0; i < headers->count; i++) {
        free(headers->items[i].name);
        free(headers->items[i].text);
    }
    free(headers->items);
    *headers = (Headers){0};
}
