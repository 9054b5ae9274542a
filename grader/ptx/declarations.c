/* declarations.c: parses declarations of variables, parameters and registers. */
#include <string.h>

#include "base/memory.h"
#include "ptx/parser.h"

#define MOST_VARIABLE_BYTES ((uint64_t)1 << 36)
enum { MOST_ALIGNMENT = 1 << 16 };

typedef struct {
    PtxSpace space;
    PtxType type;
    uint64_t alignment, vector_length;
} Specifiers;

static PtxSpace space_at(const Parser *parser)
{
    const Token *token = &parser->token;
    return token->kind == TOKEN_DIRECTIVE ? ptx_space_named(token->start + 1, token->length - 1)
                                          : PTX_GENERIC;
}

bool parser_at_variable(const Parser *parser)
{
    return space_at(parser) != PTX_GENERIC;
}

/* specifiers = space {".align" integer | ".v2" | ".v4" | type | ".attribute" "(" ... ")" | ...}
 * What follows ".ptr" describes the data pointed at, not the parameter. */
static bool parse_specifiers(Parser *parser, Specifiers *out)
{
    *out = (Specifiers){.space = space_at(parser), .vector_length = 1};
    parser_take(parser);
    uint64_t pointee_alignment, *alignment = &out->alignment;
    while (parser->token.kind == TOKEN_DIRECTIVE) {
        Token word = parser_take(parser);
        const char *name = word.start + 1;
        size_t length = word.length - 1;
        if (ptx_type_named(name, length) != PTX_NO_TYPE)
            out->type = ptx_type_named(name, length);
        else if (ptx_word_is(name, length, "v2") || ptx_word_is(name, length, "v4"))
            out->vector_length = (uint64_t)(name[1] - '0');
        else if (ptx_word_is(name, length, "ptr"))
            alignment = &pointee_alignment;
        else if ((ptx_word_is(name, length, "align") &&
                  !parser_expect_integer(parser, alignment)) ||
                 (ptx_word_is(name, length, "attribute") && !parser_skip_past(parser, ")")))
            return false;
    }
    if (out->alignment > MOST_ALIGNMENT || (out->alignment & (out->alignment - 1)))
        return parser_fail(parser, "an alignment that is a small power of two");
    return true;
}

static uint64_t constant_bits(const PtxTerm *term, PtxType type)
{
    if (term->kind != PTX_TERM_F64 || type != PTX_F32)
        return term->value;
    double wide;
    memcpy(&wide, &term->value, sizeof wide);
    float narrow = (float)wide;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

/* value = term | "generic" "(" term ")" ["+" integer] */
static bool parse_value(Parser *parser, PtxTerm *term)
{
    if (!parser_accept(parser, "generic"))
        return parse_term(parser, term);
    if (!parser_expect(parser, "(") || !parse_term(parser, term) || !parser_expect(parser, ")"))
        return false;
    return !parser_accept(parser, "+") || parser_expect_integer(parser, &term->value);
}

/* element = value | mask "(" value ")", where the mask picks one byte of an address */
static bool parse_element(Parser *parser, PtxVariable *variable, PtxType type)
{
    PtxRelocation place = {.offset = variable->initial.length, .bytes = ptx_types[type].bytes};
    PtxTerm *term = &place.target;
    if (place.bytes == 0 || place.bytes > sizeof(uint64_t))
        return parser_fail(parser, "a type that can have an initial value");
    if (!parse_value(parser, term))
        return false;
    if (term->value != 0 && parser_accept(parser, "(")) {
        place.shift_bits = (uint8_t)__builtin_ctzll(term->value);
        if (!parse_value(parser, term) || !parser_expect(parser, ")"))
            return false;
    }
    if (term->kind == PTX_TERM_FUNCTION)
        parser->module->functions[term->index].address_is_taken = true;
    if (term->kind == PTX_TERM_FUNCTION || term->kind == PTX_TERM_VARIABLE)
        *APPEND(variable->relocations, variable->relocation_count) = place;
    uint64_t bits = constant_bits(term, type) >> place.shift_bits;
    text_add_bytes(&variable->initial, &bits, place.bytes);
    return true;
}

/* initialiser = element | "{" [initialiser {"," initialiser}] "}", read as one flat list */
static bool parse_initialiser(Parser *parser, PtxVariable *variable, PtxType type)
{
    size_t depth = 0;
    do {
        while (parser_accept(parser, "{"))
            depth++;
        if (!parser_at(parser, "}") && !parse_element(parser, variable, type))
            return false;
        while (depth > 0 && parser_accept(parser, "}"))
            depth--;
    } while (depth > 0 && parser_accept(parser, ","));
    if (variable->bytes == 0)
        variable->bytes = variable->initial.length;
    if (variable->initial.length > variable->bytes)
        return parser_fail(parser, "no more values than the variable holds");
    return depth == 0 || parser_fail(parser, "}");
}

/* dimensions = {"[" [integer] "]"} */
static bool parse_dimensions(Parser *parser, uint64_t *bytes)
{
    while (parser_accept(parser, "[")) {
        uint64_t length = 0;
        if (!parser_at(parser, "]") && !parser_expect_integer(parser, &length))
            return false;
        if (__builtin_mul_overflow(*bytes, length, bytes) || *bytes > MOST_VARIABLE_BYTES)
            return parser_fail(parser, "an array of at most 64 GiB");
        if (!parser_expect(parser, "]"))
            return false;
    }
    return true;
}

/* variable = word dimensions ["=" initialiser] */
static bool parse_variable(Parser *parser, const Specifiers *specifiers, bool is_extern)
{
    if (parser->token.kind != TOKEN_WORD)
        return parser_fail(parser, "a name");
    Token name = parser_take(parser);
    PtxModule *module = parser->module;
    scopes_define(&parser->names, parser_key(parser, name), NAME_VARIABLE,
                  (uint32_t)module->variable_count);
    uint64_t element_bytes = ptx_types[specifiers->type].bytes * specifiers->vector_length;
    uint64_t alignment = specifiers->alignment ? specifiers->alignment : element_bytes;
    PtxVariable *variable = APPEND(module->variables, module->variable_count);
    *variable = (PtxVariable){.name = parser_keep(parser, name.start, name.length),
                              .space = specifiers->space,
                              .function = parser->function,
                              .alignment = alignment ? (uint32_t)alignment : 1,
                              .bytes = element_bytes,
                              .is_extern = is_extern};
    if (!parse_dimensions(parser, &variable->bytes))
        return false;
    return !parser_accept(parser, "=") || parse_initialiser(parser, variable, specifiers->type);
}

/* variables = specifiers variable {"," variable} ";" */
bool parse_variables(Parser *parser, bool is_extern)
{
    Specifiers specifiers;
    if (!parse_specifiers(parser, &specifiers))
        return false;
    do {
        if (!parse_variable(parser, &specifiers, is_extern))
            return false;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ";");
}

/* parameters = ["(" [specifiers variable {"," specifiers variable}] ")"] */
bool parse_parameters(Parser *parser, uint32_t *count)
{
    *count = 0;
    if (!parser_accept(parser, "(") || parser_accept(parser, ")"))
        return true;
    do {
        Specifiers specifiers;
        if (space_at(parser) != PTX_PARAM)
            return parser_fail(parser, ".param");
        if (!parse_specifiers(parser, &specifiers) || !parse_variable(parser, &specifiers, false))
            return false;
        ++*count;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ")");
}

/* registers = ".reg" specifiers register {"," register} ";"
 * register = word ["<" integer ">"] */
bool parse_registers(Parser *parser)
{
    Specifiers specifiers;
    if (!parse_specifiers(parser, &specifiers))
        return false;
    do {
        if (parser->token.kind != TOKEN_WORD)
            return parser_fail(parser, "a register's name");
        NameKey key = parser_key(parser, parser_take(parser));
        bool is_range = parser_accept(parser, "<");
        uint64_t count = PTX_NONE;
        if (is_range && (!parser_expect_integer(parser, &count) || !parser_expect(parser, ">")))
            return false;
        Name *name = scopes_define(&parser->names, key, is_range ? NAME_RANGE : NAME_REGISTER,
                                   (uint32_t)count);
        name->type = specifiers.vector_length == 1 ? specifiers.type : PTX_NO_TYPE;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ";");
}
