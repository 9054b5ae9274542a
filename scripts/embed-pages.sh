#!/bin/sh
# embed-pages.sh FOLDER: prints the files of grader/report/pages as C, for report/html/template.c.
#
# The explorer's modules become one script, since a page that is one file can import nothing. So an
# import takes one line, no two modules use the same name at their top level, and only main.js,
# which comes last, calls another while it loads. Each script also gets its SHA-256, by which the
# pages' security policy lets it run, and nothing else.
set -eu
export LC_ALL=C
cd "$1"
for tool in base64 env od sha256sum; do
    command -v $tool >/dev/null || { echo "The build needs $tool, from coreutils." >&2; exit 1; }
done

embed() {
    printf '{"%s", (const unsigned char[]){\n' "$1"
    od -An -v -tu1 | sed 's/  */,/g; s/^,//; s/$/,/'
    echo '0}},'
}

explorer() {
    for module in explorer/*.js; do
        [ "$module" = explorer/main.js ] || sed '/^import /d' "$module"
    done
    sed '/^import /d' explorer/main.js
}

digest() {
    env printf "$(sha256sum | cut -c 1-64 | sed 's/../\\x&/g')" | base64 | tr -d '\n'
}

echo '#include "report/html/template.h"'
echo 'const PageFile page_files[] = {'
for file in *.html; do
    sed 's/^ *//' "$file" | embed "$file"
done
embed style.css <./style.css
embed explorer.css <./explorer.css
embed table.js <./table.js
explorer | embed explorer.js
explorer | digest | embed explorer.sha256
digest <table.js | embed table.sha256
echo '{0}};'
