#!/bin/sh
# compare.sh LABCHECK FOLDER CARD: estimates the recorded launches for that card, writes both sets of
# figures to FOLDER/CARD.csv, and says how well they agree. It needs no GPU.
set -eu
labcheck=$1 work=$2 card=$3
here=$(dirname "$0")
mkdir -p "$work"
export NVDISASM=none

for source in "$here"/*.cu; do
    stem=$work/$card-$(basename "$source" .cu)
    "$labcheck" run "$source" --card "$card" --instruction-limit 0 --json "$stem.json" >"$stem.names" 2>"$stem.txt" &
done
wait

for source in "$here"/*.cu; do
    stem=$work/$card-$(basename "$source" .cu)
    case $source in */unseen.cu) set="held out" ;; *) set=tuning ;; esac
    sed -n 's/.*"estimate": {.*"seconds": \([^,]*\),.*"limit": "\([^"]*\)".*"l2_read_sectors": \([0-9]*\),.*"dram_read_bytes": \([0-9]*\),.*/\1,\2,\3,\4/p' \
        "$stem.json" | paste -d , "$stem.names" - | sed "s/^/$set,/"
done | awk -F , -v table="$work/$card.csv" -v card="$card" -f "$here/agreement.awk" "$here/$card.csv" -
