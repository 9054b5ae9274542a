/* sass.c: `labcheck sass`, which compiles a file and lists its machine code. Nothing runs. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/kernels.h"
#include "analysis/machine_code.h"
#include "base/memory.h"
#include "cli/labcheck/commands.h"
#include "cli/labcheck/setup.h"
#include "cli/options.h"
#include "lab/calls.h"
#include "report/terminal_tables.h"

static const char usage[] =
    "Usage: labcheck sass LAB [FILE] [OPTION...]\n"
    "       labcheck sass PROGRAM.cu [OPTION...]\n"
    "\n"
    "Lists each kernel's machine code under its source lines, with live registers, spills and\n"
    "joined accesses. It needs nvdisasm, which `make setup` installs.\n"
    "\n";
static const char statuses[] =
    "\nExit status: 0 listed, 1 the file does not compile, 2 wrong call, 3 no SASS to be had.\n";

typedef struct {
    const char *kernel, *course;
    bool with_ptx;
} Flags;

/* "tile" names every instance of the template, and "tile<32>" only one. */
static bool is_chosen(const KernelResult *kernel, const char *name)
{
    return kernel->line && (!name || (text_starts_with(kernel->name, name) &&
                                      strchr("<", kernel->name[strlen(name)])));
}

static bool check_choice(const KernelResult *kernels, size_t count, const char *name, Error *error)
{
    Text names = {0};
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= is_chosen(&kernels[i], name);
        if (kernels[i].line)
            text_addf(&names, "%s%s", names.length ? ", " : "", kernels[i].name);
    }
    if (!names.length)
        error_format(error, "the file has no kernel");
    else if (!found)
        error_format(error, "there is no kernel '%s'. The kernels are %s", name, names.data);
    text_free(&names);
    return found;
}

static int list_kernels(const Flags *flags, const Program *program, const Listing *listing,
                        const Terminal *terminal)
{
    size_t count;
    Error error;
    KernelResult *kernels = kernels_list(program, &count);
    if (!check_choice(kernels, count, flags->kernel, &error)) {
        kernel_results_free(kernels, count);
        return options_complain(EXIT_WRONG_CALL, &error);
    }
    Disassembly disassembly;
    disassembly_start(&disassembly, program);
    machine_code_add(kernels, &(LineTable){0}, &disassembly);
    terminal_print(terminal, STYLE_BOLD, "Machine code for %s", program->architecture->name);
    text_add(terminal->out, "\n");
    for (size_t i = 0; i < count; i++)
        if (is_chosen(&kernels[i], flags->kernel))
            terminal_machine_code(&kernels[i], flags->with_ptx, listing, terminal);
    terminal_code_gap(disassembly.gap.message, terminal);
    kernel_results_free(kernels, count);
    disassembly_free(&disassembly);
    return disassembly.gap.message[0] ? EXIT_NOT_GRADED : EXIT_SUCCESS;
}

static int build_and_list(const Flags *flags, BuildRequest *request)
{
    request->is_only_read = true;
    Toolkit toolkit;
    Error error;
    if (!toolkit_find(&toolkit, &error))
        return options_complain(EXIT_NOT_GRADED, &error);
    Program program = {0};
    FindingList findings = {0};
    BuildStatus built = program_build(&toolkit, request, &program, &findings, &error);
    Headers headers = program_take_headers(&program);
    Text screen = {0};
    Terminal terminal = {&screen, terminal_wants_colour(STDOUT_FILENO)};
    Listing listing = {request->path, program.source.data, &headers};
    int status = EXIT_POINTS_LOST;
    if (built == BUILD_OK)
        status = list_kernels(flags, &program, &listing, &terminal);
    else if (built != BUILD_REJECTED)
        status =
            options_complain(built == BUILD_NO_FILE ? EXIT_WRONG_CALL : EXIT_NOT_GRADED, &error);
    for (size_t i = 0; built == BUILD_REJECTED && i < findings.count; i++)
        terminal_finding(&terminal, &findings.items[i], &listing);
    if (!deliver(&screen, "-", &error))
        status = options_complain(EXIT_NOT_GRADED, &error);
    headers_free(&headers);
    findings_free(&findings);
    program_free(&program);
    return status;
}

static int list_lab(const Flags *flags, const Setup *setup, const char *file)
{
    char *path = file ? memory_string(file) : setup_own_file(setup->lab);
    char *header = lab_path(setup->lab, ".h"), *entry = calls_source(setup->lab);
    int status = build_and_list(flags, &(BuildRequest){.path = path,
                                                       .architecture = setup->course.architecture,
                                                       .header_path = header,
                                                       .entry_source = entry});
    free(entry);
    free(header);
    free(path);
    return status;
}

int command_sass(int count, char **words)
{
    Flags flags = {0};
    /* clang-format off */
    const Option table[] = {
        {"--kernel", "NAME", "KERNEL=",
         "Lists only this kernel.",
         .value = &flags.kernel},
        {"--ptx", NULL, "PTX=1",
         "Lists the PTX too.",
         .flag = &flags.with_ptx},
        {"--course", "FILE", "COURSE=",
         "Compiles for the architecture in these course settings.",
         .value = &flags.course},
        {0},
    };
    /* clang-format on */
    Operands operands;
    Error error;
    if (!options_parse(count, words, table, 2, &operands, &error))
        return options_complain(EXIT_WRONG_CALL, &error);
    if (operands.help) {
        options_print_help(operands.help, usage, table, statuses);
        return EXIT_SUCCESS;
    }
    const char *first = operands.items[0];
    bool is_program = operands.count == 1 && text_ends_with(first, ".cu");
    Setup setup = {0};
    int status;
    if (is_program ? !course_read(flags.course, &setup.course, &error)
                   : !setup_open(&setup, first, flags.course, &error))
        status = options_complain(EXIT_WRONG_CALL, &error);
    else if (is_program)
        status = build_and_list(
            &flags, &(BuildRequest){.path = first, .architecture = setup.course.architecture});
    else
        status = list_lab(&flags, &setup, operands.items[1]);
    setup_close(&setup);
    return status;
}
