// fast.cu: the top of lab 7's ladder. It multiplies about as fast as cuBLAS.
//
// A block works out a tile of c. It walks along k in slices: a few columns of a, and as many rows
// of b. One column and one row make a step. An SM's schedulers start one instruction a cycle each,
// and could start a multiply-add in every one. So each other instruction costs a multiply-add, and
// so does each cycle spent waiting.
//
//   1. A thread keeps 16 x 8 sums. Six shared loads then feed 128 multiply-adds.
//   2. Nothing is used right after it is loaded. While the threads multiply slice 5, slice 6 comes
//      from global memory, through registers, to a second buffer in shared memory. Within a slice,
//      the factors of the next step are read before those of this step are multiplied.
//   3. The main loop tests no bounds. The edges are dealt with before it and after it.
//
// The order of the statements in that loop changes the speed by several percent, because it steers
// ptxas's choice of registers. This order was found by timing; measure again if you change it.
#include "matmul.h"

constexpr int WARP = 32, THREADS = 4 * WARP;
constexpr int COLUMNS = 128; // of a tile

// Neighbouring floats that move in one instruction.
template <int WIDTH> struct alignas(WIDTH * sizeof(float)) Piece {
    float at[WIDTH];
};
using Quad = Piece<4>;

// A slice in shared memory. a is stored transposed, so that one load gives a thread four rows.
// The padding moves each step on by four banks, which keeps the transposing stores apart.
template <int ROWS> struct alignas(Quad) Slice {
    static constexpr int STEPS = 1024 / ROWS;
    float a[STEPS][ROWS + 4];
    float b[STEPS][COLUMNS];
};

// Carries a thread's share of one slice after another from global to shared memory. WIDTH is 4 if
// the rows of both matrices are aligned for wide loads, and 1 if not.
template <int ROWS, int WIDTH> struct Carrier {
    static constexpr int STEPS = Slice<ROWS>::STEPS;
    // A_THREADS threads load 32 bytes of one row of a, so the block loads A_ROWS rows at a time.
    static constexpr int A_THREADS = 8 / WIDTH, A_ROWS = THREADS / A_THREADS;
    // B_THREADS threads load a whole row of the slice of b.
    static constexpr int B_THREADS = COLUMNS / WIDTH, B_ROWS = THREADS / B_THREADS;
    // A thread's pieces of a lie in a grid, and those of b in a column.
    static constexpr int A_DOWN = ROWS / A_ROWS, A_ACROSS = STEPS / (A_THREADS * WIDTH);
    static constexpr int B_DOWN = STEPS / B_ROWS;

    const int a_row = threadIdx.x / A_THREADS, a_step = threadIdx.x % A_THREADS * WIDTH;
    const int b_step = threadIdx.x / B_THREADS, b_column = threadIdx.x % B_THREADS * WIDTH;
    const float *a_next[A_DOWN], *b_next;
    Piece<WIDTH> a_held[A_DOWN][A_ACROSS], b_held[B_DOWN];

    // A tile that hangs over an edge loads the last row or column again. Those sums are not stored.
    __device__ Carrier(const float *a, const float *b, int m, int n, int k, int start)
    {
        const int top = blockIdx.y * ROWS, left = blockIdx.x * COLUMNS;
        for (int i = 0; i < A_DOWN; i++)
            a_next[i] = a + (min(top + a_row + i * A_ROWS, m - 1) * k + start + a_step);
        b_next = b + ((start + b_step) * n + min(left + b_column, n - WIDTH));
    }

    __device__ static Piece<WIDTH> load(const float *address, bool exists)
    {
        return exists ? *reinterpret_cast<const Piece<WIDTH> *>(address) : Piece<WIDTH>{};
    }

    // Starts to load the next slice. Its first `missing` steps lie outside the matrices, and are 0.
    __device__ void fetch(int n, int missing = 0)
    {
        for (int i = 0; i < B_DOWN; i++)
            b_held[i] = load(b_next + i * B_ROWS * n, b_step + i * B_ROWS >= missing);
        b_next += STEPS * n;
        for (int i = 0; i < A_DOWN; i++) {
            for (int j = 0; j < A_ACROSS; j++) {
                const int across = j * A_THREADS * WIDTH;
                a_held[i][j] = load(a_next[i] + across, a_step + across >= missing);
            }
            a_next[i] += STEPS;
        }
    }

    // Waits for those loads, and stores what they brought.
    __device__ void deliver(Slice<ROWS> &slice) const
    {
        for (int i = 0; i < A_DOWN; i++)
            for (int j = 0; j < A_ACROSS; j++)
                for (int e = 0; e < WIDTH; e++)
                    slice.a[a_step + j * A_THREADS * WIDTH + e][a_row + i * A_ROWS] =
                        a_held[i][j].at[e];
        for (int i = 0; i < B_DOWN; i++)
            reinterpret_cast<Piece<WIDTH> &>(slice.b[b_step + i * B_ROWS][b_column]) = b_held[i];
    }
};

// A thread's part of the tile. The threads stand 8 down and 16 across, with 4 x 4 outputs each.
// That covers 32 rows and 64 columns, and the pattern repeats until it fills the tile.
template <int ROWS> struct Sums {
    static constexpr int DOWN = ROWS / 8, ACROSS = COLUMNS / 16;
    struct Factors {
        Quad a[DOWN / 4], b[ACROSS / 4];
    };

    // Lanes 0 to 3 form a square, as do lanes 4 to 7 and so on. Two lanes of a square then want
    // the same quad, which lets shared memory serve the warp in two wavefronts instead of four.
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const int row = (warp * 2 + lane % 2) * 4, column = lane / 2 * 4;
    float sums[DOWN][ACROSS] = {};

    __device__ Factors read(const Slice<ROWS> &slice, int step) const
    {
        Factors factors;
        for (int i = 0; i < DOWN / 4; i++)
            factors.a[i] = reinterpret_cast<const Quad &>(slice.a[step][row + 32 * i]);
        for (int j = 0; j < ACROSS / 4; j++)
            factors.b[j] = reinterpret_cast<const Quad &>(slice.b[step][column + 64 * j]);
        return factors;
    }

    // Registers lie in two banks, which together give two operands a cycle. A multiply-add has
    // three, so it runs at full speed only if it shares one with the multiply-add before it. Going
    // to and fro along the rows keeps that true at the turns too.
    __device__ void add(const Factors &factors)
    {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
#pragma unroll
            for (int along = 0; along < ACROSS; along++) {
                const int j = i % 2 ? ACROSS - 1 - along : along;
                sums[i][j] += factors.a[i / 4].at[i % 4] * factors.b[j / 4].at[j % 4];
            }
    }

    template <int WIDTH> __device__ void store(float *c, int m, int n) const
    {
#pragma unroll
        for (int i = 0; i < DOWN; i++)
#pragma unroll
            for (int j = 0; j < ACROSS; j += WIDTH) {
                const int y = blockIdx.y * ROWS + row + i / 4 * 32 + i % 4;
                const int x = blockIdx.x * COLUMNS + column + j / 4 * 64 + j % 4;
                // A wide store needs four registers in a row. Adding 0 makes a copy for it, which
                // leaves ptxas free to keep each sum in the bank that suits the main loop.
                Piece<WIDTH> piece;
                for (int e = 0; e < WIDTH; e++)
                    piece.at[e] = sums[i][j + e] + 0.0f;
                if (y < m && x < n)
                    reinterpret_cast<Piece<WIDTH> &>(c[y * n + x]) = piece;
            }
    }
};

// Two blocks share an SM, so that one multiplies while the other stands at its barrier.
template <int ROWS, int WIDTH>
__global__ void __launch_bounds__(THREADS, 2)
    multiply_tiles(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c,
                   int m, int n, int k)
{
    constexpr int STEPS = Slice<ROWS>::STEPS;
    __shared__ Slice<ROWS> slices[2];

    // If the slices do not divide k, the first is the short one: it starts before step 0.
    const int count = (k + STEPS - 1) / STEPS, missing = count * STEPS - k;
    Carrier<ROWS, WIDTH> carrier(a, b, m, n, k, -missing);
    carrier.fetch(n, missing);
    carrier.deliver(slices[0]);
    if (count > 1)
        carrier.fetch(n);
    __syncthreads();

    Sums<ROWS> sums;
    auto factors = sums.read(slices[0], 0);
#pragma unroll 1
    for (int s = 0; s < count; s++) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            // Nobody has read the other buffer since the last barrier, so one barrier is enough.
            if (step == STEPS - 4)
                carrier.deliver(slices[(s + 1) % 2]);
            // The last step's factors are in registers already, and its read is of the next slice.
            if (step == STEPS - 1) {
                __syncthreads();
                if (s + 2 < count)
                    carrier.fetch(n);
            }
            const auto next = sums.read(slices[(s + (step + 1) / STEPS) % 2], (step + 1) % STEPS);
            sums.add(factors);
            factors = next;
        }
    }
    sums.template store<WIDTH>(c, m, n);
}

template <int ROWS> dim3 grid_for(int m, int n)
{
    return dim3((n + COLUMNS - 1) / COLUMNS, (m + ROWS - 1) / ROWS);
}

template <int ROWS>
cudaError_t launch_tiles(const float *a, const float *b, float *c, int m, int n, int k)
{
    if (n % 4 == 0 && k % 4 == 0)
        multiply_tiles<ROWS, 4><<<grid_for<ROWS>(m, n), THREADS>>>(a, b, c, m, n, k);
    else
        multiply_tiles<ROWS, 1><<<grid_for<ROWS>(m, n), THREADS>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

cudaError_t multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    // A large card holds about 256 blocks at once. With fewer tiles than that, tiles of half the
    // height put more of its SMs to work.
    const dim3 grid = grid_for<128>(m, n);
    if (grid.x * grid.y < 256)
        return launch_tiles<64>(a, b, c, m, n, k);
    return launch_tiles<128>(a, b, c, m, n, k);
}
