#!/bin/sh
# mock_machine.sh ABILITY... -- GOAL...: runs make on a copy of the set-up files, in $SCRATCH, on a
# made-up machine. Nothing is installed: the mocks print "ran: " and their command.
# Abilities: root sudo apt conda nvcc nvdisasm packages (all are installed) new-gcc old-gcc old-driver
# nvidia-repository non-free
# With broken, only a toolkit from conda passes the trial compile.
# After nvcc and new-gcc: wrapped (a script stands in front of the toolkit) or off-path
# shellcheck disable=SC2016 # the mocks expand their own variables
set -eu
machine=$(mktemp -d "$SCRATCH/machine-XXXXXX")
mkdir "$machine/bin" "$machine/project"
cp -R --parents Makefile mk scripts grader/base/version.h "$machine/project"
cd "$machine"
sed -i "s|/usr/local/cuda|$machine&|g; s|/opt/cuda|$machine&|" project/scripts/find-cuda.sh

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

for tool in awk cat chmod cp cut dirname env find grep head make mkdir mktemp nproc paste readlink rm sed \
    seq sh sort tr uname; do
    ln -s "$(command -v $tool)" bin/
done
mock nvcc 'echo "Cuda compilation tools, release 12.0, V12.0.76"'
mock bin/true :
mock bin/doctor :
mock bin/id 'echo 1000'
mock bin/g++ 'echo 12'

while [ "$1" != -- ]; do
    case $1 in
    root) mock bin/id 'echo 0' ;;
    sudo) mock bin/sudo 'echo "ran: sudo" >&2; exec "$@"' ;;
    apt) mock bin/apt-get 'echo "ran: apt-get $*"; case $* in *cuda-nvcc*) cp ../nvcc ../bin ;; esac' ;;
    conda) mock bin/micromamba 'echo "ran: micromamba $*"; mkdir -p .cuda/bin; cp ../nvcc .cuda/bin/nvdisasm
        case $* in *cuda-nvcc*) cp ../nvcc .cuda/bin ;; esac' ;;
    nvcc) cp nvcc bin/ ;;
    nvdisasm) mock bin/nvdisasm : ;;
    broken) mock bin/doctor 'test -e .cuda/bin/nvcc || ! echo "FAIL cospi is declared twice"' ;;
    non-free)
        mock bin/apt-get 'case $1 in indextargets) echo Debian mirror stable ;; *) echo "ran: apt-get $*" ;; esac
            case $* in *nvidia-cuda-toolkit*) cp ../nvcc ../bin ;; esac'
        mock bin/apt-cache 'case $* in *SourceList*nvidia-cuda-toolkit) echo "  Candidate: 12.4.131" ;; esac'
        ;;
    packages) mock bin/dpkg-query 'echo "install ok installed"' ;;
    nvidia-repository) mock bin/apt-cache 'case $2 in cuda-*) echo "  Candidate: 13.0.88-1" ;; esac' ;;
    old-driver) mock bin/nvidia-smi 'echo 550.54.15' ;;
    new-gcc)
        mock bin/g++ 'echo 15'
        mkdir -p include/crt
        : >include/cuda_runtime.h
        echo '#if __GNUC__ > 12' >include/crt/host_config.h
        ;;
    old-gcc) mock bin/g++-11 'echo 11' ;;
    wrapped | off-path)
        mkdir -p usr/local/cuda/bin
        mv bin/nvcc usr/local/cuda/bin
        [ ! -d include ] || mv include usr/local/cuda
        echo "echo '#\$ _HERE_=$machine/usr/local/cuda/bin' >&2" >>usr/local/cuda/bin/nvcc
        [ "$1" = off-path ] || mock bin/nvcc "exec $machine/usr/local/cuda/bin/nvcc"
        ;;
    *) exit 99 ;;
    esac
    shift
done
shift

cd project
sed -i 's/make -j[^ ]* -s labcheck/true/; s/make -s doctor/doctor/' scripts/setup-cuda.sh
printf 'later:\n\t@echo "later goal, with NVCC=$$NVCC"\n' >mk/later.mk
printf 'compile:\n\t@echo $(CUDA_COMPILE)\n' >>mk/later.mk
exec env -i PATH="$machine/bin" make "$@" 2>&1
