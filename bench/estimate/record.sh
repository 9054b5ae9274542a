#!/bin/sh
# record.sh FOLDER NVCC...: on a GPU, prints each launch's time and Nsight Compute's counts as CSV.
# It builds in FOLDER.
set -eu
work=$1 && shift
here=$(dirname "$0")
metrics="l1tex__m_xbar2l1tex_read_sectors.sum lts__t_sectors_srcunit_tex_op_write.sum dram__bytes_read.sum dram__bytes_write.sum"

mkdir -p "$work"
for source in "$here"/*.cu; do
    "$@" -std=c++17 -O2 -arch=native -o "$work/$(basename "$source" .cu)" "$source" &
done
wait

echo launch,microseconds,l2_read_sectors,l2_write_sectors,dram_read_bytes,dram_write_bytes
for source in "$here"/*.cu; do
    program=$work/$(basename "$source" .cu)
    "$program" time >"$program.times"
    ncu --clock-control none --cache-control all --metrics "$(echo "$metrics" | tr ' ' ,)" --csv \
        --print-units base --log-file "$program.counts" "$program" >/dev/null
    # A row for each launch and metric: the launch's number first, and its name, unit and value last.
    awk -F '","' -v metrics="$metrics" '
        NR == FNR { if (NF > 3) { gsub(/[",]/, "", $NF); value[substr($1, 2) + 1, $(NF - 2)] = $NF }; next }
        { count = split(metrics, names, " "); for (i = 1; i <= count; i++) $0 = $0 "," value[FNR, names[i]]; print }
    ' "$program.counts" "$program.times"
done
