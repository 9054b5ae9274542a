# The fairness audit of docs/fairness.md. Its suite runs a sample of it.

AUDIT := $(BUILD)/audit

.PHONY: audit
audit: $(AUDIT) labcheck ## Grade every test submission, variant and mutant (ITEMS=mutant-lab3, SEED=2)
	$(if $(ITEMS),,@$(MAKE) suite-submissions ONLY=.cu)
	@$(AUDIT) --out $(BUILD)/audit-files $(if $(SEED),--seed $(SEED)) $(if $(JOBS),--jobs $(JOBS)) \
	    --only '$(ITEMS)'

.PHONY: audit-gpu
audit-gpu: ## After make audit, on a GPU: run the files that passed at their contracts' corners
	@sh tests/audit/corners.sh $(BUILD)/audit-files

$(AUDIT): $(call objects,$(filter-out tests/audit/test_%,$(wildcard tests/audit/*.c)) \
    tests/audit/program/main.c tests/support/submission.c grader/class/result_reader.c) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ -ljansson $(SYSTEM_LIBRARIES)

$(BUILD)/test-audit: $(call objects,grader/class/result_reader.c) | $(AUDIT)
$(BUILD)/test-audit: TEST_LIBRARIES := -ljansson
