#include "ptx/scopes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static Name *slot_for(const NameTable *table, NameKey key)
{
    uint64_t hash = key.scope * 0x9e3779b97f4a7c15U;
    for (size_t i = 0; i < key.length; i++)
        hash = (hash ^ (uint8_t)key.text[i]) * 0x100000001b3U;
    for (hash ^= hash >> 29;; hash++) {
        Name *slot = &table->slots[hash & (table->capacity - 1)];
        if (slot->kind == NAME_UNUSED ||
            (slot->key.scope == key.scope && slot->key.length == key.length &&
             memcmp(slot->key.text, key.text, key.length) == 0))
            return slot;
    }
}

static void grow(NameTable *table)
{
    NameTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 256;
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].kind != NAME_UNUSED)
            *slot_for(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

Name *scopes_find(const NameTable *table, NameKey key)
{
    Name *slot = table->count ? slot_for(table, key) : NULL;
    return slot && slot->kind != NAME_UNUSED ? slot : NULL;
}

Name *scopes_define(NameTable *table, NameKey key, NameKind kind, uint32_t index)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    Name *slot = slot_for(table, key);
    table->count += slot->kind == NAME_UNUSED;
    *slot = (Name){.key = key, .kind = kind, .index = index};
    return slot;
}
