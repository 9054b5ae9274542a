/* locations.c: follows .loc and .file to the position in the user's code behind each instruction.
 */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/parser.h"

enum { MOST_SOURCE_FILES = 1024 };

/* position = file line column. Its text is its key, in a scope that no name has. */
static bool parse_position(Parser *parser, Location *location, NameKey *key)
{
    const char *start = parser->token.start;
    uint64_t line, column;
    if (!parser_expect_integer(parser, &location->file) || !parser_expect_integer(parser, &line))
        return false;
    location->line = line <= INT_MAX ? (int)line : 0;
    *key = (NameKey){PTX_NONE - parser->function, start,
                     (size_t)(parser->token.start - start) + parser->token.length};
    return parser_expect_integer(parser, &column);
}

static uint32_t add_location(Parser *parser, Location location)
{
    *APPEND(parser->locations, parser->location_count) = location;
    return (uint32_t)parser->location_count - 1;
}

/* caller = "function_name" word ["+" integer] "," "inlined_at" position
 * That names only the direct caller. The latest .loc at its position knows the outer ones. */
static bool parse_caller(Parser *parser, uint32_t *index)
{
    Location caller = {.caller = PTX_NONE, .previous = PTX_NONE};
    NameKey key;
    if (!parser_skip_past(parser, "inlined_at") || !parse_position(parser, &caller, &key))
        return false;
    const Name *known = scopes_find(&parser->names, key);
    *index = known ? known->index : add_location(parser, caller);
    return true;
}

/* location = ".loc" position ["," caller] */
bool parse_location(Parser *parser)
{
    Location location = {.caller = PTX_NONE, .previous = parser->location};
    NameKey key;
    parser_take(parser);
    if (!parse_position(parser, &location, &key) ||
        (parser_accept(parser, ",") && !parse_caller(parser, &location.caller)))
        return false;
    parser->location = add_location(parser, location);
    scopes_define(&parser->names, key, NAME_LOCATION, parser->location);
    PtxFunction *function = &parser->module->functions[parser->function];
    if (function->line == 0)
        function->line = (int)parser->location + 1;
    return true;
}

/* A path's bytes outside ASCII are written as a backslash and three octal digits. */
static char *unquote(Token string)
{
    Text path = {0};
    for (size_t i = 1; i + 1 < string.length; i++) {
        char c = string.start[i];
        if (c == '\\') {
            char digits[4] = "", *rest;
            memcpy(digits, &string.start[i + 1], i + 3 < string.length ? 3 : 1);
            long code = strtol(digits, &rest, 8);
            c = (char)(rest == digits + 3 ? code : digits[0]);
            i += rest == digits + 3 ? 3 : 1;
        }
        text_add_bytes(&path, &c, 1);
    }
    text_add(&path, "");
    return text_take(&path);
}

/* Their copies move the user's data. The rest touches only the library's own scratch memory. */
static bool is_groups_own(const char *path)
{
    return (strstr(path, "/include/cooperative_groups/details/") ||
            strstr(path, "/include/cooperative_groups.h")) &&
           !strstr(path, "/details/async.h");
}

/* file = ".file" integer string {"," integer} */
bool parse_file(Parser *parser)
{
    uint64_t number, detail;
    parser_take(parser);
    if (!parser_expect_integer(parser, &number))
        return false;
    if (parser->token.kind != TOKEN_STRING)
        return parser_fail(parser, "a path");
    char *path = unquote(parser_take(parser));
    if (parser->source_name && parser->source_file_count < MOST_SOURCE_FILES &&
        (position_in_path(path, 1, parser->source_name) || is_groups_own(path)))
        *APPEND(parser->source_files, parser->source_file_count) = (SourceFile){number, path};
    else
        free(path);
    while (parser_accept(parser, ","))
        if (!parser_expect_integer(parser, &detail))
            return false;
    return true;
}

static const char *path_of(const Parser *parser, const Location *location)
{
    for (size_t i = 0; i < parser->source_file_count; i++)
        if (parser->source_files[i].number == location->file)
            return parser->source_files[i].path;
    return "";
}

static bool reads_result(const PtxFunction *function, const PtxInstruction *reader,
                         const PtxOperand *result)
{
    const PtxTerm *written = &function->terms[result->first_term];
    for (uint32_t i = 1; i < reader->operand_count; i++) {
        const PtxOperand *operand = &function->operands[reader->first_operand + i];
        const PtxTerm *read = &function->terms[operand->first_term];
        for (uint32_t k = 0; k < operand->term_count; k++)
            for (uint32_t n = 0; n < result->term_count; n++)
                if (read[k].kind == PTX_TERM_REGISTER && written[n].kind == PTX_TERM_REGISTER &&
                    read[k].index == written[n].index)
                    return true;
    }
    return false;
}

/* A load that the compiler has moved out of a loop has lost its line, and the line before it may be
 * a barrier's. It belongs where its value is used. */
static void place_moved_load(PtxFunction *function, size_t at)
{
    enum { FURTHEST_USE = 256 };
    PtxInstruction *load = &function->instructions[at];
    if (load->has_own_line || !load->operand_count || !text_starts_with(load->opcode, "ld.") ||
        text_starts_with(load->opcode, "ld.param"))
        return;
    for (size_t k = at + 1; k < function->instruction_count && k < at + FURTHEST_USE; k++) {
        const PtxInstruction *use = &function->instructions[k];
        if (use->has_own_line &&
            reads_result(function, use, &function->operands[load->first_operand])) {
            load->line = use->line;
            return;
        }
    }
}

void locations_resolve(Parser *parser)
{
    /* Shifted by one, so that "no location" has line 0. Code that the compiler made up, which has
     * line 0 too, goes to the line before it. */
    int *lines = memory_zeroed(parser->location_count + 1, sizeof *lines);
    for (size_t i = 0; i < parser->location_count; i++) {
        const Location *location = &parser->locations[i];
        Position own =
            position_in_path(path_of(parser, location), location->line, parser->source_name);
        Position line = own ? own : lines[location->caller + 1];
        lines[i + 1] = line ? line : lines[location->previous + 1];
    }
    for (size_t i = 0; i < parser->module->function_count; i++) {
        PtxFunction *function = &parser->module->functions[i];
        function->line = lines[function->line];
        for (size_t k = 0; k < function->instruction_count; k++) {
            int *line = &function->instructions[k].line;
            function->instructions[k].has_own_line = *line && parser->locations[*line - 1].line;
            function->instructions[k].is_groups_own =
                *line && is_groups_own(path_of(parser, &parser->locations[*line - 1]));
            *line = lines[*line] ? lines[*line] : function->line;
        }
        for (size_t k = 0; k < function->instruction_count; k++)
            place_moved_load(function, k);
    }
    free(lines);
}
