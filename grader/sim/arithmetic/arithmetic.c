#include "sim/arithmetic/arithmetic.h"

#include "base/memory.h"
#include "sim/arithmetic/fast.h"
#include "sim/arithmetic/general.h"

static bool fits(const Rule *rule, const Form *form)
{
    return rule->mnemonic == form->mnemonic && type_is_in(form->type, rule->types) &&
           (form->source_type ? type_is_in(form->source_type, rule->source_types)
                              : !rule->source_types) &&
           (form->modifiers & ~rule->allowed) == rule->required;
}

static const Rule *rule_for(const Form *form)
{
    static const Rule *const lists[] = {bit_rules,        integer_rules,    float_rules,
                                        comparison_rules, conversion_rules, packed_rules};
    if (form->elements != 1 || form->space != PTX_GENERIC)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Rule *rule = lists[i]; rule->mnemonic != DO_UNKNOWN; rule++)
            if (fits(rule, form))
                return rule;
    return NULL;
}

static PtxType twice_as_wide(PtxType type)
{
    if (type_bytes(type) == 2)
        return type_is_signed(type) ? PTX_S32 : PTX_U32;
    return type_is_signed(type) ? PTX_S64 : PTX_U64;
}

static PtxType operand_type(const Form *form, char letter)
{
    switch (letter) {
    case 't': return form->type;
    case 's': return form->source_type;
    case 'w': return twice_as_wide(form->type);
    case 'u': return PTX_U32;
    default: return PTX_PRED;
    }
}

static Signature signature_by(const Rule *rule, const Form *form)
{
    Signature signature = {.reads_carry = form_reads_carry(form), .writes_carry = HAS(form, cc)};
    const char *letter = rule->operands;
    for (; *letter != '='; letter++)
        signature.outputs[signature.output_count++] = operand_type(form, *letter);
    while (*++letter)
        if (*letter != 'c' || form->modifiers & (MOD(and) | MOD(or) | MOD(xor)))
            signature.inputs[signature.input_count++] = operand_type(form, *letter);
    return signature;
}

bool arithmetic_signature(const Form *form, Signature *signature)
{
    const Rule *rule = rule_for(form);
    if (rule)
        *signature = signature_by(rule, form);
    return rule != NULL;
}

static Handler fast_handler(Op *op)
{
    const Form *form = &op->form;
    /* Only the general handler fills a 64-bit register with a narrower result. */
    if ((op->wide_outputs & 1) != (type_bytes(op->output_types[0]) == 8))
        return NULL;
    switch (form->mnemonic) {
    case DO_mov: return arithmetic_move(form->type);
    case DO_setp: return fast_comparison(op);
    case DO_selp: return fast_selection(form);
    case DO_cvt: break;
    default:
        if (!type_is_float(form->type))
            return form->type == PTX_PRED ? fast_predicate_logic(form) : fast_integer(form);
    }
    if (form->type == PTX_F16 || form->type == PTX_F16X2 || form->source_type == PTX_F16)
        return fast_half(form);
    if (form->type == PTX_F64 || form->source_type == PTX_F64)
        return fast_double(form);
    if (form->mnemonic == DO_cvt)
        return fast_conversion(form);
    return form->type == PTX_F32 ? fast_single(op) : NULL;
}

static Handler flushing_handler(Op *op)
{
    if (!HAS(&op->form, ftz) || (op->form.type != PTX_F32 && op->form.source_type != PTX_F32))
        return NULL;
    op->form.modifiers &= ~MOD(ftz);
    op->run_unflushed = fast_handler(op);
    op->form.modifiers |= MOD(ftz);
    return op->run_unflushed ? fast_flushing() : NULL;
}

/* Roughly in proportion to the time, so that an endless loop of any kind ends about as soon. */
static uint8_t surcharge_of(const Op *op)
{
    const Form *form = &op->form;
    if (op->run != general_run)
        return HAS(form, approx) || type_is_in(form->type, HALVES | HALF_PAIRS)
                   ? CHARGE_LANE_BY_LANE
                   : 0;
    bool has_floats = type_is_float(form->type) || type_is_float(form->source_type);
    return CHARGE_LANE_BY_LANE * (type_is_in(form->type, HALF_PAIRS) ? 12 : has_floats ? 6 : 1);
}

void arithmetic_bind(Op *op)
{
    const Rule *rule = rule_for(&op->form);
    Signature signature = signature_by(rule, &op->form);
    op->evaluate = rule->evaluate;
    op->output_count = signature.output_count;
    op->input_count = signature.input_count;
    op->wide_inputs = 0;
    for (unsigned i = 0; i < signature.output_count; i++)
        op->output_types[i] = (uint8_t)signature.outputs[i];
    for (unsigned i = 0; i < signature.input_count; i++) {
        op->input_types[i] = (uint8_t)signature.inputs[i];
        op->wide_inputs |= (uint8_t)((type_bytes(signature.inputs[i]) == 8) << i);
    }
    op->spare_bits = -type_bits(signature.inputs[0]) & 31;
    Handler fast = fast_handler(op);
    fast = fast ? fast : flushing_handler(op);
    op->run = fast ? fast : general_run;
    op->surcharge = surcharge_of(op);
}
