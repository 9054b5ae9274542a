#!/bin/sh
# Runs conformance programs under labcheck and compares them with the card's record.
#
#   compare.sh LABCHECK sim|gpu WORK [PROGRAM...]
#
# All programs by default. Their output, reports and JSON are left in the folder WORK.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
labcheck=$1 device=$2 work=$3
shift 3
share=0
if [ $# -eq 0 ]; then
    share=95
    for source in "$here"/programs/*.cu; do set -- "$@" "$(basename "$source" .cu)"; done
fi
export LC_ALL=C
mkdir -p "$work"

# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" sh -c '
    "$1" run "$2/programs/$5.cu" --device "$3" --json "$4/$5.json" >"$4/$5.txt" 2>"$4/$5.report"
    echo $? >"$4/$5.status"' sh "$labcheck" "$here" "$device" "$work"

# A program may name one error that it makes on purpose, to record what the card does then.
ran_cleanly() {
    meant=$(sed -n 's|^// On purpose: ||p' "$here/programs/$1.cu")
    [ "$(cat "$work/$1.status")" != 0 ] || return 0
    [ -n "$meant" ] && grep -q '"exit_status": 0' "$work/$1.json" &&
        ! grep '"severity": "error"' "$work/$1.json" | grep -qv "\"id\": \"$meant\""
}

failed=0
for program; do
    if ! ran_cleanly "$program"; then
        echo "$program did not run cleanly:"
        head -n 40 "$work/$program.report"
        failed=1
    fi
    awk -f "$here/outputs.awk" "$here/record/$program.txt" "$work/$program.txt" || failed=1
    shift
    set -- "$@" "$work/$program.json"
done
[ $failed = 1 ] || echo "$device: outputs agree with the card's"

# Each release of CUDA generates its own code. One that was never recorded is held to the counts of
# the last recorded release of its major version. Launches that its record lacks are held to counts.csv.
counts_for() {
    major=${1%.*} minor=${1#*.}
    while [ "$minor" -ge 0 ] && [ ! -e "$here/record/counts-$major.$minor.csv" ]; do
        minor=$((minor - 1))
    done
    [ "$minor" -ge 0 ] && echo "counts-$major.$minor.csv" || echo counts.csv
}

if [ "$device" = sim ]; then
    toolkit=$(sed -n '2s/.*,//p' "$here/record/machine.csv")
    counts=$here/record/$(counts_for "$(sed -n 's/.*"toolkit": "\([0-9]*\.[0-9]*\).*/\1/p' "$1")")
    awk -f "$here/counts.awk" -v toolkit="$toolkit" -v share=$share "$here/exceptions.txt" \
        "$here/record/counts.csv" "$counts" "$@" || failed=1
fi
case "$device $*" in sim*/textures.json*)
    awk -f "$here/textures.awk" "$here/record/texture-counts.csv" "$work/textures.json" || failed=1 ;;
esac
exit $failed
