/* contraction.c: which products ptxas fuses into their sums, as read from its machine code.
 *
 * It fuses a product that nothing but sums use, directly or through neg and mov, all of them before
 * the next branch. Where a sum has two such, it takes one with no other use, or else the first. */
#include <stdlib.h>

#include "base/memory.h"
#include "sim/arithmetic/arithmetic.h"
#include "sim/arithmetic/rules.h"

typedef struct {
    const Op *op;
    size_t stretch;
    size_t sums, unexplained_reads; /* of the rows that hold it, anywhere in the routine */
} Product;

/* A value that is a product, or its negative. */
typedef struct {
    Product *product; /* NULL: it is neither */
    bool is_negated;
} Term;

typedef struct {
    size_t reads;
    const Op *writer; /* the latest */
    Term term;
} RowFacts;

typedef struct {
    Product product;
    Term terms[2]; /* of a sum */
} OpFacts;

typedef struct {
    RowFacts *rows;
    size_t stretch; /* counts the runs of ops without a branch */
} Survey;

/* An atomic add has a sum's form too, but memory does the adding. */
static bool may_contract(const Op *op)
{
    return op->evaluate && !op->site && type_is_float(op->form.type) &&
           op->form.rounding == ROUND_UNSAID;
}

/* ptxas expands these into code with a branch to a slow path. */
static bool hides_branch(const Form *form)
{
    return form->rounding != ROUND_UNSAID &&
           (form->mnemonic == DO_div || form->mnemonic == DO_rcp || form->mnemonic == DO_sqrt);
}

static Term term_in(const Survey *survey, RowIndex row)
{
    Term term = survey->rows[row].term;
    return term.product && term.product->stretch == survey->stretch ? term : (Term){0};
}

static bool can_fuse(const Survey *survey, const Op *product, const Op *sum)
{
    for (int i = 0; i < 2; i++) {
        const Op *writer = survey->rows[product->in[i]].writer;
        if (writer && writer >= product)
            return false;
    }
    return product->form.type == sum->form.type && sum->in[0] != sum->in[1] &&
           HAS(&product->form, ftz) == HAS(&sum->form, ftz);
}

static void note_sum(const Survey *survey, const Op *op, OpFacts *facts)
{
    for (int i = 0; i < 2; i++) {
        Term term = term_in(survey, op->in[i]);
        if (!term.product || !can_fuse(survey, term.product->op, op))
            continue;
        term.product->sums++;
        term.product->unexplained_reads--;
        facts->terms[i] = term;
    }
}

static Term result_of(const Survey *survey, const Op *op, OpFacts *facts)
{
    Mnemonic mnemonic = op->form.mnemonic;
    if (op->is_guarded || !op->evaluate || !survey->rows[op->out[0]].reads)
        return (Term){0};
    if (mnemonic == DO_mul && may_contract(op) && !HAS(&op->form, sat)) {
        facts->product = (Product){op, survey->stretch, 0, 0};
        return (Term){&facts->product, false};
    }
    Term term = term_in(survey, op->in[0]);
    if (!term.product || (mnemonic != DO_neg && mnemonic != DO_mov))
        return (Term){0};
    PtxType type = term.product->op->form.type;
    if (mnemonic == DO_neg ? op->form.type != type : type_bytes(op->form.type) != type_bytes(type))
        return (Term){0};
    term.product->unexplained_reads--;
    return (Term){term.product, term.is_negated != (mnemonic == DO_neg)};
}

static void note_op(Survey *survey, const Op *op, OpFacts *facts)
{
    if (may_contract(op) && (op->form.mnemonic == DO_add || op->form.mnemonic == DO_sub))
        note_sum(survey, op, facts);
    Term result = result_of(survey, op, facts);
    for (unsigned i = 0; i < op->output_count; i++) {
        RowFacts *row = &survey->rows[op->out[i]];
        row->writer = op;
        row->term = i == 0 ? result : (Term){0};
    }
    if (result.product)
        result.product->unexplained_reads += survey->rows[op->out[0]].reads;
    survey->stretch += hides_branch(&op->form);
}

static int eagerness(Term term)
{
    return !term.product || term.product->unexplained_reads ? 0 : term.product->sums > 1 ? 1 : 2;
}

static void fuse(Op *sum, const Term terms[2])
{
    bool is_second = eagerness(terms[1]) > eagerness(terms[0]);
    bool subtracts = sum->form.mnemonic == DO_sub;
    Term term = terms[is_second];
    if (!eagerness(term))
        return;
    sum->in[2] = sum->in[!is_second];
    sum->in[0] = term.product->op->in[0];
    sum->in[1] = term.product->op->in[1];
    sum->negated_inputs =
        (uint8_t)((term.is_negated != (subtracts && is_second)) | (subtracts && !is_second) << 2);
    sum->form.mnemonic = DO_fma;
    arithmetic_bind(sum);
}

void arithmetic_contract(Routine *routine)
{
    Survey survey = {memory_zeroed(routine->row_count, sizeof(RowFacts)), 0};
    OpFacts *facts = memory_zeroed(routine->op_count, sizeof *facts);
    for (size_t i = 0; i < routine->op_count; i++)
        for (unsigned input = 0; input < routine->ops[i].input_count; input++)
            survey.rows[routine->ops[i].in[input]].reads++;
    for (size_t i = 0; i < routine->block_count; i++, survey.stretch++)
        for (const Op *op = routine->blocks[i].first; op < routine->blocks[i].end; op++)
            note_op(&survey, op, &facts[op - routine->ops]);
    for (size_t i = 0; i < routine->op_count; i++)
        fuse(&routine->ops[i], facts[i].terms);
    free(facts);
    free(survey.rows);
}
