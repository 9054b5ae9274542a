/* ptx.h: turns PTX text into a module, and answers what a launch needs to know about it.
 *
 * The text is untrusted and may hold any bytes. The module copies what it needs. Instructions
 * that the simulator lacks parse all the same: they only matter if they are executed. */
#ifndef PTX_PTX_H
#define PTX_PTX_H
#include <stdint.h>

#include "base/error.h"
#include "base/position.h"

typedef struct PtxModule PtxModule;

typedef struct {
    uint32_t offset, bytes; /* within the kernel's parameter block */
} PtxParameter;

/* From __launch_bounds__ and __maxnreg__. Each is 0 if the source does not set it. */
typedef struct {
    uint32_t max_threads, min_blocks, max_registers;
} PtxBounds;

typedef struct {
    const char *name; /* mangled, as the host registers it */
    Position line;    /* where it starts; 0 for a library's kernel */
    const PtxParameter *parameters;
    size_t parameter_count;
    uint32_t parameter_bytes;
    PtxBounds bounds;
    bool prints; /* it can reach printf or assert, whose arguments take a stack frame */
} PtxKernel;

/* A __device__ or __constant__ variable. */
typedef struct {
    const char *name;
    size_t bytes;
    bool is_constant;
} PtxSymbol;

/* Positions are in `source_name` and in the user's own headers; code inlined from other files takes
 * the position of its call. Returns NULL, with the PTX line in the error, on failure. */
PtxModule *ptx_parse(const char *text, size_t length, const char *source_name, Error *error);
void ptx_free(PtxModule *module); /* accepts NULL */

/* PTX gives a shared array only a number of bytes. This looks for its elements and rows in the CUDA
 * source, so that a message can say tile[3][7]. Nothing but messages depends on it. */
void ptx_read_shared_shapes(PtxModule *module, const char *source);

/* ptxas made a shared load or store of so many bytes from this line of the PTX's text. */
void ptx_note_shared_access(PtxModule *module, int text_line, bool is_store, uint8_t bytes);

const PtxKernel *ptx_kernels(const PtxModule *module, size_t *count);
const PtxKernel *ptx_find_kernel(const PtxModule *module, const char *name); /* or NULL */
const PtxSymbol *ptx_symbols(const PtxModule *module, size_t *count);

/* A hash of the code alone: names, comments, line numbers and order of functions do not count. */
uint64_t ptx_fingerprint(const PtxModule *module);

#endif
