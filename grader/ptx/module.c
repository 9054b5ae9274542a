/* module.c: answers questions about a parsed module. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/parser.h"

enum { MOST_PARAMETER_BYTES = 32768 };

typedef struct {
    const PtxModule *module;
    bool *is_listed, has_listed_pointers;
    uint32_t *list;
    size_t count;
} Reach;

static void reach(Reach *search, uint32_t function)
{
    if (!search->is_listed[function])
        search->list[search->count++] = function;
    search->is_listed[function] = true;
}

/* A call through a pointer can reach any function whose address is taken. */
static void reach_callees(Reach *search, const PtxFunction *function, const PtxInstruction *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const PtxOperand *operand = &function->operands[call->first_operand + i];
        if (operand->shape != PTX_OPERAND_PLAIN)
            continue;
        const PtxTerm *term = &function->terms[operand->first_term];
        if (term->kind == PTX_TERM_FUNCTION)
            reach(search, term->index);
        if (term->kind != PTX_TERM_REGISTER || search->has_listed_pointers)
            continue;
        search->has_listed_pointers = true;
        for (uint32_t other = 0; other < search->module->function_count; other++)
            if (search->module->functions[other].address_is_taken)
                reach(search, other);
    }
}

uint32_t *ptx_reachable(const PtxModule *module, uint32_t root, size_t *count)
{
    Reach search = {.module = module,
                    .is_listed = memory_zeroed(module->function_count, sizeof(bool)),
                    .list = memory_zeroed(module->function_count, sizeof(uint32_t))};
    reach(&search, root);
    for (size_t next = 0; next < search.count; next++) {
        const PtxFunction *function = &module->functions[search.list[next]];
        for (size_t i = 0; i < function->instruction_count; i++)
            if (text_starts_with(function->instructions[i].opcode, "call"))
                reach_callees(&search, function, &function->instructions[i]);
    }
    free(search.is_listed);
    *count = search.count;
    return search.list;
}

static bool can_print(const PtxModule *module, uint32_t root)
{
    size_t count;
    uint32_t *reached = ptx_reachable(module, root, &count);
    bool prints = false;
    for (size_t i = 0; i < count; i++) {
        const char *name = module->functions[reached[i]].name;
        prints |= strcmp(name, "vprintf") == 0 || strcmp(name, "__assertfail") == 0;
    }
    free(reached);
    return prints;
}

static bool add_kernel(PtxModule *module, uint32_t index, Error *error)
{
    const PtxFunction *function = &module->functions[index];
    PtxParameter *parameters = memory_zeroed(function->parameter_count, sizeof *parameters);
    module->kernel_functions[module->kernel_count] = index;
    PtxKernel *kernel = APPEND(module->kernels, module->kernel_count);
    *kernel = (PtxKernel){.name = function->name,
                          .line = function->line,
                          .parameters = parameters,
                          .parameter_count = function->parameter_count,
                          .bounds = function->bounds,
                          .prints = can_print(module, index)};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const PtxVariable *variable = &module->variables[function->first_variable + i];
        uint32_t offset =
            (kernel->parameter_bytes + variable->alignment - 1) & -variable->alignment;
        if (offset + variable->bytes > MOST_PARAMETER_BYTES)
            return FAIL(error, "the parameters of kernel %s take more than %d bytes", kernel->name,
                        MOST_PARAMETER_BYTES);
        parameters[i] = (PtxParameter){offset, (uint32_t)variable->bytes};
        kernel->parameter_bytes = offset + parameters[i].bytes;
    }
    return true;
}

bool module_list_kernels_and_symbols(PtxModule *module, Error *error)
{
    module->kernel_functions = memory_zeroed(module->function_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < module->function_count; i++) {
        const PtxFunction *function = &module->functions[i];
        if (function->is_kernel && function->is_defined && !add_kernel(module, i, error))
            return false;
    }
    for (size_t i = 0; i < module->variable_count; i++) {
        const PtxVariable *variable = &module->variables[i];
        if (variable->space == PTX_GLOBAL || variable->space == PTX_CONST)
            *APPEND(module->symbols, module->symbol_count) =
                (PtxSymbol){variable->name, variable->bytes, variable->space == PTX_CONST};
    }
    return true;
}

const PtxKernel *ptx_kernels(const PtxModule *module, size_t *count)
{
    *count = module->kernel_count;
    return module->kernels;
}

const PtxKernel *ptx_find_kernel(const PtxModule *module, const char *name)
{
    for (size_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, name) == 0)
            return &module->kernels[i];
    return NULL;
}

const PtxSymbol *ptx_symbols(const PtxModule *module, size_t *count)
{
    *count = module->symbol_count;
    return module->symbols;
}

static int compare_with_line(const void *line, const void *instruction)
{
    return *(const int *)line - ((const PtxInstruction *)instruction)->text_line;
}

void ptx_note_shared_access(PtxModule *module, int text_line, bool is_store, uint8_t bytes)
{
    PtxInstruction *found = NULL;
    for (size_t i = 0; !found && i < module->function_count; i++)
        if (module->functions[i].instruction_count)
            found =
                bsearch(&text_line, module->functions[i].instructions,
                        module->functions[i].instruction_count, sizeof *found, compare_with_line);
    if (!found || !text_starts_with(found->opcode, is_store ? "st." : "ld."))
        return;
    found->machine.count++;
    found->machine.bytes += bytes;
    if (bytes > found->machine.widest)
        found->machine.widest = bytes;
}

void ptx_free(PtxModule *module)
{
    if (!module)
        return;
    for (size_t i = 0; i < module->function_count; i++) {
        free(module->functions[i].registers);
        free(module->functions[i].instructions);
        free(module->functions[i].operands);
        free(module->functions[i].terms);
    }
    for (size_t i = 0; i < module->variable_count; i++) {
        text_free(&module->variables[i].initial);
        free(module->variables[i].relocations);
    }
    for (size_t i = 0; i < module->kernel_count; i++)
        free((void *)module->kernels[i].parameters);
    for (size_t i = 0; i < module->string_count; i++)
        free(module->strings[i]);
    free(module->functions);
    free(module->variables);
    free(module->kernels);
    free(module->kernel_functions);
    free(module->symbols);
    free(module->strings);
    free(module);
}
