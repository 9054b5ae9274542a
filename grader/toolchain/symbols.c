/* symbols.c: gets from symbols and addresses back to the names and lines of the source. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "toolchain/diagnostics.h"
#include "toolchain/steps.h"

/* No lines if the tool fails: all of these answers can be done without. */
static Words lines_from(const Workspace *workspace, Words *command)
{
    ToolOutcome outcome = workspace_run(workspace, command);
    Words lines = {0};
    if (outcome.end == TOOL_SUCCEEDED)
        words_split(&lines, text_string(&outcome.output), "\n");
    text_free(&outcome.output);
    return lines;
}

/* nm prints lines of "name type ...". */
Symbols symbols_list(const Workspace *workspace, const char *const *files, ToolOutcome *outcome)
{
    Words command = workspace_binutil(workspace, "nm"), lines = {0};
    WORDS_ADD(&command, "--portability", "--extern-only");
    words_add_list(&command, files);
    ToolOutcome listing = workspace_run(workspace, &command);
    if (listing.end == TOOL_SUCCEEDED)
        words_split(&lines, text_string(&listing.output), "\n");
    Symbols symbols = {0};
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i], *space = strchr(name, ' ');
        if (!space || text_starts_with(name, "_Z"))
            continue;
        *space = '\0';
        WORDS_ADD(space[1] == 'U' || space[1] == 'w' ? &symbols.needed : &symbols.defined, name);
    }
    words_free(&lines);
    if (outcome)
        *outcome = listing;
    else
        text_free(&listing.output);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    words_free(&symbols->needed);
    words_free(&symbols->defined);
}

static size_t symbol_length(const char *symbol)
{
    return strspn(symbol, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
}

static char *with_names(const char *string, const Words *names, size_t *used)
{
    static const char unnamed[] = "(anonymous namespace)::";
    Text out = {0};
    for (const char *symbol; (symbol = strstr(string, "_Z"));) {
        const char *name = names->items[(*used)++];
        text_add_bytes(&out, string, (size_t)(symbol - string));
        text_add(&out, text_starts_with(name, unnamed) ? name + strlen(unnamed) : name);
        string = symbol + symbol_length(symbol);
    }
    text_add(&out, string);
    return text_take(&out);
}

void names_demangle(const Workspace *workspace, Words *strings)
{
    Words command = workspace_binutil(workspace, "c++filt");
    WORDS_ADD(&command, "--no-params");
    size_t count = 0, used = 0;
    for (size_t i = 0; i < strings->count; i++)
        for (const char *at = strings->items[i]; (at = strstr(at, "_Z")); at += symbol_length(at)) {
            words_addf(&command, "%.*s", (int)symbol_length(at), at);
            count++;
        }
    Words names = count ? lines_from(workspace, &command) : (Words){0};
    for (size_t i = 0; count && names.count == count && i < strings->count; i++) {
        char *readable = with_names(strings->items[i], &names, &used);
        free(strings->items[i]);
        strings->items[i] = readable;
    }
    words_free(&names);
    words_free(&command);
}

int program_host_line(const Program *program, const CallSite *site)
{
    if (!site->frames[0])
        return 0;
    const Workspace *workspace = program->workspace;
    Words command = workspace_binutil(workspace, "addr2line");
    WORDS_ADD(&command, "--inlines", "--exe", program->executable);
    for (size_t i = 0; i < COUNT_OF(site->frames) && site->frames[i]; i++)
        words_addf(&command, "%" PRIx64, site->frames[i] - 1); /* the call, not what follows it */
    Words places = lines_from(workspace, &command);
    int line = 0;
    for (size_t i = 0; !line && i < places.count; i++)
        line = diagnostics_line_named(places.items[i], workspace->source_name);
    words_free(&places);
    return line;
}

/* nm prints "address T space::name(parameters)", a tab and "file:line". */
static const char *signature_in(const char *line, const char *name)
{
    const char *type = strchr(line, ' ');
    if (!type || !type[1] || !strchr("TtW", type[1]))
        return NULL;
    size_t length = strlen(name);
    for (const char *at = type + 2; (at = strstr(at, name)); at += length)
        if ((at[-1] == ' ' || at[-1] == ':') && at[length] == '(')
            return at[-1] == ':' ? type + 3 : at;
    return NULL;
}

bool program_find_overload(const Program *program, const char *name, int *line, Text *signature)
{
    const Workspace *workspace = program->workspace;
    Words command = workspace_binutil(workspace, "nm");
    WORDS_ADD(&command, "--demangle", "--defined-only", "--line-numbers", OBJECT_FILE);
    Words symbols = lines_from(workspace, &command);
    const char *found = NULL;
    for (size_t i = 0; !found && i < symbols.count; i++)
        found = signature_in(symbols.items[i], name);
    if (found) {
        text_add_printable(signature, found, strcspn(found, "\t"));
        *line = diagnostics_line_named(found, workspace->source_name);
    }
    words_free(&symbols);
    return found != NULL;
}
