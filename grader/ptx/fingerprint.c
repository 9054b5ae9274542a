/* fingerprint.c: a hash that is equal for modules that differ only in names and layout. */
#include "base/random.h"
#include "ptx/module.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    Random scrambler = {hash * 31 + value};
    return random_next(&scrambler);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = mix(hash, (uint8_t)*text);
    return hash;
}

/* Registers are numbered by first use and labels by place, so neither carries a name. */
static uint64_t mix_term(uint64_t hash, const PtxModule *module, const PtxTerm *term)
{
    hash = mix_text(mix(mix(mix(hash, term->kind), term->negated), term->value), term->text);
    if (term->kind == PTX_TERM_FUNCTION)
        return mix(hash, module->functions[term->index].instruction_count);
    if (term->kind != PTX_TERM_VARIABLE)
        return mix(hash, term->index);
    const PtxVariable *variable = &module->variables[term->index];
    if (variable->function != PTX_NONE)
        hash = mix(hash, term->index - module->functions[variable->function].first_variable);
    /* The size of a string is left out: those of assert spell the names of file and function. */
    return mix(mix(hash, variable->space), variable->space == PTX_GLOBAL ? 0 : variable->bytes);
}

static uint64_t hash_function(const PtxModule *module, const PtxFunction *function)
{
    uint64_t hash = mix(function->is_kernel, function->bounds.max_threads);
    for (size_t i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->instructions[i];
        hash = mix_term(mix_text(hash, instruction->opcode), module, &instruction->guard);
    }
    for (size_t i = 0; i < function->term_count; i++)
        hash = mix_term(hash, module, &function->terms[i]);
    return hash;
}

uint64_t ptx_fingerprint(const PtxModule *module)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i].is_defined)
            sum += hash_function(module, &module->functions[i]);
    return sum;
}
