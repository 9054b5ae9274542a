/* test_shared_shapes.c: a shared array's element and row, from its declaration. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ptx/module.h"

Test(shared_shapes, a_declaration_counts_only_if_it_gives_the_arrays_bytes)
{
    static const struct {
        const char *source;
        unsigned bytes, element_bytes, columns;
    } rows[] = {
        {"__shared__ float tile[256];", 1024, 4, 0},
        {"__shared__ volatile unsigned short a[3], tile[N];", 64, 2, 0},
        {"#define N 32 // side\n__shared__ float tile[N][N + 1];", 4224, 4, 33},
        {"constexpr int A = 4, B = (A - 1) * 2;\n__shared__ double tile[A][B / 2];", 96, 8, 3},
        {"__shared__ T tile[8][4];", 512, 16, 4},
        {"__shared__ Point tile[10];", 120, 12, 0},
        {"__shared__ __align__(16) float tile[8][WIDTH];", 160, 4, 5},
        {"__shared__ float tile[ROWS][COLUMNS];", 160, 0, 0},
        {"__shared__ Point tile[N];", 120, 0, 0},
        {"__shared__ float tile[255];", 1024, 0, 0},
        {"__shared__ float *tile[4];", 32, 0, 0},
        {"__shared__ float tile[2][2][2];", 32, 0, 0},
        {"#define N (N + N)\n__shared__ Point tile[N][4 / 0];", 32, 0, 0},
        {"__shared__ float tile[4]; __shared__ double tile[2];", 16, 0, 0},
        {"__shared__ float tile[", 16, 4, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *text = text_format(".version 8.0\n.target sm_75\n.address_size 64\n"
                                 ".shared .align 4 .b8 _ZZ1kvE4tile[%u];\n",
                                 rows[i].bytes);
        Error error;
        PtxModule *module = ptx_parse(text, strlen(text), "k.cu", &error);
        cr_assert_not_null(module, "%s", error.message);
        ptx_read_shared_shapes(module, rows[i].source);
        cr_expect_eq(module->variables->element_bytes, rows[i].element_bytes, "%s", rows[i].source);
        cr_expect_eq(module->variables->columns, rows[i].columns, "%s", rows[i].source);
        ptx_free(module);
        free(text);
    }
}
