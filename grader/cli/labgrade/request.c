#include "cli/labgrade/request.h"

#include "base/parallel.h"
#include "cli/options.h"

enum { MOST_JOBS = 1000, USUAL_ARRAY_SIZE = 100 };

const char request_usage[] =
    "Usage: labgrade LAB [SUBMISSIONS] --out DIR [OPTION...] [-- SBATCH_OPTION...]\n"
    "       labgrade term FOLDER... --out DIR [--gradebook FILE] [OPTION...]\n"
    "\n"
    "Grades a class. SUBMISSIONS is the zip from Canvas, Moodle, Blackboard or Gradescope, or a\n"
    "folder or tar with a file, directory or repository for each student. Start at DIR/index.html\n"
    "afterwards. Run it again at any time: it grades only what changed, and applies your edits.\n"
    "`term` joins the labs' folders, or those that lie in FOLDER, into one table and one upload.\n"
    "\n"
    "  --out DIR          where results go; one folder for each lab\n"
    "  --gradebook FILE   the LMS's export: names, absent students, and the form of the upload\n"
    "  --column NAME      its column for this lab, if that is not plain from the titles\n"
    "  --course FILE      settings in place of labs/course.conf\n"
    "  --written POINTS   what the written answers are worth, on top of the lab's total\n"
    "  --seed N           chooses the test data; drawn at random for a new DIR\n"
    "  --pending RULE     for speed points that no GPU has measured:\n"
    "                       hold     write no upload file yet (the default)\n"
    "                       rescale  scale the other points up to the lab's total\n"
    "                       full     grant them, if the output is right\n"
    "                     (DIR remembers these six; an empty value forgets any but the seed)\n"
    "  --release IDS      upload what held.csv lists of these students: ID,ID... or all\n"
    "  --device DEVICE    auto (the default), sim or gpu\n"
    "  --only ID          grade this student anew, and no one else\n"
    "  --forget           take SUBMISSIONS back, after grading the wrong download\n"
    "  --show-seed        show the seed in the feedback\n"
    "  --jobs N           files graded at once (default: the cores; with --slurm, 100)\n"
    "  --slurm            grade in a Slurm job array; options after -- go to sbatch\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 2 wrong call or bad input, 3 the grader or the machine failed.\n";

bool request_parse(int count, char **words, Request *request, Error *error)
{
    static const char *const devices[] = {"auto", "sim", "gpu", NULL};
    *request = (Request){.device = devices[0]};
    const char *seed = NULL, *jobs = NULL;
    const Option table[] = {
        {"--out", .value = &request->out},
        {"--gradebook", .value = &request->gradebook},
        {"--column", .value = &request->column},
        {"--course", .value = &request->course},
        {"--written", .value = &request->written},
        {"--seed", .value = &seed},
        {"--pending", .value = &request->pending},
        {"--release", .value = &request->release},
        {"--device", .value = &request->device},
        {"--only", .value = &request->only},
        {"--forget", .flag = &request->forget},
        {"--show-seed", .flag = &request->show_seed},
        {"--jobs", .value = &jobs},
        {"--slurm", .flag = &request->slurm},
        {"--help", .flag = &request->help},
        {"-h", .flag = &request->help},
        {"--version", .flag = &request->version},
        {0},
    };
    Operands operands;
    if (!options_parse(count, words, table, OPTIONS_MOST_OPERANDS, &operands, error))
        return false;
    if (request->help || request->version)
        return true;
    request->is_term = operands.count && strcmp(operands.items[0], "term") == 0;
    if (operands.count < 1 + (request->is_term || request->forget) || !request->out ||
        !*request->out)
        return FAIL(error, "%s and --out DIR are needed; --help shows the usage",
                    request->is_term ? "the labs' folders" : "a lab, the submissions");
    if (!request->is_term && operands.count > 2)
        return FAIL(error, "unexpected argument '%s'", operands.items[2]);
    if (request->is_term && (request->column || request->written || seed || request->only ||
                             request->forget || request->release))
        return FAIL(error, "--column, --written, --seed, --only, --forget and --release are for "
                           "one lab, not for the term");
    if (operands.rest_count && !request->slurm)
        return FAIL(error, "the options after -- are for sbatch, and need --slurm");
    uint64_t job_count = request->slurm ? USUAL_ARRAY_SIZE : (uint64_t)parallel_cores();
    int rule, device;
    if ((request->pending && *request->pending &&
         !options_choice("--pending", request->pending, pending_rule_names, &rule, error)) ||
        !options_choice("--device", request->device, devices, &device, error) ||
        (jobs && !options_number("--jobs", jobs, 1, MOST_JOBS, &job_count, error)) ||
        (seed && !options_number("--seed", seed, 0, UINT64_MAX, &request->seed, error)))
        return false;
    request->lab = operands.items[0];
    request->submissions = request->is_term ? NULL : operands.items[1];
    request->has_seed = seed != NULL;
    request->jobs = job_count;
    for (int i = 1; request->is_term && i < operands.count; i++)
        request->folders[i - 1] = operands.items[i];
    request->sbatch_options = operands.rest;
    request->sbatch_option_count = operands.rest_count;
    return true;
}
