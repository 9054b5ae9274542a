#include "toolchain/messages.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "toolchain/readers.h"
#include "toolchain/steps.h"

#define HINT_RETURN "What does this function return when it reaches its last brace?"

enum { MOST_MESSAGES = 10 };

/* Better hints than the usual one, by a phrase of the compiler's. The last that fits is taken. */
static const struct {
    const char *phrase, *hint;
    bool only_in_labs;
} hints[] = {
    {": No such file or directory", "Where does that file lie? Name its folder with -I.", false},
    {": No such file or directory", HINT_INCLUDES, true},
    {": Permission denied", HINT_INCLUDES, true},
    {"file not found", HINT_INCLUDES, true},
    {"missing return statement", HINT_RETURN, false},
    {"=return-type]", HINT_RETURN, false},
    {"undefined reference to",
     "It is declared and called. Is it defined, with the same types, in a file that you named?",
     false},
    {"undefined reference to", "It is declared and called. Is it defined, with the same types?",
     true},
    {"uses too much shared data",
     "A kernel's __shared__ arrays may take 48 KB together. How much does one block need?", false},
    {"cannot overload functions distinguished by return type",
     "Compare the return type with the one in the lab's header.", true},
    {"more than one instance of overloaded function",
     "Compare the parameter types with those in the lab's header, one by one.", true},
};

/* ptxas names a line of PTX, or else a kernel in quotes or after "entry". */
static int line_of(const Program *program, const Diagnostic *diagnostic)
{
    const Workspace *workspace = program->workspace;
    if (text_ends_with(diagnostic->file, ".ptx"))
        return ptx_text_source_line(text_string(&workspace->ptx), diagnostic->file_line,
                                    workspace->source_name);
    int line = diagnostic->line;
    Words words = {0};
    words_split(&words, diagnostic->words, " '");
    for (size_t i = 0; !line && !diagnostic->file[0] && program->module && i < words.count; i++) {
        const PtxKernel *kernel = ptx_find_kernel(program->module, words.items[i]);
        line = kernel ? kernel->line : 0;
    }
    words_free(&words);
    return line;
}

/* Leaves only the base name of each path into the scratch folder, the toolkit or the system. */
static void add_without_folders(Text *out, const Workspace *workspace, const char *words)
{
    const char *const folders[] = {sandbox_folder(workspace->sandbox), workspace->toolkit.root,
                                   "/usr/include", "/usr/lib", OWN_HEADERS};
    while (*words) {
        for (size_t i = 0; i < COUNT_OF(folders); i++) {
            if (!*folders[i] || !text_starts_with(words, folders[i]) ||
                words[strlen(folders[i])] != '/')
                continue;
            words += strlen(folders[i]);
            words = (const char *)memrchr(words, '/', strcspn(words, " )\"'")) + 1;
        }
        if (*words)
            text_add_bytes(out, words++, 1);
    }
}

static void add_words(Words *all, const Workspace *workspace, const Diagnostic *diagnostic)
{
    Text message = {0};
    const char *file = file_base_name(diagnostic->file);
    if (*file && !diagnostic->is_in_source && !diagnostic->is_assemblers &&
        !text_ends_with(file, ".ptx"))
        text_addf(&message, "In %s, line %d: ", file, diagnostic->file_line);
    /* Its complaints quote what .include read, and nothing tells us what that was. */
    if (diagnostic->is_assemblers && compile_is_audited(workspace))
        text_add(&message, "the assembler refused an asm statement");
    else
        add_without_folders(&message, workspace, diagnostic->words);
    WORDS_ADD(all, text_string(&message));
    text_free(&message);
}

static void add_finding(const Workspace *workspace, FindingId id, int line, const char *message,
                        FindingList *findings)
{
    if (line > 0 && findings_find(findings, id, line))
        return;
    Finding *finding = findings_add(findings, id, line, "%s", message);
    finding->count = 1; /* nvcc reads the file twice, and says some things twice */
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(message, hints[i].phrase) &&
            (!hints[i].only_in_labs || workspace_is_lab(workspace)))
            TEXT_SET(finding->hint, "%s", hints[i].hint);
}

static void add_messages(const Program *program, const Diagnostics *diagnostics, FindingId id,
                         FindingList *findings)
{
    Words messages = {0};
    int lines[MOST_MESSAGES] = {0};
    for (size_t i = 0; i < diagnostics->count && messages.count < MOST_MESSAGES; i++) {
        const Diagnostic *diagnostic = &diagnostics->items[i];
        bool is_warning = diagnostic->level == DIAGNOSTIC_WARNING;
        if (is_warning != (id == FINDING_COMPILER_WARNING))
            continue;
        int line = line_of(program, diagnostic);
        if (is_warning && !line) /* about the toolkit or the machine */
            continue;
        lines[messages.count] =
            *position_header(line) || text_line(text_string(&program->source), line) ? line : 0;
        add_words(&messages, program->workspace, diagnostic);
    }
    size_t count = messages.count;
    names_demangle(program->workspace, &messages);
    for (size_t i = 0; i < count; i++)
        add_finding(program->workspace, id, lines[i], messages.items[i], findings);
    words_free(&messages);
}

void messages_add_errors(const Program *program, const Diagnostics *diagnostics,
                         FindingList *findings)
{
    add_messages(program, diagnostics, FINDING_COMPILE_ERROR, findings);
}

void messages_add_warnings(const Program *program, const Diagnostics *diagnostics,
                           FindingList *findings)
{
    add_messages(program, diagnostics, FINDING_COMPILER_WARNING, findings);
}
