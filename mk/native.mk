# Builds a lab's file for the real CUDA runtime, to use with NVIDIA's profiler and debuggers.

# The grader's PTX, which the driver can assemble for any card, and machine code for the cards here.
CARD_CODES = $(filter $(shell "$(CUDA_NVCC)" --list-gpu-code), $(shell nvidia-smi \
    --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed 's/^/sm_/; s/\.//'))
NATIVE_COMPILE = $(CUDA_COMPILE) -std=c++17 -arch=compute_75 \
    $(addprefix -code=,compute_75 $(sort $(CARD_CODES)))

# Links a program from the grader's objects and a shared object of nvcc's. nvcc cannot link them
# itself, since its compiler may come with an older C library than the grader was built for.
# $(call link_with_grader,PROGRAM,OBJECTS) expects PROGRAM.so, which holds main, beside it.
link_with_grader = $(LINK) -o $(1) $(2) -Wl,--no-as-needed -L$(dir $(1)) -l:$(notdir $(1)).so $(CORE) \
    $(SYSTEM_LIBRARIES) -Wl,--allow-shlib-undefined,-rpath,'$$ORIGIN'

NATIVE_FOLDER = build/native
NATIVE_LAB = $(filter $(LAB_NAMES),lab$(LAB) $(LAB))
NATIVE_PROGRAM = $(NATIVE_FOLDER)/$(NATIVE_LAB)
NATIVE_C = $(CUDA_COMPILE) -O1 -Xcompiler -fPIC -Igrader -Igrader/runtime -Ilabs/$(NATIVE_LAB) -x c -c
NATIVE_STARTER = labs/$(NATIVE_LAB)/$(call lab_file,$(NATIVE_LAB))

.PHONY: native
# As a variable, the file's name stays text in our shell. nvcc hands it to a shell of its own, so
# the characters that mean something there are refused.
native: export NATIVE_FILE = $(or $(value FILE),$(NATIVE_STARTER))
native: labcheck ## Build your file for ncu, compute-sanitizer and cuda-gdb: LAB=3 [FILE=...] [DEBUG=1]
	$(if $(NATIVE_LAB),,$(error Say which lab, as in `make native LAB=3`: one of $(LAB_NAMES:lab%=%)))
	@mkdir -p $(NATIVE_FOLDER) && rm -f $(NATIVE_PROGRAM)
	@refuse() { printf '%s: %s\n' "$$NATIVE_FILE" "$$1" >&2; exit 2; }; \
	test -f "$$NATIVE_FILE" || refuse 'there is no such file.'; \
	case $$NATIVE_FILE in -* | *[\$$\`\"\\]*) \
	    refuse 'nvcc cannot take a name with $$ ` " \ or a leading -. Rename the file.' ;; esac; \
	tr -d '\000' <"$$NATIVE_FILE" | cmp -s - "$$NATIVE_FILE" || \
	    refuse 'nvcc cannot read this file, which may be UTF-16. Save it as UTF-8.'
	$(QUIET)$(LABCHECK) inspect $(NATIVE_LAB) --calls >$(NATIVE_PROGRAM)-calls.c
	$(QUIET)$(NATIVE_C) -o $(NATIVE_PROGRAM)-calls.o $(NATIVE_PROGRAM)-calls.c
	$(QUIET)$(NATIVE_C) -o $(NATIVE_PROGRAM)-driver.o labs/native.c
	$(QUIET)$(NATIVE_COMPILE) $(if $(DEBUG),-g -G,-O2 -lineinfo) -Ilabs/$(NATIVE_LAB) \
	    -Xcompiler -fPIC,-Werror=return-type -x cu -c -o $(NATIVE_PROGRAM).o "$$NATIVE_FILE"
	$(QUIET)$(NATIVE_COMPILE) --no-device-link -shared -Xlinker -Bsymbolic -o $(NATIVE_PROGRAM).so \
	    $(addprefix $(NATIVE_PROGRAM),.o -calls.o -driver.o)
	$(QUIET)$(call link_with_grader,$(NATIVE_PROGRAM),$(call objects,labs/$(NATIVE_LAB)/check.c)) \
	    -Wl,--wrap=main
	@printf 'Built %s from %s.\n' $(NATIVE_PROGRAM) "$$NATIVE_FILE"
	@$(NATIVE_PROGRAM) --help
	@echo 'On a machine with a GPU, put one of these in front:'
	@printf '  %-36s %s\n' \
	    'ncu --set full' 'time, sectors, bank conflicts, occupancy' \
	    'compute-sanitizer' 'accesses out of bounds' \
	    'compute-sanitizer --tool racecheck' 'races in shared memory' \
	    'cuda-gdb --args' 'step through a kernel$(if $(DEBUG),, (build with DEBUG=1 first))'
