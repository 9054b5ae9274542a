#include "analysis/machine_code.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/module.h"

/* One kernel's listings while they are read. */
typedef struct {
    MachineCode *code;
    const char **ptx_lines; /* where each line of the PTX starts; the first is at index 1 */
    size_t ptx_line_count;
    int *row_of_line; /* for each of those lines, 1 + the index of its PtxRow; or 0 */
    size_t own_count; /* the kernel's own SASS rows; the functions that it calls follow them */
} Reader;

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* A printable copy up to one of the stops, with single spaces between its words. */
static char *tidy(const char *start, const char *stops)
{
    enum { MOST_BYTES = 400 };
    Text words = {0}, copy = {0};
    for (const char *at = start; *at && !strchr(stops, *at) && words.length < MOST_BYTES; at++)
        if (!isspace((unsigned char)*at))
            text_addf(&words, "%s%c", words.length && isspace((unsigned char)at[-1]) ? " " : "",
                      *at);
    text_add(&copy, "");
    text_add_printable(&copy, text_string(&words), words.length);
    text_free(&words);
    return text_take(&copy);
}

static bool is_label(const char *line)
{
    size_t length = strcspn(line, " \t\n");
    return length > 1 && line[length - 1] == ':';
}

static void read_ptx_function(Reader *reader, const PtxFunction *function, bool is_called)
{
    MachineCode *code = reader->code;
    for (size_t i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->instructions[i];
        int at = instruction->text_line;
        if (reader->row_of_line[at]) /* inline assembly may put several on a line */
            continue;
        PtxRow *row = APPEND(code->ptx, code->ptx_count);
        row->text = tidy(reader->ptx_lines[at], ";");
        row->line = instruction->line;
        reader->row_of_line[at] = (int)code->ptx_count;
        if (i == 0 && is_called)
            row->label = tidy(function->name, "");
        for (int above = at - 1; i > 0 && above > instruction[-1].text_line && !row->label; above--)
            if (is_label(reader->ptx_lines[above]))
                row->label = tidy(reader->ptx_lines[above], ":");
    }
}

/* The opcode of an instruction, after any guard such as "@!P0". */
static const char *opcode_of(const char *text)
{
    const char *gap = strchr(text, ' ');
    return *text == '@' && gap ? gap + 1 : text;
}

static bool has_modifier(const char *opcode, const char *modifier)
{
    size_t length = strlen(modifier);
    for (const char *at = opcode; *at && *at != ' '; at++)
        if (*at == '.' && strncmp(at + 1, modifier, length) == 0 && strchr(". ", at[1 + length]))
            return true;
    return false;
}

static int sass_bytes(const char *opcode)
{
    static const struct {
        const char *modifier;
        int bytes;
    } widths[] = {{"U8", 1},  {"S8", 1},  {"U16", 2},  {"S16", 2}, {"64", 8},
                  {"F64", 8}, {"S64", 8}, {"128", 16}, {"256", 32}};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (has_modifier(opcode, widths[i].modifier))
            return widths[i].bytes;
    return 4;
}

/* What "ld.shared.v2.f32" moves; 0 if the instruction is no load or store of memory. */
static int ptx_bytes(const char *opcode)
{
    if ((!text_starts_with(opcode, "ld.") && !text_starts_with(opcode, "st.")) ||
        has_modifier(opcode, "param"))
        return 0;
    const char *bits = opcode + strcspn(opcode, " ");
    while (isdigit((unsigned char)bits[-1]))
        bits--;
    int count = has_modifier(opcode, "v2")   ? 2
                : has_modifier(opcode, "v4") ? 4
                : has_modifier(opcode, "v8") ? 8
                                             : 1;
    return count * (int)(strtol(bits, NULL, 10) % 256) / 8;
}

static void describe_access(const MachineCode *code, SassRow *row)
{
    static const struct {
        const char *name;
        AccessKind kind;
    } accesses[] = {{"LDG", ACCESS_GLOBAL_LOAD},     {"STG", ACCESS_GLOBAL_STORE},
                    {"ATOMG", ACCESS_GLOBAL_ATOMIC}, {"RED", ACCESS_GLOBAL_ATOMIC},
                    {"REDG", ACCESS_GLOBAL_ATOMIC},  {"LDS", ACCESS_SHARED_LOAD},
                    {"STS", ACCESS_SHARED_STORE},    {"ATOMS", ACCESS_SHARED_ATOMIC},
                    {"LDL", ACCESS_LOCAL_LOAD},      {"STL", ACCESS_LOCAL_STORE}};
    const char *opcode = opcode_of(row->text);
    size_t length = strcspn(opcode, ". ");
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        if (strlen(accesses[i].name) != length || !text_starts_with(opcode, accesses[i].name))
            continue;
        row->access = accesses[i].kind;
        row->bytes = sass_bytes(opcode);
        int written = row->ptx < 0 ? 0 : ptx_bytes(opcode_of(code->ptx[row->ptx].text));
        if (row->access < ACCESS_LOCAL_LOAD && written < row->bytes)
            row->joined_from_bytes = written;
    }
}

/* The first line of a kernel's code in a listing; "" if it has none. */
static const char *find_kernel(const Text *listing, const char *symbol)
{
    char *heading = text_format("\n.text.%s:", symbol);
    const char *found = strstr(text_string(listing), heading);
    free(heading);
    return found ? next_line(found + 1) : "";
}

static bool ends_kernel(const char *line)
{
    return !*line || text_starts_with(line, "//-----");
}

/* An instruction's line has its offset in a comment, and then its text, which this returns. */
static const char *instruction_on(const char *line, int *offset)
{
    line += strspn(line, " \t");
    if (!text_starts_with(line, "/*"))
        return NULL;
    char *rest;
    *offset = (int)(strtoul(line + 2, &rest, 16) % INT_MAX);
    return text_starts_with(rest, "*/") ? rest + 2 : NULL;
}

/* A comment such as `//## File ".nv_debug_ptx_txt", line 292` holds until the next one. */
static void read_sass(Reader *reader, const char *line, Position start)
{
    static const char origin[] = "\t//## File \".nv_debug_ptx_txt\", line ";
    MachineCode *code = reader->code;
    SassRow next = {.line = start, .ptx = -1};
    reader->own_count = SIZE_MAX;
    for (const char *text; !ends_kernel(line); line = next_line(line)) {
        if (text_starts_with(line, origin)) {
            size_t at = strtoul(line + strlen(origin), NULL, 10);
            next.ptx = at < reader->ptx_line_count ? reader->row_of_line[at] - 1 : -1;
            next.line = next.ptx >= 0                          ? code->ptx[next.ptx].line
                        : code->sass_count < reader->own_count ? start
                                                               : next.line;
        } else if (is_label(line)) {
            free(next.label);
            next.label = tidy(line, ":");
            if (*line != '.') { /* a function starts */
                next = (SassRow){.label = next.label, .ptx = -1};
                if (reader->own_count == SIZE_MAX)
                    reader->own_count = code->sass_count;
            }
        } else if ((text = instruction_on(line, &next.offset))) {
            SassRow *row = APPEND(code->sass, code->sass_count);
            *row = next;
            row->text = tidy(text, ";\n");
            describe_access(code, row);
            next.label = NULL;
        }
    }
    free(next.label);
}

/* Returns false unless this listing's instructions match those that have been read. */
static bool read_live_registers(MachineCode *code, const char *line)
{
    size_t count = 0;
    for (; !ends_kernel(line); line = next_line(line)) {
        int offset;
        const char *text = instruction_on(line, &offset);
        if (!text)
            continue;
        while (count < code->sass_count && code->sass[count].offset != offset)
            count++; /* it leaves out what can never run */
        if (count == code->sass_count)
            return false;
        SassRow *row = &code->sass[count++];
        char *tidied = tidy(text, ";\n");
        bool agrees = strcspn(tidied, "`") == strcspn(row->text, "`") && /* labels may differ */
                      strncmp(tidied, row->text, strcspn(tidied, "`")) == 0;
        free(tidied);
        const char *table = memmem(text, strcspn(text, "\n"), "// |", 4);
        if (!agrees)
            return false;
        row->live_registers = table ? (int)(strtoul(table + 4, NULL, 10) % 256) : 0;
    }
    return count > 0;
}

static bool branches_to(const SassRow *row, const char *label)
{
    const char *target = label ? strstr(row->text, "`(") : NULL;
    return target && text_starts_with(opcode_of(row->text), "BRA") &&
           text_starts_with(target + 2, label) && target[2 + strlen(label)] == ')';
}

/* The code ends with a branch to itself and NOPs, which never run. */
static void drop_padding(MachineCode *code)
{
    while (code->sass_count) {
        SassRow *last = &code->sass[code->sass_count - 1];
        if (strcmp(last->text, "NOP") != 0 && !branches_to(last, last->label))
            return;
        free(last->label);
        free(last->text);
        code->sass_count--;
    }
}

/* A loop ends with a branch that may go back. One that always does returns from a rare path, which
 * ptxas has moved to the end. */
static void mark_loops(MachineCode *code)
{
    for (size_t end = 0; end < code->sass_count; end++) {
        const SassRow *branch = &code->sass[end];
        if (!strchr(branch->text, '`') || text_starts_with(branch->text, "BRA `"))
            continue;
        size_t start = end;
        while (start > 0 && !branches_to(branch, code->sass[start].label))
            start--;
        for (size_t i = start; i <= end && branches_to(branch, code->sass[start].label); i++)
            code->sass[i].is_in_loop = true;
    }
}

/* The byte of the stack frame that an access such as "STL [R1+0x48], R2" names; else -1. */
static long frame_offset(const SassRow *row)
{
    const char *address = strstr(row->text, "[R1");
    if (!row->bytes || row->access < ACCESS_LOCAL_LOAD || !address)
        return -1;
    address += strlen("[R1");
    return *address == ']' ? 0 : text_starts_with(address, "+0x") ? strtol(address, NULL, 16) : -1;
}

/* A spill is the same instruction as an access to a local array. But ptxas puts the spills at the
 * top of the frame, and reports their bytes. So slots are taken from the top until those add up. */
static void mark_spills(const Reader *reader, int spill_bytes)
{
    MachineCode *code = reader->code;
    size_t count = reader->own_count < code->sass_count ? reader->own_count : code->sass_count;
    while (spill_bytes > 0) {
        long top = -1;
        for (size_t i = 0; i < count; i++)
            if (!code->sass[i].is_spill && frame_offset(&code->sass[i]) > top)
                top = frame_offset(&code->sass[i]);
        if (top < 0)
            return;
        for (size_t i = 0; i < count; i++) {
            if (frame_offset(&code->sass[i]) == top) {
                code->sass[i].is_spill = true;
                spill_bytes -= code->sass[i].bytes;
            }
        }
    }
}

/* A spill on a line that no counted case ran gets a row of its own. */
static void add_to_lines(LineTable *lines, const MachineCode *code)
{
    for (size_t i = 0; lines->count && i < code->sass_count; i++) {
        const SassRow *row = &code->sass[i];
        if (row->is_spill)
            traffic_add_line(lines, row->line, &(Traffic){0});
        for (LineTraffic *line = lines->items; line < lines->items + lines->count; line++) {
            line->has_machine_code = true;
            if (line->line != row->line)
                continue;
            line->spill_instructions += row->is_spill;
            if (row->live_registers > line->live_registers)
                line->live_registers = row->live_registers;
        }
    }
}

static void forget_sass(MachineCode *code)
{
    for (; code->sass_count; code->sass_count--) {
        free(code->sass[code->sass_count - 1].label);
        free(code->sass[code->sass_count - 1].text);
    }
}

static bool read_kernel(Reader *reader, const Disassembly *disassembly, size_t index,
                        KernelResult *kernel)
{
    const PtxModule *module = disassembly->program->module;
    const char *symbol = module->kernels[index].name;
    size_t count;
    uint32_t *functions = ptx_reachable(module, module->kernel_functions[index], &count);
    reader->code = &kernel->code;
    memset(reader->row_of_line, 0, reader->ptx_line_count * sizeof *reader->row_of_line);
    for (size_t i = 0; i < count; i++)
        read_ptx_function(reader, &module->functions[functions[i]], i > 0);
    free(functions);
    if (disassembly->gap.message[0])
        return true;
    read_sass(reader, find_kernel(&disassembly->with_lines, symbol), kernel->line);
    if (!kernel->code.sass_count ||
        !read_live_registers(reader->code,
                             find_kernel(&disassembly->with_live_registers, symbol))) {
        forget_sass(reader->code);
        return false;
    }
    drop_padding(reader->code);
    mark_loops(reader->code);
    mark_spills(reader, kernel->spill_bytes);
    return true;
}

void machine_code_add(KernelResult *rows, LineTable *all_lines, Disassembly *disassembly)
{
    if (!disassembly->program)
        return;
    disassembly_wait(disassembly);
    Reader reader = {0};
    *APPEND(reader.ptx_lines, reader.ptx_line_count) = "";
    for (const char *line = disassembly->ptx; *line; line = next_line(line))
        *APPEND(reader.ptx_lines, reader.ptx_line_count) = line;
    reader.row_of_line = memory_zeroed(reader.ptx_line_count, sizeof *reader.row_of_line);
    const char *unread = NULL;
    for (size_t i = 0; i < disassembly->program->module->kernel_count; i++) {
        if (!rows[i].line && !rows[i].threads)
            continue;
        if (!read_kernel(&reader, disassembly, i, &rows[i]))
            unread = rows[i].name;
        add_to_lines(&rows[i].lines, &rows[i].code);
        if (rows[i].lines.count)
            add_to_lines(all_lines, &rows[i].code);
    }
    if (unread)
        error_format(&disassembly->gap, "nvdisasm's listing of %s could not be read", unread);
    free(reader.row_of_line);
    free(reader.ptx_lines);
}

static bool spills(const Program *program)
{
    for (size_t i = 0; i < program->module->kernel_count; i++) {
        const PtxKernel *kernel = &program->module->kernels[i];
        const KernelResources *resources = assembly_find(&program->assembly, kernel->name);
        if (kernel->line && resources && resources->spill_store_bytes)
            return true;
    }
    return false;
}

void machine_code_start(Disassembly *disassembly, const Program *program, bool is_wanted)
{
    if ((is_wanted || spills(program)) && !toolkit_skips_disassembly())
        disassembly_start(disassembly, program);
}
