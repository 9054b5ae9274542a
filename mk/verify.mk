# The checks beyond the test suites, and what single suites need.

# The fairness audit of docs/fairness.md. Its suite runs a sample of it.

AUDIT := $(BUILD)/audit

.PHONY: audit
audit: $(AUDIT) labcheck ## Grade every test submission, variant and mutant (ITEMS=mutant-lab3, SEED=2)
	$(if $(ITEMS),,@$(MAKE) suite-submissions ONLY=.cu)
	@$(AUDIT) --out $(BUILD)/audit-files $(if $(SEED),--seed $(SEED)) $(if $(JOBS),--jobs $(JOBS)) \
	    --only '$(ITEMS)'

.PHONY: audit-gpu
audit-gpu: ## After make audit, on a GPU: run the files that passed at their corners, and time them (CARD=)
	@sh tests/audit/corners.sh $(BUILD)/audit-files
	@sh tests/audit/speed.sh $(LABCHECK) $(BUILD)/audit-files $(or $(call flag,,CARD),h100)

$(AUDIT): $(call objects,$(filter-out tests/audit/test_%,$(wildcard tests/audit/*.c)) \
    tests/audit/program/main.c tests/support/submission.c grader/class/result_reader.c) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ -ljansson $(SYSTEM_LIBRARIES)

$(BUILD)/test-audit: $(call objects,grader/class/result_reader.c) | $(AUDIT)
$(BUILD)/test-audit: TEST_LIBRARIES := -ljansson

# The simulator against a real card. docs/conformance.md describes the method.

CONFORMANCE := tests/conformance
$(BUILD)/test-conformance: TEST_LIBRARIES += -ljansson

.PHONY: conformance
conformance: labcheck ## On a GPU: record the conformance set, and compare both back ends with it
	@$(CONFORMANCE)/record.sh $(BUILD)/conformance/card $(CONFORMANCE)/record
	@$(CONFORMANCE)/compare.sh $(LABCHECK) gpu $(BUILD)/conformance/gpu
	@$(CONFORMANCE)/compare.sh $(LABCHECK) sim $(BUILD)/conformance/sim

# libFuzzer on our own parsers. It needs clang; the suite that replays the inputs does not.

FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ_SECONDS ?= 300
FUZZ_BUILD := build/fuzz
FUZZ_DRIVER := $(call objects,$(wildcard tests/fuzz/driver/*.c))
FUZZ_OBJECTS := $(call objects,$(filter-out tests/fuzz/test_%,$(wildcard tests/fuzz/*.c)))

$(BUILD)/test-fuzz: $(LAB_OBJECTS) $(CLASS)
$(BUILD)/test-fuzz: TEST_LIBRARIES += $(CLASS_LIBRARIES)

# Coverage of the driver would only distract the fuzzer.
$(FUZZ_DRIVER): override SANITIZERS :=
$(BUILD)/fuzzer: $(FUZZ_DRIVER) $(FUZZ_OBJECTS) $(LAB_OBJECTS) $(CLASS) $(CORE)
	$(QUIET)$(LINK) -fsanitize=fuzzer -o $@ $^ $(CLASS_LIBRARIES) $(SYSTEM_LIBRARIES)

.PHONY: fuzzer fuzz
fuzzer:
	@$(MAKE) $(FUZZ_BUILD)/fuzzer BUILD=$(FUZZ_BUILD) CC=clang WERROR= \
	    CFLAGS='-O1 -g -Wno-pass-failed' \
	    SANITIZERS='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

fuzz: fuzzer ## Fuzz each parser for FUZZ_SECONDS of processor time (one: FUZZ_TARGETS=ptx)
	@tests/fuzz/run.sh $(FUZZ_BUILD)/fuzzer $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# The tests of the result file and the pages read results back, as labgrade does.

$(BUILD)/test-report: $(call objects,grader/class/result_reader.c)
$(BUILD)/test-report: TEST_LIBRARIES := -ljansson

# The suite that grades whole submissions. ONLY=text grades just the files whose path holds that text.

$(BUILD)/test-submissions: $(call objects,grader/class/result_reader.c)
$(BUILD)/test-submissions: TEST_LIBRARIES := -ljansson

# The tests of estimates read the JSON too.

$(BUILD)/test-estimate: TEST_LIBRARIES := -ljansson
