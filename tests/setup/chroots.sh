#!/bin/sh
# chroots.sh SUITES GOALS: runs `make setup GOAL` for each goal on a fresh Debian of each suite, once
# with micromamba and once without. It needs root, debootstrap, micromamba and the network.
# The systems and the logs stay in $ROOTS. $WAYS may be just "conda" or "apt".
set -eu
suites=$1 goals=$2
roots=${ROOTS:-$PWD/build/chroots}
mkdir -p "$roots"

# The machine lends its name servers and its certificates, and nothing else.
prepare() {
    [ -e "$roots/$suite/usr/bin/make" ] ||
        debootstrap --variant=minbase --include=make,ca-certificates "$suite" "$roots/$suite" >"$roots/$suite.log" 2>&1
    rm -rf "$root"
    cp -a "$roots/$suite" "$root"
    cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
    cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/lent-certificates.crt"
    [ "$way" = apt ] || cp -L "$(command -v micromamba)" "$root/usr/local/bin/"
    mkdir "$root/labs"
    git ls-files -z | tar --null -T - -c | tar -x -C "$root/labs"
}

inside() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount sh -c 'root=$1 && shift && mount --bind "$root" "$root" && mount -t proc proc "$root/proc" &&
        mount --rbind /dev "$root/dev" && exec chroot "$root" env -i -C /labs HOME=/root \
        PATH=/usr/local/bin:/usr/bin:/usr/sbin SSL_CERT_FILE=/etc/lent-certificates.crt \
        CURL_CA_BUNDLE=/etc/lent-certificates.crt MAMBA_SSL_VERIFY=/etc/lent-certificates.crt "$@"' sh "$root" "$@"
}

status=0
for suite in $suites; do
    for way in ${WAYS:-conda apt}; do
        root=$roots/$suite-$way
        prepare
        for goal in $goals; do
            log=$root-$goal.log
            if inside make setup "$goal" >"$log" 2>&1; then
                outcome="works, with $(inside make doctor | sed -n 's/^ok *\(CUDA Toolkit\|Host compiler\) *\([^,]*\),.*/\2/p' | paste -sd' ')"
            elif [ "$way" = apt ] && grep -q '^Do one of these' "$log"; then
                outcome="has no toolkit in its sources, and says what to do"
            else
                outcome="FAILS: see $log" status=1
            fi
            echo "$suite, by $way: make setup $goal $outcome"
        done
    done
done
exit $status
