/* native.c: the driver that `make native` links to your file, on the real CUDA runtime.
 *
 * It calls an entry once, on generated data, so that a profiler or a debugger sees only your
 * launches. It does not check the output: the grader does. The entries, their sizes and their
 * arguments come from the lab's check.c, which is the only one in the program. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab/own_case.h"
#include "lab/problem.h"

enum { FAILED = 1, WRONG_CALL = 2, NO_GPU = 3 }; /* exit statuses */

#define EXIT_WITH(status, ...) (fprintf(stderr, __VA_ARGS__), exit(status))

static void require(cudaError_t error, const char *what)
{
    if (error != cudaSuccess)
        EXIT_WITH(FAILED, "%s: %s (%s).\n", what, cudaGetErrorString(error),
                  cudaGetErrorName(error));
}

static int count_sizes(const OwnCase *form)
{
    int count = 0;
    while (count < OWN_CASE_MOST_SIZES && form->sizes[count].name)
        count++;
    return count;
}

static Case preset(const OwnCase *form)
{
    Case test = form->usual;
    for (int i = 0; form->native[0] && i < count_sizes(form); i++)
        *own_case_field(&test, &form->sizes[i]) = form->native[i];
    return test;
}

static void print_usage(FILE *stream, const char *program, const OwnCase *forms)
{
    fprintf(stream, "Calls an entry once. Sizes that you leave out are as shown.\n");
    for (const OwnCase *form = forms; form->usual.entry; form++) {
        Case test = preset(form);
        fprintf(stream, "  %s", program);
        if (forms[1].usual.entry)
            fprintf(stream, " %s", test.entry->name);
        for (const Size *size = form->sizes; size < form->sizes + count_sizes(form); size++)
            fprintf(stream, " [%s: %d]", size->name, *own_case_field(&test, size));
        fprintf(stream, "\n");
    }
}

static Case read_case(const OwnCase *form, int count, char **words)
{
    Case test = preset(form);
    for (int i = 0; i < count; i++) {
        const Size *size = &form->sizes[i];
        char *end;
        const long long value = strtoll(words[i], &end, 10);
        if (end == words[i] || *end || value < size->least || value > size->most)
            EXIT_WITH(WRONG_CALL, "%s must be a whole number from %d to %d, not \"%s\".\n",
                      size->name, size->least, size->most, words[i]);
        *own_case_field(&test, size) = (int)value;
    }
    const char *objection = form->objection ? form->objection(&test) : NULL;
    if (objection)
        EXIT_WITH(WRONG_CALL, "These sizes do not go together: %s.\n", objection);
    return test;
}

static const EntryPoint *find_entry(const char *name)
{
    const EntryPoint *entry = entry_points;
    while (entry->name && strcmp(entry->name, name) != 0)
        entry++;
    if (!entry->function)
        EXIT_WITH(FAILED,
                  "Your file does not define %s. Does it include the lab's header, and are the "
                  "parameter types the header's?\n",
                  name);
    return entry;
}

static void require_small(const Array *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (array_bytes(&arrays[i]) >= (size_t)1 << 31)
            EXIT_WITH(WRONG_CALL, "Too large: an array must stay under 2^31 bytes.\n");
}

static void require_gpu(void)
{
    int cards;
    const cudaError_t error = cudaGetDeviceCount(&cards);
    if (error != cudaSuccess)
        EXIT_WITH(NO_GPU,
                  "This program needs an NVIDIA GPU and its driver, and finds none that it can "
                  "use (%s).\nThe grader runs your file without one: see `make help`.\n",
                  cudaGetErrorName(error));
}

/* An output is exactly this large and left unwritten, so compute-sanitizer sees a stray access. */
static uint64_t place(const Array *array)
{
    void *address;
    require(cudaMalloc(&address, array_bytes(array)), "Cannot allocate device memory");
    if (array->data)
        require(cudaMemcpy(address, array->data, array_bytes(array), cudaMemcpyHostToDevice),
                "Cannot copy the input to the device");
    return (uintptr_t)address;
}

static void call(const Case *test)
{
    const EntryPoint *entry = find_entry(test->entry->name);
    Problem problem = problem_set_up(test);
    require_small(problem.inputs, problem.input_count);
    require_small(problem.outputs, problem.output_count);
    require_gpu();
    Error error;
    if (!problem_fill_inputs(&problem, test, NULL, &(Random){1}, &error))
        EXIT_WITH(FAILED, "%s\n", error.message);
    uint64_t inputs[PROBLEM_MOST_INPUTS], outputs[PROBLEM_MOST_OUTPUTS];
    for (size_t i = 0; i < problem.input_count; i++)
        inputs[i] = place(&problem.inputs[i]);
    for (size_t i = 0; i < problem.output_count; i++)
        outputs[i] = problem.roles[i].kind == OUTPUT_IN_PLACE ? inputs[problem.roles[i].input]
                                                              : place(&problem.outputs[i]);
    uint64_t arguments[ENTRY_MOST_ARGUMENTS];
    problem_arguments(&problem, inputs, outputs, arguments);
    require((cudaError_t)entry->call(arguments), "The entry returned an error");
    require(cudaGetLastError(), "The entry returned success, but left an error");
    require(cudaDeviceSynchronize(), "A kernel failed");
    printf("%s ran to its end: %s. Its output was not checked.\n", entry->name, problem.name);
    problem_free(&problem);
}

/* The linker's --wrap=main starts the program here, so your file may keep a main of its own. */
int native_main(int argc, char **argv) __asm__("__wrap_main");
int native_main(int argc, char **argv)
{
    size_t lab_count;
    const OwnCase *forms = lab_all(&lab_count)[0]->own_cases;
    if (!forms)
        EXIT_WITH(FAILED, "The lab's check.c has no own_cases, which give the sizes.\n");
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        print_usage(stdout, argv[0], forms);
        return EXIT_SUCCESS;
    }
    for (const OwnCase *form = forms; form->usual.entry; form++) {
        const bool is_named = argc > 1 && strcmp(argv[1], form->usual.entry->name) == 0;
        const int first = is_named ? 2 : 1;
        if ((is_named || !forms[1].usual.entry) && argc - first <= count_sizes(form)) {
            const Case test = read_case(form, argc - first, argv + first);
            call(&test);
            return EXIT_SUCCESS;
        }
    }
    print_usage(stderr, argv[0], forms);
    return WRONG_CALL;
}
