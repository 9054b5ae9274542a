// fast.cu: the top of lab 3's ladder. At any radius it filters about as fast as the card can copy.
//
// Let prefix[x] be the sum of the tile's values up to and including column x. Then every window is
//
//     prefix[x + radius] - prefix[x - radius - 1]
//
// which is two shared loads an output, whatever the radius. The sums start afresh in each block:
// over a long row they would grow until rounding swallowed the differences.
#include "halo.h"

constexpr int WIDEST_TILE = 3072; // outputs a block; the widest halos add only a third to them
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int QUADS = 3; // float4 loads that a thread has in flight together
constexpr int VALUES_PER_WARP = WARP * QUADS * 4;
constexpr int SECTOR = 8; // floats in 32 bytes
constexpr int LINE = 32;  // floats in 128 bytes

// The radius + 1 values that the first window needs before the tile, rounded up to whole sectors.
__host__ __device__ int left_halo(int radius)
{
    return (radius + SECTOR) / SECTOR * SECTOR;
}

// The value at any column of a mirrored row. Columns that no window reaches count as 0, so that
// they cannot push a sum of whole numbers past 2^24.
__device__ float mirrored_value(const float *row, int x, int width, int radius)
{
    if (x < -radius || x >= width + radius)
        return 0;
    x = abs(x);
    if (x >= width)
        x = abs(2 * (width - 1) - x);
    // Division is slow, and only a row that is shorter than the radius needs it.
    if (x >= width) {
        const int period = max(2 * (width - 1), 1);
        x = min(x % period, period - x % period);
    }
    return row[x];
}

// Columns x to x + 3. Only the quads at a row's two ends take the slow way.
__device__ float4 load_quad(const float *row, int x, int width, int radius)
{
    if (x >= 0 && x + 4 <= width)
        return *reinterpret_cast<const float4 *>(row + x);
    return make_float4(
        mirrored_value(row, x, width, radius), mirrored_value(row, x + 1, width, radius),
        mirrored_value(row, x + 2, width, radius), mirrored_value(row, x + 3, width, radius));
}

// Loads a warp's values, from column `first` on. No window needs column `limit` or any after it.
// Nothing uses a value until all the loads are issued, so their waits overlap.
__device__ void load_in_warp(float4 (&quads)[QUADS], const float *row, int first, int limit,
                             int width, int radius, int lane)
{
    // Most warps lie wholly within the row, and one test saves them a test for every load.
    if (first >= 0 && first + VALUES_PER_WARP <= min(width, limit)) {
        for (int q = 0; q < QUADS; q++)
            quads[q] = reinterpret_cast<const float4 *>(row + first)[q * WARP + lane];
        return;
    }
#pragma unroll
    for (int q = 0; q < QUADS; q++) {
        const int x = first + 4 * (q * WARP + lane);
        quads[q] = x < limit ? load_quad(row, x, width, radius) : float4{};
    }
}

__device__ float4 plus(float4 quad, float amount)
{
    return make_float4(quad.x + amount, quad.y + amount, quad.z + amount, quad.w + amount);
}

// Turns a warp's values into their running sums, all in registers, and returns their total.
// The values are in the order: quads[0] of lanes 0 to 31, then quads[1] of lanes 0 to 31, ...
__device__ float accumulate_in_warp(float4 (&quads)[QUADS], int lane)
{
    float total = 0;
    for (float4 &quad : quads) {
        quad.y += quad.x;
        quad.z += quad.y;
        quad.w += quad.z;
        // Each step doubles the number of lanes that a sum covers: five steps cover all 32.
        float sum = quad.w;
        for (int distance = 1; distance < WARP; distance *= 2) {
            const float earlier = __shfl_up_sync(ALL_LANES, sum, distance);
            if (lane >= distance)
                sum += earlier;
        }
        quad = plus(quad, total + (sum - quad.w));
        total += __shfl_sync(ALL_LANES, sum, WARP - 1);
    }
    return total;
}

__global__ void filter_prefix(const float *__restrict__ src, float *__restrict__ dst, int width,
                              int radius, int tile)
{
    extern __shared__ float4 prefix_quads[];
    __shared__ float warp_totals[WARP];
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const int row = blockIdx.y * width;

    // With an odd width, rows start anywhere. So tiles are cut at 128-byte lines of the array, not
    // at round columns: every float4 is then aligned, and every warp's store fills whole sectors.
    // The first tile starts up to 31 columns before the row, and the last takes as many more.
    const int start = blockIdx.x * tile - row % LINE;
    const int end = blockIdx.x + 1 < gridDim.x ? start + tile : width;
    const int origin = start - left_halo(radius); // the column in slot 0

    float4 quads[QUADS];
    load_in_warp(quads, src + row, origin + warp * VALUES_PER_WARP, end + radius, width, radius,
                 lane);
    const float total = accumulate_in_warp(quads, lane);
    if (lane == 0)
        warp_totals[warp] = total;
    __syncthreads();

    // Each lane takes one earlier warp's total, and five exchanges give every lane their sum.
    float earlier_warps = lane < warp ? warp_totals[lane] : 0;
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        earlier_warps += __shfl_xor_sync(ALL_LANES, earlier_warps, distance);
    for (int q = 0; q < QUADS; q++)
        prefix_quads[(warp * QUADS + q) * WARP + lane] = plus(quads[q], earlier_warps);
    __syncthreads();

    // One float a lane: 32 consecutive words are free of conflicts at any offset, whereas float4
    // loads would need a radius that is a multiple of 4. Nothing waits for a store, so narrow
    // ones cost little.
    const float *prefix = reinterpret_cast<const float *>(prefix_quads);
    const int own = start + threadIdx.x;
#pragma unroll 4
    for (int x = own < 0 ? own + blockDim.x : own; x < end; x += blockDim.x)
        dst[row + x] = prefix[x - origin + radius] - prefix[x - origin - radius - 1];
}

static int divide_up(int count, int size)
{
    return (count + size - 1) / size;
}

cudaError_t row_filter(const float *src, float *dst, int width, int height, int radius)
{
    // A row is cut into tiles of one size, so that the last block has as much to do as the others.
    const int tile = divide_up(divide_up(width, divide_up(width, WIDEST_TILE)), LINE) * LINE;
    // The block grows with the radius, so that a thread always has the same three loads to make.
    const int outputs = min(tile, width) + (width % LINE ? LINE - 1 : 0);
    const int warps = divide_up(left_halo(radius) + outputs + radius, VALUES_PER_WARP);
    const dim3 grid(divide_up(width, tile), height);
    const size_t shared_bytes = warps * VALUES_PER_WARP * sizeof(float);
    filter_prefix<<<grid, warps * WARP, shared_bytes>>>(src, dst, width, radius, tile);
    return cudaGetLastError();
}
