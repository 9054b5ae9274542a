/* run.c: `labcheck run`, from its command line to its reports. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/advice.h"
#include "analysis/array_names.h"
#include "analysis/estimates.h"
#include "base/exit_status.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/run_origin.h"
#include "cli/labcheck/run_program.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/course.h"
#include "report/html_report.h"
#include "report/reports.h"

#define DEFAULT_INSTRUCTION_LIMIT "2000000000"
#define OPTIONS_VARIABLE "LABCHECK_OPTIONS"
#define DEFAULT_TIME_LIMIT_S "60"

static const char help[] =
    "Usage: labcheck run FILE... [NVCC FLAG]... [OPTION]... [-- ARGUMENT...]\n"
    "\n"
    "Compiles a whole CUDA program and runs it, with its own input, output and arguments.\n"
    "The report goes to standard error. A program that `labcheck nvcc` has built takes\n"
    "these options from the variable " OPTIONS_VARIABLE ".\n"
    "\n";
static const char statuses[] =
    "\n"
    "Exit status: 0 the program succeeded and no finding is an error; 1 otherwise; 2 wrong call;\n"
    "3 labcheck or the machine could not run it to its end.\n";

typedef struct {
    Origin origin;
    const char *json_path, *html_path, *card_name;
    CardProfile card;
    Text earlier; /* what the file of --before holds */
    bool wants_gpu;
    const Architecture *architecture; /* NULL: the course's, or the card's */
    Operands operands;
    RunPlan plan;
    TraceRequest trace;
} RunRequest;

static bool choose_architecture(const char *name, RunRequest *request, Error *error)
{
    size_t count;
    const Architecture *all = architecture_all(&count);
    if (request->wants_gpu)
        return FAIL(error, "--architecture is for the simulator; a GPU has its own");
    const char **names = memory_zeroed(count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = all[i].name;
    int index;
    bool is_known = options_choice("--architecture", name, names, &index, error);
    request->architecture = is_known ? &all[index] : NULL;
    free(names);
    return is_known;
}

/* Before the run, so that a slip costs neither its time nor the program's source. */
static bool check_output(const char *option, const char *path, Error *error)
{
    if (!path)
        return true;
    const char *name = file_base_name(path);
    if (!*name || nvcc_input_kind(&(NvccCall){0}, name) != INPUT_OTHER)
        return FAIL(error, "%s takes the name of a file to write, not '%s'", option, path);
    char *folder = text_format("%.*s.", (int)(name - path), path);
    bool exists = file_exists(folder);
    free(folder);
    return exists || FAIL(error, "the folder for %s does not exist", path);
}

static bool read_request(int count, char **words, RunRequest *request, Error *error)
{
    static const char *const devices[] = {"sim", "gpu", NULL};
    const char *device = devices[0], *architecture = NULL, *thread = NULL, *before = NULL;
    const char *instructions = DEFAULT_INSTRUCTION_LIMIT, *seconds = DEFAULT_TIME_LIMIT_S;
    /* clang-format off */
    const Option table[] = {
        {"--device", "sim|gpu", NULL,
         "The default, sim, checks every access and counts the traffic. A GPU runs at full speed "
         "and times each launch, but checks and counts nothing.",
         .value = &device},
        {"--json", "OUT", NULL,
         "Also writes the findings, kernels and launches to a file.",
         .value = &request->json_path},
        {"--html", "OUT", NULL,
         "Also writes the explorer: one page with the findings, the warps' accesses and the "
         "machine code.",
         .value = &request->html_path},
        {"--before", "FILE", NULL,
         "Puts an earlier page or JSON result beside this one, in the page. It may be the same file "
         "as the page.",
         .value = &before},
        {"--trace", "BLOCK:THREAD", NULL,
         "Lists that thread's accesses in up to 50 launches, as in 0:5 or 1,2:3,0.",
         .value = &thread},
        {"--card", "NAME", NULL,
         "The card for which times are estimated: h100, h200, a100, rtx4090, t4, one from make "
         "calibrate, or none. The default is the course's.",
         .value = &request->card_name},
        {"--architecture", "NAME", NULL,
         "The GPU to compile for and simulate, from sm_75 to sm_121. The default is the "
         "course's.",
         .value = &architecture},
        {"--instruction-limit", "N", NULL,
         "Stops the simulator after N warp instructions, or never if N is 0. The default is " DEFAULT_INSTRUCTION_LIMIT ".",
         .value = &instructions},
        {"--sample", NULL, NULL,
         "Runs only some blocks of each large launch, and scales the counts and estimates up. The "
         "program's output is then incomplete.",
         .flag = &request->plan.samples},
        {"--time-limit", "SECONDS", NULL,
         "Stops after this much kernel time on a GPU, or never if it is 0. The default is " DEFAULT_TIME_LIMIT_S ".",
         .value = &seconds},
        {0},
    };
    /* clang-format on */
    int device_index;
    if (!options_parse(count, words, table,
                       request->origin.is_built ? 0 : OPTIONS_MOST_OPERANDS - 1, &request->operands,
                       error) ||
        !options_choice("--device", device, devices, &device_index, error))
        return false;
    request->wants_gpu = device_index == 1;
    if (request->operands.help)
        options_print_help(request->operands.help, help, table, statuses);
    else if (!request->origin.is_built && request->operands.count == 0)
        return FAIL(error, "run needs a program: labcheck run PROGRAM.cu; --help says more");
    else if (!request->origin.is_built &&
             !origin_take_files(&request->origin, &request->operands, error))
        return false;
    request->trace.surveys = request->html_path != NULL;
    if (request->card_name && request->wants_gpu)
        return FAIL(error, "--card is for the simulator; a GPU measures its own times");
    if (request->plan.samples && request->wants_gpu)
        return FAIL(error, "--sample is for the simulator; a GPU runs every block");
    if (thread && request->wants_gpu)
        return FAIL(error, "--trace is for the simulator; a GPU records no accesses");
    return (!thread || trace_parse_thread(thread, &request->trace, error)) &&
           options_number("--instruction-limit", instructions, 0, INT64_MAX,
                          &request->plan.instruction_limit, error) &&
           options_number("--time-limit", seconds, 0, 1000000, &request->plan.time_limit_s,
                          error) &&
           (!architecture || choose_architecture(architecture, request, error)) &&
           check_output("--json", request->json_path, error) &&
           check_output("--html", request->html_path, error) &&
           setup_read_earlier(before, request->html_path, &request->earlier, error);
}

static bool choose_device(RunRequest *request, const Toolkit *toolkit, RunResult *result)
{
    Gpu **gpu = &request->plan.gpu;
    if (request->wants_gpu) {
        if (gpu_open(gpu, &result->reason) != GPU_READY ||
            !gpu_accepts_toolkit(*gpu, toolkit->major, &result->reason))
            return false;
        TEXT_SET(result->device, "%s", gpu_info(*gpu)->name);
        result->architecture = &gpu_info(*gpu)->architecture;
        return true;
    }
    TEXT_SET(result->device, "simulator");
    return true;
}

/* The course's settings give what the command line leaves open. */
static bool follow_course(RunRequest *request, RunResult *result)
{
    Course course = {0};
    bool is_read = course_read(NULL, &course, &result->reason) &&
                   course_read_card(&course, request->card_name, &request->card, &result->reason);
    result->architecture = request->architecture ? request->architecture : course.architecture;
    result->card = estimates_card(&request->card);
    request->plan.card = *request->card.name ? &request->card : NULL;
    course_free(&course);
    return is_read;
}

/* Unless it was built before, a program's name for itself is its source's, without the suffix. */
static void run_with_arguments(const RunRequest *request, const Toolkit *toolkit,
                               const Program *program, RunResult *result)
{
    const Operands *operands = &request->operands;
    char **arguments = memory_zeroed((size_t)operands->rest_count + 2, sizeof *arguments);
    const char *path = request->origin.path;
    size_t suffix = text_ends_with(path, ".cu") ? strlen(".cu") : 0;
    arguments[0] = memory_copy(path, strlen(path) - suffix);
    for (int i = 0; i < operands->rest_count; i++)
        arguments[i + 1] = operands->rest[i];
    RunPlan plan = request->plan;
    plan.toolkit = toolkit;
    plan.program = program;
    plan.arguments = plan.arguments ? plan.arguments : arguments;
    plan.wants_machine_code = request->json_path || request->html_path;
    run_program(&plan, result);
    free(arguments[0]);
    free(arguments);
}

static bool write_files(const RunRequest *request, const RunResult *result, Error *error)
{
    Text json = {0}, page = {0};
    if (request->json_path)
        run_json_report(result, &json);
    if (request->html_path)
        html_run_report(result, &(HtmlOptions){.earlier = request->earlier.data}, &page);
    bool is_written =
        (!json.data || file_write(request->json_path, json.data, json.length, error)) &&
        (!page.data || file_write(request->html_path, page.data, page.length, error));
    text_free(&json);
    text_free(&page);
    return is_written;
}

/* A build may run a program of its own to ask about the device, and take all it prints as the
 * answer.
 */
static bool has_something_to_say(const RunRequest *request, const RunResult *result)
{
    if (result->status == RUN_NOT_RUN)
        return result->launch_count > 0;
    return !request->origin.is_built || result->kernel_count > 0 || result->findings.count > 0;
}

static int report(const RunRequest *request, RunResult *result)
{
    static const ExitStatus exit_statuses[RUN_STATUS_COUNT] = {
        [RUN_SUCCEEDED] = EXIT_ALL_POINTS,   [RUN_FAILED] = EXIT_POINTS_LOST,
        [RUN_UNSUPPORTED] = EXIT_NOT_GRADED, [RUN_NOT_RUN] = EXIT_NOT_GRADED,
        [RUN_INCOMPLETE] = EXIT_NOT_GRADED,
    };
    Error error;
    advice_sort(&result->findings);
    bool is_saved = write_files(request, result, &error);
    if (has_something_to_say(request, result)) {
        Text text = {0};
        run_terminal_report(result, &(Terminal){&text, terminal_wants_colour(STDERR_FILENO)});
        fputs(text_string(&text), stderr);
        text_free(&text);
    }
    if (result->status == RUN_NOT_RUN)
        options_complain(EXIT_NOT_GRADED, &result->reason);
    /* A project's scripts may tell one status of its program from another. */
    if (is_saved && request->origin.is_built && result->status == RUN_FAILED &&
        result->has_exited && !findings_have_error(&result->findings))
        return result->exit_status;
    return is_saved ? (int)exit_statuses[result->status]
                    : options_complain(EXIT_NOT_GRADED, &error);
}

static int build_and_run(const RunRequest *request, Toolkit *toolkit, RunResult *result)
{
    Program program = {0};
    BuildStatus built = origin_build(&request->origin, request->architecture || request->wants_gpu,
                                     toolkit, &program, result);
    result->source = program.source.data;
    if (built == BUILD_REJECTED)
        result->status = RUN_FAILED;
    if (built == BUILD_OK)
        run_with_arguments(request, toolkit, &program, result);
    result->headers = program_take_headers(&program);
    array_names_apply(&result->trace, result->kernels, result->source, &result->headers);
    int status = built == BUILD_NO_FILE ? options_complain(EXIT_WRONG_CALL, &result->reason)
                                        : report(request, result);
    program_free(&program);
    return status;
}

static int carry_out(RunRequest *request)
{
    RunResult result = {.status = RUN_NOT_RUN, .is_simulated = !request->wants_gpu};
    if (!request->wants_gpu && !follow_course(request, &result))
        return options_complain(EXIT_WRONG_CALL, &result.reason);
    origin_name_file(request->origin.path, &result);
    result.trace.request = request->trace;
    result.options_variable = request->origin.is_built ? OPTIONS_VARIABLE : NULL;

    Toolkit toolkit = {0};
    bool is_ready =
        toolkit_find(&toolkit, &result.reason) && choose_device(request, &toolkit, &result);
    TEXT_SET(result.toolkit, "%s", toolkit.version);
    int status = is_ready ? build_and_run(request, &toolkit, &result) : report(request, &result);
    run_result_free(&result);
    return status;
}

/* `place` says where the words come from, before a complaint about them. */
static int read_and_run(int count, char **words, const char *place, RunRequest *request)
{
    Error error, complaint;
    int status = EXIT_SUCCESS;
    if (!read_request(count, words, request, &error)) {
        error_format(&complaint, "%s%s", place, error.message);
        status = options_complain(EXIT_WRONG_CALL, &complaint);
    } else if (!request->operands.help) {
        status = carry_out(request);
    }
    profile_free(&request->card);
    gpu_close(request->plan.gpu);
    text_free(&request->earlier);
    origin_free(&request->origin);
    interrupt_pass_on();
    return status;
}

int command_run(int count, char **words)
{
    RunRequest request = {0};
    return read_and_run(origin_take_flags(&request.origin, count, words), words, "", &request);
}

int command_start(int count, char **words)
{
    (void)count;
    RunRequest request = {.origin = {words[0], .is_built = true}, .plan.arguments = words + 1};
    const char *setting = getenv(OPTIONS_VARIABLE);
    Words options = {0};
    WORDS_ADD(&options, OPTIONS_VARIABLE);
    words_split_quoted(&options, setting ? setting : "");
    int status =
        read_and_run((int)options.count - 1, options.items + 1, OPTIONS_VARIABLE ": ", &request);
    words_free(&options);
    return status;
}
