#!/bin/sh
# corners.sh FOLDER: on a GPU, runs each file that the audit left in FOLDER and in which the
# simulator found no error. None of them may be wrong at the corners of its lab's contract.
set -eu
folder=$1
nvcc=$(scripts/find-cuda.sh nvcc)
export nvcc folder

sed -n 's|^#include "../../labs/lab\([0-9]*\)/.*|\1|p' tests/audit/corners.cu >"$folder/labs.txt"
while read -r lab; do
    "$nvcc" -arch=native --extended-lambda -DLAB="$lab" -c -o "$folder/corners-lab$lab.o" tests/audit/corners.cu &
done <"$folder/labs.txt"
wait

# shellcheck disable=SC2016 # the inner shell expands these
grep -L '"severity": "error"' "$folder"/variant-*.json "$folder"/mutant-*.json | sed 's/\.json$//' |
    xargs -n 1 -P "$(nproc | awk '{ print $1 < 12 ? $1 : 12 }')" sh -c '
        lab=$(basename "$1" | cut -d- -f2)
        [ -e "$folder/corners-$lab.o" ] || { echo "WRONG $1: corners.cu lacks $lab"; exit; }
        if "$nvcc" -arch=native -w -I"labs/$lab" -o "$1" "$1.cu" "$folder/corners-$lab.o" &&
            timeout 120 "$1" >"$1.card"; then
            echo "right $1"
        else
            echo "WRONG $1: $(head -n 1 "$1.card")"
        fi
        rm -f "$1"' sh >"$folder/corners.txt"
echo "$(grep -c '^right' "$folder/corners.txt") files that the simulator calls right are right on the card."
! grep '^WRONG' "$folder/corners.txt"
