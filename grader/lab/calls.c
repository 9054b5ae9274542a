#include "lab/calls.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/words.h"

static const char *name_in(const char *declaration)
{
    const char *name = declaration + strlen(declaration);
    while (name > declaration && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    return name;
}

static void add_call(Text *source, const Entry *entry)
{
    Words parameters = {0};
    words_split(&parameters, entry->parameters, ",");
    text_addf(source, "#pragma weak %s\nstatic int call_%s(const uint64_t *a_)\n{\n    return %s(",
              entry->name, entry->name, entry->name);
    for (size_t i = 0; i < parameters.count; i++) {
        const char *declaration = text_trim(parameters.items[i]);
        text_addf(source, "%s\n        (union { uint64_t bits_; %s; }){a_[%zu]}.%s", i ? "," : "",
                  declaration, i, name_in(declaration));
    }
    text_add(source, ");\n}\n");
    words_free(&parameters);
}

static bool read_own_file(const Lab *lab, Text *source)
{
    char *relative = text_format("labs/%s/entry.c", lab->name), *path = home_data(relative);
    Error ignored;
    bool is_read = file_read(path, 1 << 20, source, &ignored);
    free(path);
    free(relative);
    return is_read;
}

char *calls_source(const Lab *lab)
{
    Text source = {0}, table = {0};
    if (read_own_file(lab, &source))
        return text_take(&source);
    Plan plan = {0};
    Words names = {0};
    lab->plan(&plan);
    text_addf(&source, "#include \"entry.h\"\n#include \"%s.h\"\n", lab->stem);
    for (const Case *test = plan.cases; test < plan.cases + plan.count; test++) {
        if (words_contain(&names, test->entry->name))
            continue;
        WORDS_ADD(&names, test->entry->name);
        add_call(&source, test->entry);
        text_addf(&table, "ENTRY_POINT(%s), ", test->entry->name);
    }
    text_addf(&source, "const EntryPoint entry_points[] = {%s{0}};\n", text_string(&table));
    text_free(&table);
    words_free(&names);
    free(plan.cases);
    return text_take(&source);
}
