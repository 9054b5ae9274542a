// Each host thread has a last error of its own.
// prints: cudaSuccess
#include <cstdio>
#include <thread>
__global__ void k()
{
}
int main()
{
    std::thread t([] { k<<<1, 2000>>>(); }); // error: launch-config
    t.join();
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
