# Where the CUDA Toolkit is, for the rules that use it without labcheck. The script is asked each
# question once, and only when a rule needs the answer.

ask_once = $(if $(filter undefined,$(origin answer_$(1))),$(eval \
    answer_$(1) := $$(shell NVCC="$$(NVCC)" scripts/find-cuda.sh $(1))))$(answer_$(1))
find_cuda = $(or $(call ask_once,$(1)), \
    $(error the CUDA Toolkit was not found: run `make setup`, or add NVCC=/path/to/nvcc))
CUDA_NVCC = $(call find_cuda,nvcc)
CUDA_FOLDER = $(call find_cuda,root)
CUDA_HEADERS = $(call find_cuda,headers)
# nvcc with a g++ that it accepts, unless the user has chosen one.
HAS_OWN_COMPILER = $(NVCC_CCBIN)$(findstring ccbin,$(NVCC_PREPEND_FLAGS) $(NVCC_APPEND_FLAGS))
CUDA_COMPILE = "$(CUDA_NVCC)" \
    $(if $(HAS_OWN_COMPILER),,$(if $(call ask_once,compiler),-ccbin "$(answer_compiler)"))

# A fixed path to the toolkit's headers, for .clangd. Without a toolkit, the next build tries again.
labcheck: | build/cuda-headers
build/cuda-headers: | $(LABCHECK)
	@headers=$$(NVCC="$(NVCC)" scripts/find-cuda.sh headers 2>/dev/null) && \
	    ln -sfn "$$headers" $@ 2>/dev/null || true
