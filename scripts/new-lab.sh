#!/bin/sh
# new-lab.sh NAME: lays out a small working lab from scripts/new-lab/. NAME is the student's file,
# as in scan or scan.cu, or else the lab, as in lab9 or 9.
set -eu
name=${1%.cu}
refuse() {
    echo "make new-lab: $1" >&2
    exit 2
}

last=$(printf '%s\n' labs/lab*/ | sed -n 's|^labs/lab\([0-9][0-9]*\)/$|\1|p' | sort -n | tail -n 1)
number=$((last + 1)) stem=$name
case ${name#lab} in
[1-9] | [1-9][0-9]) number=${name#lab} stem=lab${name#lab} ;;
esac
lab=lab$number
# The letters are spelt out, since a range would depend on the locale.
case $stem in
'' | [0-9_]* | *[!abcdefghijklmnopqrstuvwxyz0123456789_]*)
    refuse "give a name of small letters, digits and _, as in \`make new-lab NAME=scan\`." ;;
fast) refuse "fast.cu is the name of a lab's fastest solution. Choose another." ;;
esac
[ ${#stem} -le 20 ] || refuse "a name has at most 20 characters."
for taken in "labs/$lab" "solutions/$lab" "tests/mistakes/$lab" "handouts/$lab.md" labs/*/"$stem.h"; do
    [ ! -e "$taken" ] || refuse "$taken exists already."
done
# The contract's folder is searched for headers, so it would hide one of the same name.
headers=$(scripts/find-cuda.sh headers 2>/dev/null) || headers=/usr/include
if [ "$stem" = entry ] || [ -e "/usr/include/$stem.h" ] || [ -e "$headers/$stem.h" ]; then
    refuse "$stem.h is the name of a header that the compiler needs. Choose another."
fi

lay() {
    mkdir -p "${2%/*}"
    sed -e "s/\\blabN\\b/$lab/g; s/\\b\\([Ll]ab \\|LAB=\\)N\\b/\\1$number/g" \
        -e "s/\\bexample\\b/$stem/g; s/\\bEXAMPLE_H\\b/LAB${number}_CONTRACT_H/g" "scripts/new-lab/$1" >"$2"
    echo "  $2"
}

echo "Lab $number doubles an array, for now. These are its files:"
lay example.h "labs/$lab/$stem.h"
lay starter.cu "labs/$lab/$stem.cu"
for file in check.c questions.c keys.c; do
    lay "$file" "labs/$lab/$file"
done
lay model.cu "solutions/$lab/$stem.cu"
lay no-guard.cu "tests/mistakes/$lab/no-guard.cu"
lay handout.md "handouts/$lab.md"
echo "Test it with \`make check-lab LAB=$number\`. docs/writing-a-lab.md explains each file."
