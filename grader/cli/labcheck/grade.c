/* grade.c: `labcheck LAB [FILE]`. */
#include "lab/grade.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/labcheck/watch.h"
#include "cli/options.h"
#include "lab/answers.h"
#include "lab/own_case.h"
#include "lab/pgm.h"
#include "report/html_report.h"
#include "report/reports.h"

typedef struct {
    const char *device, *seed, *jobs, *course, *card, *image, *trace, *own_case;
    const char *student, *submitters;
    const char *json, *html, *gradescope, *save, *before;
    Text earlier; /* what the file of --before holds */
    bool require_sandbox, quiet, verbose, brief, watch;
} Flags;
#include "toolchain/nvcc_call.h"

static const char usage[] =
    "Usage: labcheck LAB [FILE] [OPTION...]\n"
    "       labcheck run FILE... [NVCC FLAG...] [--json OUT] [--html OUT] [-- ARGS]\n"
    "       labcheck nvcc [NVCC FLAG...] FILE...\n"
    "       labcheck sass LAB [FILE] | PROGRAM.cu [--kernel NAME] [--ptx]\n"
    "       labcheck status [--seed N] [--student ID] [--course FILE]\n"
    "       labcheck questions LAB [FILE] [--student ID] [--replace] [--course FILE]\n"
    "       labcheck drill [TOPIC] [--list] [--level N] [--count N]\n"
    "       labcheck explain [FINDING]\n"
    "       labcheck rubric LAB [--markdown | --json OUT] [--student ID] [--course FILE]\n"
    "       labcheck calibrate LAB MODEL.cu [BEST.cu] [--course FILE]\n"
    "       labcheck inspect LAB [--calls] [--course FILE]\n"
    "       labcheck doctor [--gpu]\n"
    "\n"
    "Compiles a CUDA lab, runs it on a simulator and on a GPU if there is one, and scores it.\n"
    "LAB is a name such as lab3. FILE is the lab's own unless you name another.\n"
    "\n"
    "Options for a lab:\n";
static const char statuses[] =
    "\n"
    "Exit status: 0 all measured points, 1 points lost, 2 wrong call, 3 not graded.\n"
    "The variable NVCC chooses the CUDA Toolkit. --version prints labcheck's version, and\n"
    "`labcheck run --help` lists that command's options.\n";

static bool parse_flags(int count, char **words, Flags *flags, Operands *operands, Error *error)
{
    /* clang-format off */
    const Option table[] = {
        {"--seed", "N", "SEED=",
         "Chooses all data and the further sizes. The default is 1; a course grades with its "
         "own.",
         .value = &flags->seed},
        {"--student", "ID", "STUDENT=",
         "Asks the numeric questions with this student's own numbers. The default is the student "
         "whom the file names, if any. Make also reads STUDENT from local.mk.",
         .value = &flags->student},
        {"--device", "auto|sim|gpu", "DEVICE=",
         "The default, auto, adds a usable GPU to the simulator. gpu insists on one.",
         .value = &flags->device},
        {"--card", "NAME", "CARD=",
         "The card for which speed is estimated: h100, h200, a100, rtx4090, t4, one from make "
         "calibrate, or none. The default is the course's.",
         .value = &flags->card},
        {"--verbose", NULL, "VERBOSE=1",
         "Shows every finding, and the traffic of every line.",
         .flag = &flags->verbose},
        {"--brief", NULL, "BRIEF=1",
         "Prints only the score and the findings, each on one line, for an editor.",
         .flag = &flags->brief},
        {"--watch", NULL, NULL,
         "Grades again each time that the file is saved, and says what changed.",
         .flag = &flags->watch},
        {"--case", "SIZES", "CASE=",
         "Runs only one case of your choice, as in 9x1,r=2, on the simulator and for no points. "
         "It prints the input, the expected output and yours, if they are small.",
         .value = &flags->own_case},
        {"--trace", "BLOCK:THREAD", "TRACE=",
         "Lists that thread's accesses, as in 0:5 or 1,2:3,0. It takes the case of the most urgent "
         "finding, or else the first case that has such a thread.",
         .value = &flags->trace},
        {"--image", "PICTURE", "IMAGE=",
         "Also runs on your own picture, for no points. Lab 4 takes none.",
         .value = &flags->image},
        {"--save", "OUT.pgm", "SAVE=",
         "Saves the output for that picture. Make's default is build/labN-output.pgm.",
         .value = &flags->save},
        {"--json", "OUT", "JSON=",
         "Writes the result as JSON. A dash stands for standard output.",
         .value = &flags->json},
        {"--html", "OUT", NULL,
         "Writes the explorer: one page with the result, your warps' accesses and the machine code.",
         .value = &flags->html},
        {"--before", "FILE", "BEFORE=",
         "Puts an earlier page or JSON result beside this one, in the page. It may be the same file "
         "as the page.",
         .value = &flags->before},
        {"--gradescope", "OUT", NULL,
         "Writes the result as Gradescope's results.json.",
         .value = &flags->gradescope},
        {"--submitters", "ID,...", NULL,
         "Gives no grade to a file that holds the questions of anyone else. An autograder uses it.",
         .value = &flags->submitters},
        {"--course", "FILE", "COURSE=",
         "Uses these course settings in place of labs/course.conf, and the calibration.conf "
         "beside them.",
         .value = &flags->course},
        {"--jobs", "N", NULL,
         "Runs this many cases at once. The default is the number of cores, up to 8.",
         .value = &flags->jobs},
        {"--require-sandbox", NULL, NULL,
         "Refuses to grade where the code cannot be confined.",
         .flag = &flags->require_sandbox},
        {"--quiet", NULL, NULL,
         "Prints no report.",
         .flag = &flags->quiet},
        {0},
    };
    /* clang-format on */
    if (!options_parse(count, words, table, 2, operands, error))
        return false;
    if (operands->help) {
        options_print_help(operands->help, usage, table, statuses);
        return true;
    }
    if (operands->rest_count + operands->count > 2)
        return FAIL(error, "a lab takes one file, and no arguments for it");
    if (operands->rest_count)
        operands->items[operands->count++] = operands->rest[0];
    if (flags->own_case && (flags->image || flags->gradescope || strcmp(flags->device, "gpu") == 0))
        return FAIL(error, "--case does not go with --image, --gradescope or --device gpu");
    return !flags->save || flags->image || FAIL(error, "--save needs --image");
}

static bool read_numbers(const Flags *flags, GradeRequest *request, Error *error)
{
    static const char *const devices[] = {
        [USE_GPU_IF_USABLE] = "auto", [USE_SIMULATOR_ONLY] = "sim", [USE_GPU] = "gpu", NULL};
    int device;
    uint64_t jobs = (uint64_t)setup_usual_jobs();
    if (!quiz_read_id(flags->student, &request->student, error) ||
        !options_choice("--device", flags->device, devices, &device, error) ||
        !options_number("--seed", flags->seed, 0, UINT64_MAX, &request->seed, error) ||
        (flags->jobs && !options_number("--jobs", flags->jobs, 1, 1024, &jobs, error)))
        return false;
    request->device = (DeviceChoice)device;
    request->jobs = (int)jobs;
    request->trace.surveys = flags->html != NULL;
    return !flags->trace || trace_parse_thread(flags->trace, &request->trace, error);
}

static bool read_picture(const Flags *flags, GradeRequest *request, Array *picture, Error *error)
{
    const Lab *lab = request->lab;
    if (!flags->image)
        return true;
    if (!lab->own_picture.entry)
        return FAIL(error, "%s does not work on pictures", lab->name);
    request->picture = picture;
    request->picture_name = file_base_name(flags->image);
    return pgm_read(flags->image, picture, error) &&
           (picture->width >= lab->own_picture.width ||
            FAIL(error, "%s needs a picture at least %d pixels wide", lab->name,
                 lab->own_picture.width));
}

static bool read_own_case(const Flags *flags, GradeRequest *request, Case *test, Error *error)
{
    if (!flags->own_case)
        return true;
    request->own_case = test;
    request->device = USE_SIMULATOR_ONLY;
    return own_case_parse(request->lab, flags->own_case, test, error);
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return path && other && stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* `labcheck lab3 --json halo.cu` is an easy slip, and would cost the student's work. */
static bool spares_inputs(const Flags *flags, const char *file, Error *error)
{
    const char *outputs[] = {flags->json, flags->html, flags->gradescope, flags->save};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *output = outputs[i];
        if (is_same_file(output, file) || is_same_file(output, flags->image) ||
            is_same_file(output, flags->course) || (output && text_ends_with(output, ".cu")))
            return FAIL(error, "%s is an input, and a report would overwrite it", output);
    }
    return true;
}

/* Students can upload again and again, so marks that they saw at once would give the keys away. */
static void write_for_gradescope(const Course *course, const Result *result, Text *out)
{
    Result shown = course->hides_keys ? answers_concealed(result) : *result;
    Text screen = {0};
    terminal_report(&shown, result->file, false, &(Terminal){&screen, false});
    gradescope_report(result, text_string(&screen), course->hides_keys ? "answers" : NULL, out);
    text_free(&screen);
    if (course->hides_keys) {
        free(shown.checks);
        free(shown.findings.items);
    }
}

static bool deliver_files(const Flags *flags, const Course *course, const Result *result,
                          Error *error)
{
    Text text = {0};
    if (flags->json) {
        json_report(result, &text);
        if (!deliver(&text, flags->json, error))
            return false;
    }
    if (flags->html) {
        html_report(result, &(HtmlOptions){.earlier = flags->earlier.data}, &text);
        if (!deliver(&text, flags->html, error))
            return false;
    }
    if (!flags->gradescope)
        return true;
    write_for_gradescope(course, result, &text);
    return deliver(&text, flags->gradescope, error);
}

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool deliver_screen(const Flags *flags, const Result *result, const char *path, Error *error)
{
    if (flags->quiet || is_standard_output(flags->json) || is_standard_output(flags->html) ||
        is_standard_output(flags->gradescope))
        return result_is_graded(result) || FAIL(error, "not graded: %s", result->not_graded_reason);
    Text screen = {0}, name = {0};
    text_add_printable(&name, path, strlen(path));
    Terminal terminal = {&screen, terminal_wants_colour(STDOUT_FILENO)};
    if (flags->brief)
        terminal_brief_report(result, text_string(&name), &terminal);
    else
        terminal_report(result, text_string(&name), flags->verbose, &terminal);
    text_free(&name);
    return deliver(&screen, "-", error);
}

static bool save_picture(const char *path, const Array *picture, Result *result, Error *error)
{
    if (!picture->data) {
        result_add_note(result, "There was no output to save as %s.", path);
        return true;
    }
    if (!pgm_write(path, picture, error))
        return false;
    result_add_note(result, "The output is saved as %s.", path);
    return true;
}

/* The caller frees the result. */
static int grade_and_report(const Flags *flags, const GradeRequest *request, Result *result)
{
    Array output;
    Error error;
    int status = EXIT_WRONG_CALL;
    if (grade_file(request, result, &output, &error)) {
        status = setup_exit_status(result);
        if (flags->save && !save_picture(flags->save, &output, result, &error))
            status = options_complain(EXIT_NOT_GRADED, &error);
        if (!deliver_screen(flags, result, request->path, &error))
            status = options_complain(EXIT_NOT_GRADED, &error);
        if (!deliver_files(flags, request->course, result, &error))
            status = options_complain(EXIT_NOT_GRADED, &error);
    } else {
        options_complain(status, &error);
    }
    array_free(&output);
    return status;
}

/* It ends only if the file cannot be read, or nobody reads the screen any more. */
static int grade_on_each_save(const Flags *flags, const GradeRequest *request)
{
    Text screen = {0};
    const Terminal terminal = {&screen, terminal_wants_colour(STDOUT_FILENO)};
    Result last = {0}; /* that compiled */
    Error error;
    Watch watch;
    watch_start(&watch, request->path);
    int status = EXIT_ALL_POINTS;
    for (int run = 1; status != EXIT_WRONG_CALL; run++) {
        terminal_print(&terminal, STYLE_BOLD, "%s======== Run %d ========", run > 1 ? "\n" : "",
                       run);
        text_add(&screen, "\n");
        if (!deliver(&screen, "-", &error))
            break;
        Result result;
        status = grade_and_report(flags, request, &result);
        watch_add_headers(&watch, &result.headers);
        if (last.fingerprint[0] && result.fingerprint[0])
            terminal_changes(&last, &result, &terminal);
        if (result.fingerprint[0]) {
            result_free(&last);
            last = result;
        } else {
            result_free(&result);
        }
        terminal_print(&terminal, STYLE_DIM, "\nWaiting for the next save. Ctrl-C stops.");
        text_add(&screen, "\n");
        if (status != EXIT_WRONG_CALL && deliver(&screen, "-", &error))
            watch_wait(&watch);
    }
    text_free(&screen);
    watch_free(&watch);
    result_free(&last);
    return status;
}

static int grade_lab(const Flags *flags, const Setup *setup, const char *file)
{
    char *path = file ? memory_string(file) : setup_own_file(setup->lab);
    GradeRequest request = {.lab = setup->lab,
                            .path = path,
                            .submitters = flags->submitters,
                            .course = &setup->course,
                            .calibration = &setup->calibration,
                            .card = *setup->card.name ? &setup->card : NULL,
                            .wants_machine_code = flags->json || flags->html,
                            .require_sandbox = flags->require_sandbox};
    Array picture = {0};
    Case own_case;
    Error error;
    Result result = {0};
    int status;
    if (!read_numbers(flags, &request, &error) || !spares_inputs(flags, path, &error) ||
        !read_picture(flags, &request, &picture, &error) ||
        !read_own_case(flags, &request, &own_case, &error))
        status = options_complain(EXIT_WRONG_CALL, &error);
    else if (flags->watch)
        status = grade_on_each_save(flags, &request);
    else
        status = grade_and_report(flags, &request, &result);
    result_free(&result);
    array_free(&picture);
    free(path);
    return status;
}

int command_grade(int count, char **words)
{
    Flags flags = {.device = "auto", .seed = "1"};
    Operands operands;
    Error error;
    if (!parse_flags(count, words, &flags, &operands, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    if (operands.help)
        return 0;
    if (nvcc_flag_variable_in_use())
        fprintf(stderr, "labcheck: %s is not used, since a lab is compiled alike for everyone\n",
                nvcc_flag_variable_in_use());
    Setup setup;
    int status = setup_open(&setup, operands.items[0], flags.course, &error) &&
                         course_read_card(&setup.course, flags.card, &setup.card, &error) &&
                         setup_read_earlier(flags.before, flags.html, &flags.earlier, &error)
                     ? grade_lab(&flags, &setup, operands.items[1])
                     : options_complain(EXIT_WRONG_CALL, &error);
    setup_close(&setup);
    text_free(&flags.earlier);
    return status;
}
