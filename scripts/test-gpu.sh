#!/bin/sh
# test-gpu.sh LABCHECK: grades the solutions on a real GPU. It needs no test library.
set -u
labcheck=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
passed=0
failed=0

# Grades a file, and leaves its screen in $folder/DEVICE.
grade() {
    "$labcheck" "$1" "$2" --device "$3" >"$folder/$3" 2>&1
}

check_rows() {
    grep -E '^  (ok|part|FAIL|wait|\?) ' "$folder/$1"
}

speed_row() {
    check_rows gpu | grep ' Speed '
}

report() {
    if [ "$1" -eq 0 ]; then
        passed=$((passed + 1))
        printf 'ok    %s\n' "$2"
    else
        failed=$((failed + 1))
        printf 'FAIL  %s\n' "$2"
        cat "$folder/gpu"
    fi
    speed_row | sed 's/  */ /g; s/^/     /'
}

# Every point, with speed measured, and otherwise the same marks as without a GPU.
test_solution() {
    grade "$1" "$2" sim
    grade "$1" "$2" gpu
    status=$?
    if [ "$status" -eq 3 ] && [ "$passed" -eq 0 ]; then
        cat "$folder/gpu"
        exit 3
    fi
    [ "$(check_rows sim | grep -v ' Speed ')" = "$(check_rows gpu | grep -v ' Speed ')" ] &&
        ! check_rows gpu | grep -v ' Answers ' | grep -qv '^  ok' &&
        { [ "$status" -eq 0 ] || ! grep -q '^// Q1: *[0-9]' "$2"; }
    report $? "$2"
    grep -E '^ +[0-9]+ .*% +[0-9.]+ ms$' "$folder/gpu"
}

# Measured, and marked with one of the words given.
test_speed() {
    grade "$1" "$2" gpu
    speed_row | grep -qE "^  ($3) "
    report $? "$2 loses speed points"
}

for folder_of_lab in solutions/*/; do
    lab=$(basename "$folder_of_lab")
    for file in "$folder_of_lab"*.cu; do
        test_solution "$lab" "$file"
    done
done
for file in tests/correct/lab[13567]/*.cu; do
    if ! grep -q '^// Right, but slow on a GPU' "$file"; then
        test_solution "$(basename "$(dirname "$file")")" "$file"
    fi
done
test_speed lab1 solutions/lab1/steps/1-rows-on-x.cu 'part|FAIL'
test_speed lab3 solutions/lab3/steps/2-one-thread-halo.cu 'part|FAIL'
test_speed lab5 solutions/lab5/steps/2-unpadded-tile.cu 'part|FAIL'
test_speed lab6 solutions/lab6/steps/2-one-value-a-thread.cu 'part|FAIL'
test_speed lab7 solutions/lab7/steps/3-shared-tiles.cu 'part|FAIL'
for file in tests/cheats/*/*.cu; do
    if grep -q 'on a GPU, earns nothing for: speed' "$file"; then
        test_speed "$(basename "$(dirname "$file")")" "$file" FAIL
    fi
done

# A kernel that faults or overstays is named, and the next student's timing is whole.
for file in tests/gpu/hostile/*.cu; do
    "$labcheck" lab5 "$file" --device gpu --verbose >"$folder/gpu" 2>&1
    speed_row | grep -q '^  FAIL' && grep -q 'gpu-mismatch' "$folder/gpu"
    report $? "$file is stopped"
    test_solution lab5 solutions/lab5/banks.cu
done

head -n 1 "$folder/gpu" | sed 's/.*(\(.*\))/On: \1/'
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
