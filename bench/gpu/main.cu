// main.cu: bench-gpu OUT.csv VERSION.so... checks and times every entry that each version defines.
// Versions are shared objects, so that the solutions run unchanged although their names collide.
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <string>

#include "require.cuh"
#include "trial.cuh"

struct Version {
    std::string name; // "fast" for lab3/fast.so
    void *object;
};

static Version load_version(const std::string &path)
{
    void *object = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!object) {
        fprintf(stderr, "bench-gpu: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    const std::string file = path.substr(path.rfind('/') + 1);
    return {file.substr(0, file.rfind('.')), object};
}

// The lower rungs are the model answer and the steps, whose names begin with their number.
static bool takes_part(const Version &version, Use use)
{
    const bool is_lower_rung = version.name == "model" || isdigit((unsigned char)version.name[0]);
    return use == Use::SWEEP ? version.name == "fast" : use != Use::PEERS || !is_lower_rung;
}

// A library's nearest function may round, or treat borders, in its own way. It says so by defining
// the symbol ENTRY_differs, and is then timed but not checked.
static bool keeps_contract(const Version &version, const Entry &entry)
{
    return !dlsym(version.object, (std::string(entry.name) + "_differs").c_str());
}

// The runtime knows only which CUDA version the driver supports, not the driver's own.
static std::string driver_version()
{
    char version[32] = "unknown";
    if (FILE *smi = popen("nvidia-smi --query-gpu=driver_version --format=csv,noheader", "r")) {
        if (fscanf(smi, "%31[0-9.]", version) != 1)
            fprintf(stderr, "bench-gpu: nvidia-smi did not give the driver's version\n");
        pclose(smi);
    }
    return version;
}

// Three fields of every row: card, driver and toolkit.
static std::string describe_machine()
{
    cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, 0), "find a GPU to measure");
    std::string card = properties.name;
    std::replace(card.begin(), card.end(), ',', ' ');
    return card + "," + driver_version() + "," + std::to_string(__CUDACC_VER_MAJOR__) + "." +
           std::to_string(__CUDACC_VER_MINOR__) + "." + std::to_string(__CUDACC_VER_BUILD__);
}

static std::string describe_sizes(const Case &c)
{
    return std::to_string(c.width) + ", " + std::to_string(c.height) + ", " +
           std::to_string(c.radius);
}

class Benchmark
{
  public:
    std::string csv = "lab,entry,version,width,height,radius,milliseconds,copy_milliseconds,share,"
                      "card,driver,toolkit,input\n";
    int checked = 0, failed = 0;

    void run(const std::vector<Version> &versions)
    {
        printf("%s\n%-14s %-20s %-20s %-10s %9s %8s %8s\n", machine_.c_str(), "entry", "version",
               "sizes", "input", "ms", "of copy", "of fast");
        for (const Entry &entry : entries)
            for (const Case &test_case : entry.cases()) {
                trial_.prepare(entry, test_case);
                fast_milliseconds_ = 0;
                for (const Version &version : versions)
                    try_version(entry, test_case, version);
            }
    }

  private:
    const std::string machine_ = describe_machine();
    Trial trial_;
    float fast_milliseconds_ = 0; // on this case; the libraries run after fast.cu

    void try_version(const Entry &entry, const Case &c, const Version &version)
    {
        void *function = dlsym(version.object, entry.name);
        if (!function || !takes_part(version, c.use))
            return;
        if (keeps_contract(version, entry)) {
            checked++;
            if (const unsigned wrong = trial_.count_wrong_words(function)) {
                fprintf(stderr, "bench-gpu: %s of %s gets %u words wrong at %s\n", entry.name,
                        version.name.c_str(), wrong, describe_sizes(c).c_str());
                failed++;
                return;
            }
        }
        if (c.use != Use::CHECK)
            record(entry, c, version.name.c_str(), trial_.time(function));
    }

    void record(const Entry &entry, const Case &c, const char *version, Timing timing)
    {
        const double share = timing.copy_milliseconds / timing.milliseconds;
        const char *input = DATA_LABELS[(int)c.data];
        printf("%-14s %-20s %-20s %-10s %9.4f %7.1f%%", entry.name, version,
               describe_sizes(c).c_str(), input, timing.milliseconds, 100 * share);
        if (fast_milliseconds_)
            printf(" %7.1f%%", 100 * fast_milliseconds_ / timing.milliseconds);
        putchar('\n');
        if (!strcmp(version, "fast"))
            fast_milliseconds_ = timing.milliseconds;
        char figures[128];
        snprintf(figures, sizeof figures, ",%d,%d,%d,%.4f,%.4f,%.3f,", c.width, c.height, c.radius,
                 timing.milliseconds, timing.copy_milliseconds, share);
        csv += std::string(entry.lab) + "," + entry.name + "," + version + figures + machine_ +
               "," + input + "\n";
    }
};

static bool save(const char *path, const std::string &text)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    const bool written = fputs(text.c_str(), file) >= 0;
    return fclose(file) == 0 && written;
}

// All else is hidden, or a version would find our function of some name in place of its own.
__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "usage: bench-gpu OUT.csv VERSION.so...\n");
        return 2;
    }
    std::vector<Version> versions;
    for (int i = 2; i < argc; i++)
        versions.push_back(load_version(argv[i]));

    setvbuf(stdout, nullptr, _IOLBF, 0);
    Benchmark benchmark;
    benchmark.run(versions);
    if (benchmark.failed) {
        fprintf(stderr, "bench-gpu: %d of %d checks failed, so %s is not written\n",
                benchmark.failed, benchmark.checked, argv[1]);
        return EXIT_FAILURE;
    }
    if (!save(argv[1], benchmark.csv)) {
        fprintf(stderr, "bench-gpu: cannot write %s: %s\n", argv[1], strerror(errno));
        return EXIT_FAILURE;
    }
    printf("All %d checks passed. The figures are in %s.\n", benchmark.checked, argv[1]);
    return EXIT_SUCCESS;
}
