/* doctor.c: `labcheck doctor` tries each thing that grading needs, and says what to do about it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/exit_status.h"
#include "base/file.h"
#include "cli/labcheck/commands.h"
#include "cli/options.h"
#include "gpu/gpu.h"
#include "lab/course.h"
#include "report/terminal_style.h"
#include "toolchain/probe.h"
#include "toolchain/program.h"

enum { TEXT_COLUMN = 25 };

typedef enum { HEALTH_OK, HEALTH_NOTE, HEALTH_PROBLEM } Health;

typedef struct {
    Course course;
    Toolkit toolkit;
    bool has_problem;
} Doctor;

/* The smallest lab that there can be. */
enum { TRIAL_SOURCE, TRIAL_HEADER, TRIAL_FILE_COUNT };
static const char *const trial_files[TRIAL_FILE_COUNT][2] = {
    {"trial.cu", "__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }\n"},
    {"trial.h", "#include <cuda_runtime_api.h>\n"},
};
#define NO_ENTRIES "#include \"entry.h\"\nconst EntryPoint entry_points[] = {{0}};\n"

/* Prints one row at once, since the next may take a moment. Returns whether it is no problem. */
static bool say(Doctor *doctor, Health health, const char *subject, const char *format, ...)
    PRINTF_LIKE(4);
static bool say(Doctor *doctor, Health health, const char *subject, const char *format, ...)
{
    static const char *const marks[] = {"ok", "note", "PROBLEM"};
    static const Style styles[] = {STYLE_GOOD, STYLE_WARNING, STYLE_BAD};
    Text words = {0}, row = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&words, format, arguments);
    va_end(arguments);

    const Terminal terminal = {&row, terminal_wants_colour(STDOUT_FILENO)};
    terminal_print(&terminal, styles[health], "%-9s", marks[health]);
    terminal_print(&terminal, STYLE_BOLD, "%-*s", TEXT_COLUMN - 9, subject);
    terminal_wrap(&terminal, STYLE_PLAIN, TEXT_COLUMN, text_string(&words));
    fputs(text_string(&row), stdout);
    fflush(stdout);
    text_free(&words);
    text_free(&row);
    doctor->has_problem |= health == HEALTH_PROBLEM;
    return health != HEALTH_PROBLEM;
}

static bool check_course(Doctor *doctor)
{
    Error error;
    if (!course_read(NULL, &doctor->course, &error))
        return say(doctor, HEALTH_PROBLEM, "Course", "%s", error.message);
    return say(doctor, HEALTH_OK, "Course", "%s, for %s", doctor->course.path,
               doctor->course.architecture->name);
}

static bool check_toolkit(Doctor *doctor)
{
    const Toolkit *toolkit = &doctor->toolkit;
    Error error;
    bool found = toolkit_find(&doctor->toolkit, &error);
    if (!toolkit->version[0])
        return say(doctor, HEALTH_PROBLEM, "CUDA Toolkit", "%s", error.message);
    if (course_expects_toolkit(&doctor->course, toolkit->version))
        say(doctor, HEALTH_OK, "CUDA Toolkit", "%s, %s", toolkit->version, toolkit->nvcc);
    else
        say(doctor, HEALTH_NOTE, "CUDA Toolkit",
            "%s, %s. The course grades with %s, whose register counts may differ a little.",
            toolkit->version, toolkit->nvcc, doctor->course.toolkit);
    if (!found)
        return say(doctor, HEALTH_PROBLEM, "Host compiler", "%s", error.message);
    if (toolkit->disassembler[0])
        say(doctor, HEALTH_OK, "Disassembler", "%s", toolkit->disassembler);
    else
        say(doctor, HEALTH_NOTE, "Disassembler",
            "none. Only `make sass` and the lines of spills need it. `make setup` installs "
            "nvdisasm.");
    return say(doctor, HEALTH_OK, "Host compiler", "%s, %s", toolkit->host_version,
               toolkit->host_compiler);
}

static bool build_trial(const Doctor *doctor, Program *program, Error *error)
{
    Sandbox *folder = sandbox_open(CONFINE_NOTHING, NULL, error);
    char *paths[TRIAL_FILE_COUNT] = {0};
    bool done = folder != NULL;
    for (size_t i = 0; done && i < TRIAL_FILE_COUNT; i++) {
        paths[i] = sandbox_path(folder, trial_files[i][0]);
        done = file_write(paths[i], trial_files[i][1], strlen(trial_files[i][1]), error);
    }
    const BuildRequest request = {.path = paths[TRIAL_SOURCE],
                                  .architecture = doctor->course.architecture,
                                  .header_path = paths[TRIAL_HEADER],
                                  .entry_source = NO_ENTRIES};
    FindingList findings = {0};
    done = done && program_build(&doctor->toolkit, &request, program, &findings, error) == BUILD_OK;
    if (findings_have_error(&findings))
        error_format(error, "%s", findings.items[0].message);
    findings_free(&findings);
    for (size_t i = 0; i < TRIAL_FILE_COUNT; i++)
        free(paths[i]);
    sandbox_close(folder);
    return done;
}

/* The program has loaded once it asks which entry to call. */
static bool start_trial(const Program *program, Error *error)
{
    Process *process =
        process_start(program->box, program->executable, (char *[]){"trial", NULL}, error);
    if (!process)
        return false;
    char byte;
    bool asked = process_receive(process, &byte, 1) > 0;
    ProcessOutcome outcome = process_finish(process, asked);
    text_free(&outcome.output);
    return asked || FAIL(error, "a trial program does not start: %s", outcome.message);
}

static void check_sandbox(Doctor *doctor, const Program *program)
{
    Error error;
    if (!start_trial(program, &error))
        say(doctor, HEALTH_PROBLEM, "Sandbox", "%s: %s", program->sandbox, error.message);
    else if (sandbox_is_tight(program->box))
        say(doctor, HEALTH_OK, "Sandbox", "%s", program->sandbox);
    else
        say(doctor, HEALTH_NOTE, "Sandbox",
            "%s. That will do for your own files. To grade other people's, " SANDBOX_ADVICE ".",
            program->sandbox);
}

static void check_building(Doctor *doctor)
{
    Program program = {0};
    Error error;
    if (build_trial(doctor, &program, &error)) {
        say(doctor, HEALTH_OK, "Trial compile", "nvcc, ptxas and the linker work");
        check_sandbox(doctor, &program);
    } else {
        say(doctor, HEALTH_PROBLEM, "Trial compile",
            "%s. NVCC chooses another toolkit, NVCC_CCBIN another g++, and LABCHECK_SANDBOX=none "
            "shows whether the sandbox is in the way.",
            error.message);
    }
    program_free(&program);
}

static bool can_target(const Toolkit *toolkit, const DeviceInfo *card, Error *error)
{
    Text known = {0};
    char line[32];
    TEXT_SET(line, "%s\n", card->architecture.name);
    bool can =
        !PROBE(&known, toolkit->nvcc, "--list-gpu-code") || strstr(text_string(&known), line);
    text_free(&known);
    return can ||
           FAIL(error, "CUDA %s cannot compile for the %s (%s); choose another toolkit with NVCC=",
                toolkit->version, card->name, card->architecture.name);
}

static bool check_gpu(Doctor *doctor)
{
    Gpu *gpu;
    Error error;
    int major = doctor->toolkit.major;
    bool is_usable = gpu_open(&gpu, &error) == GPU_READY &&
                     (!major || (gpu_accepts_toolkit(gpu, major, &error) &&
                                 can_target(&doctor->toolkit, gpu_info(gpu), &error)));
    if (is_usable)
        say(doctor, HEALTH_OK, "GPU", "%s (%s), driver for CUDA %s", gpu_info(gpu)->name,
            gpu_info(gpu)->architecture.name, gpu_driver_version(gpu));
    else
        say(doctor, HEALTH_NOTE, "GPU",
            "%s%s The simulator gives every point but those for speed, which stay pending.",
            error.message, text_ends_with(error.message, ".") ? "" : ".");
    gpu_close(gpu);
    return is_usable;
}

int command_doctor(int count, char **words)
{
    Operands operands;
    Error error;
    bool only_gpu = false;
    if (!options_parse(count, words, (const Option[]){{"--gpu", .flag = &only_gpu}, {0}}, 0,
                       &operands, &error))
        return options_complain(EXIT_WRONG_CALL, &error);

    Doctor doctor = {0};
    if (only_gpu)
        return check_toolkit(&doctor) && check_gpu(&doctor) ? 0 : EXIT_NOT_GRADED;
    bool has_course = check_course(&doctor);
    if (check_toolkit(&doctor) && has_course)
        check_building(&doctor);
    check_gpu(&doctor);
    course_free(&doctor.course);
    puts(doctor.has_problem ? "\nNothing can be graded until the problem above is mended."
                            : "\nReady to grade.");
    return doctor.has_problem ? EXIT_NOT_GRADED : EXIT_SUCCESS;
}
