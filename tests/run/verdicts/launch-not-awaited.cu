// The program ends while its kernel may still run.
#include <cstdio>
__global__ void greet()
{
    printf("greetings from thread %d\n", threadIdx.x);
}
int main()
{
    greet<<<1, 1>>>(); // warning: launch-not-awaited
}
