/* functions.c: parses kernels and functions. */
#include "base/memory.h"
#include "ptx/parser.h"

enum { MOST_NESTED_SCOPES = 64, MOST_FUNCTIONS = 1 << 14 };

static PtxFunction *current(const Parser *parser)
{
    return &parser->module->functions[parser->function];
}

static bool add_term(Parser *parser, PtxOperand *operand)
{
    Token first = parser->token;
    PtxTerm term;
    if (!parse_term(parser, &term))
        return false;
    PtxFunction *function = current(parser);
    if (term.kind == PTX_TERM_NAME)
        *APPEND(parser->forward_names, parser->forward_name_count) =
            (ForwardName){(uint32_t)function->term_count, parser_key(parser, first)};
    *APPEND(function->terms, function->term_count) = term;
    operand->term_count++;
    return true;
}

static bool add_terms_until(Parser *parser, PtxOperand *operand, const char *closer)
{
    do {
        if (!add_term(parser, operand))
            return false;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, closer);
}

/* operand = "[" term ["," "{" terms "}"] "]" | "{" terms "}" | "(" [terms] ")" | term ["|" term] */
static bool parse_operand(Parser *parser, PtxOperand *operand)
{
    if (parser_accept(parser, "[")) {
        operand->shape = PTX_OPERAND_ADDRESS;
        if (!add_term(parser, operand))
            return false;
        if (!parser_accept(parser, ","))
            return parser_expect(parser, "]");
        operand->shape = PTX_OPERAND_PLACE;
        return parser_expect(parser, "{") && add_terms_until(parser, operand, "}") &&
               parser_expect(parser, "]");
    }
    if (parser_accept(parser, "{")) {
        operand->shape = PTX_OPERAND_VECTOR;
        return add_terms_until(parser, operand, "}");
    }
    if (parser_accept(parser, "(")) {
        operand->shape = PTX_OPERAND_LIST;
        return parser_accept(parser, ")") || add_terms_until(parser, operand, ")");
    }
    if (!add_term(parser, operand))
        return false;
    if (!parser_accept(parser, "|"))
        return true;
    operand->shape = PTX_OPERAND_PAIR;
    return add_term(parser, operand);
}

/* operands = [operand {"," operand}] ";" */
static bool parse_operands(Parser *parser, PtxInstruction *instruction)
{
    PtxFunction *function = current(parser);
    if (parser_accept(parser, ";"))
        return true;
    do {
        PtxOperand operand = {.first_term = (uint32_t)function->term_count};
        if (!parse_operand(parser, &operand))
            return false;
        *APPEND(function->operands, function->operand_count) = operand;
        instruction->operand_count++;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ";");
}

static void note_taken_addresses(Parser *parser, size_t first_term)
{
    const PtxFunction *function = current(parser);
    for (size_t i = first_term; i < function->term_count; i++)
        if (function->terms[i].kind == PTX_TERM_FUNCTION)
            parser->module->functions[function->terms[i].index].address_is_taken = true;
}

static bool parse_instruction(Parser *parser, PtxTerm guard, Token opcode)
{
    PtxFunction *function = current(parser);
    size_t first_term = function->term_count;
    PtxInstruction *instruction = APPEND(function->instructions, function->instruction_count);
    *instruction = (PtxInstruction){.opcode = parser_keep(parser, opcode.start, opcode.length),
                                    .line = (int)(parser->location + 1),
                                    .text_line = opcode.line,
                                    .guard = guard,
                                    .first_operand = (uint32_t)function->operand_count};
    instruction->forbids_unrolling = parser->forbids_unrolling;
    parser->forbids_unrolling = false;
    if (!parse_operands(parser, instruction)) {
        instruction->is_opaque = true;
        instruction->operand_count = 0;
        return parser_skip_past(parser, ";");
    }
    if (!text_starts_with(instruction->opcode, "call"))
        note_taken_addresses(parser, first_term);
    return true;
}

/* label = word ":" [(".callprototype" | ".calltargets" | ".branchtargets") ... ";"] */
static bool parse_label(Parser *parser, Token name)
{
    if (parser_accept(parser, ".callprototype") || parser_accept(parser, ".calltargets") ||
        parser_accept(parser, ".branchtargets"))
        return parser_skip_past(parser, ";");
    scopes_define(&parser->names, parser_key(parser, name), NAME_LABEL,
                  (uint32_t)current(parser)->instruction_count);
    return true;
}

/* statement = location | pragma | registers | variables | label | ["@" term] word operands */
static bool parse_statement(Parser *parser)
{
    if (parser_at(parser, ".loc"))
        return parse_location(parser);
    if (parser_accept(parser, ".pragma")) {
        parser->forbids_unrolling |= parser_at(parser, "\"nounroll\"");
        return parser_skip_past(parser, ";");
    }
    if (parser_at(parser, ";"))
        return parser_skip_past(parser, ";");
    if (parser_at(parser, ".reg"))
        return parse_registers(parser);
    bool is_extern = parser_accept(parser, ".extern");
    if (parser_at_variable(parser))
        return parse_variables(parser, is_extern);

    PtxTerm guard = {0};
    if (parser_accept(parser, "@") && !parse_term(parser, &guard))
        return false;
    if (parser->token.kind != TOKEN_WORD)
        return parser_fail(parser, "an instruction");
    Token word = parser_take(parser);
    return parser_accept(parser, ":") ? parse_label(parser, word)
                                      : parse_instruction(parser, guard, word);
}

/* body = "{" {statement | body} "}" */
static bool parse_body(Parser *parser)
{
    int depth = 0;
    do {
        if (parser_accept(parser, "{")) {
            if (++depth > MOST_NESTED_SCOPES)
                return parser_fail(parser, "fewer nested scopes");
            parser_open_scope(parser);
        } else if (parser_accept(parser, "}")) {
            depth--;
            parser_close_scope(parser);
        } else if (!parse_statement(parser)) {
            return false;
        }
    } while (depth > 0);
    return true;
}

static void resolve_labels(Parser *parser)
{
    for (size_t i = 0; i < parser->forward_name_count; i++) {
        const ForwardName *forward = &parser->forward_names[i];
        const Name *name = parser_look_up(parser, forward->key);
        if (name && name->kind == NAME_LABEL)
            current(parser)->terms[forward->term] =
                (PtxTerm){.kind = PTX_TERM_LABEL, .index = name->index};
    }
    parser->forward_name_count = 0;
}

/* tuning = {directive [integer {"," integer}] | pragma}, such as ".maxntid 256, 1, 1" */
static bool parse_tuning(Parser *parser, PtxBounds *bounds)
{
    while (parser->token.kind == TOKEN_DIRECTIVE) {
        if (parser_accept(parser, ".pragma")) {
            if (!parser_skip_past(parser, ";"))
                return false;
            continue;
        }
        uint32_t *bound = NULL;
        if (parser_at(parser, ".maxntid") || parser_at(parser, ".reqntid"))
            bound = &bounds->max_threads;
        else if (parser_at(parser, ".minnctapersm"))
            bound = &bounds->min_blocks;
        else if (parser_at(parser, ".maxnreg"))
            bound = &bounds->max_registers;
        uint32_t product = 1;
        parser_take(parser);
        while (parser->token.kind == TOKEN_INTEGER) {
            if (__builtin_mul_overflow(product, parser_take(parser).value, &product))
                product = UINT32_MAX;
            parser_accept(parser, ",");
        }
        if (bound)
            *bound = product;
    }
    return true;
}

/* Finds the function that an earlier prototype declared, or adds one. */
static bool declare_function(Parser *parser)
{
    PtxModule *module = parser->module;
    if (parser->token.kind != TOKEN_WORD)
        return parser_fail(parser, "a function's name");
    NameKey key = {MODULE_SCOPE, parser->token.start, parser->token.length};
    const Name *earlier = scopes_find(&parser->names, key);
    if (earlier && (earlier->kind != NAME_FUNCTION || module->functions[earlier->index].is_defined))
        return parser_fail(parser, "a name that is not yet defined");
    if (module->function_count == MOST_FUNCTIONS)
        return parser_fail(parser, "fewer functions");
    parser->function = earlier ? earlier->index : (uint32_t)module->function_count;
    if (!earlier) {
        scopes_define(&parser->names, key, NAME_FUNCTION, parser->function);
        const char *name = parser_keep(parser, key.text, key.length);
        APPEND(module->functions, module->function_count)->name = name;
    }
    parser_take(parser);
    return true;
}

/* function = (".entry" | ".func" parameters) word parameters tuning (";" | body) */
bool parse_function(Parser *parser)
{
    PtxModule *module = parser->module;
    bool is_kernel = parser_at(parser, ".entry");
    uint32_t first_variable = (uint32_t)module->variable_count, result_count = 0;
    parser_take(parser);
    parser_open_scope(parser);
    if ((!is_kernel && !parse_parameters(parser, &result_count)) || !declare_function(parser))
        return false;

    PtxFunction *function = current(parser);
    function->is_kernel = is_kernel;
    function->first_variable = first_variable;
    function->result_count = result_count;
    if (!parse_parameters(parser, &function->parameter_count) ||
        !parse_tuning(parser, &function->bounds))
        return false;
    parser->location = PTX_NONE;
    function->is_defined = parser_at(parser, "{");
    if (!(function->is_defined ? parse_body(parser) : parser_expect(parser, ";")))
        return false;

    resolve_labels(parser);
    function->variable_count = (uint32_t)module->variable_count - first_variable;
    for (uint32_t i = 0; i < result_count; i++)
        module->variables[first_variable + i].function = parser->function;
    parser_close_scope(parser);
    parser->function = PTX_NONE;
    return true;
}
