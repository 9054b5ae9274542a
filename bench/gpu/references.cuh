// references.cuh: what each entry has to compute, with the signature of its lab's header.
// They run on the card because the sweep checks several billion window sums.
#ifndef BENCH_REFERENCES_CUH
#define BENCH_REFERENCES_CUH
#include "lab1/resize.h"
#include "lab3/halo.h"
#include "lab5/banks.h"
#include "lab6/reduce.h"
#include "lab7/matmul.h"

decltype(resize_half) reference_resize_half;
decltype(row_filter) reference_row_filter;
decltype(transpose) reference_transpose;
decltype(records) reference_records;
decltype(transpose_wide) reference_transpose_wide;
decltype(total) reference_total;
decltype(count_bytes) reference_count_bytes;
decltype(multiply) reference_multiply;

#endif
