# A Linux with the CUDA compiler, for Macs, Windows and Codespaces. It needs no GPU.
FROM condaforge/miniforge3
RUN apt-get update && apt-get install -y --no-install-recommends binutils clangd g++ gcc git make netpbm \
    && rm -rf /var/lib/apt/lists/*
RUN conda create --yes --prefix /opt/cuda --override-channels --channel conda-forge \
    cuda-version=13.0 cuda-nvcc cuda-nvdisasm gcc gxx binutils && conda clean --all --yes
