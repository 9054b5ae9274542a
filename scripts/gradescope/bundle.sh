#!/bin/sh
# bundle.sh FILE...: packs the given files of the project into a Gradescope autograder.
# `make gradescope` runs it, and hands its settings on through the environment.
set -eu

refuse() {
    printf 'make gradescope: %s\n' "$1" >&2
    exit 2
}

is_digits() {
    case $1 in '' | *[!0-9]*) return 1 ;; esac
}

rubric_field() {
    printf '%s\n' "$rubric" | sed -n "s/^  \"$1\": \"\(.*\)\",*\$/\1/p"
}

points_without_speed() {
    printf '%s\n' "$rubric" |
        awk '/"max_score":/ { points = $2 } /"speed": false/ { sum += points } END { print sum }'
}

# The autograder installs the course's toolkit of record, or else the release in use here.
toolkit_release() {
    wanted=$(rubric_field toolkit)
    here=$("$(scripts/find-cuda.sh nvcc)" --version 2>/dev/null |
        sed -n 's/.*release \(\(1[2-9]\|[2-9][0-9]\)\.[0-9]*\).*/\1/p')
    case $wanted:$here in
    *.[0-9]*:*) echo "$wanted" | cut -d . -f 1,2 ;;
    :?* | "$wanted:$wanted".*) echo "$here" ;;
    *) refuse "say which CUDA release to install, as in 'toolkit = 13.0' in $course" ;;
    esac
}

[ -n "${LAB:-}" ] || refuse 'say which lab, as in LAB=3'
lab=lab${LAB#lab}
course=${COURSE:-labs/course.conf}
seed=${SEED:-$(od -An -N6 -tu8 /dev/urandom | tr -d ' ')}
minutes=${MINUTES:-10}
zip=${ZIP:-build/gradescope/$lab.zip}
unset ZIP ZIPOPT # zip would take them for options

if ! is_digits "$seed" || [ "${#seed}" -gt 19 ]; then
    refuse 'SEED is a whole number of up to 19 digits'
fi
case $minutes in
[2-9] | [1-3][0-9] | 40) ;;
*) refuse 'MINUTES is the timeout set in Gradescope, from 2 to 40' ;;
esac
command -v zip >/dev/null || refuse 'zip is not installed'
rubric=$("$LABCHECK" rubric "$lab" --course "$course" --json -) # refuses a bad lab or setting
toolkit=$(toolkit_release)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/root/project" "$(dirname "$zip")"
cp --parents "$@" "$stage/root/project"
cp "$course" "$stage/root/project/labs/course.conf"
[ ! -d "$(dirname "$course")/cards" ] || cp -R "$(dirname "$course")/cards" "$stage/root/project/labs/"
cp scripts/gradescope/setup.sh "$stage/root/setup.sh"
cp scripts/gradescope/run_autograder.sh "$stage/root/run_autograder"
cat >"$stage/root/settings" <<END
lab=$lab
stem=$(basename "$(rubric_field file)" .cu)
seed=$seed
toolkit=$toolkit
limit_seconds=$((minutes * 60 - 30))
END
(cd "$stage/root" && zip -qrX ../bundle.zip .)
mv "$stage/bundle.zip" "$zip"

echo "Upload $zip under Configure Autograder. Keep it from students: it holds the seed."
echo "Give the autograder $(points_without_speed) points. It will install CUDA $toolkit."
echo "To grade with the same cases again, here or with labgrade, use SEED=$seed."
