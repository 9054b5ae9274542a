#include "ptx/types.h"

#include <string.h>

#define AS_FACTS(name, spelling, bytes, class) {spelling, bytes, PTX_##class},
const PtxTypeFacts ptx_types[PTX_TYPE_COUNT] = {PTX_TYPE_TABLE(AS_FACTS)};

bool ptx_word_is(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(word, name, length) == 0;
}

PtxType ptx_type_named(const char *word, size_t length)
{
    for (int type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (ptx_word_is(word, length, ptx_types[type].name))
            return (PtxType)type;
    return PTX_NO_TYPE;
}

PtxSpace ptx_space_named(const char *word, size_t length)
{
    static const struct {
        const char *name;
        PtxSpace space;
    } spaces[] = {
        {"global", PTX_GLOBAL},      {"const", PTX_CONST},       {"shared", PTX_SHARED},
        {"shared::cta", PTX_SHARED}, {"local", PTX_LOCAL},       {"param", PTX_PARAM},
        {"param::entry", PTX_PARAM}, {"param::func", PTX_PARAM}, {"shared::cluster", PTX_SHARED},
    };
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        if (ptx_word_is(word, length, spaces[i].name))
            return spaces[i].space;
    return PTX_GENERIC;
}
