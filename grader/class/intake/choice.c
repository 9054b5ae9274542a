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

static Rank rank_of(const Assignment *lab, const Claim *claim)
{
    const char *name = file_base_name(claim->file);
    size_t length;
    FileKind kind = file_kind(name, &length);
    if (!*claim->file ||
        kind == FILE_HEADER) /* Blackboard's receipt has no name, and may quote code */
        return RANK_NONE;
    if (!claim->upload->digest && !(claim->upload->refusal && kind != FILE_OTHER))
        return RANK_NONE;
    if (kind == FILE_TEXT)
        return claim->upload->digest ? RANK_OTHER_EXTENSION : RANK_NONE;
    length = file_without_resubmission(name, length);
    if (kind != FILE_CUDA || length != strlen(lab->stem) ||
        strncasecmp(name, lab->stem, length) != 0)
        return RANK_OTHER_NAME;
    char place[128];
    TEXT_SET(place, "/labs/%s/%s", lab->lab, lab->file);
    bool in_kit = text_ends_with(claim->file, place) || strcmp(claim->file, place + 1) == 0;
    return in_kit ? RANK_LAB_PATH : RANK_LAB_NAME;
}

static size_t original_length(const Claim *claim)
{
    char name[1024];
    size_t length;
    TEXT_SET(name, "%.*s", (int)(strlen(claim->file) - strlen(claim->upload->inner)), claim->file);
    file_kind(name, &length);
    return file_without_resubmission(name, length);
}

/* On Canvas the files of one attempt differ in their numbers too, so only a later upload of the
 * same name replaces a file. */
static bool claim_replaces(const Claim *later, const Claim *earlier)
{
    if (!*earlier->version || lms_compare_versions(later->version, earlier->version) <= 0)
        return false;
    size_t length = original_length(later);
    return length == original_length(earlier) &&
           strncasecmp(later->file, earlier->file, length) == 0;
}

static const Claim *best_of(const Offer *offer)
{
    const Claim *best = NULL;
    Rank best_rank = RANK_NONE;
    for (size_t i = 0; i < offer->count; i++) {
        const Claim *claim = offer->claims[i];
        Rank rank = rank_of(&offer->run->assignment, claim);
        if (rank && (!best || claim_replaces(claim, best) ||
                     (rank > best_rank && !claim_replaces(best, claim)))) {
            best = claim;
            best_rank = rank;
        }
    }
    return best;
}

static bool same_content(const Claim *one, const Claim *other)
{
    return one->upload->digest && other->upload->digest &&
           strcmp(one->upload->digest, other->upload->digest) == 0;
}

static bool is_rival(const Offer *offer, const Claim *best, const Claim *claim)
{
    const Assignment *lab = &offer->run->assignment;
    return claim != best && rank_of(lab, claim) >= rank_of(lab, best) &&
           !same_content(claim, best) && !claim_replaces(best, claim);
}

/* Such as halo_final.cu beside halo.cu, or the upload that a later one replaced on Canvas. */
static bool is_runner_up(const Offer *offer, const Claim *best, const Claim *claim)
{
    const Assignment *lab = &offer->run->assignment;
    if (!claim->upload->digest || !rank_of(lab, claim) || same_content(claim, best))
        return false;
    if (claim_replaces(best, claim))
        return true;
    if (file_is_header(claim->file))
        return false;
    /* A helper file travels with the main one; what came apart from it may be a second try. */
    size_t length = strcspn(best->path, "/");
    bool came_apart = strncmp(claim->path, best->path, length) != 0;
    return came_apart || strcasestr(file_base_name(claim->file), lab->stem);
}

static bool is_own_upload(const Offer *offer, const Claim *best, const Claim *claim)
{
    (void)offer, (void)best;
    return !*claim->upload->inner;
}

/* The names of the claims that pass the test, or NULL if none does. */
static const char *list(const Offer *offer, const Claim *best,
                        bool (*passes)(const Offer *, const Claim *, const Claim *))
{
    enum { MOST_NAMES = 5 };
    NameList names = {.most = MOST_NAMES};
    for (size_t i = 0; i < offer->count; i++)
        if (passes(offer, best, offer->claims[i]))
            names_list_add(&names, (passes == is_rival ? claim_label
                                                       : claim_name)(offer->run, offer->claims[i]));
    return names_list_end(&names, &offer->run->pool);
}

/* By a line of held.csv, or by a corrected copy that equals it. */
static const Claim *picked_by_staff(const Offer *offer, bool by_copy)
{
    ClassRun *run = offer->run;
    for (size_t i = 0; i < offer->count; i++) {
        const Claim *claim = offer->claims[i];
        const char *digest = claim->upload->digest, *copy = offer->student->own_corrected;
        if (digest && by_copy && copy && strcmp(digest, copy) == 0)
            return claim;
        for (const Decision *row = run->decisions;
             digest && row < run->decisions + run->decision_count; row++)
            if (row->student == offer->student && row->kind == DECIDE_FILE &&
                strcmp(row->text, claim_label(run, claim)) == 0)
                return claim;
    }
    return NULL;
}

/* The header's name from the main file's folder, as the student had it; NULL if it lies elsewhere.
 */
static const char *header_name(ClassRun *run, const Claim *best, const Claim *claim)
{
    size_t folder = (size_t)(file_base_name(best->file) - best->file), length;
    if (claim == best || !claim->upload->other_digest ||
        strncmp(claim->file, best->file, folder) != 0)
        return NULL;
    const char *name = claim->file + folder;
    file_kind(name, &length);
    if (claim->lms == LMS_CANVAS && !folder)
        name = pool_format(&run->pool, "%.*s%s", (int)file_without_resubmission(name, length), name,
                           name + length);
    bool is_contract = length == strlen(run->assignment.stem) && strcmp(name + length, ".h") == 0 &&
                       text_starts_with(name, run->assignment.stem);
    return is_contract || *name == '/' || strpbrk(name, "\n") || strstr(name, "../") ? NULL : name;
}

/* Of a whole library or kit, only those that the file names. */
static void take_headers(const Offer *offer, const Claim *best, Attempt *attempt)
{
    enum { MOST_HEADERS = 64 };
    ClassRun *run = offer->run;
    size_t count = 0;
    for (size_t i = 0; i < offer->count; i++)
        count += header_name(run, best, offer->claims[i]) != NULL;
    Text source = {0}, lines = {0};
    Error ignored;
    if (count > MOST_HEADERS)
        folder_read_aside(&run->folder, best->upload->digest, &source, &ignored);
    for (size_t i = 0; i < offer->count; i++) {
        const Claim *claim = offer->claims[i];
        const char *name = header_name(run, best, claim);
        if (!name || (count > MOST_HEADERS && !strstr(text_string(&source), name)))
            continue;
        text_addf(&lines, "%s %s\n", claim->upload->other_digest, name);
        if (lms_compare_versions(claim->version, attempt->version) > 0)
            attempt->version = claim->version;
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

static Attempt circumstances_of(const Offer *offer, const Claim *claim)
{
    ClassRun *run = offer->run;
    const Student *uploader = claim->uploader;
    bool names_feedback = (uploader == offer->student && *claim->version) ||
                          (claim->lms == LMS_MOODLE && claim->is_groups);
    return (Attempt){
        .label = claim_label(run, claim),
        .lms = claim->lms,
        .version = claim->version,
        .time = claim->time,
        .saved = claim->upload->saved,
        .late = claim->late,
        .is_groups = claim->is_groups,
        .is_guessed = claim->is_guessed,
        .attachment =
            names_feedback ? pool_slice(&run->pool, claim->path, strcspn(claim->path, "/")) : NULL,
        .has_way_back = uploader == offer->student ||
                        (uploader && students_work_together(uploader, offer->student))};
}

Attempt choice_make(const Offer *offer)
{
    ClassRun *run = offer->run;
    const Claim *best = best_of(offer);
    const char *rivals = best ? list(offer, best, is_rival) : NULL;
    const Claim *picked = picked_by_staff(offer, rivals != NULL);
    best = picked ? picked : best;
    Attempt attempt = circumstances_of(offer, best ? best : offer->claims[0]);
    attempt.has_source = best != NULL;
    attempt.is_decided = picked_by_staff(offer, false) != NULL;
    const char *remedy =
        pool_format(&run->pool, "save the file to grade as corrected/%s.cu", offer->student->id);
    if (!best) {
        const char *names = list(offer, NULL, is_own_upload);
        attempt.problem = pool_format(&run->pool, "no .cu file in %s; %s",
                                      names ? names : offer->claims[0]->path, remedy);
    } else if (rivals && !picked) {
        attempt.problem = pool_format(
            &run->pool, "cannot choose between %s and %s; name one as the decision in held.csv",
            attempt.label, rivals);
    } else if (best->upload->refusal) {
        attempt.problem = pool_format(&run->pool, "%s %s; %s", claim_name(run, best),
                                      best->upload->refusal, remedy);
    } else {
        take_headers(offer, best, &attempt);
        attempt.file = claim_name(run, best);
        attempt.own_digest = best->upload->digest;
        attempt.digest = choice_digest(&run->pool, attempt.own_digest, attempt.headers);
        attempt.remark = picked ? NULL : list(offer, best, is_runner_up);
    }
    return attempt;
}
