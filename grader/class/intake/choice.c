#include "class/intake/choice.h"

#include <string.h>

#include "base/file.h"
#include "class/intake/file_kind.h"
#include "class/intake/lms_name.h"
#include "class/support/digest.h"
#include "class/support/names.h"

typedef enum {
    RANK_NONE,
    RANK_OTHER_EXTENSION, /* a kernel in halo.txt */
    RANK_OTHER_NAME,      /* any .cu file, or an archive that could not be read */
    RANK_LAB_NAME,        /* halo.cu, Halo-2.CU */
    RANK_LAB_PATH,        /* labs/lab3/halo.cu, in a copy of the student kit */
} Rank;

static Rank rank_of(const Assignment *lab, const OwnedFile *item)
{
    const char *name = file_base_name(item->file);
    size_t length;
    FileKind kind = file_kind(name, &length);
    if (!*item->file ||
        kind == FILE_HEADER) /* Blackboard's receipt has no name, and may quote code */
        return RANK_NONE;
    if (!item->upload->digest && !(item->upload->refusal && kind != FILE_OTHER))
        return RANK_NONE;
    if (kind == FILE_TEXT)
        return item->upload->digest ? RANK_OTHER_EXTENSION : RANK_NONE;
    length = file_without_resubmission(name, length);
    if (kind != FILE_CUDA || length != strlen(lab->stem) ||
        strncasecmp(name, lab->stem, length) != 0)
        return RANK_OTHER_NAME;
    char place[128];
    TEXT_SET(place, "/labs/%s/%s", lab->lab, lab->file);
    bool in_kit = text_ends_with(item->file, place) || strcmp(item->file, place + 1) == 0;
    return in_kit ? RANK_LAB_PATH : RANK_LAB_NAME;
}

static size_t original_length(const OwnedFile *item)
{
    char name[1024];
    size_t length;
    TEXT_SET(name, "%.*s", (int)(strlen(item->file) - strlen(item->upload->inner)), item->file);
    file_kind(name, &length);
    return file_without_resubmission(name, length);
}

/* On Canvas the files of one attempt differ in their numbers too, so only a later upload of the
 * same name replaces a file. */
static bool owned_replaces(const OwnedFile *later, const OwnedFile *earlier)
{
    if (!*earlier->version || lms_compare_versions(later->version, earlier->version) <= 0)
        return false;
    size_t length = original_length(later);
    return length == original_length(earlier) &&
           strncasecmp(later->file, earlier->file, length) == 0;
}

static const OwnedFile *best_of(const HandIn *hand_in)
{
    const OwnedFile *best = NULL;
    Rank best_rank = RANK_NONE;
    for (size_t i = 0; i < hand_in->count; i++) {
        const OwnedFile *item = hand_in->owned[i];
        Rank rank = rank_of(&hand_in->run->assignment, item);
        if (rank && (!best || owned_replaces(item, best) ||
                     (rank > best_rank && !owned_replaces(best, item)))) {
            best = item;
            best_rank = rank;
        }
    }
    return best;
}

static bool same_content(const OwnedFile *one, const OwnedFile *other)
{
    return one->upload->digest && other->upload->digest &&
           strcmp(one->upload->digest, other->upload->digest) == 0;
}

static bool is_rival(const HandIn *hand_in, const OwnedFile *best, const OwnedFile *item)
{
    const Assignment *lab = &hand_in->run->assignment;
    return item != best && rank_of(lab, item) >= rank_of(lab, best) && !same_content(item, best) &&
           !owned_replaces(best, item);
}

/* Such as halo_final.cu beside halo.cu, or the upload that a later one replaced on Canvas. */
static bool is_runner_up(const HandIn *hand_in, const OwnedFile *best, const OwnedFile *item)
{
    const Assignment *lab = &hand_in->run->assignment;
    if (!item->upload->digest || !rank_of(lab, item) || same_content(item, best))
        return false;
    if (owned_replaces(best, item))
        return true;
    if (file_is_header(item->file))
        return false;
    /* A helper file travels with the main one; what came apart from it may be a second try. */
    size_t length = strcspn(best->path, "/");
    bool came_apart = strncmp(item->path, best->path, length) != 0;
    return came_apart || strcasestr(file_base_name(item->file), lab->stem);
}

static bool is_own_upload(const HandIn *hand_in, const OwnedFile *best, const OwnedFile *item)
{
    (void)hand_in, (void)best;
    return !*item->upload->inner;
}

/* The names of the files that pass the test, or NULL if none does. */
static const char *list(const HandIn *hand_in, const OwnedFile *best,
                        bool (*passes)(const HandIn *, const OwnedFile *, const OwnedFile *))
{
    enum { MOST_NAMES = 5 };
    NameList names = {.most = MOST_NAMES};
    for (size_t i = 0; i < hand_in->count; i++)
        if (passes(hand_in, best, hand_in->owned[i]))
            names_list_add(&names, (passes == is_rival ? owned_label : owned_name)(
                                       hand_in->run, hand_in->owned[i]));
    return names_list_end(&names, &hand_in->run->pool);
}

/* By a line of held.csv, or by a corrected copy that equals it. */
static const OwnedFile *picked_by_staff(const HandIn *hand_in, bool by_copy)
{
    ClassRun *run = hand_in->run;
    for (size_t i = 0; i < hand_in->count; i++) {
        const OwnedFile *item = hand_in->owned[i];
        const char *digest = item->upload->digest, *copy = hand_in->student->own_corrected;
        if (digest && by_copy && copy && strcmp(digest, copy) == 0)
            return item;
        for (const Decision *row = run->decisions;
             digest && row < run->decisions + run->decision_count; row++)
            if (row->student == hand_in->student && row->kind == DECIDE_FILE &&
                strcmp(row->text, owned_label(run, item)) == 0)
                return item;
    }
    return NULL;
}

/* The header's name from the main file's folder, as the student had it; NULL if it lies elsewhere.
 */
static const char *header_name(ClassRun *run, const OwnedFile *best, const OwnedFile *item)
{
    size_t folder = (size_t)(file_base_name(best->file) - best->file), length;
    if (item == best || !item->upload->other_digest || strncmp(item->file, best->file, folder) != 0)
        return NULL;
    const char *name = item->file + folder;
    file_kind(name, &length);
    if (item->lms == LMS_CANVAS && !folder)
        name = pool_format(&run->pool, "%.*s%s", (int)file_without_resubmission(name, length), name,
                           name + length);
    bool is_contract = length == strlen(run->assignment.stem) && strcmp(name + length, ".h") == 0 &&
                       text_starts_with(name, run->assignment.stem);
    return is_contract || *name == '/' || strpbrk(name, "\n") || strstr(name, "../") ? NULL : name;
}

/* Of a whole library or kit, only those that the file names. */
static void take_headers(const HandIn *hand_in, const OwnedFile *best, Attempt *attempt)
{
    enum { MOST_HEADERS = 64 };
    ClassRun *run = hand_in->run;
    size_t count = 0;
    for (size_t i = 0; i < hand_in->count; i++)
        count += header_name(run, best, hand_in->owned[i]) != NULL;
    Text source = {0}, lines = {0};
    Error ignored;
    if (count > MOST_HEADERS)
        folder_read_aside(&run->folder, best->upload->digest, &source, &ignored);
    for (size_t i = 0; i < hand_in->count; i++) {
        const OwnedFile *item = hand_in->owned[i];
        const char *name = header_name(run, best, item);
        if (!name || (count > MOST_HEADERS && !strstr(text_string(&source), name)))
            continue;
        text_addf(&lines, "%s %s\n", item->upload->other_digest, name);
        if (lms_compare_versions(item->version, attempt->version) > 0)
            attempt->version = item->version;
    }
    attempt->headers = pool_keep(&run->pool, text_take(&lines));
    text_free(&source);
}

const char *choice_digest(Pool *pool, const char *own_digest, const char *headers)
{
    return headers && *headers
               ? digest_of_text(pool, pool_format(pool, "%s\n%s", own_digest, headers))
               : own_digest;
}

static Attempt circumstances_of(const HandIn *hand_in, const OwnedFile *item)
{
    ClassRun *run = hand_in->run;
    const Student *uploader = item->uploader;
    bool names_feedback = (uploader == hand_in->student && *item->version) ||
                          (item->lms == LMS_MOODLE && item->is_groups);
    return (Attempt){
        .label = owned_label(run, item),
        .lms = item->lms,
        .version = item->version,
        .time = item->time,
        .saved = item->upload->saved,
        .late = item->late,
        .is_groups = item->is_groups,
        .is_guessed = item->is_guessed,
        .attachment =
            names_feedback ? pool_slice(&run->pool, item->path, strcspn(item->path, "/")) : NULL,
        .has_way_back = uploader == hand_in->student ||
                        (uploader && students_work_together(uploader, hand_in->student))};
}

Attempt choice_make(const HandIn *hand_in)
{
    ClassRun *run = hand_in->run;
    const OwnedFile *best = best_of(hand_in);
    const char *rivals = best ? list(hand_in, best, is_rival) : NULL;
    const OwnedFile *picked = picked_by_staff(hand_in, rivals != NULL);
    best = picked ? picked : best;
    Attempt attempt = circumstances_of(hand_in, best ? best : hand_in->owned[0]);
    attempt.has_source = best != NULL;
    attempt.is_decided = picked_by_staff(hand_in, false) != NULL;
    const char *remedy =
        pool_format(&run->pool, "save the file to grade as corrected/%s.cu", hand_in->student->id);
    if (!best) {
        const char *names = list(hand_in, NULL, is_own_upload);
        attempt.problem = pool_format(&run->pool, "no .cu file in %s; %s",
                                      names ? names : hand_in->owned[0]->path, remedy);
    } else if (rivals && !picked) {
        attempt.problem = pool_format(
            &run->pool, "cannot choose between %s and %s; name one as the decision in held.csv",
            attempt.label, rivals);
    } else if (best->upload->refusal) {
        attempt.problem = pool_format(&run->pool, "%s %s; %s", owned_name(run, best),
                                      best->upload->refusal, remedy);
    } else {
        take_headers(hand_in, best, &attempt);
        attempt.file = owned_name(run, best);
        attempt.own_digest = best->upload->digest;
        attempt.digest = choice_digest(&run->pool, attempt.own_digest, attempt.headers);
        attempt.remark = picked ? NULL : list(hand_in, best, is_runner_up);
    }
    return attempt;
}
