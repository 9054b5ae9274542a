# Reads a card's recording, then the estimates of the same launches, and sums up their agreement.
# An estimate's row is its set, its name, seconds, limit, L2 sectors read and DRAM bytes read.

function error_of(estimate, measured) {
    return (estimate > measured ? estimate - measured : measured - estimate) / measured
}

# Below the floor, the profiler mostly counts code and parameters.
function agrees(estimate, measured, floor) {
    return (estimate < floor && measured < floor) || error_of(estimate, measured + (measured == 0)) <= 0.15
}

function report(set,    n, i, k, sorted) {
    n = count[set]
    for (i = 1; i <= n; i++) {
        for (k = i; k > 1 && sorted[k - 1] > errors[set, i]; k--)
            sorted[k] = sorted[k - 1]
        sorted[k] = errors[set, i]
    }
    printf "%s, %s: %d launches; median error of time %.1f%%; within 25%%: %d; within 15%%: L2 reads %d, DRAM reads %d, both %d\n",
        card, set, n, 50 * (sorted[int((n + 1) / 2)] + sorted[int(n / 2) + 1]), near[set], l2[set], dram[set], both[set]
}

NR == FNR { measured[$1] = $2; sectors[$1] = $3; bytes[$1] = $5; next }

FNR == 1 { print "launch,set,measured_us,estimated_us,limit" >table }

{
    set = $1
    $0 = substr($0, length(set) + 2)
    errors[set, ++count[set]] = error = error_of(1e6 * $2, measured[$1])
    near[set] += error <= 0.25
    l2[set] += reads = agrees($4, sectors[$1], 20000)
    dram[set] += fetches = agrees($5, bytes[$1], 500000)
    both[set] += reads && fetches
    printf "%s,%s,%s,%.1f,%s\n", $1, set, measured[$1], 1e6 * $2, $3 >table
}

END { report("tuning"); report("held out") }
