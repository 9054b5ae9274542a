// A project in several files, for the tests of `labcheck nvcc`.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <parts.h>

int main(int argc, char **argv)
{
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    int *values, results[4];
    cudaMalloc(&values, sizeof results);
    fill_first(values);
    fill_second(values + 2, argc > 1 ? atoi(argv[1]) : 2);
    cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d %d, %d threads, %d in C, %s\n", argv[0], results[0], results[1],
           results[2], results[3], threads, size_of_a_letter(), GREETING);
    if (argc > 2)
        cudaFree(values + 1);
    return argc > 1 ? 7 : 0;
}
