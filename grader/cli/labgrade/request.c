#include "cli/labgrade/request.h"

#include "base/parallel.h"
#include "cli/options.h"

enum { MOST_JOBS = 1000, USUAL_ARRAY_SIZE = 100 };

static const char usage[] =
    "Usage: labgrade LAB [SUBMISSIONS] --out DIR [OPTION...] [-- SBATCH_OPTION...]\n"
    "       labgrade term FOLDER... --out DIR [--gradebook FILE] [OPTION...]\n"
    "       labgrade exam ROSTER --out DIR [OPTION...]\n"
    "\n"
    "Grades a class. SUBMISSIONS is the zip from Canvas, Moodle, Blackboard or Gradescope, or a\n"
    "folder or tar with a file, directory or repository for each student. Start at DIR/index.html\n"
    "afterwards. Run it again at any time: it grades only what changed, and applies your edits.\n"
    "`term` joins the labs' folders, or those that lie in FOLDER, into one table and one upload.\n"
    "`exam` prints a different paper for each student, and has a help of its own.\n"
    "\n";
static const char statuses[] =
    "\n"
    "DIR remembers the options marked *. An empty value forgets any but the seed.\n"
    "Exit status: 0 done, 2 wrong call or bad input, 3 the grader or the machine failed.\n";

bool request_parse(int count, char **words, CommandLine *request, Error *error)
{
    static const char *const devices[] = {"auto", "sim", "gpu", NULL};
    *request = (CommandLine){.device = devices[0]};
    const char *seed = NULL, *jobs = NULL;
    /* clang-format off */
    const Option table[] = {
        {"--out", "DIR", "OUT=",
         "Where the results go. Each lab has its own folder; make's default is grades/labN.",
         .value = &request->out},
        {"--gradebook", "FILE", "GRADEBOOK=",
         "The LMS's export. It gives the names, the absent students and the form of the upload. "
         "*",
         .value = &request->gradebook},
        {"--column", "NAME", "COLUMN=",
         "Its column for this lab, by header, title or id. Give it if the titles leave a doubt. "
         "The folder then keeps the column by its id. *",
         .value = &request->column},
        {"--course", "FILE", "COURSE=",
         "Uses these settings in place of labs/course.conf. *",
         .value = &request->course},
        {"--written", "POINTS", "WRITTEN=",
         "What the written answers are worth together, on top of the lab's total. With 0, marks "
         "are a bonus. *",
         .value = &request->written},
        {"--seed", "N", "SEED=",
         "Chooses the test data. A new folder draws one at random. *",
         .value = &seed},
        {"--pending", "RULE", "PENDING=",
         "Settles speed points that no GPU has measured. The default, hold, writes no upload "
         "yet. rescale scales the other points up, and full grants them where the output is "
         "right. *",
         .value = &request->pending},
        {"--device", "auto|sim|gpu", "DEVICE=",
         "The default, auto, uses a GPU of this machine, also to fill in pending speed.",
         .value = &request->device},
        {"--only", "ID", "ONLY=",
         "Grades one student or group anew, and no one else.",
         .value = &request->only},
        {"--release", "IDS", "RELEASE=",
         "Releases what held.csv lists of these students. Put commas between them, or write all.",
         .value = &request->release},
        {"--forget", NULL, "FORGET=1",
         "Takes SUBMISSIONS back, after you graded the wrong download. Files that another "
         "download brought too stay.",
         .flag = &request->forget},
        {"--show-seed", NULL, "SHOW_SEED=1",
         "Shows the seed in the feedback.",
         .flag = &request->show_seed},
        {"--jobs", "N", "JOBS=",
         "Grades this many files at once; the default is the number of cores. On Slurm it is the "
         "array's size, by default 100.",
         .value = &jobs},
        {"--slurm", NULL, "SLURM=1",
         "Grades in a Slurm job array. The options after a double dash go to sbatch, as do those "
         "in make's SBATCH=.",
         .flag = &request->slurm},
        {"--version", NULL, NULL,
         "Prints the version.",
         .flag = &request->version},
        {0},
    };
    /* clang-format on */
    Operands operands;
    if (!options_parse(count, words, table, OPTIONS_MOST_OPERANDS, &operands, error))
        return false;
    request->help = operands.help != NULL;
    if (request->help)
        options_print_help(operands.help, usage, table, statuses);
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
