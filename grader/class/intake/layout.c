#include "class/intake/layout.h"

#include <string.h>

#include "base/memory.h"
#include "class/intake/file_kind.h"
#include "class/intake/lms_name.h"
#include "class/support/names.h"

const char *layout_relative(const Layout *layout, const Upload *upload)
{
    if (!text_starts_with(upload->path, layout->root))
        return NULL;
    const char *path = upload->path + strlen(layout->root);
    bool escapes = *path == '/' || text_starts_with(path, "../") || (*path && path[1] == ':');
    return escapes || !*path ? NULL : path;
}

bool layout_is_lab_word(ClassRun *run, const char *word)
{
    const char *folded = names_fold(&run->pool, word);
    return strcmp(folded, names_fold(&run->pool, run->assignment.lab)) == 0 ||
           strcmp(folded, names_fold(&run->pool, run->assignment.stem)) == 0;
}

bool layout_read_receipt(Pool *pool, const char *line, const char **name, const char **user)
{
    const char *colon = strchr(line, ':'), *open = strrchr(line, '('), *close = strrchr(line, ')');
    if (!colon || !open || !close || colon > open || open > close)
        return false;
    *name = text_trim(pool_slice(pool, colon + 1, (size_t)(open - colon - 1)));
    *user = pool_slice(pool, open + 1, (size_t)(close - open - 1));
    return true;
}

/* Shortens `shared` to what it has in common with the text, up to and including a `boundary`. */
static void keep_shared(char *shared, const char *text, char boundary)
{
    size_t length = 0;
    for (size_t at = 0; shared[at] && shared[at] == text[at]; at++)
        if (shared[at] == boundary)
            length = at + 1;
    shared[length] = '\0';
}

/* A stray README beside the folder of submissions does not count. */
static char *common_folder(ClassRun *run, const Download *download)
{
    char *common = NULL;
    for (size_t i = 0; i < download->count; i++) {
        const Upload *upload = &download->items[i];
        if (!layout_relative(&(Layout){.root = ""}, upload) ||
            (!upload->digest && !strchr(upload->path, '/')))
            continue;
        if (!common)
            common = pool_string(&run->pool, upload->path);
        keep_shared(common, upload->path, '/');
    }
    return common ? common : pool_string(&run->pool, "");
}

/* Where the user name starts in a repository's name, such as halo-filter-al-ames; 0 if none does.
 */
static size_t repository_owner_at(ClassRun *run, const char *path)
{
    const char *name = pool_slice(&run->pool, path, strcspn(path, "/"));
    for (const char *gap = name; run->has_github_names && (gap = strchr(gap, '-')); gap++)
        if (roster_by_login(&run->roster, gap + 1).count)
            return (size_t)(gap + 1 - name);
    return 0;
}

/* The start that most repositories have before a known name, so that an unknown "bob-lee" is not
 * taken for "lee". */
static size_t find_repository_prefix(ClassRun *run, const Download *download, const Layout *layout)
{
    enum { LONGEST = 128 };
    size_t votes[LONGEST] = {0}, best = 0;
    const char *previous = "";
    for (size_t i = 0; run->has_github_names && i < download->count; i++) {
        const char *path = layout_relative(layout, &download->items[i]);
        if (!path || strncmp(path, previous, strcspn(path, "/") + 1) == 0)
            continue;
        size_t length = repository_owner_at(run, previous = path);
        if (length && length < LONGEST &&
            (++votes[length] > votes[best] || (votes[length] == votes[best] && length < best)))
            best = length;
    }
    return best;
}

static bool starts_with_student(ClassRun *run, const char *path)
{
    LmsName readings[LMS_MOST_READINGS];
    return lms_name_parse(LMS_MOODLE, path, &run->pool, readings) ||
           lms_name_parse(LMS_BLACKBOARD, path, &run->pool, readings) ||
           lms_name_parse(LMS_GRADESCOPE, path, &run->pool, readings) ||
           repository_owner_at(run, path) ||
           roster_find(&run->roster, pool_slice(&run->pool, path, strcspn(path, "/"))).count;
}

/* One student's folder holds the lab's file or folder, and little other source. */
static bool holds_one_students_work(ClassRun *run, const Download *download, const char *folder)
{
    bool has_lab = false, has_several_others = false;
    const char *other = NULL;
    for (size_t i = 0; i < download->count; i++) {
        const char *path = layout_relative(&(Layout){.root = folder}, &download->items[i]);
        if (!path || !download->items[i].digest)
            continue;
        const char *child = pool_slice(&run->pool, path, strcspn(path, "/."));
        if (layout_is_lab_word(run, child) || names_among(child, "labs|src")) {
            has_lab = true;
        } else {
            has_several_others |= other && strcmp(other, child) != 0;
            other = child;
        }
    }
    return has_lab && !has_several_others;
}

static const char *find_root(ClassRun *run, const Download *download)
{
    char *root = common_folder(run, download);
    for (char *part = root; *part; part = strchr(part, '/') + 1)
        if (starts_with_student(run, part)) {
            *part = '\0';
            return root;
        }
    while (*root && holds_one_students_work(run, download, root)) {
        root[strlen(root) - 1] = '\0';
        keep_shared(root, root, '/');
    }
    return root;
}

/* A name such as ada_2031_03_halo.cu looks like Canvas's, until "2031" turns up for a second
 * person. */
static bool is_lms_download(ClassRun *run, const Download *download, const Layout *layout, Lms lms)
{
    Pool pool = {0};
    Lookup ids = {0}, owners = {0};
    size_t fitting = 0, others = 0;
    for (size_t i = 0; i < download->count; i++) {
        const Upload *upload = &download->items[i];
        const char *path = layout_relative(layout, upload);
        LmsName names[LMS_MOST_READINGS];
        int count = path ? lms_name_parse(lms, path, &pool, names) : 0;
        bool fits = count > 0;
        if (lms == LMS_CANVAS && count == 1) {
            const char *pair = pool_format(&pool, "%s/%s", names->id, names->owner);
            fits = !lookup_count(&ids, names->id) || lookup_count(&owners, pair);
            lookup_add(&ids, names->id, 0);
            lookup_add(&owners, fits ? pair : "", 0);
        }
        fitting += fits && !*upload->inner;
        others += !fits && path && upload->digest;
    }
    lookup_free(&ids);
    lookup_free(&owners);
    pool_free(&pool);
    return fitting && (fitting >= others || run->gradebook.lms == lms);
}

/* Titles and user names can both hold underscores. The title is the start that all names share,
 * cut where the most user names agree with their receipts and with the gradebook. */
static size_t find_title_length(ClassRun *run, const Download *download, const Layout *layout)
{
    Pool pool = {0};
    struct {
        const char *owner, *receipt_user;
    } *files = pool_keep(&pool, memory_zeroed(download->count, sizeof *files));
    size_t count = 0;
    char *shared = NULL;
    for (size_t i = 0; i < download->count; i++) {
        const char *path = layout_relative(layout, &download->items[i]), *name, *user;
        LmsName names[LMS_MOST_READINGS];
        if (!path || !lms_name_parse(LMS_BLACKBOARD, path, &pool, names))
            continue;
        bool is_receipt = !*names->file &&
                          layout_read_receipt(&pool, download->items[i].first_line, &name, &user);
        files[count].owner = names->owner;
        files[count++].receipt_user = is_receipt ? user : "/";
        shared = shared ? shared : pool_string(&pool, names->owner);
        keep_shared(shared, names->owner, '_');
    }
    size_t best = 0, best_votes = 0;
    for (const char *gap = shared; gap && (gap = strchr(gap, '_')); gap++) {
        size_t length = (size_t)(gap + 1 - shared), votes = 0;
        for (size_t i = 0; i < count; i++)
            votes += roster_by_login(&run->roster, files[i].owner + length).count +
                     (strcmp(files[i].owner + length, files[i].receipt_user) == 0 ? count : 0);
        if (votes >= best_votes) {
            best = length;
            best_votes = votes;
        }
    }
    pool_free(&pool);
    return best;
}

Layout layout_detect(ClassRun *run, const Download *download)
{
    static const Lms most_distinctive_first[] = {LMS_MOODLE, LMS_BLACKBOARD, LMS_GRADESCOPE,
                                                 LMS_CANVAS};
    Layout layout = {.root = find_root(run, download)};
    for (size_t i = 0; i < COUNT_OF(most_distinctive_first) && layout.lms == LMS_NONE; i++)
        if (is_lms_download(run, download, &layout, most_distinctive_first[i]))
            layout.lms = most_distinctive_first[i];
    if (layout.lms == LMS_BLACKBOARD)
        layout.title_length = find_title_length(run, download, &layout);
    if (layout.lms == LMS_NONE)
        layout.title_length = find_repository_prefix(run, download, &layout);
    return layout;
}
