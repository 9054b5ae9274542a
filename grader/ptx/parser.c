/* parser.c: the parser's steps over tokens, names and terms, and the grammar of a whole module. */
#include "ptx/parser.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_TEXT_BYTES = 64 << 20 };

Token parser_take(Parser *parser)
{
    Token taken = parser->token;
    parser->token = lexer_next(&parser->lexer);
    return taken;
}

bool parser_at(const Parser *parser, const char *text)
{
    return ptx_word_is(parser->token.start, parser->token.length, text);
}

bool parser_accept(Parser *parser, const char *text)
{
    if (!parser_at(parser, text))
        return false;
    parser_take(parser);
    return true;
}

bool parser_fail(Parser *parser, const char *expected)
{
    const Token *token = &parser->token;
    Text found = {0};
    if (token->kind == TOKEN_END)
        text_add(&found, "the end");
    else
        text_add_printable(&found, token->start, token->length < 40 ? token->length : 40);
    error_format(parser->error, "PTX line %d: expected %s, found %s", token->line, expected,
                 text_string(&found));
    text_free(&found);
    return false;
}

bool parser_expect(Parser *parser, const char *text)
{
    return parser_accept(parser, text) || parser_fail(parser, text);
}

bool parser_expect_integer(Parser *parser, uint64_t *value)
{
    *value = parser->token.value;
    if (parser->token.kind != TOKEN_INTEGER)
        return parser_fail(parser, "a whole number");
    parser_take(parser);
    return true;
}

bool parser_skip_past(Parser *parser, const char *text)
{
    while (parser->token.kind != TOKEN_END && !parser_at(parser, text))
        parser_take(parser);
    return parser_expect(parser, text);
}

const char *parser_keep(Parser *parser, const char *text, size_t length)
{
    PtxModule *module = parser->module;
    return *APPEND(module->strings, module->string_count) = memory_copy(text, length);
}

NameKey parser_key(const Parser *parser, Token name)
{
    return (NameKey){parser->scope, name.start, name.length};
}

void parser_open_scope(Parser *parser)
{
    *APPEND(parser->scope_parents, parser->scope_count) = parser->scope;
    parser->scope = (uint32_t)parser->scope_count - 1;
}

void parser_close_scope(Parser *parser)
{
    parser->scope = parser->scope_parents[parser->scope];
}

/* %r7 comes to exist when it is first named, so that %r<1000000000> costs nothing. */
static Name *find_in_range(Parser *parser, NameKey key)
{
    NameKey stem = key;
    uint64_t number = 0;
    for (uint64_t scale = 1; stem.length > 1 && scale <= UINT32_MAX; scale *= 10) {
        char digit = stem.text[--stem.length];
        if (digit < '0' || digit > '9')
            break;
        number += scale * (uint64_t)(digit - '0');
        const Name *range = scopes_find(&parser->names, stem);
        if (range && range->kind == NAME_RANGE && number < range->index) {
            uint8_t type = range->type;
            Name *name = scopes_define(&parser->names, key, NAME_REGISTER, PTX_NONE);
            name->type = type;
            return name;
        }
    }
    return NULL;
}

Name *parser_look_up(Parser *parser, NameKey key)
{
    for (;; key.scope = parser->scope_parents[key.scope]) {
        Name *name = scopes_find(&parser->names, key);
        if (!name || name->kind == NAME_RANGE)
            name = find_in_range(parser, key);
        if (name || key.scope == MODULE_SCOPE)
            return name;
    }
}

static uint32_t register_index(Parser *parser, Name *name)
{
    PtxFunction *function = &parser->module->functions[parser->function];
    if (name->index == PTX_NONE) {
        name->index = (uint32_t)function->register_count;
        *APPEND(function->registers, function->register_count) = (PtxType)name->type;
    }
    return name->index;
}

static void resolve_word(Parser *parser, Token word, PtxTerm *term)
{
    NameKey key = parser_key(parser, word);
    const char *dot = memchr(word.start, '.', word.length);
    if (dot)
        key.length = (size_t)(dot - word.start);
    Name *name = parser_look_up(parser, key);
    if (name && name->kind == NAME_REGISTER) {
        term->kind = PTX_TERM_REGISTER;
        term->index = register_index(parser, name);
        term->text = dot ? parser_keep(parser, dot + 1, word.length - key.length - 1) : NULL;
    } else if (name && name->kind != NAME_LABEL && !dot) {
        term->kind = name->kind == NAME_VARIABLE ? PTX_TERM_VARIABLE : PTX_TERM_FUNCTION;
        term->index = name->index;
    } else if (!ptx_word_is(word.start, word.length, "_")) {
        term->kind = PTX_TERM_NAME;
        term->text = parser_keep(parser, word.start, word.length);
    }
}

/* number = ["-"] (integer | float) */
static bool parse_number(Parser *parser, PtxTerm *term)
{
    bool minus = parser_accept(parser, "-");
    uint64_t value = parser->token.value;
    switch (parser->token.kind) {
    case TOKEN_INTEGER:
        *term = (PtxTerm){.kind = PTX_TERM_INTEGER, .value = minus ? 0 - value : value};
        break;
    case TOKEN_F32:
        *term = (PtxTerm){.kind = PTX_TERM_F32, .value = (uint32_t)value ^ (uint32_t)minus << 31};
        break;
    case TOKEN_F64:
        *term = (PtxTerm){.kind = PTX_TERM_F64, .value = value ^ (uint64_t)minus << 63};
        break;
    default: return parser_fail(parser, "an operand");
    }
    parser_take(parser);
    return true;
}

/* term = (["!"] word | number) {("+" | "-") number} */
bool parse_term(Parser *parser, PtxTerm *term)
{
    *term = (PtxTerm){.negated = parser_accept(parser, "!")};
    if (parser->token.kind == TOKEN_WORD)
        resolve_word(parser, parser_take(parser), term);
    else if (term->negated || !parse_number(parser, term))
        return parser_fail(parser, "an operand");
    while (parser_accept(parser, "+") || parser_at(parser, "-")) {
        PtxTerm offset = {0};
        if (!parse_number(parser, &offset) || offset.kind != PTX_TERM_INTEGER)
            return parser_fail(parser, "an offset");
        term->value += offset.value;
    }
    return true;
}

/* header = ".version" number | ".target" word {"," word} | ".address_size" "64" */
static bool parse_header(Parser *parser)
{
    if (!parser_expect(parser, ".version"))
        return false;
    parser_take(parser);
    if (!parser_expect(parser, ".target"))
        return false;
    do
        parser_take(parser);
    while (parser_accept(parser, ","));
    return parser_expect(parser, ".address_size") && parser_expect(parser, "64");
}

/* item = file | section | pragma | {linkage} (function | variables) */
static bool parse_item(Parser *parser)
{
    if (parser_at(parser, ".file"))
        return parse_file(parser);
    if (parser_accept(parser, ".section"))
        return parser_skip_past(parser, "}");
    if (parser_accept(parser, ".pragma") || parser_accept(parser, ".alias"))
        return parser_skip_past(parser, ";");
    bool is_extern = parser_accept(parser, ".extern");
    while (parser_accept(parser, ".visible") || parser_accept(parser, ".weak") ||
           parser_accept(parser, ".common"))
        continue;
    if (parser_at(parser, ".entry") || parser_at(parser, ".func"))
        return parse_function(parser);
    if (parser_at_variable(parser))
        return parse_variables(parser, is_extern);
    return parser_fail(parser, "a function or a variable");
}

/* module = header {item} */
static bool parse_module(Parser *parser)
{
    parser_open_scope(parser);
    parser_take(parser);
    if (!parse_header(parser))
        return false;
    while (parser->token.kind != TOKEN_END)
        if (!parse_item(parser))
            return false;
    locations_resolve(parser);
    return module_list_kernels_and_symbols(parser->module, parser->error);
}

PtxModule *ptx_parse(const char *text, size_t length, const char *source_name, Error *error)
{
    if (length > MOST_TEXT_BYTES) {
        error_format(error, "the PTX has %zu bytes; the limit is %d", length, MOST_TEXT_BYTES);
        return NULL;
    }
    text = length ? text : "";
    Parser parser = {.lexer = {text, text + length, 1},
                     .error = error,
                     .module = memory_zeroed(1, sizeof(PtxModule)),
                     .function = PTX_NONE,
                     .source_name = source_name};
    bool parsed = parse_module(&parser);
    free(parser.names.slots);
    free(parser.scope_parents);
    free(parser.forward_names);
    free(parser.locations);
    for (size_t i = 0; i < parser.source_file_count; i++)
        free(parser.source_files[i].path);
    free(parser.source_files);
    if (parsed)
        return parser.module;
    ptx_free(parser.module);
    return NULL;
}
