# shellcheck shell=sh
# setup-apt.sh: the part of setup.sh that deals with Debian's and Ubuntu's packages.

apt_options=

# A program of the same name will do, wherever it came from.
is_installed() {
    have "$1" || dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q ' installed$'
}

# Prints on one line the packages of the lists that are not installed. One that ends in "?" is
# wanted only where the distribution has it.
missing_packages() {
    sed 's/#.*//' "$@" | tr -s ' \t\r' '\n' | sort -u | while read -r package; do
        [ -z "$package" ] || is_installed "${package%\?}" || echo "$package"
    done | paste -s -d ' ' -
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Whether we can install packages. Asks for the password and refreshes the lists only once.
apt_is_usable() {
    if [ -z "${apt_state:-}" ]; then
        apt_state=unusable
        if have apt-get && { [ "$(id -u)" = 0 ] || { have sudo && sudo true; }; }; then
            apt_state=usable
            as_root apt-get -q update || say "going on with the package lists as they are"
        fi
    fi
    [ "$apt_state" = usable ]
}

apt_install() {
    apt_is_usable || return 1
    wanted=
    for package; do
        if [ "$package" = "${package%\?}" ] || [ "$(apt_major_version "${package%\?}")" -gt 0 ]; then
            wanted="$wanted ${package%\?}"
        fi
    done
    say "installing$wanted"
    # shellcheck disable=SC2086 # lists of words
    as_root env DEBIAN_FRONTEND=noninteractive apt-get $apt_options -q install -y --no-install-recommends $wanted
}

# The major version that apt would install, or 0.
apt_major_version() {
    # shellcheck disable=SC2086 # a list of words
    LC_ALL=C apt-cache $apt_options policy "$1" 2>/dev/null |
        awk '$1 == "Candidate:" { major = int($2) } END { print major + 0 }'
}

# From now on apt also sees Debian's non-free or Ubuntu's multiverse, from the machine's own mirrors.
# The machine's list of sources stays as it is.
apt_add_restricted_parts() {
    lists=$(mktemp -d)
    trap 'as_root rm -rf "$lists"' EXIT
    chmod 755 "$lists"
    mkdir "$lists/partial"
    # shellcheck disable=SC2016 # these are apt's own fields
    apt-get indextargets --format '$(ORIGIN) $(REPO_URI) $(RELEASE)' 'Identifier: Packages' | sort -u | awk '
        $1 == "Debian" { print "deb", $2, $3, "main contrib non-free non-free-firmware" }
        $1 == "Ubuntu" { print "deb", $2, $3, "main restricted universe multiverse" }' >"$lists/sources.list"
    [ -s "$lists/sources.list" ] || return 1
    apt_options="-o Dir::Etc::SourceList=$lists/sources.list -o Dir::Etc::SourceParts=/nonexistent"
    apt_options="$apt_options -o Dir::State::Lists=$lists -o APT::List-Cleanup=0 -o Dir::Cache::pkgcache="
    # shellcheck disable=SC2086 # a list of words
    as_root apt-get $apt_options -q update
}
