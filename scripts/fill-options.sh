#!/bin/sh
# fill-options.sh BUILD PAGE: prints the page, with what stands between the comments "options: COMMAND"
# and "end of options" replaced by that command's own description of its options.
set -eu
case $2 in
*.md) form=markdown ;;
*) form='man' ;;
esac
BUILD=$1 awk -v form="$form" '
    /^(<!--|\.\\") end of options/ { inside = 0 }
    !inside { print }
    /^(<!--|\.\\") options: / {
        inside = 1
        command = $0
        sub(/.*options: /, "", command)
        sub(/ -->/, "", command)
        fflush()
        if (system("\"$BUILD\"/" command " --help=" form) != 0)
            exit 1
    }' "$2"
