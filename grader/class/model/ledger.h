/* ledger.h: what an output folder remembers between runs, in state/ledger.json: the options, and
 * what the last run showed and uploaded. It has no say in which file counts, or in any score.
 * No string here is NULL: "" stands for none. */
#ifndef CLASS_MODEL_LEDGER_H
#define CLASS_MODEL_LEDGER_H
#include "class/model/folder.h"
#include "class/support/lookup.h"

enum { LEDGER_FORMAT = 2 };

typedef struct {
    const char *lab, *seed;
    const char *column, *course, *written, *pending; /* as the options last gave them */
    const char *column_id;    /* the LMS's id of the column that was chosen */
    const char *rubric;       /* the last run's: " races=8 total=100 written=5 " */
    const char *shown_number; /* the last under downloads/ that a run has published */
    const char *last_number;  /* under downloads/, so that none is given twice */
} LedgerSettings;

#define LEDGER_NO_SETTINGS ((LedgerSettings){"", "", "", "", "", "", "", "", "", ""})

/* A student as the last run left them. */
typedef struct LedgerEntry {
    const char *id, *name;
    const char *person;          /* see lateness_person */
    const char *outcome;         /* "72.5", or a status */
    const char *total;           /* what the lab was worth */
    const char *key, *corrected; /* as in Student */
    const char *submission;      /* see attempt_content */
    const char *corrected_from;  /* what had been submitted when staff made their copy */
    const char *adjustments;     /* a digest of staff's rows */
    const char *pending_rule;    /* "hold", "rescale" or "full", while speed is unmeasured */
    const char *graded;          /* the file that the key is of */
    const char *has_folder;      /* students/ID was written, so its absence is a withdrawal */
    const char *slip_days;       /* "?" if the days late are unknown */
    /* "ROW=SUBMISSION/WORTH " in digests, for each row that gives a mark or sets points; and the
     * name that this id had then. */
    const char *verdicts, *verdicts_name;
    const char *sent;  /* each share of the total that an upload file has held: "0.72 0.8 EX " */
    const char *typed; /* the latest value in the LMS that is not ours, until staff release it */
    const char *sent_version; /* of the attempt behind the last of them, as in LmsName */
} LedgerEntry;

typedef struct {
    const char *when, *id, *name, *before, *after, *cause;
} LedgerChange;

typedef struct {
    Pool pool;
    LedgerSettings settings;
    LedgerEntry *entries;
    size_t entry_count;
    Lookup by_id;
    struct json_t *format_1; /* the file as it was read, if it has that format: see migration.h */
    LedgerChange *changes;   /* every score that ever moved, oldest first */
    size_t change_count;
} Ledger;

static inline const char *ledger_text(const char *text_or_null)
{
    return text_or_null ? text_or_null : "";
}

/* A folder without a ledger gives an empty one. Free it even after a failure. */
bool ledger_read(const char *path, Ledger *ledger, Error *error);
bool ledger_write(Folder *folder, const Ledger *ledger, Error *error);
const LedgerEntry *ledger_find(const Ledger *ledger, const char *id); /* or NULL */
/* The caller appends this run's entries in place of the last run's; ledger_find finds none. */
void ledger_clear_entries(Ledger *ledger);
void ledger_free(Ledger *ledger);

#endif
