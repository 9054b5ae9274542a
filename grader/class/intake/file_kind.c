#include "class/intake/file_kind.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

FileKind file_kind(const char *path, size_t *stem_length)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {
        {".cu.txt", FILE_CUDA},     {".cu.cu", FILE_CUDA},      {".cu", FILE_CUDA},
        {".txt", FILE_TEXT},        {".c", FILE_TEXT},          {".cc", FILE_TEXT},
        {".cpp", FILE_TEXT},        {".cuh", FILE_TEXT},        {".cuda", FILE_TEXT},
        {".tar.gz", FILE_ARCHIVE},  {".tar.bz2", FILE_ARCHIVE}, {".tar.xz", FILE_ARCHIVE},
        {".tar.zst", FILE_ARCHIVE}, {".tar", FILE_ARCHIVE},     {".tgz", FILE_ARCHIVE},
        {".gz", FILE_ARCHIVE},      {".zip", FILE_ARCHIVE},     {".7z", FILE_ARCHIVE},
        {".rar", FILE_ARCHIVE},     {".h", FILE_HEADER},        {".hpp", FILE_HEADER},
        {".hh", FILE_HEADER},       {".hxx", FILE_HEADER},      {".inl", FILE_HEADER},
        {".inc", FILE_HEADER},
    };
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *stem_length = length - strlen(kinds[i].extension);
        if (*stem_length <= length && strcasecmp(path + *stem_length, kinds[i].extension) == 0)
            return kinds[i].kind;
    }
    const char *dot = strrchr(path, '.');
    *stem_length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : length;
    return FILE_OTHER;
}

bool file_is_header(const char *path)
{
    size_t length;
    return file_kind(path, &length) == FILE_HEADER || strcasecmp(path + length, ".cuh") == 0;
}

bool file_is_litter(const char *path)
{
    static const char *const names[] = {
        "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git",     ".gitignore",
        ".gitkeep", ".vscode",   ".vs",       ".idea",       ".history", ".ipynb_checkpoints"};
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (strncmp(path, "._", 2) == 0)
            return true;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (strlen(names[i]) == length && strncasecmp(path, names[i], length) == 0)
                return true;
    }
    return false;
}

static size_t without_one_suffix(const char *stem, size_t length)
{
    enum { UUID_LENGTH = 36, MOST_DIGITS = 2 };
    if (length > UUID_LENGTH + 1 && stem[length - UUID_LENGTH - 1] == '-' &&
        strspn(stem + length - UUID_LENGTH, "0123456789abcdef-") >= UUID_LENGTH)
        return length - UUID_LENGTH - 1;
    bool bracketed = length && stem[length - 1] == ')';
    size_t end = length - bracketed, start = end;
    while (start && isdigit((unsigned char)stem[start - 1]))
        start--;
    if (start == end || end - start > MOST_DIGITS || start < 2 ||
        stem[start - 1] != (bracketed ? '(' : '-'))
        return length;
    return start - 1 - (bracketed && (stem[start - 2] == ' ' || stem[start - 2] == '_'));
}

size_t file_without_resubmission(const char *stem, size_t length)
{
    for (size_t shorter; (shorter = without_one_suffix(stem, length)) < length;)
        length = shorter;
    return length;
}
