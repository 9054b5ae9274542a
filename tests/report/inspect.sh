#!/bin/sh
# inspect.sh PAGE...: opens pages in Chromium, as a phone and a desktop would, and lists what is
# wrong with them. PAGE is an absolute path; CHROMIUM names the browser, and DRIVER another
# page than inspect.html to do the looking.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
profile=$(mktemp -d)
trap 'rm -rf "$profile"' EXIT
as_root=$([ "$(id -u)" != 0 ] || echo --no-sandbox)
pages=$(IFS=,; echo "$*")

"${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update ${as_root:+"$as_root"} \
    --user-data-dir="$profile" --allow-file-access-from-files \
    --dump-dom "file://${DRIVER:-$here/inspect.html}#$pages" | sed -n 's/^REPORT //p'
