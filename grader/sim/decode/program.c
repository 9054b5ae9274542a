/* program.c: lays out a kernel's variables and frames, and takes each function through decoding. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/arithmetic/arithmetic.h"
#include "sim/decode/decode.h"
#include "sim/decode/decoder.h"
#include "sim/decode/sources.h"

/* Far above what a card allows; what is larger stays out of bounds. */
enum { MOST_AREA_BYTES = 1 << 22 };

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static bool *find_used_variables(const PtxModule *module, const DecodedKernel *program)
{
    bool *is_used = memory_zeroed(module->variable_count, sizeof *is_used);
    for (size_t i = 0; i < program->routine_count; i++) {
        const PtxFunction *function = program->routines[i].function;
        for (size_t k = 0; k < function->term_count; k++)
            if (function->terms[k].kind == PTX_TERM_VARIABLE)
                is_used[function->terms[k].index] = true;
    }
    return is_used;
}

/* Returns its address. When windows run out, the last variables share one. */
static uint32_t add_window(DecodedKernel *program, const PtxVariable *variable, uint64_t offset)
{
    bool is_new = !variable || program->window_count < MOST_WINDOWS - 1;
    Window *window = is_new ? APPEND(program->windows, program->window_count)
                            : &program->windows[program->window_count - 1];
    uint32_t start = ((uint32_t)program->window_count << WINDOW_SHIFT) + SHARED_BIAS +
                     (uint32_t)(offset % SHARED_BIAS);
    if (is_new)
        *window = (Window){start, start, variable};
    window->end = start + (variable ? (uint32_t)variable->bytes : 0);
    return start;
}

/* As ptxas does: in order of declaration, and then all extern arrays in one place. */
static void lay_out_shared(const PtxModule *module, DecodedKernel *program)
{
    bool *is_used = find_used_variables(module, program);
    uint64_t end = 0, extern_alignment = 16;
    for (size_t i = 0; i < module->variable_count; i++) {
        const PtxVariable *variable = &module->variables[i];
        if (!is_used[i] || variable->space != PTX_SHARED)
            continue;
        if (variable->is_extern) {
            program->only_extern_array = program->extern_array_count++ ? NULL : variable;
            extern_alignment = round_up(extern_alignment, variable->alignment);
            continue;
        }
        uint64_t offset = round_up(end, variable->alignment);
        program->addresses[i] = add_window(program, variable, offset);
        end = offset + variable->bytes;
    }
    program->static_shared_bytes = end;
    uint32_t dynamic = add_window(program, NULL, round_up(end, extern_alignment));
    for (size_t i = 0; i < module->variable_count; i++)
        if (module->variables[i].space == PTX_SHARED && module->variables[i].is_extern)
            program->addresses[i] = dynamic;
    free(is_used);
}

static int lowest_first(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static void list_lines(DecodedKernel *program)
{
    int *lines = NULL;
    size_t count = 0;
    *APPEND(lines, count) = 0;
    for (size_t i = 0; i < program->routine_count; i++) {
        const PtxFunction *function = program->routines[i].function;
        for (size_t k = 0; k < function->instruction_count; k++)
            *APPEND(lines, count) = function->instructions[k].line;
    }
    qsort(lines, count, sizeof *lines, lowest_first);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || lines[i] != lines[i - 1])
            APPEND(program->lines.items, program->lines.count)->line = lines[i];
    free(lines);
}

static void lay_out_area(Decoder *decoder, unsigned area, PtxSpace space)
{
    const PtxFunction *function = decoder->function;
    Routine *routine = decoder->routine;
    uint64_t end = 0;
    for (uint32_t i = function->is_kernel ? function->parameter_count : 0;
         i < function->variable_count; i++) {
        const PtxVariable *variable = &decoder->module->variables[function->first_variable + i];
        uint64_t offset = round_up(round_up(end, 4), variable->alignment);
        if (variable->space != space || offset + variable->bytes > MOST_AREA_BYTES)
            continue;
        decoder->program->addresses[function->first_variable + i] =
            LOCAL_START + ((uint64_t)area << 32) + LOCAL_BIAS + offset;
        end = offset + variable->bytes;
    }
    routine->area_row[area] = (RowIndex)routine->row_count;
    routine->area_bytes[area] = (uint32_t)end;
    routine->row_count += round_up(end, 4) / 4;
}

RowSpan program_parameter_rows(const Decoder *decoder, uint32_t variable)
{
    uint64_t address = decoder->program->addresses[variable];
    if (!address)
        return (RowSpan){ZERO_ROW, 0};
    return (RowSpan){decoder->routine->area_row[AREA_PARAMETERS] +
                         (RowIndex)local_offset(address) / 4,
                     (uint32_t)round_up(decoder->module->variables[variable].bytes, 4) / 4};
}

static void lay_out_frame(Decoder *decoder)
{
    const PtxFunction *function = decoder->function;
    Routine *routine = decoder->routine;
    routine->row_count = FIXED_ROWS;
    for (size_t i = 0; i < function->register_count; i++) {
        decoder->register_rows[i] = (RowIndex)routine->row_count;
        routine->row_count += type_bytes(function->registers[i]) > 4 ? 2 : 1;
    }
    lay_out_area(decoder, AREA_LOCALS, PTX_LOCAL);
    lay_out_area(decoder, AREA_PARAMETERS, PTX_PARAM);
    uint32_t count = function->is_kernel ? 0 : function->result_count + function->parameter_count;
    routine->spans = memory_zeroed(count, sizeof *routine->spans);
    for (uint32_t i = 0; i < count; i++)
        routine->spans[i] = program_parameter_rows(decoder, function->first_variable + i);
}

static void decode_ops(Decoder *decoder)
{
    static const PtxInstruction final_return = {.opcode = "ret"};
    const PtxFunction *function = decoder->function;
    Routine *routine = decoder->routine;
    uint32_t *first_op = memory_zeroed(function->instruction_count + 1, sizeof *first_op);
    for (size_t i = 0; i <= function->instruction_count; i++) {
        first_op[i] = (uint32_t)routine->op_count;
        decoder->instruction =
            i < function->instruction_count ? &function->instructions[i] : &final_return;
        decode_instruction(decoder);
    }
    routine->ops[routine->op_count - 1].is_instruction = false;
    for (Op *op = routine->ops; op < routine->ops + routine->op_count; op++)
        if (op->flow == FLOW_BRANCH)
            op->detail = first_op[op->detail];
    free(first_op);
}

static void decode_routine(Sim *sim, DecodedKernel *program, Routine *routine)
{
    const PtxFunction *function = routine->function;
    Decoder decoder = {.sim = sim,
                       .module = sim->options.module,
                       .program = program,
                       .routine = routine,
                       .function = function,
                       .register_rows = memory_zeroed(function->register_count, sizeof(RowIndex)),
                       .constant_slot_count = function->term_count + 1};
    decoder.constant_slots = memory_zeroed(decoder.constant_slot_count, sizeof(uint32_t));
    lay_out_frame(&decoder);
    decode_ops(&decoder);
    free(decoder.register_rows);
    free(decoder.constant_slots);

    decode_excuse_first_guesses(routine);
    blocks_cut(routine);
    blocks_rank(routine);
    arithmetic_contract(routine);
    Sources sources = sources_find(routine);
    sources_mark_sites(&sources);
    sources_mark_updates(&sources);
    if (program->extern_array_count > 1)
        sources_mark_extern_arrays(&sources);
    sources_note_writes(&sources, program);
    fusion_apply(&sources);
    blocks_finish(routine, sources.is_live);
    sources_free(&sources);
    for (size_t i = 0; i < routine->block_count; i++)
        routine->blocks[i].number = program->block_count++;
    for (size_t i = 0; i < routine->op_count; i++)
        if (routine->ops[i].site)
            routine->ops[i].site->number = program->site_count++;
}

static DecodedKernel *list_routines(const PtxModule *module, size_t kernel)
{
    size_t count;
    uint32_t *reached = ptx_reachable(module, module->kernel_functions[kernel], &count);
    DecodedKernel *program = memory_zeroed(1, sizeof *program);
    program->kernel = &module->kernels[kernel];
    program->routines = memory_zeroed(count, sizeof *program->routines);
    program->by_index = memory_zeroed(module->function_count, sizeof(Routine *));
    for (size_t i = 0; i < count; i++) {
        const PtxFunction *function = &module->functions[reached[i]];
        if (!function->is_defined || (i > 0 && function->is_kernel))
            continue;
        Routine *routine = &program->routines[program->routine_count++];
        routine->function = function;
        program->by_index[reached[i]] = i > 0 ? routine : NULL;
    }
    free(reached);
    return program;
}

static bool asks_for_grid_workspace(const DecodedKernel *program)
{
    for (size_t i = 0; i < program->routine_count; i++) {
        const PtxFunction *function = program->routines[i].function;
        for (size_t k = 0; k < function->term_count; k++)
            if (function->terms[k].kind == PTX_TERM_NAME &&
                text_starts_with(function->terms[k].text, "%envreg"))
                return true;
    }
    return false;
}

static uint64_t bytes_to_decode(const PtxModule *module, const DecodedKernel *program)
{
    uint64_t bytes = (module->function_count + module->variable_count) * sizeof(uint64_t);
    for (size_t i = 0; i < program->routine_count; i++)
        bytes += (program->routines[i].function->instruction_count + 1) *
                 (2 * sizeof(Op) + sizeof(Site) + sizeof(Block) + sizeof(LineTraffic));
    return bytes;
}

DecodedKernel *program_of(Sim *sim, const PtxKernel *kernel)
{
    const PtxModule *module = sim->options.module;
    DecodedKernel **slot = &sim->programs[kernel - module->kernels];
    if (!*slot)
        *slot = list_routines(module, (size_t)(kernel - module->kernels));
    DecodedKernel *program = *slot;
    if (program->addresses)
        return program;
    sim_reserve(sim, bytes_to_decode(module, program));
    program->addresses =
        memory_copy(sim->variable_addresses, module->variable_count * sizeof(uint64_t));
    lay_out_shared(module, program);
    list_lines(program);
    program->uses_grid_workspace = asks_for_grid_workspace(program);
    for (size_t i = 0; i < program->routine_count; i++)
        decode_routine(sim, program, &program->routines[i]);
    return program;
}

void program_discard(DecodedKernel *program)
{
    if (!program)
        return;
    for (size_t i = 0; i < program->routine_count; i++) {
        Routine *routine = &program->routines[i];
        for (size_t k = 0; k < routine->op_count; k++)
            op_free(&routine->ops[k]);
        free(routine->ops);
        free(routine->blocks);
        free(routine->constants);
        free(routine->spans);
        free(routine->array_starts);
    }
    free(program->routines);
    free(program->by_index);
    free(program->addresses);
    free(program->windows);
    free(program->lines.items);
    free(program->writes.parameters);
    free(program->plain_accesses.parameters);
    free(program);
}
