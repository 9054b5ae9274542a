/* turnaround.c: how long a student waits after an edit, beside nvcc alone.
 * Usage: bench-turnaround LAB FILE WHAT, in the project's root. WHAT describes the file. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { REPEATS = 7 };

typedef struct {
    double wall_s[REPEATS], processor_s[REPEATS];
    long peak_kb; /* of the command's largest process */
} Runs;

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static void time_run(const char *command, Runs *runs, int index)
{
    double start = clock_seconds();
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = 1;
    struct rusage usage = {0};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "failed: %s\n", command);
        exit(1);
    }
    runs->wall_s[index] = clock_seconds() - start;
    runs->processor_s[index] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    runs->peak_kb = usage.ru_maxrss > runs->peak_kb ? usage.ru_maxrss : runs->peak_kb;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *seconds)
{
    qsort(seconds, REPEATS, sizeof *seconds, ascending);
    return seconds[REPEATS / 2];
}

int main(int argc, char **argv)
{
    if (argc != 4 || setenv("BENCH_LAB", argv[1], 1) || setenv("BENCH_FILE", argv[2], 1)) {
        fputs("usage: bench-turnaround LAB FILE WHAT\n", stderr);
        return 2;
    }
    const char *nvcc =
        "\"${NVCC:-nvcc}\" -I\"labs/$BENCH_LAB\" -c -o build/turnaround.o \"$BENCH_FILE\"";
    const char *make = "make \"$BENCH_LAB\" FILE=\"$BENCH_FILE\" DEVICE=sim";
    Runs compile = {0}, grade = {0};
    for (int i = 0; i < REPEATS; i++) {
        time_run(nvcc, &compile, i);
        time_run(make, &grade, i);
    }
    double compile_s = median(compile.wall_s), grade_s = median(grade.wall_s);
    printf(
        "make %s, %s: %.2f s, %.2f times nvcc -c (%.2f s), %.2f times its processor time; largest "
        "process %ld MB (medians of %d)\n",
        argv[1], argv[3], grade_s, grade_s / compile_s, compile_s,
        median(grade.processor_s) / median(compile.processor_s), grade.peak_kb / 1024, REPEATS);
    return 0;
}
