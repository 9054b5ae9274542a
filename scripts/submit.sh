#!/bin/sh
# submit.sh LABCHECK LAB FILE NAME [OPTION...]: records the student's id in FILE, grades it as the
# course will, and says what to upload.
set -u
labcheck=$1 lab=$2 file=$3 name=$4
shift 4
questions=$("$labcheck" questions "$lab" --quiet "$@" -- "$file") || exit 2
result=$(mktemp)
trap 'rm -f "$result"' EXIT

# The course grades with a seed of its own, so this is a run with one that the file has not met.
seed=$(od -An -N2 -tu2 /dev/urandom | tr -d ' ')
"$labcheck" "$lab" --seed "$seed" --json "$result" "$@" -- "$file"
status=$?
[ "$status" -ne 2 ] || exit 2
echo
[ -z "$questions" ] || printf '%s\n' "$questions"
if grep -q '"id": "compile-error"' "$result"; then
    echo "Do not upload it yet: a file that does not compile earns nothing."
    exit 1
fi
[ "$status" -ne 1 ] || echo "It can still earn more. To repeat this run: make $lab SEED=$seed"
[ "$status" -ne 3 ] || echo "The grader could not check all of it. Tell the course staff why."
headers=$(sed -n '/^ *"headers": \[/,/^ *\]/s/^ *"name": "\(.*\)",$/  \1/p' "$result")
printf 'Upload this one file, named %s, with your answers in it:\n  %s\n' "$name" "$(realpath -- "$file")"
[ -z "$headers" ] || printf 'It needs these headers of yours, so put them in one zip with it:\n%s\n' "$headers"
echo "Nothing else is graded: the course uses its own copy of the lab's header."
