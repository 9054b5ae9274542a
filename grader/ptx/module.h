/* module.h: a parsed module, for those who execute or analyse its code.
 *
 * Names are resolved and every index is in range, but opcodes and the shape of their operands are
 * as the text had them: whoever gives them a meaning checks them. */
#ifndef PTX_MODULE_H
#define PTX_MODULE_H
#include "ptx/ptx.h"
#include "ptx/types.h"

#define PTX_NONE UINT32_MAX

typedef enum {
    PTX_TERM_ABSENT,   /* also the sink, `_` */
    PTX_TERM_REGISTER, /* index: in the function's registers */
    PTX_TERM_INTEGER,
    PTX_TERM_F32, /* value: the bits */
    PTX_TERM_F64,
    PTX_TERM_VARIABLE, /* index: in the module's variables */
    PTX_TERM_FUNCTION, /* index: in the module's functions */
    PTX_TERM_LABEL,    /* index: of the instruction that follows it, or one past the last */
    PTX_TERM_NAME,     /* declared nowhere, such as %tid.x */
} PtxTermKind;

typedef struct {
    PtxTermKind kind;
    bool negated; /* !%p */
    uint32_t index;
    uint64_t value;   /* a constant, or the offset added to a register or variable */
    const char *text; /* a NAME, or what follows a register's dot ("b0"); else NULL */
} PtxTerm;

typedef enum {
    PTX_OPERAND_PLAIN,   /* a */
    PTX_OPERAND_ADDRESS, /* [a+4] */
    PTX_OPERAND_VECTOR,  /* {a, b} */
    PTX_OPERAND_PAIR,    /* a|b */
    PTX_OPERAND_LIST,    /* (a, b) */
    PTX_OPERAND_PLACE,   /* [a, {b, c}]: a texture or a surface, and coordinates */
} PtxOperandShape;

typedef struct {
    PtxOperandShape shape;
    uint32_t first_term, term_count; /* in the function's terms; only a LIST can be empty */
} PtxOperand;

/* The shared loads or stores that ptxas made of an instruction. One that stands for several
 * instructions is listed under any one of them. */
typedef struct {
    uint32_t count, bytes; /* of all together; 0 unless the machine code has been read */
    uint8_t widest;
} PtxMachineAccesses;

typedef struct {
    const char *opcode; /* with its modifiers: "ld.global.f32" */
    Position line;      /* 0 if unknown */
    int text_line;      /* in the PTX itself, from 1 */
    bool has_own_line;  /* false for code that the compiler made up, or merged from several lines */
    bool is_opaque;     /* its operands have a syntax that we do not read, and are left out */
    bool is_groups_own; /* part of how cooperative groups pass values between a tile's warps */
    bool forbids_unrolling; /* it follows a .pragma "nounroll" */
    PtxMachineAccesses machine;
    PtxTerm guard;
    uint32_t first_operand, operand_count; /* in the function's operands */
} PtxInstruction;

/* Bytes of an initial value that hold the address of a variable or function, or part of it. */
typedef struct {
    uint64_t offset;
    uint8_t bytes, shift_bits;
    PtxTerm target;
} PtxRelocation;

typedef struct {
    const char *name;
    PtxSpace space;
    uint32_t function; /* that declares it; PTX_NONE at module scope */
    uint32_t alignment;
    uint64_t bytes;
    bool is_extern;
    /* Of a shared array, if ptx_read_shared_shapes found its declaration; else 0. */
    uint32_t element_bytes;
    uint32_t columns; /* the elements in a row, if it has two dimensions */
    Text initial;     /* the first bytes; the rest are zero */
    PtxRelocation *relocations;
    size_t relocation_count;
} PtxVariable;

typedef struct {
    const char *name;
    Position line;
    bool is_kernel, is_defined, address_is_taken;
    PtxBounds bounds;
    /* Its results, then its parameters, then what its body declares, are consecutive variables. */
    uint32_t first_variable, result_count, parameter_count, variable_count;
    PtxType *registers; /* only those that the code uses, in order of first use */
    PtxInstruction *instructions;
    PtxOperand *operands;
    PtxTerm *terms;
    size_t register_count, instruction_count, operand_count, term_count;
} PtxFunction;

struct PtxModule {
    PtxFunction *functions;
    PtxVariable *variables; /* in order of declaration */
    PtxKernel *kernels;
    uint32_t *kernel_functions; /* for each kernel, its index in `functions` */
    PtxSymbol *symbols;
    char **strings; /* owns every name */
    size_t function_count, variable_count, kernel_count, symbol_count, string_count;
};

/* Lists the functions that `root` can call, directly or not, with itself first. The caller frees
 * the list. */
uint32_t *ptx_reachable(const PtxModule *module, uint32_t root, size_t *count);

#endif
