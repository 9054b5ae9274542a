#include "lab/grade.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/estimates.h"
#include "analysis/machine_code.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/version.h"
#include "lab/answers.h"
#include "lab/calls.h"
#include "lab/marking.h"
#include "lab/problem.h"
#include "lab/steps.h"

static char *printable(const char *bytes, size_t length)
{
    Text text = {0};
    text_add_printable(&text, bytes, length);
    return text_take(&text);
}

static void start_result(const GradeRequest *request, Result *result)
{
    const char *base_name = file_base_name(request->path);
    char *name = printable(base_name, strlen(base_name));
    *result = (Result){.seed = request->seed, .grader = LABS_VERSION, .device = "simulator"};
    TEXT_SET(result->lab, "%s", request->lab->name);
    TEXT_SET(result->title, "%s", request->lab->title);
    TEXT_SET(result->file, "%s", name);
    TEXT_SET(result->architecture, "%s", request->course->architecture->name);
    free(name);
    if (request->card)
        result->card = estimates_card(request->card);
    if (request->own_case) {
        TEXT_SET(result->own_case.case_name, "%s", problem_set_up(request->own_case).name);
        return;
    }
    for (const Check *check = request->lab->checks; check->id; check++) {
        if (!course_includes(request->course, check))
            continue;
        CheckResult *mark = APPEND(result->checks, result->check_count);
        TEXT_SET(mark->id, "%s", check->id);
        TEXT_SET(mark->title, "%s", check->title);
        mark->max_score = course_points(request->course, check);
        mark->is_speed = check->timed_on != NULL;
        mark->status = CHECK_NOT_GRADED;
    }
}

static void mark_as_not_compiling(const Grading *grading)
{
    for (size_t i = 0; i < grading->result->check_count; i++) {
        CheckResult *mark = &grading->result->checks[i];
        mark->blocked = mark->is_speed && !grading->gpu;
        mark->status = mark->blocked ? CHECK_PENDING : CHECK_FAILED;
        TEXT_SET(mark->detail, "needs a file that compiles");
    }
}

static void mark_checks(const Grading *grading)
{
    for (size_t i = 0; i < grading->result->check_count; i++) {
        CheckResult *mark = &grading->result->checks[i];
        Marking marking = {grading, lab_find_check(grading->lab, mark->id), mark};
        mark->status = CHECK_FAILED;
        marking.check->score(&marking);
    }
}

static bool has_use_for_gpu(const Grading *grading)
{
    for (size_t i = 0; i < grading->result->check_count; i++)
        if (grading->result->checks[i].is_speed)
            return true;
    return grading->lab->sweep.timed_on != NULL;
}

/* Goes on without the GPU, unless it was asked for by name. */
static bool do_without_gpu(Grading *grading, const char *reason, bool is_worth_a_note)
{
    char *message = text_format("The GPU cannot be used: %s", reason);
    if (grading->gpu_is_required)
        grading_give_up(grading, message);
    else if (is_worth_a_note)
        result_add_note(grading->result, "%s", message);
    free(message);
    gpu_close(grading->gpu);
    grading->gpu = NULL;
    return !grading->gpu_is_required;
}

static bool open_gpu(Grading *grading, DeviceChoice choice)
{
    if (choice == USE_SIMULATOR_ONLY || (choice != USE_GPU && !has_use_for_gpu(grading)))
        return true;
    Error error;
    GpuState state = gpu_open(&grading->gpu, &error);
    return state == GPU_READY || do_without_gpu(grading, error.message, state == GPU_UNUSABLE);
}

static bool assemble_for_gpu(Grading *grading, const Toolkit *toolkit)
{
    if (!grading->gpu)
        return true;
    const DeviceInfo *card = gpu_info(grading->gpu);
    Error error;
    if (!gpu_accepts_toolkit(grading->gpu, toolkit->major, &error) ||
        !program_assemble(grading->program, card->architecture.name, 0, &grading->gpu_assembly,
                          &error))
        return do_without_gpu(grading, error.message, true);
    TEXT_SET(grading->result->device, "%s", card->name);
    return true;
}

static void run_own_picture(const Grading *grading, const GradeRequest *request, Array *output)
{
    Case test = grading->lab->own_picture;
    test.width = request->picture->width;
    test.height = request->picture->height;
    test.data = DATA_PICTURE;
    test.picture = request->picture_name;
    Trial trial = {.test = &test, .problem = problem_set_up(&test)};
    simulation_run_picture(grading, &trial, request->picture);
    grading_report_findings(grading, &trial);
    if (trial.status == TRIAL_NOT_GRADED)
        result_add_note(grading->result, "%s did not run: %s", test.picture, trial.reason.message);
    else
        result_add_note(grading->result, "%s: the output is %s.", trial.problem.name,
                        trial.status == TRIAL_RIGHT ? "right" : "wrong");
    if (trial.written.data)
        *output = pictures_whole_output(&trial);
    trial_free(&trial);
}

static void judge_own_case(const Grading *grading)
{
    const Trial *trial = grading->trials;
    if (trial->status == TRIAL_NOT_GRADED)
        grading_give_up(grading, trial->reason.message);
    else if (trial->test->is_sampled)
        result_add_note(grading->result,
                        "This case is large, so only a few of its blocks were run.");
    else
        replay_add_cells(&grading->result->own_case, trial);
    grading->result->own_case_is_right = trial->status == TRIAL_RIGHT;
    speed_estimate_own_case(grading, trial);
}

static void run_and_mark(Grading *grading, const GradeRequest *request)
{
    Plan plan = {.random = {grading->seed}};
    if (request->own_case)
        plan_add(&plan, *request->own_case);
    else
        grading->lab->plan(&plan);
    for (size_t i = 0; i < plan.count; i++)
        *APPEND(grading->trials, grading->trial_count) =
            (Trial){.test = &plan.cases[i], .problem = problem_set_up(&plan.cases[i])};
    simulation_run_all(grading);
    disassembly_wait(&grading->disassembly); /* so that it disturbs no timing */
    for (size_t i = 0; i < grading->trial_count; i++)
        grading_report_findings(grading, &grading->trials[i]);
    mark_checks(grading);
    if (request->own_case)
        judge_own_case(grading);
    else
        sweep_registers(grading);
    summary_of_trials(grading);
    replay_cases(grading, request->trace);
    machine_code_add(grading->result->kernels, &grading->result->lines, &grading->disassembly);
    TEXT_SET(grading->result->machine_code_gap, "%s", grading->disassembly.gap.message);
    for (size_t i = 0; i < grading->trial_count; i++)
        trial_free(&grading->trials[i]);
    free(grading->trials);
    free(plan.cases);
}

static BuildStatus build(const GradeRequest *request, Toolkit *toolkit, Program *program,
                         Result *result, Error *error)
{
    if (!toolkit_find(toolkit, error))
        return BUILD_NOT_GRADED;
    TEXT_SET(result->toolkit, "%s", toolkit->version);
    if (!course_expects_toolkit(request->course, toolkit->version))
        result_add_note(
            result, "The course grades with CUDA %s, and this is %s: register counts may differ.",
            request->course->toolkit, toolkit->version);
    char *header = lab_path(request->lab, ".h"), *entry = calls_source(request->lab);
    BuildRequest order = {.path = request->path,
                          .architecture = request->course->architecture,
                          .header_path = header,
                          .entry_source = entry,
                          .require_sandbox = request->require_sandbox};
    BuildStatus status = program_build(toolkit, &order, program, &result->findings, error);
    free(header);
    free(entry);
    TEXT_SET(result->sandbox, "%s", program->sandbox);
    result->headers = program_take_headers(program);
    result->source = printable(program->source.data, program->source.length);
    if (status == BUILD_OK)
        TEXT_SET(result->fingerprint, "%016" PRIx64, ptx_fingerprint(program->module));
    return status;
}

static void read_answers(Grading *grading, const GradeRequest *request)
{
    Result *result = grading->result;
    grading->quiz = quiz_choose(request->lab, request->course, &request->student, result->source);
    answers_collect(&grading->quiz, result);
    answers_add_notes(&grading->quiz, request->course, result);
    Error error;
    if (request->submitters &&
        !answers_belong_to(result, request->course, request->submitters, &error))
        grading_give_up(grading, error.message);
}

bool grade_file(const GradeRequest *request, Result *result, Array *picture_output, Error *error)
{
    Program program = {0};
    Grading grading = {.lab = request->lab,
                       .course = request->course,
                       .calibration = request->calibration,
                       .card = request->card,
                       .seed = request->seed,
                       .jobs = request->jobs,
                       .program = &program,
                       .gpu_is_required = request->device == USE_GPU,
                       .result = result};
    start_result(request, result);
    *picture_output = (Array){0};
    Toolkit toolkit;
    BuildStatus status = build(request, &toolkit, &program, result, error);
    if (!request->own_case)
        read_answers(&grading, request);
    if (status == BUILD_NOT_GRADED || status == BUILD_NO_FILE) {
        grading_give_up(&grading, error->message);
    } else if (open_gpu(&grading, request->device)) {
        if (status == BUILD_REJECTED) {
            mark_as_not_compiling(&grading);
        } else if (assemble_for_gpu(&grading, &toolkit)) {
            machine_code_start(&grading.disassembly, &program, request->wants_machine_code);
            run_and_mark(&grading, request);
            if (request->picture)
                run_own_picture(&grading, request, picture_output);
        }
    }
    summary_advise(result);
    gpu_close(grading.gpu);
    assembly_free(&grading.gpu_assembly);
    disassembly_free(&grading.disassembly);
    program_free(&program);
    return status != BUILD_NO_FILE;
}
