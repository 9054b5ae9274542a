#!/bin/sh
# run_autograder: grades one submission on Gradescope, which runs it as /autograder/run_autograder.
# What it prints is for staff. Students see only results/results.json.
set -u
cd "$(dirname "$0")" || exit 1
export LC_ALL=C
lab='' stem='' seed='' toolkit='' limit_seconds=''
results=results/results.json

# report FIELDS MESSAGE: results of our own, for when labcheck has none.
report() {
    message=$(printf '%s' "$2" | tr -c 'A-Za-z0-9 .,:;()/_+-' '?')
    printf '{%s"output_format": "text", "output": "%s"}\n' "$1" "$message" >"$results"
}

# With no score in it, Gradescope lists the run as an autograder failure and not as a mark.
not_graded() {
    report '' "NOT GRADED. This is not a zero: please tell the course staff. $1"
}

send_back() {
    report '"score": 0, ' "$1 Upload your work again, as one file named $stem.cu."
    exit 0
}

# uploads TEST...: the regular files that pass find's tests, less the debris of editors and Macs.
uploads() {
    find submission \( -name __MACOSX -o -name '.*' \) -prune -o -type f "$@"
}

names() {
    uploads "$@" -printf '%P, ' | head -c 600 | sed 's/, $//'
}

# copy_with_headers FILE: labcheck looks for a file's own headers in its folder and below.
copy_with_headers() {
    printf '%s\n' "$1"
    cp -R "$(dirname "$1")/." "$work" && rm -rf "${work:?}/$stem.cu" && cp "$1" "$work/$stem.cu"
}

# take TEST...: takes the one upload that passes; fails if there is none; never picks among several.
take() {
    case $(uploads "$@" -printf x) in
    '') return 1 ;;
    x) copy_with_headers "$(uploads "$@" -print)" ;;
    *) send_back "More than one file could be your submission: $(names "$@")." ;;
    esac
}

take_submission() {
    take -path "submission/$stem.cu" || take -ipath "*/labs/$lab/$stem.cu" ||
        take -iname "$stem.cu" || take \( -iname "*$stem*.cu" -o -iname "$stem.cu.txt" \) ||
        take -iname '*.cu' || send_back "There is no .cu file in your upload: $(names)."
}

# The addresses and student numbers of the uploader and their group, with commas between them.
submitters() {
    grep -oE '"(email|sid)" *: *("[^"]*"|[0-9]+)' submission_metadata.json 2>/dev/null |
        cut -d : -f 2- | tr '\n' ,
}

# Until labcheck replaces it, this is what stands, however the run ends.
mkdir -p results
not_graded 'The autograder stopped before it had a result.'
# shellcheck source=/dev/null
. source/settings
PATH=/usr/local/cuda-$toolkit/bin:$PATH
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
[ -d submission ] || exit 1
take_submission
[ -f "$work/$stem.cu" ] || exit 1

# Staff's own test uploads have no submitter.
people=$(submitters)
# One job: the container has half a core and 768 MB, whatever its host's core count says.
# Our own time limit comes first, because Gradescope scores its own as 0.
NVDISASM=none timeout -k 10 "$limit_seconds" source/project/build/labcheck "$lab" "$work/$stem.cu" \
    --device sim --seed "$seed" --require-sandbox --jobs 1 --gradescope "$results" \
    ${people:+--submitters "$people"}
status=$?
case $status in
0 | 1) exit 0 ;;
124) not_graded "Grading did not finish within $limit_seconds seconds." ;;
esac
exit "$status"
