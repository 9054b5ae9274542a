#!/bin/sh
# speed.sh LABCHECK FOLDER CARD: on that card, times the variants that the audit left in FOLDER, and
# says for how many the estimate would give speed points within 2 of the measured ones.
set -eu
labcheck=$1 folder=$2 card=$3
export labcheck card NVDISASM=none

# shellcheck disable=SC2016 # the inner shell expands these
grep -l '"is_speed": true' "$folder"/variant-*.json | sed 's/\.json$//' | xargs -n 1 -P 8 sh -c '
    "$labcheck" "$(basename "$1" | cut -d- -f2)" "$1.cu" --card "$card" --device gpu --json "$1.timed" --quiet || :' sh
awk '
    /"is_speed": true/ { split($0, words, /"(max_)?score": /); measured = words[2] + 0; most = words[3] + 0 }
    /^ *"seconds": / { seconds = $2 + 0 }
    /^ *"target_seconds": / {
        share = 2 * $2 / seconds - 1
        points = most * (share < 0 ? 0 : share > 1 ? 1 : share)
        count++
        agree += points - measured <= 2 && measured - points <= 2
    }
    END { printf "Estimated and measured speed points agree within 2 on %d of %d variants.\n", agree, count }
' "$folder"/variant-*.timed
