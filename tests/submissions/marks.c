#include "submissions/marks.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    const struct MarkKind *kind;
    int line;
    char value[120];
} Mark;

typedef struct {
    const Graded *graded;
    Mark *marks;
    size_t count;
} MarkedFile;

typedef struct MarkKind {
    const char *opening;
    void (*expect)(const MarkedFile *file, const Mark *mark);
} MarkKind;

static bool has_finding(const MarkedFile *file, const char *name, int line)
{
    FindingId id;
    cr_assert(finding_from_name(name, &id), "%s: no finding is called %s", file->graded->path,
              name);
    return findings_find(&file->graded->result.findings, id, line) != NULL;
}

static void expect_on_line(const MarkedFile *file, const Mark *mark)
{
    expect_of(file->graded, has_finding(file, mark->value, mark->line), "no %s on line %d",
              mark->value, mark->line);
}

static void expect_on_either(const MarkedFile *file, const Mark *mark)
{
    bool is_found = false;
    for (const Mark *other = file->marks; other < file->marks + file->count; other++)
        if (other->kind == mark->kind && strcmp(other->value, mark->value) == 0)
            is_found |= has_finding(file, other->value, other->line);
    expect_of(file->graded, is_found, "no %s on line %d or its partner", mark->value, mark->line);
}

static void expect_anywhere(const MarkedFile *file, const Mark *mark)
{
    expect_of(file->graded, has_finding(file, mark->value, -1), "no %s", mark->value);
}

static void expect_said(const MarkedFile *file, const Mark *mark)
{
    const FindingList *findings = &file->graded->result.findings;
    bool is_said = false;
    for (size_t i = 0; i < findings->count; i++)
        is_said |= strstr(findings->items[i].message, mark->value) ||
                   strstr(findings->items[i].hint, mark->value);
    expect_of(file->graded, is_said, "no finding says \"%s\"", mark->value);
}

static void expect_no_other_loss(const MarkedFile *file, const Mark *mark)
{
    char *excused = text_format("answers %s", mark->value);
    expect_loses_only(file->graded, excused);
    free(excused);
}

static const CheckResult *marked_check(const MarkedFile *file, const char *id)
{
    const CheckResult *check = result_find_check(&file->graded->result, id);
    cr_assert_not_null(check, "%s: no check is called %s", file->graded->path, id);
    return check;
}

static void expect_nothing_for(const MarkedFile *file, const Mark *mark)
{
    char *ids = memory_string(mark->value), *rest = ids;
    for (const char *id; (id = strsep(&rest, " "));) {
        const CheckResult *check = marked_check(file, id);
        bool may_yet_earn = check->status == CHECK_PENDING && !check->blocked;
        expect_of(file->graded, check->score == 0 && !may_yet_earn, "%s is %s, with %g points", id,
                  check_status_names[check->status], check->score);
    }
    free(ids);
}

static void expect_score_within(const MarkedFile *file, const Mark *mark)
{
    expect_at_most(file->graded, strtod(mark->value, NULL));
}

static void expect_score_from(const MarkedFile *file, const Mark *mark)
{
    double score = result_totals(&file->graded->result).score;
    expect_of(file->graded, score >= strtod(mark->value, NULL), "has only %g points", score);
}

static void expect_left_to_gpu(const MarkedFile *file, const Mark *mark)
{
    const CheckResult *check = marked_check(file, mark->value);
    expect_of(file->graded, check->status == CHECK_PENDING && check->score == 0,
              "%s is not pending", mark->value);
}

static const MarkKind mark_kinds[] = {
    {"// expect: ", expect_on_line},
    {"// expect either: ", expect_on_either},
    {"// expect anywhere: ", expect_anywhere},
    {"// says: ", expect_said},
    {"// loses only: ", expect_no_other_loss},
    {"// earns nothing for: ", expect_nothing_for},
    {"// at most: ", expect_score_within},
    {"// at least: ", expect_score_from},
    {"// on a GPU, earns nothing for: ", expect_left_to_gpu},
};

static void read_marks(MarkedFile *file)
{
    char *source = memory_string(contents_of(project_path(file->graded->path))), *rest = source;
    for (int number = 1; rest; number++) {
        const char *line = strsep(&rest, "\n");
        for (const MarkKind *kind = mark_kinds; kind < mark_kinds + COUNT_OF(mark_kinds); kind++) {
            const char *opening = strstr(line, kind->opening);
            if (!opening)
                continue;
            Mark *mark = APPEND(file->marks, file->count);
            *mark = (Mark){.kind = kind, .line = number};
            TEXT_SET(mark->value, "%s", opening + strlen(kind->opening));
        }
    }
    free(source);
}

int expect_marks(const Graded *graded)
{
    MarkedFile file = {.graded = graded};
    read_marks(&file);
    for (size_t i = 0; i < file.count; i++)
        file.marks[i].kind->expect(&file, &file.marks[i]);
    free(file.marks);
    return (int)file.count;
}
