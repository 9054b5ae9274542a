# Checks and times every rung of every ladder on a GPU. Each rung becomes a shared object.

LADDERS := build/ladders
LADDERS_CSV ?= build/ladders.csv
LADDER_LABS := $(patsubst solutions/%/fast.cu,%,$(sort $(wildcard solutions/*/fast.cu)))
LADDER_RUNGS := $(foreach lab,$(LADDER_LABS),$(patsubst solutions/%.cu,$(LADDERS)/%.so, \
    $(sort $(wildcard solutions/$(lab)/steps/*.cu))) \
    $(LADDERS)/$(lab)/model.so $(LADDERS)/$(lab)/fast.so)
LADDER_OBJECTS := $(patsubst bench/gpu/%.cu,$(LADDERS)/%.o,$(wildcard bench/gpu/*.cu))
LADDER_HEADERS := $(wildcard bench/gpu/*.cuh bench/gpu/*.h $(LADDER_LABS:%=labs/%/*.h))
LADDER_SHARED = $(NATIVE_COMPILE) -O2 -lineinfo -shared -Xcompiler -fPIC -o $@ $<

# A library takes part if nvcc finds its header.
has_cuda_header = $(shell $(CUDA_COMPILE) -M -x cu -include $(1) /dev/null >/dev/null 2>&1 && echo y)
LADDER_LIBRARIES = $(if $(call has_cuda_header,nppdefs.h),$(LADDERS)/npp.so) \
    $(if $(call has_cuda_header,cublas_api.h),$(LADDERS)/cublas.so) \
    $(if $(call has_cuda_header,cub/version.cuh),$(LADDERS)/cub.so)

.PHONY: bench-gpu ladders
bench-gpu: ladders ## Check and time every solution on a GPU, beside a copy and NVIDIA's libraries
	@$(LADDERS)/bench-gpu "$(LADDERS_CSV)" $(LADDER_RUNGS) $(LADDER_LIBRARIES)

# A second make, so that no other target pays for the search for libraries.
ladders:
	@$(MAKE) -s $(LADDERS)/bench-gpu $(LADDER_RUNGS) $(LADDER_LIBRARIES)

$(LADDERS)/bench-gpu: $(call objects,bench/gpu/call.c) $(LAB_OBJECTS) $(CORE) $(LADDER_OBJECTS)
	$(QUIET)$(NATIVE_COMPILE) -shared -Xlinker --exclude-libs=ALL -o $@.so $(LADDER_OBJECTS) -ldl
	$(QUIET)$(call link_with_grader,$@,$(filter $(BUILD)/obj/%,$^))

$(LADDERS)/%.o: bench/gpu/%.cu $(LADDER_HEADERS)
	@mkdir -p $(@D)
	$(QUIET)$(NATIVE_COMPILE) -O2 --extended-lambda -Xcompiler -fPIC,-fvisibility=hidden \
	    -Ilabs -Igrader -c -o $@ $<

$(LADDERS)/%.so: solutions/%.cu $(LADDER_HEADERS)
	@mkdir -p $(@D)
	$(QUIET)$(LADDER_SHARED) -Ilabs/$(firstword $(subst /, ,$*))

define MODEL_RULE
$(LADDERS)/$(1)/model.so: $(filter-out %/fast.cu,$(wildcard solutions/$(1)/*.cu)) $(LADDER_HEADERS)
	@mkdir -p $$(@D)
	$$(QUIET)$$(LADDER_SHARED) -Ilabs/$(1)
endef
$(foreach lab,$(LADDER_LABS),$(eval $(call MODEL_RULE,$(lab))))

$(LADDERS)/npp.so: CUDA_LIBRARIES := -lnppif -lnppidei -lnppc
$(LADDERS)/cublas.so: CUDA_LIBRARIES := -lcublas
# CUB tunes its kernels for the architecture of the PTX, so it gets the card's own.
$(LADDERS)/cub.so: NATIVE_COMPILE = $(CUDA_COMPILE) -std=c++17 -arch=$(or $(lastword $(sort $(CARD_CODES))),sm_75)
$(LADDERS)/%.so: bench/gpu/libraries/%.cu $(LADDER_HEADERS)
	@mkdir -p $(@D)
	$(QUIET)$(LADDER_SHARED) -Ilabs $(CUDA_LIBRARIES) \
	    -Xlinker -rpath="$(CUDA_FOLDER)/lib64:$(CUDA_FOLDER)/lib"
