#!/bin/sh
# class.sh BUILD SIZE: measures labgrade, in the project's root. Needs GNU time.
#   1. SIZE real lab 3 submissions, beside as many single runs divided by the cores.
#   2. Intake and reports for 300 and 3,000 students, whose results are stored already.
set -eu
build=$(cd "$1" && pwd) size=$2
model=solutions/lab3/halo.cu cores=$(nproc)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# make_class N: a Canvas download and gradebook. Every file differs, so none shares a result.
make_class() {
    rm -rf "$work/download" "$work/class.zip" "$work/grades"
    mkdir "$work/download"
    awk -v size="$1" -v work="$work" '
        { source = source $0 "\n" }
        END {
            print "Student,ID,Section,Lab 3 (55012)"
            for (id = 10001; id <= 10000 + size; id++) {
                file = work "/download/student" id "_" id "_9" id "_halo.cu"
                printf "%s// %d\n", source, id >file
                close(file)
                print "Student" id "," id ",A,"
            }
        }' "$model" >"$work/gradebook.csv"
    (cd "$work/download" && zip -qr ../class.zip .)
}

# measure COMMAND...: sets `seconds` and `kilobytes`.
measure() {
    env time -f '%e %M' -o "$work/time" "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
    read -r seconds kilobytes <"$work/time"
}

grade() {
    measure "$1/labgrade" lab3 "$work/class.zip" --gradebook "$work/gradebook.csv" \
        --out "$work/grades" --seed 1 --device sim --pending full
}

# single_runs JOBS: adds three times to the list for that many jobs.
single_runs() {
    for _ in 1 2 3; do
        measure "$build/labcheck" lab3 "$model" --seed 1 --device sim --require-sandbox --quiet \
            --json "$work/result.json" --jobs "$1"
        echo "$seconds" >>"$work/single-$1"
    done
}

compare() {
    sort -n "$work/single-$1" | awk -v class="$class_seconds" -v size="$size" -v cores="$cores" \
        -v jobs="$1" '{ times[NR] = $1 } END {
            single = (times[NR / 2] + times[NR / 2 + 1]) / 2
            printf "  %.2f times %d single runs with --jobs %d (%.2f s each) / %d cores\n",
                class / (size * single / cores), size, jobs, single, cores }'
}

single_runs 1
single_runs "$cores"
make_class "$size"
grade "$build"
class_seconds=$seconds
single_runs 1
single_runs "$cores"
echo "labgrade, $size real submissions: $class_seconds s"
compare 1
compare "$cores"

# A stand-in hands out the real result, so that the memory measured is labgrade's own.
mkdir "$work/bin"
cp "$build/labgrade" "$work/bin/"
"$build/labcheck" rubric lab3 --json "$work/rubric.json"
cat >"$work/bin/labcheck" <<'END'
#!/bin/sh
[ "$1" != rubric ] || exec cat "${0%/*}/../rubric.json"
while [ "$1" != --json ]; do shift; done
exec cp "${0%/*}/../result.json" "$2"
END
chmod +x "$work/bin/labcheck"
for students in 300 3000; do
    make_class "$students"
    grade "$work/bin"
    peak=$kilobytes
    # The students' folders stay, since deleting one withdraws that student's work.
    find "$work/grades/students" -type f -delete
    rm -r "$work/grades/similarity" "$work/grades/state/files"
    grade "$work/bin"
    echo "labgrade, intake and reports for $students: $seconds s," \
        "peak $(((peak > kilobytes ? peak : kilobytes) / 1024)) MB"
done
