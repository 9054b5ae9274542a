#!/bin/sh
# Records what the card does with the conformance programs and the planted faults.
#
#   record.sh WORK RECORD
#
# Builds and runs in the folder WORK, and replaces the files in RECORD only if all went well.
# With another release of CUDA than the record's, it adds just that release's counts.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
work=$1 record=$2
nvcc=$(scripts/find-cuda.sh nvcc) || nvcc=${NVCC:-nvcc}
! root=$(scripts/find-cuda.sh root) || PATH=$PATH:$root/bin
export LC_ALL=C

sectors=l1tex__t_sectors_pipe_lsu_mem_global_op
wavefronts=l1tex__data_pipe_lsu_wavefronts_mem_shared_op
metrics=${sectors}_ld.sum,${sectors}_st.sum,${wavefronts}_ld.sum,${wavefronts}_st.sum
texels=l1tex__t_sectors_pipe_tex_mem
texture_metrics=${texels}_texture.sum,${texels}_surface_op_ld.sum,${texels}_surface_op_st.sum

fail() {
    echo "make conformance: $1" >&2
    exit 1
}

# Runs the command for each word at once, and fails if any of them does.
for_each() {
    command=$1 jobs=
    shift
    for word; do
        "$command" "$word" &
        jobs="$jobs $!"
    done
    failed=0
    for job in $jobs; do wait "$job" || failed=1; done
    return $failed
}

ask_card() {
    first_visible=${CUDA_VISIBLE_DEVICES:-0}
    nvidia-smi -i "${first_visible%%,*}" --query-gpu="$1" --format=csv,noheader
}

# The PTX is the simulator's; ptxas assembles it for the card, as it does for labcheck.
build() {
    "$nvcc" -arch="compute_${architecture#sm_}" -code="$architecture" -lineinfo -Xptxas --suppress-debug-info \
        -o "$work/$(basename "$1" .cu)" "$1"
}

count_launches() {
    ncu --csv --log-file "$work/$1.ncu" --metrics "$2" --clock-control none \
        --print-units base --print-kernel-base function "$work/$1" >/dev/null ||
        fail "Nsight Compute failed; see $work/$1.ncu"
    awk -F '","' -v program="$1" -v metrics="$2" '
        BEGIN { split(metrics, wanted, ",") }
        /^"[0-9]/ {
            launches = substr($1, 2) + 1
            kernel[launches] = $5
            gsub(/[",]/, "", $NF)
            value[launches, $(NF - 2)] = $NF
        }
        END {
            for (i = 1; i <= launches; i++) {
                printf "%s,%s", program, kernel[i]
                for (m = 1; m in wanted; m++) printf ",%d", value[i, wanted[m]]
                print ""
            }
            exit !launches
        }' "$work/$1.ncu"
}

try_fault() {
    bare=$("$work/planted" "$1")
    finders=
    for tool in memcheck racecheck synccheck; do
        log=$work/$1.$tool
        compute-sanitizer --tool "$tool" "$work/planted" "$1" >"$log" 2>&1 || true
        grep -q SUMMARY "$log" || fail "compute-sanitizer failed; see $log"
        grep -q 'SUMMARY: 0 ' "$log" || finders="$finders $tool"
    done
    echo "$1,${bare#*: },${finders# }" >"$work/$1.row"
}

for tool in "$nvcc" nvidia-smi ncu compute-sanitizer; do
    command -v "$tool" >/dev/null || fail "$tool is missing; recording needs a GPU and CUDA's tools"
done
architecture=sm_$(ask_card compute_cap | tr -d .)
[ "$architecture" = sm_90 ] || fail "the record is of sm_90, and this card is $architecture"
rm -rf "$work/record"
mkdir -p "$work/record" "$record"
for_each build "$here"/programs/*.cu "$here/planted.cu"

toolkit=$("$nvcc" --version | sed -n 's/.*, V//p')
{
    echo "format,card,driver,toolkit"
    echo "1,$(ask_card name),$(ask_card driver_version),$toolkit"
} >"$work/record/machine.csv"

echo program,kernel,global_load_sectors,global_store_sectors,shared_load_wavefronts,\
shared_store_wavefronts >"$work/record/counts.csv"
for source in "$here"/programs/*.cu; do
    program=$(basename "$source" .cu)
    echo "recording $program"
    "$work/$program" >"$work/record/$program.txt" || fail "$work/$program failed"
    count_launches "$program" "$metrics" >>"$work/record/counts.csv"
done

if [ -e "$record/machine.csv" ] && ! grep -qF ",${toolkit%.*}." "$record/machine.csv"; then
    cp "$work/record/counts.csv" "$record/counts-${toolkit%.*}.csv"
    exit
fi

{
    echo program,kernel,texture_load_sectors,surface_load_sectors,surface_store_sectors
    count_launches textures "$texture_metrics"
} >"$work/record/texture-counts.csv"

echo "trying the planted faults"
faults=$("$work/planted" list)
# shellcheck disable=SC2086 # a list of words
for_each try_fault $faults
{
    echo "fault,bare_gpu,compute_sanitizer"
    for fault in $faults; do cat "$work/$fault.row"; done
} >"$work/record/planted.csv"

cp "$work"/record/* "$record"
