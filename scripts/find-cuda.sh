#!/bin/sh
# find-cuda.sh nvcc|root|headers|newest-gcc|compiler: prints the nvcc that labcheck would take, its
# toolkit's folder, the folder of its cuda_runtime.h, the newest gcc that it accepts, or the g++ to
# use with it. If there is none, it fails and prints nothing.
# These are the rules of grader/toolchain/, for what runs before labcheck is built.
set -eu

find_nvcc() {
    [ -z "${NVCC:-}" ] || { command -v "$NVCC"; return; }
    for nvcc in "$PWD/.cuda/bin/nvcc" nvcc; do
        command -v "$nvcc" && return
    done
    for folder in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${CONDA_PREFIX:-}" /usr/local/cuda /opt/cuda; do
        [ -n "$folder" ] && command -v "$folder/bin/nvcc" && return
    done
    newest=
    for nvcc in /usr/local/cuda-1[2-9]*/bin/nvcc; do
        [ ! -x "$nvcc" ] || newest=$nvcc
    done
    [ -n "$newest" ] && echo "$newest"
}

# Sets root and headers from an nvcc's path. A link may lead to another program, such as ccache.
locate() {
    real=$(readlink -f "$1")
    [ "${real##*/}" = nvcc ] || real=$1
    root=$(dirname "$(dirname "$real")")
    root=${root%/lib/nvidia-cuda-toolkit} # Debian keeps the real nvcc apart from the rest
    for headers in "targets/$(uname -m)-linux/include" targets/sbsa-linux/include include; do
        headers=$root/$headers
        [ ! -f "$headers/cuda_runtime.h" ] || return 0
    done
    return 1
}

# Sites put a script or a launcher in front of nvcc. The real one tells where it lives.
locate_behind_wrapper() {
    here=$("$1" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p' | head -n 1)
    [ -n "$here" ] && locate "$here/nvcc"
}

newest_gcc() {
    sed -n 's/^#if __GNUC__ > \([0-9]*\).*/\1/p' "$headers/crt/host_config.h" 2>/dev/null | head -n 1 | grep .
}

# Conda's own comes first, since its C library's headers fit the toolkit.
find_compiler() {
    newest=$(newest_gcc) || newest=30
    set -- "$root/bin/$(uname -m)-conda-linux-gnu-g++" g++
    for major in $(seq "$newest" -1 7); do
        set -- "$@" "g++-$major" "/opt/rh/gcc-toolset-$major/root/usr/bin/g++"
    done
    for compiler; do
        major=$("$compiler" -dumpversion 2>/dev/null) || continue
        [ "${major%%.*}" -ge 7 ] && [ "${major%%.*}" -le "$newest" ] && command -v "$compiler" && return
    done
    return 1
}

nvcc=$(find_nvcc)
[ "$1" = nvcc ] || locate "$nvcc" || locate_behind_wrapper "$nvcc"
case $1 in
nvcc) printf '%s\n' "$nvcc" ;;
root) printf '%s\n' "$root" ;;
headers) printf '%s\n' "$headers" ;;
newest-gcc) newest_gcc ;;
compiler) find_compiler ;;
*) exit 2 ;;
esac
