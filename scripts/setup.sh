#!/bin/sh
# setup.sh LIST...: installs the Debian packages in the lists and a CUDA Toolkit, where they are
# missing. What it cannot install, it names. `make setup` runs it in the project's root.
set -eu

# shellcheck source=scripts/setup-apt.sh
. scripts/setup-apt.sh
# shellcheck source=scripts/setup-cuda.sh
. scripts/setup-cuda.sh

say() {
    printf 'setup: %s\n' "$*"
}

give_up() {
    printf 'setup: %s\n' "$1" >&2
    shift
    printf '%s\n' "$@" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

install_packages() {
    missing=$(missing_packages "$@")
    [ -n "$missing" ] || return 0
    # shellcheck disable=SC2086 # a list of names
    apt_install $missing && return 0
    # Conda can stand in for the compilers, but not for the libraries of the other lists.
    if [ "$missing" = "$(missing_packages scripts/packages/base.txt)" ] && conda_install; then
        return 0
    fi
    if have apt-get; then
        give_up "some packages are missing. Run this, or ask an administrator to:" \
            "    sudo apt-get install $(echo "$missing" | tr -d '?')"
    fi
    have g++ || give_up "there is no C++ compiler. Install your system's packages for:" "    $missing"
    say "this is not Debian or Ubuntu. If a later step fails, install your system's packages for:" \
        "$missing"
}

install_packages "$@"
install_toolkit
install_disassembler
say "ready, with $(find_nvcc)"
