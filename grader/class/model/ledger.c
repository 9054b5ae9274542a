#include "class/model/ledger.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "class/support/digest.h"
#include "class/support/names.h"

typedef struct {
    const char *name; /* NULL ends a table */
    size_t offset;
} LedgerField;

/* clang-format off */
#define FIELD(type, name) {#name, offsetof(type, name)}
static const LedgerField setting_fields[] = {
    FIELD(LedgerSettings, lab), FIELD(LedgerSettings, seed), FIELD(LedgerSettings, column),
    FIELD(LedgerSettings, course), FIELD(LedgerSettings, written), FIELD(LedgerSettings, pending),
    FIELD(LedgerSettings, column_id), FIELD(LedgerSettings, rubric),
    FIELD(LedgerSettings, last_number), FIELD(LedgerSettings, shown_number), {0}};
static const LedgerField entry_fields[] = {
    FIELD(LedgerEntry, id), FIELD(LedgerEntry, name), FIELD(LedgerEntry, outcome),
    FIELD(LedgerEntry, total), FIELD(LedgerEntry, key), FIELD(LedgerEntry, submission),
    FIELD(LedgerEntry, corrected),
    FIELD(LedgerEntry, corrected_from), FIELD(LedgerEntry, adjustments),
    FIELD(LedgerEntry, pending_rule), FIELD(LedgerEntry, graded), FIELD(LedgerEntry, verdicts),
    FIELD(LedgerEntry, verdicts_name), FIELD(LedgerEntry, person), FIELD(LedgerEntry, has_folder),
    FIELD(LedgerEntry, slip_days), FIELD(LedgerEntry, sent),
    FIELD(LedgerEntry, typed), FIELD(LedgerEntry, sent_version), {0}};
static const LedgerField change_fields[] = {
    FIELD(LedgerChange, when), FIELD(LedgerChange, id), FIELD(LedgerChange, name),
    FIELD(LedgerChange, before), FIELD(LedgerChange, after), FIELD(LedgerChange, cause), {0}};
/* clang-format on */

static void unpack(Pool *pool, const json_t *object, const LedgerField *field, void *record)
{
    for (; field->name; field++) {
        const char *value = json_string_value(json_object_get(object, field->name));
        *(const char **)((char *)record + field->offset) = pool_string(pool, value ? value : "");
    }
}

static json_t *pack(const LedgerField *field, const void *record)
{
    json_t *object = json_object();
    for (; field->name; field++) {
        const char *value = *(const char *const *)((const char *)record + field->offset);
        if (*value)
            json_object_set_new(object, field->name, json_string(value));
    }
    return object;
}

static bool unpack_all(const json_t *root, Ledger *ledger)
{
    unpack(&ledger->pool, root, setting_fields, &ledger->settings);
    bool sound = *ledger->settings.lab && names_is_number(ledger->settings.seed);
    const json_t *entries = json_object_get(root, "students");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        LedgerEntry *entry = APPEND(ledger->entries, ledger->entry_count);
        unpack(&ledger->pool, json_array_get(entries, i), entry_fields, entry);
        lookup_add(&ledger->by_id, entry->id, i);
        sound &= *entry->id && *entry->id != '.' && !strchr(entry->id, '/') &&
                 (!*entry->key || digest_is_valid(entry->key));
    }
    const json_t *changes = json_object_get(root, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++)
        unpack(&ledger->pool, json_array_get(changes, i), change_fields,
               APPEND(ledger->changes, ledger->change_count));
    return sound;
}

bool ledger_read(const char *path, Ledger *ledger, Error *error)
{
    *ledger = (Ledger){.settings = LEDGER_NO_SETTINGS};
    if (!file_exists(path))
        return true;
    json_error_t problem;
    json_t *root = json_load_file(path, 0, &problem);
    if (!root)
        return FAIL(error, "%s is damaged (%s): restore it from a backup", path, problem.text);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    bool sound = format >= 1 && format <= LEDGER_FORMAT && unpack_all(root, ledger);
    ledger->format_1 = format == 1 ? json_incref(root) : NULL;
    json_decref(root);
    if (format > LEDGER_FORMAT)
        return FAIL(error, "%s was written by a later release of labgrade", path);
    return sound || FAIL(error, "%s is damaged: restore it from a backup", path);
}

bool ledger_write(Folder *folder, const Ledger *ledger, Error *error)
{
    json_t *root = json_pack("{si}", "format", LEDGER_FORMAT);
    json_t *entries = json_array(), *changes = json_array();
    json_object_update_new(root, pack(setting_fields, &ledger->settings));
    for (size_t i = 0; i < ledger->entry_count; i++)
        json_array_append_new(entries, pack(entry_fields, &ledger->entries[i]));
    for (size_t i = 0; i < ledger->change_count; i++)
        json_array_append_new(changes, pack(change_fields, &ledger->changes[i]));
    json_object_set_new(root, "students", entries);
    json_object_set_new(root, "changes", changes);
    char *dump = json_dumps(root, JSON_INDENT(1));
    json_decref(root);
    if (!dump)
        return FAIL(error, "cannot write " LEDGER_FILE ": out of memory");
    Text text = {0};
    text_addf(&text, "%s\n", dump);
    free(dump);
    bool done = folder_write_durably(folder, folder_path(folder, LEDGER_FILE), &text, error);
    text_free(&text);
    return done;
}

const LedgerEntry *ledger_find(const Ledger *ledger, const char *id)
{
    return lookup_count(&ledger->by_id, id) ? &ledger->entries[lookup_get(&ledger->by_id, id, 0)]
                                            : NULL;
}

void ledger_clear_entries(Ledger *ledger)
{
    free(ledger->entries);
    ledger->entries = NULL;
    ledger->entry_count = 0;
    lookup_free(&ledger->by_id);
}

void ledger_free(Ledger *ledger)
{
    ledger_clear_entries(ledger);
    json_decref(ledger->format_1);
    free(ledger->changes);
    pool_free(&ledger->pool);
    *ledger = (Ledger){0};
}
