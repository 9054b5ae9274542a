#!/bin/sh
# ladders.sh LABCHECK CARD_FILE COURSE: estimates each rung of each lab's ladder for that card, and
# writes them into its file in place of those that are there. It needs no GPU.
set -eu
labcheck=$1 file=$2 course=$3
card=$(basename "$file" .conf)

rung() {
    "$labcheck" "$lab" "$2" --card "$card" --course "$course" --device sim --json "$file.json" --quiet || [ $? = 1 ]
    awk -v lab="$lab" -v name="$1" '
        /^ *"check": "[^"]*",$/ { split($0, words, "\""); check = words[4] }
        /^ *"seconds": / { printf "%s.%s %s = %.1f\n", lab, check, name, 1e6 * $2 }
    ' "$file.json"
}

trap 'rm -f "$file.json" "$file.rungs" "$file.new"' EXIT
for fast in solutions/*/fast.cu; do
    folder=${fast%/*}
    lab=${folder#*/}
    for source in "$folder"/steps/*.cu "$folder"/*.cu; do
        case $source in
        */steps/*) rung "$(basename "$source" .cu | sed 's/^[0-9]*-//')" "$source" ;;
        "$fast") rung best-known "$source" ;;
        *) rung model-answer "$source" ;;
        esac
    done
done >"$file.rungs"
{
    sed '/^# The rungs/,$d' "$file"
    echo "# The rungs of each ladder in microseconds, as \`make card-ladders\` estimates them."
    sort -s -k 1,1 "$file.rungs" | awk '$1 != section { section = $1; print "[" $1 "]" } { print $2, $3, $4 }'
} >"$file.new"
mv "$file.new" "$file"
