// Tensor cores: the layout of each fragment, the bits of each product, and what the moves cost.
#include <cuda_bf16.h>
#include <mma.h>

#include "results.cuh"

using namespace nvcuda::wmma;
using bf16 = __nv_bfloat16;

// The widths of a type's fields. An integer has no exponent, and a tf32 is laid out as a float.
struct Format {
    int bits, exponent_bits;
};
constexpr Format I8{8, 0}, I32{32, 0}, F16{16, 5}, BF16{16, 8}, F32{32, 8}, F64{64, 11};

// Each block of a launch gets another mix of values.
enum Mix { CLOSE, SPREAD, SPARSE, TINY, HUGE_VALUES, SPECIAL, MIXES };

static uint64_t random_value(Format format, int mix, bool is_sum)
{
    uint64_t bits = random_bits(), dice = random_bits() >> 8;
    if (!format.exponent_bits) // sums near the ends of the range show whether it saturates
        return mix == HUGE_VALUES && is_sum ? 0x7fff8000 + bits % 0x10000 : bits;
    int fraction_bits = format.bits - 1 - format.exponent_bits;
    int top = (1 << format.exponent_bits) - 1, bias = top / 2;
    int far = is_sum ? bias : bias / 2 + 1, spread = mix == SPREAD || mix == SPARSE ? 15 : 3;
    int centre = mix == TINY ? bias - far - 2 : mix == HUGE_VALUES ? bias + far - 3 : bias;
    int exponent = centre + (int)(dice % (2 * spread + 1)) - spread;
    exponent = exponent < 0 ? 0 : exponent >= top ? top - 1 : exponent;
    uint64_t sign = bits & 1ull << (format.bits - 1), fraction = bits % (1ull << fraction_bits);
    if (mix == SPARSE && dice / 64 % 4)
        return sign;
    if (mix == SPECIAL && dice / 64 % 40 < 2)
        exponent = dice / 64 % 40 ? 0 : top, fraction *= dice / 4096 % 4 == 0;
    return sign | (uint64_t)exponent << fraction_bits | fraction;
}

static void fill(Array<uint8_t> &array, Format format, bool is_sum)
{
    for (int at = 0; at < array.count; at += format.bits / 8) {
        uint64_t value = random_value(format, at / (array.count / MIXES), is_sum);
        memcpy(array.host + at, &value, format.bits / 8);
    }
    array.upload();
}

// mma.sync, straight from registers

constexpr int REGISTERS = 8; // the most that one fragment takes

#define MMA(name, Word, kind, opcode, operands)                                                   \
    __global__ void name(const Word *a, const Word *b, const Word *c, Word *d)                    \
    {                                                                                             \
        int at = global_thread() * REGISTERS;                                                     \
        Word s[4] = {c[at], c[at + 1], c[at + 2], c[at + 3]};                                     \
        a += at, b += at;                                                                         \
        asm("mma.sync.aligned." opcode " " operands ";"                                           \
            : "+" kind(s[0]), "+" kind(s[1]), "+" kind(s[2]), "+" kind(s[3])                      \
            : kind(a[0]), kind(a[1]), kind(a[2]), kind(a[3]), kind(a[4]), kind(a[5]), kind(a[6]), \
              kind(a[7]), kind(b[0]), kind(b[1]), kind(b[2]), kind(b[3]));                        \
        for (int i = 0; i < 4; i++)                                                               \
            d[global_thread() * 4 + i] = s[i];                                                    \
    }
#define MMA32(name, opcode, sum, a, b) MMA(name, unsigned, "r", opcode, sum "," a "," b "," sum)
#define MMA64(name, opcode, sum, a, b) MMA(name, double, "d", opcode, sum "," a "," b "," sum)
#define S2 "{%0,%1}"
#define S4 "{%0,%1,%2,%3}"
#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define A8 "{%4,%5,%6,%7,%8,%9,%10,%11}"
#define B1 "{%12}"
#define B2 "{%12,%13}"
#define B4 "{%12,%13,%14,%15}"

MMA32(half_k8, "m16n8k8.row.col.f32.f16.f16.f32", S4, A2, B1)
MMA32(half_k16, "m16n8k16.row.col.f32.f16.f16.f32", S4, A4, B2)
MMA32(half_sums_k8, "m16n8k8.row.col.f16.f16.f16.f16", S2, A2, B1)
MMA32(half_sums_k16, "m16n8k16.row.col.f16.f16.f16.f16", S2, A4, B2)
MMA32(bf16_k8, "m16n8k8.row.col.f32.bf16.bf16.f32", S4, A2, B1)
MMA32(bf16_k16, "m16n8k16.row.col.f32.bf16.bf16.f32", S4, A4, B2)
MMA32(tf32_k4, "m16n8k4.row.col.f32.tf32.tf32.f32", S4, A2, B1)
MMA32(tf32_k8, "m16n8k8.row.col.f32.tf32.tf32.f32", S4, A4, B2)
MMA32(bytes_m8, "m8n8k16.row.col.s32.u8.u8.s32", S2, A1, B1)
MMA32(bytes_k16, "m16n8k16.row.col.s32.s8.u8.s32", S4, A2, B1)
MMA32(bytes_k32, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", S4, A4, B2)
MMA64(double_m8, "m8n8k4.row.col.f64.f64.f64.f64", S2, A1, B1)
MMA64(double_k4, "m16n8k4.row.col.f64.f64.f64.f64", S4, A2, B1)
MMA64(double_k8, "m16n8k8.row.col.rz.f64.f64.f64.f64", S4, A4, B2)
MMA64(double_k16, "m16n8k16.row.col.f64.f64.f64.f64", S4, A8, B4)

template <class Word>
static void try_mma(const char *name, void kernel(const Word *, const Word *, const Word *, Word *),
                    Format factors, Format sums)
{
    constexpr int BLOCK = 128, BYTES = MIXES * BLOCK * REGISTERS * sizeof(Word);
    Array<uint8_t> a(BYTES), b(BYTES), c(BYTES);
    Array<Word> d(MIXES * BLOCK * 4);
    fill(a, factors, false), fill(b, factors, false), fill(c, sums, true);
    kernel<<<MIXES, BLOCK>>>(a.as<Word>(), b.as<Word>(), c.as<Word>(), d);
    d.report(name);
}

__global__ void round_to_tf32(const unsigned *in, uint4 *out)
{
    uint4 &v = out[global_thread()];
    asm("cvt.rna.tf32.f32 %0, %4; cvt.rn.tf32.f32 %1, %4;"
        "cvt.rz.tf32.f32 %2, %4; cvt.rn.relu.tf32.f32 %3, %4;"
        : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
        : "r"(in[global_thread()]));
}

static void try_rounding()
{
    Array<uint8_t> in(MIXES * 128 * 4);
    Array<unsigned> out(in.count);
    const unsigned edges[] = {0x3f801000, 0x3f803000, 0xbf801000, 0x7f7ff000, 0x7f800001,
                              0xffffffff, 0xff800000, 0x00001000, 0x80000000, 0x007fffff};
    fill(in, F32, true);
    memcpy(in.host, edges, sizeof edges);
    in.upload();
    RUN(out, round_to_tf32, MIXES, 128, in.as<unsigned>(), out.as<uint4>());
}

// wmma

constexpr int TILE = 32 * 48; // elements: 32 lines at the longest stride
constexpr int DUMPED = 64;    // words for each lane

template <class Fragment> __device__ void dump(const Fragment &fragment, unsigned *&to)
{
    unsigned words[sizeof fragment.x / 4];
    memcpy(words, fragment.x, sizeof words);
    for (unsigned word : words)
        *to = word, to += 32;
}

template <class T> __device__ void copy_tile(T *to, const T *from)
{
#pragma unroll 1
    for (int i = threadIdx.x; i < TILE * sizeof(T) / 4; i += 32)
        ((unsigned *)to)[i] = ((const unsigned *)from)[i];
    __syncwarp();
}

// Of the tiles that are taken by rows, and of those that are taken by columns.
struct Strides {
    int rows, columns;
};

// Loads every fragment by rows and by columns, and stores two products.
template <int M, int N, int K, class Factor, class Stored, class Sum>
__device__ void use_tiles(const Stored *a, const Stored *b, const Sum *c, Sum *d, Strides strides,
                          unsigned *words)
{
    fragment<matrix_a, M, N, K, Factor, row_major> a_rows;
    fragment<matrix_a, M, N, K, Factor, col_major> a_columns;
    fragment<matrix_b, M, N, K, Factor, row_major> b_rows;
    fragment<matrix_b, M, N, K, Factor, col_major> b_columns;
    fragment<accumulator, M, N, K, Sum> c_rows, c_columns;
    words += blockIdx.x * 32 * DUMPED + threadIdx.x;
    load_matrix_sync(a_rows, a, strides.rows), dump(a_rows, words);
    load_matrix_sync(a_columns, a, strides.columns), dump(a_columns, words);
    load_matrix_sync(b_rows, b, strides.rows), dump(b_rows, words);
    load_matrix_sync(b_columns, b, strides.columns), dump(b_columns, words);
    load_matrix_sync(c_rows, c, strides.rows, mem_row_major), dump(c_rows, words);
    load_matrix_sync(c_columns, c, strides.columns, mem_col_major), dump(c_columns, words);
    mma_sync(c_rows, a_rows, b_columns, c_rows);
    mma_sync(c_columns, a_columns, b_rows, c_columns);
    store_matrix_sync(d, c_rows, strides.rows, mem_row_major);
    store_matrix_sync(d + TILE, c_columns, strides.columns, mem_col_major);
}

template <int M, int N, int K, class Factor, class Stored, class Sum>
__global__ void tiles_in_global(const Stored *a, const Stored *b, const Sum *c, Sum *d,
                                Strides strides, unsigned *words)
{
    int at = blockIdx.x * TILE;
    use_tiles<M, N, K, Factor>(a + at, b + at, c + at, d + 2 * at, strides, words);
}

template <int M, int N, int K, class Factor, class Stored, class Sum>
__global__ void tiles_in_shared(const Stored *a, const Stored *b, const Sum *c, Sum *d,
                                Strides strides, unsigned *words)
{
    __shared__ __align__(128) Stored factors[2 * TILE];
    __shared__ __align__(128) Sum sums[2 * TILE];
    int at = blockIdx.x * TILE;
    copy_tile(factors, a + at), copy_tile(factors + TILE, b + at);
    copy_tile(sums, c + at), copy_tile(sums + TILE, c + at);
    use_tiles<M, N, K, Factor>(factors, factors + TILE, sums, sums, strides, words);
    __syncwarp();
    copy_tile(d + 2 * at, sums), copy_tile(d + 2 * at + TILE, sums + TILE);
}

template <int M, int N, int K, class Factor, class Sum, class Stored = Factor>
static void try_wmma(const char *type, Format factors, Format sums)
{
    Array<uint8_t> a(MIXES * TILE * sizeof(Stored)), b(a.count), c(MIXES * TILE * sizeof(Sum));
    Array<Sum> d(2 * MIXES * TILE);
    Array<unsigned> words(MIXES * 32 * DUMPED);
    fill(a, factors, false), fill(b, factors, false), fill(c, sums, true);
    for (int shared = 0; shared < 2; shared++) {
        auto kernel = shared ? tiles_in_shared<M, N, K, Factor, Stored, Sum>
                             : tiles_in_global<M, N, K, Factor, Stored, Sum>;
        for (Strides strides : {Strides{32, 48}, Strides{48, 32}}) {
            char name[80];
            kernel<<<MIXES, 32>>>(a.as<Stored>(), b.as<Stored>(), c.as<Sum>(), d, strides, words);
            int length = snprintf(name, sizeof name, "%s_m%dn%d_%s_%d", type, M, N,
                                  shared ? "shared" : "global", strides.rows);
            d.report(name);
            strcpy(name + length, "_fragments");
            words.report(name);
        }
    }
}

// ldmatrix, stmatrix and movmatrix

constexpr int ROWS = 512; // of 16 bytes

#define MOVE(name, text)                                                              \
    __global__ void name(const uint4 *in, const int *rows, uint4 *out)                \
    {                                                                                 \
        __shared__ uint4 tile[ROWS];                                                  \
        for (int i = 0; i < ROWS; i += 32)                                            \
            tile[i + threadIdx.x] = in[i + threadIdx.x];                              \
        __syncwarp();                                                                 \
        unsigned t = threadIdx.x * 0x00080008;                                        \
        uint4 v = {t + 0x10000, t + 0x30002, t + 0x50004, t + 0x70006};               \
        asm volatile(text ";"                                                         \
                     : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w)                     \
                     : "r"((unsigned)__cvta_generic_to_shared(&tile[rows[threadIdx.x]])) \
                     : "memory");                                                     \
        __syncwarp();                                                                 \
        for (int i = 0; i < ROWS; i += 32)                                            \
            out[i + threadIdx.x] = tile[i + threadIdx.x];                             \
        out[ROWS + threadIdx.x] = v;                                                  \
    }
#define LOAD(name, form, registers) \
    MOVE(name, "ldmatrix.sync.aligned.m8n8." form ".shared.b16 " registers ", [%4]")
#define STORE(name, form, registers) \
    MOVE(name, "stmatrix.sync.aligned.m8n8." form ".shared.b16 [%4], " registers)

LOAD(load_one, "x1", "{%0}")
LOAD(load_two_turned, "x2.trans", S2)
LOAD(load_four, "x4", S4)
LOAD(load_four_turned, "x4.trans", S4)
STORE(store_one_turned, "x1.trans", "{%0}")
STORE(store_two, "x2", S2)
STORE(store_four_turned, "x4.trans", S4)
MOVE(turn, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1")

static int row_of(int pattern, int lane)
{
    switch (pattern) {
    case 0: return lane;                                     // dense
    case 1: return lane % 16 * 8 + lane / 16;                // 128 bytes apart
    case 2: return lane % 16 * 8 + (lane / 16 ^ lane % 8);   // the same, swizzled
    case 3: return lane % 16 * 2 + lane / 16;                // a 16 x 16 tile
    case 4: return lane * 16 + (int)(random_bits() % 16);    // scattered
    case 5: return lane / 2;                                 // neighbours agree
    default: return 7;                                       // all agree
    }
}

static void try_move(const char *name, void kernel(const uint4 *, const int *, uint4 *),
                     int patterns)
{
    Array<int> in(4 * (ROWS + 32), 1 << 30), rows(32), out(in.count);
    for (int pattern = 0; pattern < patterns; pattern++) {
        for (int lane = 0; lane < 32; lane++)
            rows.host[lane] = row_of(pattern, lane);
        rows.upload();
        kernel<<<1, 32>>>(in.as<uint4>(), rows, out.as<uint4>());
        out.report(name);
    }
}

static void run_all()
{
#define TRY(kernel, factors, sums) try_mma(#kernel, kernel, factors, sums);
    TRY(half_k8, F16, F32) TRY(half_k16, F16, F32)
    TRY(half_sums_k8, F16, F16) TRY(half_sums_k16, F16, F16)
    TRY(bf16_k8, BF16, F32) TRY(bf16_k16, BF16, F32) TRY(tf32_k4, F32, F32) TRY(tf32_k8, F32, F32)
    TRY(bytes_m8, I8, I32) TRY(bytes_k16, I8, I32) TRY(bytes_k32, I8, I32)
    TRY(double_m8, F64, F64) TRY(double_k4, F64, F64)
    TRY(double_k8, F64, F64) TRY(double_k16, F64, F64)
#undef TRY
    try_rounding();

    try_wmma<16, 16, 16, half, float>("half", F16, F32);
    try_wmma<32, 8, 16, half, float>("half", F16, F32);
    try_wmma<8, 32, 16, half, float>("half", F16, F32);
    try_wmma<16, 16, 16, half, half>("half_sums", F16, F16);
    try_wmma<32, 8, 16, half, half>("half_sums", F16, F16);
    try_wmma<8, 32, 16, half, half>("half_sums", F16, F16);
    try_wmma<16, 16, 16, bf16, float>("bf16", BF16, F32);
    try_wmma<32, 8, 16, bf16, float>("bf16", BF16, F32);
    try_wmma<8, 32, 16, bf16, float>("bf16", BF16, F32);
    try_wmma<16, 16, 16, signed char, int>("bytes", I8, I32);
    try_wmma<32, 8, 16, unsigned char, int>("bytes", I8, I32);
    try_wmma<8, 32, 16, signed char, int>("bytes", I8, I32);
    try_wmma<16, 16, 8, precision::tf32, float, float>("tf32", F32, F32);
    try_wmma<8, 8, 4, double, double>("double", F64, F64);

#define TRY(kernel, patterns) try_move(#kernel, kernel, patterns);
    TRY(load_one, 7) TRY(load_two_turned, 7) TRY(load_four, 7) TRY(load_four_turned, 7)
    TRY(store_one_turned, 5) TRY(store_two, 5) TRY(store_four_turned, 5) TRY(turn, 1)
}
