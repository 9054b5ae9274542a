# Where the CUDA Toolkit is, for the rules that use it without labcheck. Only they pay for the search.

find_cuda = $(or $(shell NVCC="$(NVCC)" scripts/find-cuda.sh $(1)), \
    $(error the CUDA Toolkit was not found: run `make setup`, or add NVCC=/path/to/nvcc))
CUDA_NVCC = $(call find_cuda,nvcc)
CUDA_FOLDER = $(call find_cuda,root)
CUDA_HEADERS = $(call find_cuda,headers)
# nvcc with a g++ that it accepts, unless the user has chosen one.
CUDA_COMPILE = "$(CUDA_NVCC)" $(if $(NVCC_CCBIN)$(findstring ccbin,$(NVCC_PREPEND_FLAGS) $(NVCC_APPEND_FLAGS)),, \
    $(shell compiler=$$(NVCC="$(NVCC)" scripts/find-cuda.sh compiler) && echo "-ccbin \"$$compiler\""))

# A fixed path to the toolkit's headers, for .clangd. Without a toolkit, the next build tries again.
labcheck: | build/cuda-headers
build/cuda-headers: | $(LABCHECK)
	@headers=$$(NVCC="$(NVCC)" scripts/find-cuda.sh headers 2>/dev/null) && \
	    ln -sfn "$$headers" $@ 2>/dev/null || true
