#!/bin/sh
# grade-push.sh [COMMIT]: grades each lab that has changed since the commit, or all if that is unknown.
# It fails if one of them loses points.
set -eu
make -s labcheck
status=0
for check in labs/*/check.c; do
    folder=${check%/*}
    if [ -n "${1:-}" ] && git diff --quiet "$1" HEAD -- "$folder" 2>/dev/null; then
        continue
    fi
    build/labcheck "${folder#labs/}" --device sim || status=1
done
exit $status
