#include "result/fields.h"

#include "base/memory.h"

/* Each table defines RECORD as its struct. The member's own type chooses the row's. */
#define MEMBER(member) (((RECORD *)0)->member)
/* clang-format off */
#define TYPE_OF(member) _Generic(&MEMBER(member), \
    char (*)[]: FIELD_TEXT, char **: FIELD_STRING, int *: FIELD_INT, uint64_t *: FIELD_COUNT, \
    double *: FIELD_NUMBER, bool *: FIELD_BOOL)
#define ROW(key, member, required) \
    {key, TYPE_OF(member), offsetof(RECORD, member), sizeof MEMBER(member), NULL, required}
#define CHOICE(member, names) \
    {#member, FIELD_CHOICE, offsetof(RECORD, member), COUNT_OF(names), names, true}
#define POSITION {"line", FIELD_POSITION, offsetof(RECORD, line), sizeof MEMBER(line), NULL, false}
/* clang-format on */
#define NAMED(key, member) ROW(key, member, false)
#define FIELD(member) ROW(#member, member, false)
#define REQUIRED(member) ROW(#member, member, true)

_Static_assert(sizeof(CheckStatus) == sizeof(int), "a choice is read and written as an int");

#define RECORD Result
const Field result_fields[] = {
    FIELD(not_graded_reason),
    FIELD(title),
    FIELD(file),
    FIELD(next_step),
    FIELD(grader),
    FIELD(toolkit),
    FIELD(architecture),
    FIELD(device),
    FIELD(sandbox),
    FIELD(seed),
    FIELD(student),
    FIELD(fingerprint),
    FIELD(traffic_case),
    FIELD(sweep_kernel),
    FIELD(machine_code_gap),
    {0},
};
const Field result_text_fields[] = {FIELD(output), FIELD(output_case), FIELD(source), {0}};
#undef RECORD

#define RECORD CheckResult
const Field check_fields[] = {
    REQUIRED(id), REQUIRED(score), REQUIRED(max_score), CHOICE(status, check_status_names),
    FIELD(title), FIELD(detail),   FIELD(is_speed),     FIELD(blocked),
    {0},
};
#undef RECORD

#define RECORD Finding
const Field finding_fields[] = {
    CHOICE(severity, severity_names), POSITION, FIELD(message), FIELD(hint), FIELD(count),
    NAMED("case", case_name),         {0},
};
#undef RECORD

#define RECORD KernelResult
const Field kernel_fields[] = {
    FIELD(name),
    FIELD(registers),
    FIELD(stack_bytes),
    FIELD(spill_bytes),
    FIELD(shared_bytes),
    FIELD(threads),
    FIELD(dynamic_shared_bytes),
    FIELD(occupancy),
    NAMED("launches", launch_count),
    POSITION,
    FIELD(register_limit),
    FIELD(limit_reason),
    {0},
};
#undef RECORD

#define RECORD AnswerResult
const Field answer_fields[] = {
    FIELD(id),
    CHOICE(status, answer_status_names),
    FIELD(is_written),
    FIELD(text),
    FIELD(question),
    FIELD(points),
    {0},
};
#undef RECORD

#define RECORD TimingResult
const Field timing_fields[] = {
    FIELD(check),        NAMED("case", case_name),
    FIELD(milliseconds), FIELD(copy_milliseconds),
    FIELD(share),        FIELD(target_share),
    FIELD(calibrated),   FIELD(best_share),
    FIELD(best_card),    {0},
};
#undef RECORD

#define RECORD SweepRow
const Field sweep_fields[] = {
    FIELD(limit), FIELD(registers), FIELD(spill_bytes), FIELD(occupancy), FIELD(milliseconds), {0},
};
#undef RECORD

#define RECORD LineTraffic
const Field line_fields[] = {
    POSITION,
    NAMED("warp_instructions", traffic.warp_instructions),
    NAMED("lane_instructions", traffic.lane_instructions),
    {0},
};
#undef RECORD

#define RECORD AccessCounts
const Field access_fields[] = {
    FIELD(requests), FIELD(lanes), FIELD(bytes), FIELD(cost), FIELD(ideal), {0},
};
#undef RECORD

#define RECORD BankAccess
const Field bank_fields[] = {
    POSITION,          FIELD(kernel), FIELD(place), FIELD(is_store), FIELD(bytes_per_lane),
    FIELD(wavefronts), FIELD(ideal),  {0},
};
#undef RECORD

#define RECORD Header
const Field header_fields[] = {REQUIRED(name), REQUIRED(text), {0}};
#undef RECORD

#define RECORD Mismatch
const Field mismatch_fields[] = {
    NAMED("case", case_name),
    FIELD(width),
    FIELD(height),
    FIELD(wrong_count),
    FIELD(where),
    FIELD(left),
    FIELD(top),
    {0},
};
#undef RECORD
