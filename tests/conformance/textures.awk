# Compares the sectors of textures and surfaces with Nsight Compute's:
#
#   awk -f textures.awk TEXTURE-COUNTS.csv textures.json
#
# So many launches have to agree exactly. The others filter 16-byte texels or a volume, where the
# simulator only comes near the card.

BEGIN { least_equal = 48; tolerance = 0.08 }

FILENAME == ARGV[1] && FNR == 1 { split($0, column, ","); next }
FILENAME == ARGV[1] { recorded[++expected] = $0; next }

/"kernel":.*"grid":/ {
    split(recorded[++launches], row, ",")
    is_equal = 1
    for (i = 3; i in column; i++) {
        ours = $0
        sub(".*\"" column[i] "\": *", "", ours)
        difference = ours - row[i]
        is_equal = is_equal && difference == 0
        if (difference > tolerance * row[i] || -difference > tolerance * row[i]) {
            printf "launch %d of textures: %s %d (card %d)\n", launches, column[i], ours, row[i]
            failed = 1
        }
    }
    equal += is_equal
}

END {
    printf "texture counts are equal on %d of %d launches\n", equal, launches
    exit failed || launches != expected || equal < least_equal
}
