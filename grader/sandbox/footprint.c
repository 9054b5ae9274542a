#include "sandbox/system.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

uint64_t footprint_bytes(const char *executable)
{
    int file = open(executable, O_RDONLY | O_CLOEXEC);
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    uint64_t bytes = 0;
    int count = pread(file, &header, sizeof header, 0) == sizeof header ? header.e_phnum : 0;
    for (int i = 0; i < count; i++)
        if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            (segment.p_type == PT_LOAD || segment.p_type == PT_TLS))
            bytes += segment.p_memsz;
    descriptors_close(&file);
    return bytes;
}
