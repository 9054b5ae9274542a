# The programs and libraries that labcheck starts or links into other code.

# The process that holds the GPU driver for labcheck, and the fake driver that tests give it.

GPU_WORKER := $(BUILD)/lib/gpu-worker

$(LABCHECK): | $(GPU_WORKER)

$(GPU_WORKER): $(call objects,$(wildcard grader/gpu/worker/*.c grader/base/*.c))
	@mkdir -p $(@D)
	$(QUIET)$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES)

# A suite that needs it adds `suite-NAME: fake-cuda`; tests/gpu/fake/fake.h says how to use it.
FAKE_CUDA := $(BUILD)/fake-cuda/libcuda.so.1

.PHONY: fake-cuda
suite-gpu: fake-cuda
fake-cuda: $(FAKE_CUDA) $(GPU_WORKER)

$(FAKE_CUDA): $(wildcard tests/gpu/fake/* grader/gpu/protocol.h grader/gpu/worker/*.h)
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(LANGUAGE) $(CFLAGS) -shared -fPIC -o $@ $(filter %.c,$^)

# The stand-in for libcudart, which labcheck links into every program that it runs. It lives in
# the student's process, so it is never sanitized, and it has no debug lines to slow the link.

STANDIN := grader/runtime/standin
STANDIN_SOURCES := $(filter-out $(STANDIN)/properties.c,$(wildcard $(STANDIN)/*.c))
STANDIN_OBJECTS := $(call objects,$(STANDIN_SOURCES))
STANDIN_FILES := $(addprefix $(BUILD)/lib/,libstandin.a standin_properties.c entry.h)

$(LABCHECK): | $(STANDIN_FILES)

$(STANDIN_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(LANGUAGE) -O2 -fPIC -ftls-model=initial-exec -fasynchronous-unwind-tables -MMD -MP -c -o $@ $<

$(BUILD)/lib/libstandin.a: $(STANDIN_OBJECTS)
	@mkdir -p $(@D)
	$(QUIET)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/lib/standin_properties.c: $(STANDIN)/properties.c
$(BUILD)/lib/entry.h: grader/runtime/entry.h
$(BUILD)/lib/standin_properties.c $(BUILD)/lib/entry.h:
	@mkdir -p $(@D)
	$(QUIET)cp $< $@

$(BUILD)/obj/tests/device/%.o: EXTRA_CFLAGS += -isystem "$(CUDA_HEADERS)"
$(BUILD)/test-runtime: | $(STANDIN_FILES)
$(BUILD)/test-run: TEST_LIBRARIES += -ljansson
suite-run: fake-cuda

# The guard library, which is loaded into each graded process. It runs before the loader has
# finished, so it takes neither sanitizers nor the user's compiler flags.

GUARD := $(BUILD)/lib/guard.so

$(GUARD): grader/sandbox/guard/guard.c grader/sandbox/filter.c grader/sandbox/guard/note.h \
    grader/sandbox/filter.h
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(LANGUAGE) -O1 -fPIC -fvisibility=hidden -fno-stack-protector -shared \
	    -Wl,-z,now -o $@ $(filter %.c,$^)

labcheck: $(GUARD)

# The programs that tests/sandbox runs. The second subject also asks for a loader of its own.
SANDBOX_TESTS := $(BUILD)/sandbox-tests
PLAIN_PROGRAMS := $(addprefix $(SANDBOX_TESTS)/,subject subject-with-resolver lacking)

$(SANDBOX_TESTS)/subject-with-resolver: EXTRA_CFLAGS := -DFROM_RESOLVER -Wl,--dynamic-linker=/bin/sh
$(SANDBOX_TESTS)/subject $(SANDBOX_TESTS)/subject-with-resolver: tests/sandbox/programs/subject.c
$(SANDBOX_TESTS)/lacking: tests/sandbox/programs/lacking.c
$(PLAIN_PROGRAMS):
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(LANGUAGE) $(EXTRA_CFLAGS) -pthread -no-pie -Wl,-z,now -o $@ $^

$(SANDBOX_TESTS)/host: $(call objects,tests/sandbox/programs/host.c) $(CORE)
	@mkdir -p $(@D)
	$(QUIET)$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES)

$(BUILD)/test-sandbox: | $(PLAIN_PROGRAMS) $(SANDBOX_TESTS)/host $(GUARD)
