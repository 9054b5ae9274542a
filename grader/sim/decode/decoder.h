/* decoder.h: what the steps of decoding one function share. */
#ifndef SIM_DECODE_DECODER_H
#define SIM_DECODE_DECODER_H
#include "sim/machine.h"

typedef struct {
    Sim *sim;
    const PtxModule *module;
    DecodedKernel *program;
    Routine *routine;
    const PtxFunction *function;
    const PtxInstruction *instruction; /* the one at hand */
    RowIndex *register_rows;
    RowIndex frame_rows[2];   /* that point at the local arrays' area: %SPL and %SP */
    RowIndex stage;           /* see matrix/steps.h; 0 until it is needed */
    uint32_t *constant_slots; /* a hash table of index + 1 */
    size_t constant_slot_count;
} Decoder;

/* operands.c. Those that return false have met an operand that does not fit. */
const PtxOperand *decoder_operand(const Decoder *decoder, unsigned index); /* NULL past the last */
const PtxTerm *decoder_terms(const Decoder *decoder, const PtxOperand *operand);
/* The operand's one term, or NULL unless it has that shape. */
const PtxTerm *decoder_term(const Decoder *decoder, unsigned index, PtxOperandShape shape);
RowIndex decoder_constant(Decoder *decoder, uint64_t value, PtxSpace space);
RowIndex decoder_scratch_rows(Decoder *decoder, unsigned count);
/* Its address in its own space, plus the term's offset. */
bool decoder_variable(Decoder *decoder, const PtxTerm *term, uint64_t *address, PtxSpace *space);
/* These add to the op's inputs or outputs. The term may be NULL, which does not fit. */
bool decoder_input(Decoder *decoder, Op *op, const PtxTerm *term, PtxType type);
bool decoder_output(Decoder *decoder, Op *op, const PtxTerm *term, PtxType type);
bool decoder_plain_input(Decoder *decoder, Op *op, unsigned index, PtxType type);
/* Reads the first operand, "d" or "d|p". Without p, the second output is the sink. */
bool decoder_output_pair(Decoder *decoder, Op *op, PtxType first, PtxType second);
/* An op for the instruction at hand that does nothing yet. */
Op decoder_blank_op(const Decoder *decoder);
void decoder_add_op(Decoder *decoder, const Op *op);
/* Adds an op that comes before the instruction's last one, or frees it if it was not decoded. */
bool decoder_add_step(Decoder *decoder, Op *step, bool is_decoded);

/* instructions.c: adds the ops of the instruction at hand. */
void decode_instruction(Decoder *decoder);
void op_free(Op *op);
/* accesses.c: ld, st, atom and red. */
bool decode_access(Decoder *decoder, Op *op);
/* Gives an op that has the form of one of those its Site, and the address as its first input. */
bool decode_site(Decoder *decoder, Op *op, const PtxTerm *address);
void decode_excuse_first_guesses(Routine *routine); /* once all its ops are decoded */

/* copies.c: cp.async, and the waits for its groups. */
bool decode_copy(Decoder *decoder, Op *op);

/* textures.c: tex, tld4, suld and sust. */
bool is_about_textures(const char *opcode);
bool decode_texture(Decoder *decoder, Op *op);

/* matrices.c: the instructions of tensor cores. */
bool is_about_matrices(const char *opcode);
bool decode_matrix(Decoder *decoder, Op *op);

/* mbarriers.c: every instruction that names a barrier in shared memory. */
bool is_about_mbarrier(const char *opcode);
bool decode_mbarrier(Decoder *decoder, Op *op);

/* blocks.c: cuts the ops into ranked blocks. A branch's `detail` is the op that it goes to. */
void blocks_cut(Routine *routine);
/* ranks.c: orders the blocks and their edges so that lanes that have parted meet again. */
void blocks_rank(Routine *routine);
/* blocks.c: moves the ops that `is_live` leaves out to where they are counted but not run. */
void blocks_finish(Routine *routine, const bool *is_live);

/* program.c: the rows of a .param variable of a call or a function. */
RowSpan program_parameter_rows(const Decoder *decoder, uint32_t variable);

#endif
