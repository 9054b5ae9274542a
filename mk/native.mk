# Builds a lab's file for the real CUDA runtime, to use with NVIDIA's profiler and debuggers.

# The grader's PTX, which the driver can assemble for any card, and machine code for the cards here.
CARD_CODES = $(filter $(shell "$(CUDA_NVCC)" --list-gpu-code), $(shell nvidia-smi \
    --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed 's/^/sm_/; s/\.//'))
NATIVE_COMPILE = $(CUDA_COMPILE) -std=c++17 -arch=compute_75 \
    $(addprefix -code=,compute_75 $(sort $(CARD_CODES)))

NATIVE_LAB = lab$(LAB:lab%=%)
NATIVE_PROGRAM = build/native/$(NATIVE_LAB)
NATIVE_DRIVER = $(wildcard labs/$(NATIVE_LAB)/native.cu)
NATIVE_LABS = $(patsubst labs/lab%/native.cu,%,$(sort $(wildcard labs/lab*/native.cu)))
NATIVE_STARTER = labs/$(NATIVE_LAB)/$(call lab_file,$(NATIVE_LAB))

.PHONY: native
# As a variable, the file's name stays text in our shell. nvcc hands it to a shell of its own, so
# the characters that mean something there are refused.
native: export NATIVE_FILE = $(or $(value FILE),$(NATIVE_STARTER))
native: ## Build your file for ncu, compute-sanitizer and cuda-gdb: LAB=3 [FILE=...] [DEBUG=1]
	$(if $(NATIVE_DRIVER),,$(error Say which lab, as in `make native LAB=3`: one of $(NATIVE_LABS)))
	@mkdir -p build/native && rm -f $(NATIVE_PROGRAM)
	@refuse() { printf '%s: %s\n' "$$NATIVE_FILE" "$$1" >&2; exit 2; }; \
	test -f "$$NATIVE_FILE" || refuse 'there is no such file.'; \
	case $$NATIVE_FILE in -* | *[\$$\`\"\\]*) \
	    refuse 'nvcc cannot take a name with $$ ` " \ or a leading -. Rename the file.' ;; esac; \
	tr -d '\000' <"$$NATIVE_FILE" | cmp -s - "$$NATIVE_FILE" || \
	    refuse 'nvcc cannot read this file, which may be UTF-16. Save it as UTF-8.'
	$(QUIET)$(CUDA_COMPILE) -O1 -x c++ -c -o $(NATIVE_PROGRAM)-driver.o $(NATIVE_DRIVER)
	$(QUIET)$(NATIVE_COMPILE) $(if $(DEBUG),-g -G,-O2 -lineinfo) -Ilabs/$(NATIVE_LAB) \
	    -Xcompiler -Werror=return-type -x cu -c -o $(NATIVE_PROGRAM).o "$$NATIVE_FILE"
	$(QUIET)$(NATIVE_COMPILE) --no-device-link -Xlinker --wrap=main -o $(NATIVE_PROGRAM) \
	    $(NATIVE_PROGRAM).o $(NATIVE_PROGRAM)-driver.o
	@printf 'Built %s from %s.\n' $(NATIVE_PROGRAM) "$$NATIVE_FILE"
	@$(NATIVE_PROGRAM) --help
	@echo 'On a machine with a GPU, put one of these in front:'
	@printf '  %-36s %s\n' \
	    'ncu --set full' 'time, sectors, bank conflicts, occupancy' \
	    'compute-sanitizer' 'accesses out of bounds' \
	    'compute-sanitizer --tool racecheck' 'races in shared memory' \
	    'cuda-gdb --args' 'step through a kernel$(if $(DEBUG),, (build with DEBUG=1 first))'
