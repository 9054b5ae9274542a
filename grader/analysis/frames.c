/* Every line that touches an array in local memory has local traffic, but only some are the cause:
 *
 *     int tally[10] = {};     st.local [%rd1+8], 0       %rd1 is the frame plus a constant
 *     tally[d]++;             ld.local %r3, [%rd9]       %rd9 is %rd1 plus 4 * d: the cause
 *
 * So a register is "fixed" if all that is ever put into it is the frame's address plus a constant,
 * and the cause is an access through any other register. */
#include "analysis/frames.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/module.h"

typedef enum { USE_FIXED, USE_INDEXED, USE_BY_LIBRARY } FrameUse; /* a line has its highest */

typedef enum { UNSET, FIXED, VARYING } RegisterState;

static const PtxTerm *first_term(const PtxFunction *function, const PtxInstruction *instruction,
                                 uint32_t operand)
{
    static const PtxTerm absent = {0};
    if (operand >= instruction->operand_count)
        return &absent;
    const PtxOperand *found = &function->operands[instruction->first_operand + operand];
    return found->term_count ? &function->terms[found->first_term] : &absent;
}

static bool is_fixed(const PtxTerm *term, const RegisterState *states)
{
    return term->kind != PTX_TERM_REGISTER || states[term->index] == FIXED;
}

static RegisterState *find_fixed_registers(const PtxFunction *function)
{
    RegisterState *states = memory_zeroed(function->register_count + 1, sizeof *states);
    for (size_t i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->instructions[i];
        const PtxTerm *result = first_term(function, instruction, 0);
        if (result->kind != PTX_TERM_REGISTER ||
            function->operands[instruction->first_operand].shape != PTX_OPERAND_PLAIN)
            continue;
        bool stays_fixed = (text_starts_with(instruction->opcode, "mov.") ||
                            text_starts_with(instruction->opcode, "cvta.") ||
                            text_starts_with(instruction->opcode, "add.")) &&
                           is_fixed(first_term(function, instruction, 1), states) &&
                           is_fixed(first_term(function, instruction, 2), states);
        states[result->index] = stays_fixed && states[result->index] == UNSET ? FIXED : VARYING;
    }
    return states;
}

/* printf takes its arguments in the frame, and sinf and its like reduce a huge angle there. */
static bool is_librarys(const PtxModule *module, const PtxTerm *term)
{
    const char *name = term->kind == PTX_TERM_FUNCTION   ? module->functions[term->index].name
                       : term->kind == PTX_TERM_VARIABLE ? module->variables[term->index].name
                                                         : "";
    return strcmp(name, "vprintf") == 0 || text_starts_with(name, "__cudart_") ||
           text_starts_with(name, "__internal_");
}

static FrameUse use_by(const PtxModule *module, const PtxFunction *function,
                       const PtxInstruction *instruction, const RegisterState *states)
{
    FrameUse use = USE_FIXED;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const PtxTerm *term = first_term(function, instruction, i);
        if (is_librarys(module, term))
            return USE_BY_LIBRARY;
        if (function->operands[instruction->first_operand + i].shape == PTX_OPERAND_ADDRESS &&
            strstr(instruction->opcode, ".local") && !is_fixed(term, states) &&
            instruction->has_own_line) /* not the loop that the compiler makes to clear an array */
            use = USE_INDEXED;
    }
    return use;
}

static FrameUse use_on_line(const PtxModule *module, Position line)
{
    FrameUse highest = USE_FIXED;
    for (size_t i = 0; i < module->function_count; i++) {
        const PtxFunction *function = &module->functions[i];
        RegisterState *states = NULL;
        for (size_t k = 0; k < function->instruction_count; k++) {
            if (function->instructions[k].line != line)
                continue;
            states = states ? states : find_fixed_registers(function);
            FrameUse use = use_by(module, function, &function->instructions[k], states);
            highest = use > highest ? use : highest;
        }
        free(states);
    }
    return highest;
}

Position frames_blame(const PtxModule *module, const LineTable *lines)
{
    Position busiest[USE_BY_LIBRARY + 1] = {0};
    uint64_t most[USE_BY_LIBRARY + 1] = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const LineTraffic *line = &lines->items[i];
        uint64_t requests = line->traffic.access[ACCESS_LOCAL_LOAD].requests +
                            line->traffic.access[ACCESS_LOCAL_STORE].requests;
        if (!requests || !line->line)
            continue;
        FrameUse use = use_on_line(module, line->line);
        if (requests > most[use]) {
            most[use] = requests;
            busiest[use] = line->line;
        }
    }
    return busiest[USE_INDEXED] ? busiest[USE_INDEXED] : busiest[USE_FIXED];
}

static bool is_used_after(const PtxFunction *function, uint32_t reg, size_t from)
{
    for (size_t i = from; i < function->instruction_count; i++) {
        for (uint32_t k = 1; k < function->instructions[i].operand_count; k++) {
            const PtxTerm *term = first_term(function, &function->instructions[i], k);
            if (term->kind == PTX_TERM_REGISTER && term->index == reg)
                return true;
        }
    }
    return false;
}

/* The instruction after the first loop's end; or the last, if there is no loop. */
static size_t end_of_first_loop(const PtxFunction *function)
{
    size_t at = 0;
    for (; at < function->instruction_count; at++) {
        const PtxTerm *target = first_term(function, &function->instructions[at], 0);
        if (target->kind == PTX_TERM_LABEL && target->index <= at)
            break;
    }
    return at;
}

Position frames_unsigned_offsets(const PtxModule *module, const PtxKernel *kernel, int *count)
{
    enum { MOST_INSTRUCTIONS = 20000 };
    const PtxFunction *function =
        &module->functions[module->kernel_functions[kernel - module->kernels]];
    size_t end = function->instruction_count < MOST_INSTRUCTIONS ? end_of_first_loop(function) : 0;
    Position line = 0;
    *count = 0;
    for (size_t i = 0; i + 1 < end; i++) { /* the next instruction makes an address of it */
        const PtxInstruction *widening = &function->instructions[i];
        if ((strcmp(widening->opcode, "mul.wide.u32") == 0 ||
             strcmp(widening->opcode, "cvt.u64.u32") == 0) &&
            (is_used_after(function, first_term(function, widening, 0)->index, end) ||
             is_used_after(function, first_term(function, widening + 1, 0)->index, end))) {
            line = widening->line;
            ++*count;
        }
    }
    return line;
}
