# shellcheck shell=sh
# setup-cuda.sh: the part of setup.sh that finds or installs a CUDA Toolkit.

is_recent_nvcc() {
    "$1" --version 2>/dev/null | grep -Eq 'release (1[2-9]|[2-9][0-9])\.'
}

# Prints the nvcc that labcheck would take, if that one is recent enough.
find_nvcc() {
    nvcc=$(scripts/find-cuda.sh nvcc) && is_recent_nvcc "$nvcc" && printf '%s\n' "$nvcc"
}

# CUDA 13 needs a driver from 580 on.
wanted_version() {
    driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | head -n 1)
    case $driver in
    [1-4][0-9][0-9].* | 5[0-7][0-9].*) echo 12.8 ;;
    *) echo 13.0 ;;
    esac
}

# The compiler and the runtime's headers in NVIDIA's own repository: a small part of the toolkit.
nvidia_packages() {
    suffix=$(wanted_version | tr . -)
    echo "cuda-nvcc-$suffix cuda-cudart-dev-$suffix"
}

# Needs no root, and brings a C and a C++ compiler along.
conda_install() {
    for conda in micromamba mamba conda; do
        have $conda || continue
        say "installing CUDA $(wanted_version) into $PWD/.cuda with $conda"
        $conda create --yes --prefix "$PWD/.cuda" --override-channels --channel conda-forge \
            "cuda-version=$(wanted_version)" cuda-nvcc cuda-nvdisasm gcc gxx binutils && return 0
    done
    return 1
}

install_from_nvidia() {
    packages=$(nvidia_packages)
    # shellcheck disable=SC2086 # a list of names
    [ "$(apt_major_version "${packages%% *}")" -ge 12 ] && apt_install $packages
}

install_from_distribution() {
    apt_is_usable || return 1
    [ "$(apt_major_version nvidia-cuda-toolkit)" -ge 12 ] || apt_add_restricted_parts || return 1
    [ "$(apt_major_version nvidia-cuda-toolkit)" -ge 12 ] && apt_install nvidia-cuda-toolkit
}

# A toolkit refuses a gcc that is newer than itself. labcheck picks an older one if there is one.
install_accepted_gcc() {
    newest=$(scripts/find-cuda.sh newest-gcc) && [ -z "${NVCC_CCBIN:-}" ] || return 0
    scripts/find-cuda.sh compiler >/dev/null && return 0
    apt_install "g++-$newest"
}

# The trial is labcheck's own, with the compiler that it will really choose. Its report stays in
# $trial, which is empty if there is no toolkit.
toolkit_works() {
    trial=
    find_nvcc >/dev/null || return 1
    install_accepted_gcc || true
    make -j"$(nproc)" -s labcheck >&2 || give_up "labcheck does not build; the compiler's message is above."
    trial=$(make -s doctor 2>&1)
}

install_toolkit() {
    toolkit_works && return 0
    if [ -n "${NVCC:-}" ] && [ "$NVCC" != "$PWD/.cuda/bin/nvcc" ]; then
        give_up "NVCC is set to $NVCC, which does not work as the nvcc of CUDA 12 or later." "$trial" \
            "Correct it, or unset it and run \`make setup\` again."
    fi
    # Smallest first. A distribution's package is several gigabytes, with parts of a driver in it.
    # It would not take the place of a toolkit that is found already, as conda's does.
    find_nvcc >/dev/null || { install_from_nvidia && toolkit_works && return 0; }
    conda_install && toolkit_works && return 0
    find_nvcc >/dev/null || { install_from_distribution && toolkit_works && return 0; }
    give_up "the labs need a working nvcc from CUDA 12 or 13 (but no GPU)." ${trial:+"$trial"} \
        "Do one of these, and run the same command again:" \
        "  - Install micromamba, which needs no root. Setup does the rest:" \
        "        mkdir -p ~/.local/bin && export PATH=~/.local/bin:\$PATH" \
        "        curl -Ls https://micro.mamba.pm/api/micromamba/linux-$(uname -m | sed s/x86_//)/latest |" \
        "            tar -xj -C ~/.local bin/micromamba" \
        "  - On a cluster: module load cuda" \
        "  - Add NVIDIA's repository as the CUDA Installation Guide for Linux says, then:" \
        "        sudo apt-get install $(nvidia_packages)" \
        "  - If you have one elsewhere: make setup NVCC=/path/to/nvcc, and keep NVCC in local.mk"
}

# nvdisasm is packaged apart from nvcc. No score needs it, so set-up goes on without it.
install_disassembler() {
    [ -z "${NVDISASM:-}" ] || return 0
    toolkit=$(scripts/find-cuda.sh root) || toolkit=$PWD/.cuda
    for place in "$toolkit/bin/" "$PWD/.cuda/bin/" ""; do
        ! have "${place}nvdisasm" || return 0
    done
    release=$("$(find_nvcc)" --version | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p')
    package=cuda-nvdisasm-$(echo "$release" | tr . -)
    [ "$(apt_major_version "$package")" -ge 12 ] && apt_install "$package" && return 0
    action=create pin=
    [ ! -d .cuda/conda-meta ] || action=install pin=cuda-version=$release # or nvcc might change too
    for conda in micromamba mamba conda; do
        have $conda || continue
        say "installing nvdisasm into $PWD/.cuda with $conda"
        $conda $action --yes --prefix "$PWD/.cuda" --override-channels --channel conda-forge \
            "cuda-nvdisasm=${release%.*}" ${pin:+"$pin"} && return 0
    done
    say "nvdisasm is missing, so reports will not show machine code. No score depends on it." \
        "It is NVIDIA's package $package, and conda-forge's cuda-nvdisasm."
}
