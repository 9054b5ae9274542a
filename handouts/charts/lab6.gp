# The ladders of the total and of the histogram. The first row of each version is on random data.
array BARS[10] = [ \
    "total 1-global-atomics 'total: an atomic for each value'", \
    "total 2-one-value-a-thread 'total: a tree, one value a thread'", \
    "total model 'total: a grid-stride loop'", \
    "total 4-wide-loads 'total: 16 bytes a load'", \
    "total cub 'total: NVIDIA’s CUB library'", \
    "count_bytes 2-one-value-a-thread 'bytes: private bins, one byte a thread'", \
    "count_bytes model 'bytes: a grid-stride loop'", \
    "count_bytes 4-wide-loads 'bytes: 16 bytes a load'", \
    "count_bytes fast 'bytes: our best'", \
    "count_bytes cub 'bytes: NVIDIA’s CUB library'"]
set xlabel "share of a copy’s speed (".cell(LADDERS, of_entry("total"), 10).", 268 MB of input)"
load "handouts/charts/bars.gp"
