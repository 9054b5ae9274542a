/* toolkit.h: finds the CUDA Toolkit and the host compiler that goes with it. */
#ifndef TOOLCHAIN_TOOLKIT_H
#define TOOLCHAIN_TOOLKIT_H
#include <limits.h>

#include "base/error.h"

/* The names under which toolkits keep their files for this processor. */
#ifdef __x86_64__
#define MACHINE "x86_64"
#else
#define MACHINE "aarch64"
#endif
#define CONDA_TRIPLE MACHINE "-conda-linux-gnu"

typedef struct {
    char nvcc[PATH_MAX];
    char version[24]; /* "13.0.88" */
    int major, minor;
    char root[PATH_MAX];    /* the folder above bin and include */
    char include[PATH_MAX]; /* the folder of cuda_runtime.h */
    char host_compiler[PATH_MAX];
    char host_version[32]; /* "gcc 12" */
    /* nvdisasm, which only the view of the machine code needs. "" if there is none. */
    char disassembler[PATH_MAX];
} Toolkit;

/* Tries $NVCC, then what `make setup` installed, the PATH and the usual folders. The host compiler
 * is $NVCC_CCBIN, or else conda's own or the newest g++ that this nvcc accepts. The error says what
 * to install. If only the host compiler is at fault, `version` and the paths of the toolkit are
 * still set. */
bool toolkit_find(Toolkit *toolkit, Error *error);
bool toolkit_open(const char *nvcc, Toolkit *toolkit, Error *error); /* the same, for this nvcc */
/* Whether NVDISASM=none asks for no machine code. Any other value of it names the program. */
bool toolkit_skips_disassembly(void);

/* The last step of toolkit_find: fills the host fields of a toolkit whose other fields are set. */
bool host_compiler_choose(Toolkit *toolkit, Error *error);

#endif
