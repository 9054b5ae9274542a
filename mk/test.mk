# Each folder tests/NAME that holds test_*.c files is one Criterion program, build/test-NAME.
# A suite adds what else it needs in its own rule: `$(BUILD)/test-NAME: ...` and TEST_LIBRARIES.
# Tests may call nvcc by name, so the toolkit's folder ends their PATH.
# nvdisasm takes a second a file, so only the tests that unset NVDISASM use it.

SUITES := $(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/test_*.c))))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))

$(BUILD)/obj/tests/%.o: EXTRA_CFLAGS += -Itests

define SUITE_RULES
$(BUILD)/test-$(1): $(call objects,$(wildcard tests/$(1)/*.c)) $(TEST_SUPPORT) $(CORE)
	$$(QUIET)$$(LINK) -o $$@ $$(filter %.o,$$^) $$(filter-out $(CORE),$$(filter %.a,$$^)) $(CORE) \
	    $$(TEST_LIBRARIES) -lcriterion $(SYSTEM_LIBRARIES)
.PHONY: suite-$(1)
suite-$(1): $(BUILD)/test-$(1) labcheck
	@echo "== $(1)$(if $(SANITIZE), under ASan and UBSan)"
	@NVDISASM=none PATH="$$$$PATH:$$(CUDA_FOLDER)/bin" $$< $$(if $$(FILTER),--filter '$$(FILTER)') $$(TEST_FLAGS)
endef
$(foreach suite,$(SUITES),$(eval $(call SUITE_RULES,$(suite))))

.PHONY: test suites test-programs
suites: $(SUITES:%=suite-%)
test-programs: $(SUITES:%=$(BUILD)/test-%) labcheck labgrade
	@:

IN_PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
test: export SKIPPED_TESTS = $(abspath $(BUILD))/skipped-tests
# Some tests run make themselves, so all is built before any starts.
test: ## Run every test, then again under ASan and UBSan (one suite: make suite-sim)
	@$(MAKE) $(IN_PARALLEL) test-programs
	@: >"$$SKIPPED_TESTS"
	@$(MAKE) $(IN_PARALLEL) --output-sync --keep-going suites
	@$(MAKE) $(IN_PARALLEL) test-programs SANITIZE=1
	@$(MAKE) $(IN_PARALLEL) --output-sync --keep-going suites SANITIZE=1
	@sort "$$SKIPPED_TESTS" | uniq -c
	@echo "All tests passed. Skipped for want of something on this machine: $$(wc -l <"$$SKIPPED_TESTS")."

$(BUILD)/test-lab: $(LAB_OBJECTS)
suite-lab: fake-cuda

.PHONY: test-setup
test-setup: ## As root: try the README's commands on fresh Debian systems (SUITES_TO_TRY=, GOALS=)
	@sh tests/setup/chroots.sh '$(or $(SUITES_TO_TRY),bookworm trixie sid)' '$(or $(GOALS),demo test)'
