/* parser.h: what the parts of the parser share. A function that returns false has set the error. */
#ifndef PTX_PARSER_H
#define PTX_PARSER_H
#include "ptx/lexer.h"
#include "ptx/module.h"
#include "ptx/scopes.h"

enum { MODULE_SCOPE = 0 };

/* One .loc directive. */
typedef struct {
    uint64_t file;
    int line;
    uint32_t caller;   /* the location at which it is inlined, or PTX_NONE */
    uint32_t previous; /* in the same function, or PTX_NONE */
} Location;

typedef struct {
    uint64_t number;
    char *path;
} SourceFile;

/* A name that was unknown where it stood, and may prove to be a label further down. */
typedef struct {
    uint32_t term;
    NameKey key;
} ForwardName;

typedef struct {
    Lexer lexer;
    Token token; /* the next one, not yet consumed */
    Error *error;
    PtxModule *module;
    uint32_t function; /* being read, or PTX_NONE */

    NameTable names;
    uint32_t scope, *scope_parents;
    ForwardName *forward_names;
    size_t scope_count, forward_name_count;

    const char *source_name;
    uint32_t location; /* the latest in this function, or PTX_NONE */
    Location *locations;
    SourceFile *source_files; /* the .file entries that name the user's own code */
    size_t location_count, source_file_count;
    bool forbids_unrolling; /* for the next instruction */
} Parser;

/* parser.c: tokens and names */
Token parser_take(Parser *parser);
bool parser_at(const Parser *parser, const char *text);
bool parser_accept(Parser *parser, const char *text);
bool parser_expect(Parser *parser, const char *text);
bool parser_expect_integer(Parser *parser, uint64_t *value);
bool parser_fail(Parser *parser, const char *expected);
bool parser_skip_past(Parser *parser, const char *text);
const char *parser_keep(Parser *parser, const char *text, size_t length);
NameKey parser_key(const Parser *parser, Token name); /* in the current scope */
Name *parser_look_up(Parser *parser, NameKey key);    /* from its scope outward; or NULL */
void parser_open_scope(Parser *parser);
void parser_close_scope(Parser *parser);
bool parse_term(Parser *parser, PtxTerm *term);

/* declarations.c */
bool parser_at_variable(const Parser *parser);
bool parse_variables(Parser *parser, bool is_extern);
bool parse_parameters(Parser *parser, uint32_t *count);
bool parse_registers(Parser *parser);

/* functions.c */
bool parse_function(Parser *parser);

/* locations.c. Until locations_resolve, each `line` in the module is a location's index plus 1. */
bool parse_location(Parser *parser);
bool parse_file(Parser *parser);
void locations_resolve(Parser *parser);

/* module.c */
bool module_list_kernels_and_symbols(PtxModule *module, Error *error);

#endif
