#include "sim/form.h"

#include <string.h>

#include "base/memory.h"

_Static_assert(MODIFIER_COUNT <= 64, "modifiers are the bits of a uint64_t");

typedef struct {
    const char *word;
    int value;
} Meaning;

#define AS_MNEMONIC(name) {#name, DO_##name},
static const Meaning mnemonics[] = {MNEMONIC_TABLE(AS_MNEMONIC)};

/* clang-format off */
#define AS_MODIFIER(name) {#name, MODIFIER_##name},
static const Meaning modifiers[] = {
    MODIFIER_TABLE(AS_MODIFIER)
    {"gl", MODIFIER_far_scope}, {"gpu", MODIFIER_far_scope}, {"sys", MODIFIER_far_scope},
    {"nc", MODIFIER_cache_hint}, {"ca", MODIFIER_cache_hint}, {"cg", MODIFIER_cache_hint},
    {"cs", MODIFIER_cache_hint}, {"lu", MODIFIER_cache_hint}, {"cv", MODIFIER_cache_hint},
    {"wb", MODIFIER_cache_hint}, {"wt", MODIFIER_cache_hint}, {"weak", MODIFIER_cache_hint},
    {"commit_group", MODIFIER_group}, {"wait_group", MODIFIER_group}, {"wait_all", MODIFIER_group},
    {"wait", MODIFIER_group}, {"launch_dependents", MODIFIER_group},
};

static const Meaning roundings[] = {
    {"rn", ROUND_NEAREST}, {"rz", ROUND_ZERO}, {"rm", ROUND_DOWN}, {"rp", ROUND_UP},
};

static const Meaning comparisons[] = {
    {"eq", IF_EQUAL}, {"ne", IF_LESS | IF_GREATER},
    {"lt", IF_LESS}, {"le", IF_LESS | IF_EQUAL}, {"gt", IF_GREATER}, {"ge", IF_GREATER | IF_EQUAL},
    {"lo", IF_LESS}, {"ls", IF_LESS | IF_EQUAL}, {"hi", IF_GREATER}, {"hs", IF_GREATER | IF_EQUAL},
    {"equ", IF_UNORDERED | IF_EQUAL}, {"neu", IF_UNORDERED | IF_LESS | IF_GREATER},
    {"ltu", IF_UNORDERED | IF_LESS}, {"leu", IF_UNORDERED | IF_LESS | IF_EQUAL},
    {"gtu", IF_UNORDERED | IF_GREATER}, {"geu", IF_UNORDERED | IF_GREATER | IF_EQUAL},
    {"num", IF_LESS | IF_EQUAL | IF_GREATER}, {"nan", IF_UNORDERED},
};

static const Meaning classes[] = {
    {"finite", IS_NORMAL | IS_SUBNORMAL}, {"infinite", IS_INFINITE},
    {"number", IS_NORMAL | IS_SUBNORMAL | IS_INFINITE}, {"notanumber", IS_NAN},
    {"normal", IS_NORMAL}, {"subnormal", IS_SUBNORMAL},
};

static const Meaning permutations[] = {
    {"f4e", PERMUTE_F4E}, {"b4e", PERMUTE_B4E}, {"rc8", PERMUTE_RC8},
    {"ecl", PERMUTE_ECL}, {"ecr", PERMUTE_ECR}, {"rc16", PERMUTE_RC16},
};
/* clang-format on */

static int find_meaning(const Meaning *table, size_t count, const char *word, size_t length)
{
    for (size_t i = 0; i < count; i++)
        if (table[i].word[0] == word[0] && ptx_word_is(word, length, table[i].word))
            return table[i].value;
    return -1;
}
#define MEANING_IN(table, word, length) find_meaning((table), COUNT_OF(table), (word), (length))

static int mode_named(Mnemonic mnemonic, const char *word, size_t length)
{
    switch (mnemonic) {
    case DO_set:
    case DO_setp:
    case DO_vset2:
    case DO_vset4: return MEANING_IN(comparisons, word, length);
    case DO_testp: return MEANING_IN(classes, word, length);
    case DO_prmt: return MEANING_IN(permutations, word, length);
    default: return -1;
    }
}

static bool add_word(Form *form, const char *word, size_t length)
{
    PtxType type = ptx_type_named(word, length);
    PtxSpace space = ptx_space_named(word, length);
    int mode = mode_named(form->mnemonic, word, length);
    int modifier = MEANING_IN(modifiers, word, length);
    bool ends_in_i = length == 3 && word[2] == 'i';
    int rounding = MEANING_IN(roundings, word, length - ends_in_i);
    if (type != PTX_NO_TYPE) {
        *(!form->type          ? &form->type
          : !form->source_type ? &form->source_type
                               : &form->third_type) = type;
    } else if (space != PTX_GENERIC) {
        form->space = space;
    } else if (mode >= 0) {
        form->mode = (uint8_t)mode;
    } else if (modifier >= 0) {
        form->modifiers |= (uint64_t)1 << modifier;
    } else if (rounding >= 0) {
        form->rounding = (Rounding)rounding;
        form->rounds_to_integer = ends_in_i;
    } else if (length == 2 && word[0] == 'v' && strchr("248", word[1])) {
        form->elements = (uint8_t)(word[1] - '0');
    } else if (word[0] == 'L' && (word[1] == '1' || word[1] == '2')) {
        form->modifiers |= MOD(cache_hint);
    } else {
        return false;
    }
    return true;
}

bool form_parse(const char *opcode, Form *form)
{
    size_t length = strcspn(opcode, ".");
    int mnemonic = MEANING_IN(mnemonics, opcode, length);
    *form = (Form){.mnemonic = mnemonic < 0 ? DO_UNKNOWN : (Mnemonic)mnemonic, .elements = 1};
    for (const char *word = opcode + length; *word++ == '.'; word += length) {
        length = strcspn(word, ".");
        if (!add_word(form, word, length))
            return false;
    }
    return mnemonic >= 0;
}

PtxType type_of_halves(PtxType type)
{
    switch (type) {
    case PTX_F16X2: return PTX_F16;
    case PTX_BF16X2: return PTX_BF16;
    case PTX_U16X2: return PTX_U16;
    case PTX_S16X2: return PTX_S16;
    default: return type;
    }
}
