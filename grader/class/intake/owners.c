#include "class/intake/owners.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "class/intake/file_kind.h"
#include "class/intake/lms_name.h"
#include "class/support/names.h"

#define WORD_GAPS "_- "

typedef struct {
    Matches students;
    const char *doubt; /* why there are none */
    Matches candidates;
    bool is_group;
} Owners;

static Owners in_doubt(const char *doubt)
{
    return (Owners){.doubt = doubt};
}

static Owners whole_group(Matches members)
{
    return (Owners){.students = members, .is_group = true};
}

static Owners new_student(ClassRun *run, const char *id, const char *name)
{
    size_t student = roster_add(&run->roster, id, name);
    return (Owners){.students = roster_by_id(&run->roster, run->roster.students[student]->id)};
}

static Owners exactly_one(ClassRun *run, Matches matches)
{
    if (matches.count == 1)
        return (Owners){.students = matches};
    return (Owners){.doubt = pool_format(&run->pool, "could be %s's or %s's",
                                         run->roster.students[matches.items[0]]->id,
                                         run->roster.students[matches.items[1]]->id),
                    .candidates = matches};
}

static Student *first_of(ClassRun *run, Matches matches)
{
    return run->roster.students[matches.items[0]];
}

/* An LMS's id is never looked up among that LMS's other numbers, such as SIS ids. */
static Matches by_lms_id(ClassRun *run, const char *id)
{
    bool is_plain_list = gradebook_is_given(&run->gradebook) && run->gradebook.lms == LMS_NONE;
    return is_plain_list ? roster_by_login(&run->roster, id) : roster_by_id(&run->roster, id);
}

static bool is_named(ClassRun *run, Matches student, const char *name)
{
    const Student *known = first_of(run, student);
    return !*name || !*known->name || roster_goes_by(&run->roster, known, name);
}

/* Leaves the reading that holds in readings[0]. */
static bool settle_canvas_reading(ClassRun *run, LmsName *readings)
{
    enum { DIGITS_OF_A_TEAM_NUMBER = 3 };
    int weight[LMS_MOST_READINGS];
    for (int i = 0; i < LMS_MOST_READINGS; i++) {
        Matches known = by_lms_id(run, readings[i].id);
        bool is_group = roster_by_group(&run->roster, readings[i].owner).count;
        weight[i] = !known.count ? 0 : is_group || is_named(run, known, readings[i].owner) ? 2 : 1;
    }
    if (readings[1].late || weight[1] > weight[0])
        readings[0] = readings[1];
    return readings[1].late || weight[0] != weight[1] ||
           (!weight[0] && strlen(readings[0].id) > DIGITS_OF_A_TEAM_NUMBER);
}

static Owners canvas_owners(ClassRun *run, LmsName *name, int reading_count, bool is_latest)
{
    if (reading_count > 1 && !settle_canvas_reading(run, name))
        return in_doubt(
            pool_format(&run->pool, "has the Canvas id %s or %s%s", name[0].id, name[1].id,
                        gradebook_is_given(&run->gradebook) ? "" : "; --gradebook tells which"));
    Matches known = by_lms_id(run, name->id);
    if (!known.count)
        return new_student(run, name->id, name->owner);
    Student *student = first_of(run, known);
    /* Between two downloads, a student may have changed their name. */
    bool has_own_name = is_named(run, known, name->owner);
    student->uploads_alone |= has_own_name && student->row;
    if (has_own_name || (!is_latest && (student->uploads_alone || !student->row)))
        return exactly_one(run, known);
    if (!student->row)
        return in_doubt(pool_format(&run->pool, "has the same Canvas id as %s", student->name));
    if (!student->group)
        notices_add(&run->notices, NOTICE_CONFIRM, student->id,
                    "the file is from \"%s\": if that is a group, list its members in groups.csv",
                    name->owner);
    return exactly_one(run, known);
}

/* A group's file has the group's name, and the id of the member who uploaded it. */
static Owners with_canvas_group(ClassRun *run, Matches uploader, const char *name)
{
    Matches named = roster_by_group(&run->roster, name);
    const char *group = first_of(run, uploader)->group;
    if (named.count)
        return whole_group(named);
    return group && !first_of(run, uploader)->uploads_alone && !is_named(run, uploader, name)
               ? whole_group(roster_by_group(&run->roster, group))
               : exactly_one(run, uploader);
}

/* A team's folder has the group's id, which may equal some participant's: the name tells. */
static Owners moodle_owners(ClassRun *run, const LmsName *name)
{
    Matches group = roster_by_group(&run->roster, name->owner), known = by_lms_id(run, name->id);
    run->has_team_folders |= group.count && *name->id;
    if (group.count)
        return whole_group(group);
    if (known.count && (is_named(run, known, name->owner) ||
                        text_ends_with(names_fold(&run->pool, name->owner),
                                       names_fold(&run->pool, first_of(run, known)->name))))
        return exactly_one(run, known);
    if (known.count)
        return (Owners){.doubt = pool_format(&run->pool, "has the number of %s, but not the name",
                                             first_of(run, known)->name),
                        .candidates = known};
    if (run->gradebook.lms == LMS_NONE && roster_by_name(&run->roster, name->owner).count &&
        first_of(run, roster_by_name(&run->roster, name->owner))->row)
        return exactly_one(run, roster_by_name(&run->roster, name->owner));
    const char *id = *name->id ? name->id : name->owner;
    known = roster_by_id(&run->roster, id);
    return known.count ? exactly_one(run, known) : new_student(run, id, name->owner);
}

static Owners blackboard_owners(ClassRun *run, const char *user, const char *receipt)
{
    Matches known = roster_by_login(&run->roster, user);
    Matches group = roster_by_group(&run->roster, user);
    if (!known.count && group.count)
        return whole_group(group);
    Owners owners = known.count ? exactly_one(run, known) : new_student(run, user, "");
    const char *name, *login;
    if (owners.students.count && layout_read_receipt(&run->pool, receipt, &name, &login))
        roster_name(&run->roster, owners.students.items[0], name);
    return owners;
}

/* "lab-3-ada", "ada_halo" and "ada_LATE" are all ada's. */
static const char *without_lab_words(ClassRun *run, const char *word, bool *late)
{
    char *rest = pool_string(&run->pool, word);
    for (char *gap = rest; (gap = strpbrk(gap, WORD_GAPS)); gap++)
        if (gap[1] && layout_is_lab_word(run, pool_slice(&run->pool, rest, (size_t)(gap - rest))))
            rest = gap + 1;
    for (size_t at = strlen(rest); at > 0; at--) {
        if (!rest[at] || !strchr(WORD_GAPS, rest[at]))
            continue;
        const char *tail = rest + at + 1;
        bool is_late = strcasecmp(tail, "late") == 0;
        *late |= is_late;
        if (is_late ||
            layout_is_lab_word(
                run, pool_slice(&run->pool, tail, file_without_resubmission(tail, strlen(tail)))))
            rest[at] = '\0';
    }
    return text_trim(rest + strspn(rest, WORD_GAPS));
}

static Owners plain_owners(ClassRun *run, OwnedFile *item)
{
    const Layout *layout = &item->batch->layout;
    bool may_add = layout->lms == LMS_NONE;
    const char *top = pool_slice(&run->pool, item->path, strcspn(item->path, "/"));
    size_t length;
    FileKind kind = file_kind(top, &length);
    bool in_folder = strchr(item->path, '/');
    const char *whole =
        in_folder && kind != FILE_ARCHIVE ? top : pool_slice(&run->pool, top, length);
    if (may_add && layout->title_length < strlen(whole) && layout->title_length &&
        whole[layout->title_length - 1] == '-')
        whole += layout->title_length;
    const char *bare = without_lab_words(run, whole, &item->late);
    const char *guesses[] = {
        whole, bare, pool_slice(&run->pool, bare, file_without_resubmission(bare, strlen(bare)))};
    /* Only a list of the class can tell ada-2's file from ada's second one. */
    bool may_guess = (gradebook_is_given(&run->gradebook) || !may_add) && !in_folder &&
                     !lookup_count(&run->roster.departed, names_fold(&run->pool, bare));
    for (size_t i = 0; i < COUNT_OF(guesses) - !may_guess; i++) {
        Matches known = roster_find(&run->roster, guesses[i]);
        Matches group = roster_by_group(&run->roster, guesses[i]);
        item->is_guessed = i == 2 && (known.count || group.count);
        if (known.count || group.count)
            return known.count ? exactly_one(run, known) : whole_group(group);
    }
    bool is_work = in_folder || kind == FILE_ARCHIVE || kind == FILE_CUDA || item->upload->digest;
    if (!may_add || !is_work || !*bare || layout_is_lab_word(run, guesses[2]))
        return in_doubt("does not name a student of this class");
    return new_student(run, bare, "");
}

static Owners gradescope_owners(ClassRun *run, const LmsName *name, OwnedFile *item,
                                const Lookup *times)
{
    Matches known = roster_by_login(&run->roster, name->owner);
    if (lookup_count(times, name->owner))
        item->time = (time_t)lookup_get(times, name->owner, 0);
    if (!item->time && known.count)
        item->time = policy_read_time(
            sheet_cell(first_of(run, known)->row, run->gradebook.columns.submitted), run->due.zone);
    return known.count > 1 ? whole_group(known)
           : known.count   ? exactly_one(run, known)
                           : in_doubt("is in neither the export's own list nor the gradebook");
}

static Owners lms_owners(ClassRun *run, OwnedFile *item, LmsName *name, int reading_count,
                         bool is_latest, const Lookup *times)
{
    const Layout *layout = &item->batch->layout;
    Owners owners;
    if (layout->lms == LMS_GRADESCOPE) {
        owners = gradescope_owners(run, name, item, times);
    } else if (layout->lms == LMS_BLACKBOARD) {
        owners = blackboard_owners(run, name->owner + layout->title_length,
                                   *name->file ? "" : item->upload->first_line);
        item->time = policy_read_time(name->version, run->due.zone);
    } else {
        owners = layout->lms == LMS_CANVAS ? canvas_owners(run, name, reading_count, is_latest)
                                           : moodle_owners(run, name);
        if (owners.students.count == 1 && !first_of(run, owners.students)->group)
            roster_name(&run->roster, owners.students.items[0], name->owner);
    }
    if (owners.students.count == 1 && layout->lms == LMS_CANVAS) {
        item->uploader = first_of(run, owners.students);
        owners = with_canvas_group(run, owners.students, name->owner);
    }
    item->lms = layout->lms;
    item->file = name->file;
    item->version = name->version;
    item->late = name->late;
    return owners;
}

const char *owned_name(ClassRun *run, const OwnedFile *item)
{
    return pool_format(&run->pool, "%s%s", item->path, item->upload->inner);
}

const char *owned_label(ClassRun *run, const OwnedFile *item)
{
    return pool_format(&run->pool, "%s/%s%s", item->batch->name, item->upload->path,
                       item->upload->inner);
}

/* Naming a file in held.csv gives it to a student, with all that lies in the same upload or folder.
 */
static Owners decided_owners(ClassRun *run, const OwnedFile *item)
{
    Matches chosen = {0};
    for (size_t i = 0; item->path && i < run->decision_count; i++) {
        const Decision *decision = &run->decisions[i];
        char top[1400];
        TEXT_SET(top, "%s/%s%.*s", item->batch->name, item->batch->layout.root,
                 (int)strcspn(item->path, "/"), item->path);
        if (decision->kind != DECIDE_FILE || !text_starts_with(decision->text, top) ||
            !strchr("/", decision->text[strlen(top)]))
            continue;
        Matches named = roster_find(&run->roster, decision->who);
        if (named.count == 1)
            *APPEND(chosen.items, chosen.count) = named.items[0];
    }
    pool_keep(&run->pool, chosen.items);
    return (Owners){.students = chosen};
}

static void record(ClassRun *run, OwnedFile item, Owners owners, OwnedFiles *owned)
{
    item.file = pool_format(&run->pool, "%s%s", item.file ? item.file : "", item.upload->inner);
    item.owners = owners.students;
    item.doubt = owners.doubt;
    item.candidates = owners.candidates;
    item.is_groups = owners.is_group;
    if (item.upload->committed) {
        item.lms = LMS_GIT;
        item.time = item.upload->committed;
        item.version = pool_format(&run->pool, "%lld", (long long)item.time);
    }
    for (size_t i = 0; i < owners.students.count; i++)
        lookup_add(&owned->by_student, run->roster.students[owners.students.items[i]]->id,
                   owned->count);
    *APPEND(owned->items, owned->count) = item;
}

void owners_find(ClassRun *run, const Batch *batch, bool is_latest, OwnedFiles *owned)
{
    Lookup times = {0};
    if (batch->layout.lms == LMS_GRADESCOPE)
        gradescope_read_list(run, batch, &times);
    /* The files that make a student known come first: the LMS's own, then source files. */
    enum { NAMED_BY_LMS, SOURCE, OTHER, PASS_COUNT };
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (size_t i = 0; i < batch->files.count; i++) {
            const Upload *upload = &batch->files.items[i];
            const char *path = layout_relative(&batch->layout, upload);
            LmsName names[LMS_MOST_READINGS];
            int count = path ? lms_name_parse(batch->layout.lms, path, &run->pool, names) : 0;
            if (pass != (count            ? NAMED_BY_LMS
                         : upload->digest ? SOURCE
                                          : OTHER) ||
                (path && strcmp(path, GRADESCOPE_LIST) == 0))
                continue;
            OwnedFile item = {upload, batch, .path = path, .file = path, .version = ""};
            Owners owners = !path   ? in_doubt("lies outside the folder of submissions")
                            : count ? lms_owners(run, &item, names, count, is_latest, &times)
                                    : plain_owners(run, &item);
            Owners decided = owners.is_group ? (Owners){0} : decided_owners(run, &item);
            item.is_guessed &= !decided.students.count;
            record(run, item, decided.students.count ? decided : owners, owned);
        }
    lookup_free(&times);
}
