#!/bin/sh
# student-kit.sh LABCHECK COURSE ARCHIVE FILE...: packs the files named, and no others, for students.
set -eu
labcheck=$1 course=$2 archive=$3
shift 3
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
kit=$stage/cuda-memory-labs
mkdir "$kit"

# Staff often try a lab in place, and their solution must not go out as the starter.
refuse_if_solved() {
    if grep -qi 'Questions of student:' "$1"; then
        echo "$1 holds one student's questions, so it is not the starter. Restore it first." >&2
        exit 1
    fi
    "$labcheck" "$(basename "$(dirname "$1")")" "$1" --device sim --quiet --course "$course" \
        --json "$stage/result.json" || [ $? -eq 1 ]
    if awk '/^  "score":/ { score = $2 + 0 } /^  "(max_score|pending)":/ { total += $2 }
            END { exit !(score > 0.3 * total) }' "$stage/result.json"; then
        echo "$1 earns over 30% of the points, so it is not the starter. Restore it first." >&2
        exit 1
    fi
}

has_keys() {
    rubric=$("$labcheck" rubric "$1" --course "$course" --json -) || exit
    printf '%s\n' "$rubric" | grep -q '^  "keys": "kit"'
}

for file in "$@"; do
    lab=$(basename "$(dirname "$file")")
    case $file in
    labs/*/keys.c) place=$file && { has_keys "$lab" || continue; } ;;
    build/handouts/*) place=${file#build/} ;;
    docs/students.md) place=README.md ;;
    scripts/kit/gitignore) place=.gitignore ;;
    scripts/kit/grade.yml) place=.github/workflows/grade.yml ;;
    labs/*/*.cu) place=$file && { [ ! -f "${file%.cu}.h" ] || refuse_if_solved "$file"; } ;;
    *) place=$file ;;
    esac
    mkdir -p "$(dirname "$kit/$place")"
    cp "$file" "$kit/$place"
    # Where each student has their own numbers, the usual ones would only mislead.
    case $file in
    labs/*/*.cu) [ ! -f "${file%.cu}.h" ] ||
        "$labcheck" questions "$lab" "$kit/$place" --blank --course "$course" ;;
    esac
done
# The README moves up a folder, and its links with it.
sed -i 's|](\([a-z-]*\.md\)|](docs/\1|g' "$kit/README.md"
# A page that stays with the staff is no link.
for page in docs/*.md; do
    [ -e "$kit/$page" ] ||
        sed -i "s|\[\([^]]*\)\](\(docs/\)\{0,1\}${page#docs/}[^)]*)|\1|g" "$kit/README.md" "$kit"/docs/*.md
done
cp "$course" "$kit/labs/course.conf"
calibration=$(dirname "$course")/calibration.conf
[ ! -f "$calibration" ] || cp "$calibration" "$kit/labs/"
[ ! -d "$(dirname "$course")/cards" ] || cp -R "$(dirname "$course")/cards" "$kit/labs/"

tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$stage/kit" cuda-memory-labs
mv "$stage/kit" "$archive"
echo "$archive"
