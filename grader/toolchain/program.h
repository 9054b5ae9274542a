/* program.h: compiles one .cu file into PTX, ptxas's report and a host executable that is linked
 * against the runtime stand-in. Everything that the compilers produce is untrusted. */
#ifndef TOOLCHAIN_PROGRAM_H
#define TOOLCHAIN_PROGRAM_H
#include <pthread.h>

#include "base/findings.h"
#include "device/architecture.h"
#include "ptx/ptx.h"
#include "sandbox/process.h"
#include "toolchain/toolkit.h"

/* What ptxas says about one kernel. */
typedef struct {
    char *symbol;   /* mangled */
    char name[128]; /* as the student wrote it: "filter", "tile<32>" */
    int registers, stack_bytes, spill_store_bytes, spill_load_bytes, shared_bytes;
} KernelResources;

/* One ptxas run. Release with assembly_free. */
typedef struct {
    KernelResources *kernels;
    size_t kernel_count;
    Text cubin; /* with a table from its instructions to lines of the PTX */
} Assembly;

typedef struct {
    const char *path;
    const Architecture *architecture; /* the course's */
    /* For a lab: its header, which is included first whether or not the file asks for it, and the C
     * text of its calls. The compile is confined and the file's own main is never called. Both are
     * NULL for a whole program of the user's, which may include any file. */
    const char *header_path, *entry_source;
    bool require_sandbox;
    bool runs_at_full_speed; /* for a GPU: the host code's accesses are not watched */
    bool is_only_read;       /* it is not linked and has no executable, so it needs no main */
} BuildRequest;

typedef enum {
    BUILD_OK,
    BUILD_REJECTED,   /* the file's fault: the findings say why */
    BUILD_NO_FILE,    /* the path names nothing readable: see the error */
    BUILD_NOT_GRADED, /* our fault or the machine's: see the error */
} BuildStatus;

typedef struct {
    Text source; /* as compiled: UTF-8 with "\n" line ends. Set whenever the file could be read */
    Headers headers;                  /* see program_take_headers */
    const Architecture *architecture; /* what it is compiled for, which sets __CUDA_ARCH__ */
    bool creates_streams;             /* or graphs */
    int toolkit_major;
    char *main_path;        /* of a project: the absolute path of the file that `source` holds */
    bool has_register_flag; /* some file of a project was compiled with -maxrregcount */
    PtxModule *module;
    Assembly assembly; /* for that architecture */
    char *executable;  /* not position-independent, so a CallSite holds plain addresses */
    Sandbox *box;      /* where to start it; it confines nothing for a whole program */
    char sandbox[64];  /* how it is confined, such as "landlock+seccomp"; "none" if it is not */
    struct Workspace *workspace;
} Program;

/* Whatever the status, release the program with program_free, which removes its files. */
BuildStatus program_build(const Toolkit *toolkit, const BuildRequest *request, Program *program,
                          FindingList *findings, Error *error);
void program_free(Program *program);
/* Hands over the user's own headers, for a report to quote. Call it once, after the run. */
Headers program_take_headers(Program *program);

/* Assembles the same PTX again, such as for "sm_89". Above 0, `register_limit` takes the place of
 * every launch bound and register limit in the source. It fails for an older architecture than the
 * program's if the PTX has an instruction that came later. */
bool program_assemble(const Program *program, const char *architecture, int register_limit,
                      Assembly *assembly, Error *error);
const KernelResources *assembly_find(const Assembly *assembly, const char *symbol); /* or NULL */
void assembly_free(Assembly *assembly);

/* What nvdisasm prints about the program's assembly. It gives lines or live registers, but not both
 * in one listing. Start from {0}; release with disassembly_free. */
typedef struct {
    const Program *program;
    const char *ptx; /* the program's own */
    Text with_lines; /* each instruction under the line of `ptx` that it came from */
    Text with_live_registers;
    Error gap; /* why there are no listings; empty if there are */
    pthread_t thread;
    bool is_running;
} Disassembly;

/* It takes most of a second, so it works in the background until disassembly_wait. */
void disassembly_start(Disassembly *disassembly, const Program *program);
void disassembly_wait(Disassembly *disassembly); /* does nothing if none was started */
void disassembly_free(Disassembly *disassembly);

/* The innermost position in the user's code there, or 0. Takes some milliseconds, so ask only for
 * a finding. Safe to call from several threads. */
int program_host_line(const Program *program, const CallSite *site);

/* Whether the file defines this function under a C++ name, which a wrong parameter type causes.
 * If so, gives its line (or 0) and its parameters as the compiler saw them. */
bool program_find_overload(const Program *program, const char *name, int *line, Text *signature);

#endif
