/* cubin.c: finds out which accesses of the PTX became which shared loads and stores. It is all that
 * is read from machine code without nvdisasm, since counts depend on it.
 *
 * A cubin is an ELF file. Its section LINE_TABLE is a DWARF line program that leads from machine
 * code to lines of PTX. From sm_75 to sm_121 an instruction is 16 bytes, and a shared access has
 * its opcode and its width in the same bits. */
#include <elf.h>
#include <string.h>

#include "toolchain/readers.h"

#define LINE_TABLE ".nv_debug_line_sass"

enum { OPCODE_MASK = 0xfff, SHARED_LOAD = 0x984, SHARED_STORE = 0x388, UNIFORM_STORE = 0x988 };
enum { INSTRUCTION_BYTES = 16, WIDTH_SHIFT = 9 };
/* DWARF's numbers. The last two follow an EXTENDED. */
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, END_SEQUENCE = 1, SET_ADDRESS = 2 };

/* Any part of the file. What lies past its end reads as 0. */
typedef struct {
    const uint8_t *start;
    uint64_t size, at;
} Bytes;

static Bytes part_of(Bytes whole, uint64_t offset, uint64_t size)
{
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (Bytes){whole.start + offset, size, 0} : (Bytes){whole.start, 0, 0};
}

static bool take(Bytes from, uint64_t offset, void *out, size_t size)
{
    Bytes part = part_of(from, offset, size);
    memset(out, 0, size);
    memcpy(out, part.start, part.size);
    return part.size == size;
}

static uint64_t next_number(Bytes *from, size_t size)
{
    uint64_t number = 0;
    take(*from, from->at, &number, size);
    from->at += size;
    return number;
}

static uint64_t next_leb128(Bytes *from, bool is_signed)
{
    uint64_t number = 0, byte = 0x80;
    unsigned shift = 0;
    for (; byte & 0x80 && shift < 56; shift += 7) {
        byte = next_number(from, 1);
        number |= (byte & 0x7f) << shift;
    }
    return is_signed && byte & 0x40 ? number | UINT64_MAX << shift : number;
}

typedef struct {
    Bytes file;
    Elf64_Ehdr header;
    Elf64_Shdr relocations; /* of the line table */
    Elf64_Shdr symbols;     /* found by name, since CUDA 12.0 links to the wrong section */
    PtxModule *module;
} Cubin;

static Elf64_Shdr section_at(const Cubin *cubin, uint64_t index)
{
    Elf64_Shdr section;
    take(cubin->file, cubin->header.e_shoff + index * sizeof section, &section, sizeof section);
    return section;
}

static Bytes contents(const Cubin *cubin, Elf64_Shdr section)
{
    return part_of(cubin->file, section.sh_offset, section.sh_size);
}

static Elf64_Shdr section_named(const Cubin *cubin, const char *name)
{
    const Bytes names = contents(cubin, section_at(cubin, cubin->header.e_shstrndx));
    for (size_t i = 0; i < cubin->header.e_shnum; i++) {
        Bytes own = part_of(names, section_at(cubin, i).sh_name, strlen(name) + 1);
        if (own.size && memcmp(own.start, name, own.size) == 0)
            return section_at(cubin, i);
    }
    return (Elf64_Shdr){0};
}

/* The function whose address the line table holds at `place`. */
static Bytes code_at(const Cubin *cubin, uint64_t place)
{
    Bytes relocations = contents(cubin, cubin->relocations);
    const size_t step =
        cubin->relocations.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    Elf64_Rel relocation;
    for (; take(relocations, relocations.at, &relocation, sizeof relocation);
         relocations.at += step) {
        if (relocation.r_offset != place)
            continue;
        Elf64_Sym symbol;
        take(contents(cubin, cubin->symbols), ELF64_R_SYM(relocation.r_info) * sizeof symbol,
             &symbol, sizeof symbol);
        Bytes code = contents(cubin, section_at(cubin, symbol.st_shndx));
        code.at = symbol.st_value;
        return code;
    }
    return part_of(cubin->file, 0, 0);
}

/* Moves on by `distance`, over code that came from `line`. */
static void pass_code(const Cubin *cubin, Bytes *code, uint64_t distance, uint64_t line)
{
    static const uint8_t widths[8] = {1, 1, 2, 2, 4, 8, 16, 1};
    const Bytes passed = part_of(*code, code->at, distance);
    uint64_t bits[2];
    for (uint64_t at = 0; take(passed, at, bits, sizeof bits); at += INSTRUCTION_BYTES) {
        const uint64_t opcode = bits[0] & OPCODE_MASK;
        if (opcode == SHARED_LOAD || opcode == SHARED_STORE || opcode == UNIFORM_STORE)
            ptx_note_shared_access(cubin->module, (int)(line % INT32_MAX), opcode != SHARED_LOAD,
                                   widths[bits[1] >> WIDTH_SHIFT & 7]);
    }
    code->at += distance;
}

/* A row of the table holds up to the next row's address. Returns where the next unit starts. */
static uint64_t read_unit(const Cubin *cubin, Bytes table)
{
    const uint64_t length = next_number(&table, 4), end = table.at + length;
    next_number(&table, 2); /* the version */
    const uint64_t header_length = next_number(&table, 4), program = table.at + header_length;
    const uint64_t step = next_number(&table, 2) & 0xff;
    const int8_t line_base = (int8_t)next_number(&table, 1);
    const uint64_t line_range = next_number(&table, 1), first_special = next_number(&table, 1);
    Bytes operand_counts = table, code = part_of(table, 0, 0);
    uint64_t line = 1, row_line = 0;
    for (table.at = program; table.at < end && table.at < table.size && line_range;) {
        const uint64_t opcode = next_number(&table, 1);
        if (opcode >= first_special) {
            pass_code(cubin, &code, (opcode - first_special) / line_range * step, row_line);
            row_line = line += (uint64_t)line_base + (opcode - first_special) % line_range;
        } else if (opcode == EXTENDED) {
            const uint64_t size = next_leb128(&table, false), next = table.at + size;
            const uint64_t kind = next_number(&table, 1);
            code = kind == SET_ADDRESS ? code_at(cubin, table.at) : code;
            line = kind == END_SEQUENCE ? 1 : line;
            table.at = next;
        } else if (opcode == COPY) {
            row_line = line;
        } else if (opcode == ADVANCE_PC) {
            pass_code(cubin, &code, next_leb128(&table, false) * step, row_line);
        } else if (opcode == ADVANCE_LINE) {
            line += next_leb128(&table, true);
        } else {
            uint8_t count;
            for (take(operand_counts, operand_counts.at + opcode - 1, &count, 1); count; count--)
                next_leb128(&table, false);
        }
    }
    return end;
}

void cubin_note_shared_accesses(const Text *file, PtxModule *module)
{
    Cubin cubin = {{(const uint8_t *)text_string(file), file->length, 0}, .module = module};
    take(cubin.file, 0, &cubin.header, sizeof cubin.header);
    cubin.symbols = section_named(&cubin, ".symtab");
    cubin.relocations = section_named(&cubin, ".rela" LINE_TABLE);
    if (!cubin.relocations.sh_size) /* before sm_90 */
        cubin.relocations = section_named(&cubin, ".rel" LINE_TABLE);
    for (Bytes table = contents(&cubin, section_named(&cubin, LINE_TABLE)); table.at < table.size;)
        table.at = read_unit(&cubin, table);
}
