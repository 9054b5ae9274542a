/* cubin.c: the one thing that is read from machine code without nvdisasm, since counts depend on
 * it.
 *
 * A cubin is an ELF file with a section ".text.SYMBOL" for each kernel. From sm_75 to sm_121 an
 * instruction is 16 bytes, and a shared load has its opcode and its width in the same bits. */
#include <elf.h>
#include <string.h>

#include "toolchain/readers.h"

enum { OPCODE_MASK = 0xfff, SHARED_LOAD = 0x984, WIDTH_SHIFT = 9 };

static bool take(const Text *cubin, uint64_t offset, void *out, size_t bytes)
{
    if (offset > cubin->length || bytes > cubin->length - offset)
        return false;
    memcpy(out, cubin->data + offset, bytes);
    return true;
}

static int narrowest_in(const Text *cubin, const Elf64_Shdr *code)
{
    static const int widths[8] = {1, 1, 2, 2, 4, 8, 16, 1};
    int narrowest = 0;
    uint64_t instruction[2];
    for (uint64_t at = 0;
         at < code->sh_size && take(cubin, code->sh_offset + at, instruction, sizeof instruction);
         at += sizeof instruction) {
        int width = widths[instruction[1] >> WIDTH_SHIFT & 7];
        if ((instruction[0] & OPCODE_MASK) == SHARED_LOAD && (!narrowest || width < narrowest))
            narrowest = width;
    }
    return narrowest;
}

void cubin_read_load_widths(Assembly *assembly)
{
    const Text *cubin = &assembly->cubin;
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    if (!take(cubin, 0, &file, sizeof file) ||
        !take(cubin, file.e_shoff + file.e_shstrndx * sizeof names, &names, sizeof names))
        return;
    for (size_t i = 0; i < file.e_shnum &&
                       take(cubin, file.e_shoff + i * sizeof section, &section, sizeof section);
         i++) {
        uint64_t at = names.sh_offset + section.sh_name;
        if (at >= cubin->length || !text_starts_with(cubin->data + at, ".text."))
            continue;
        const KernelResources *found = assembly_find(assembly, cubin->data + at + strlen(".text."));
        if (found)
            assembly->kernels[found - assembly->kernels].narrowest_shared_load =
                narrowest_in(cubin, &section);
    }
}
