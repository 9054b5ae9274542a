# Compares the simulator's counts with Nsight Compute's:
#
#   awk -f counts.awk -v toolkit=RECORDED -v share=95 EXCEPTIONS COUNTS.csv... PROGRAM.json...
#
# A later file of counts overrides an earlier one, as far as its launches go.
# At least `share` percent of the launches must agree. With the record's own toolkit, the kernels
# that do not agree must be just those listed as exceptions. labcheck writes a launch on one line.

function member(name,    value) {
    value = $0
    sub(".*\"" name "\": *\"?", "", value)
    sub(/[",}<].*/, "", value)
    return value
}

function fail(what) {
    print what
    failed = 1
}

function compare_launch(    row, name, i, difference) {
    split(recorded[program, ++launched[program]], row, ",")
    name = program " " member("kernel")
    if (name != row[1] " " row[2]) return fail(name ": the card ran " row[2] " at this point")
    for (i = 3; i in column; i++)
        if (!((name, column[i]) in left_out) && member(column[i]) != row[i])
            difference = difference ", " column[i] " " member(column[i]) " (card " row[i] ")"
    launches++
    if (!difference) return equal++
    differs[name] = 1
    if (name in listed) print "exception: " name difference
    else if (is_strict) fail("differs: " name difference)
    else print "differs with this toolkit: " name difference
}

FILENAME == ARGV[1] && (!NF || /^#/) { next }
FILENAME == ARGV[1] && NF == 2 { listed[$1 " " $2] = $1; next }
FILENAME == ARGV[1] { for (i = 3; i <= NF; i++) left_out[$1 " " $2, $i] = 1; next }
FILENAME ~ /\.csv$/ && FNR == 1 { split($0, column, ","); split("", rows); next }
FILENAME ~ /\.csv$/ {
    split($0, cells, ",")
    recorded[cells[1], ++rows[cells[1]]] = $0
    if (rows[cells[1]] > expected[cells[1]]) expected[cells[1]] = rows[cells[1]]
    next
}

FNR == 1 {
    program = FILENAME
    gsub(/.*\/|\.json$/, "", program)
    launched[program] = 0
}
/"toolkit":/ { is_strict = member("toolkit") == toolkit }
/"kernel":.*"grid":/ { compare_launch() }

END {
    for (program in launched)
        if (launched[program] != expected[program])
            fail(program ": " launched[program] " launches, and " expected[program] " on the card")
    for (name in listed)
        if (is_strict && listed[name] in launched && !(name in differs))
            fail(name " is listed as an exception, but agrees")
    printf "counts are equal on %d of %d launches\n", equal, launches
    if (100 * equal < share * launches) fail("that is under " share "%")
    exit failed
}
