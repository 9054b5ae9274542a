# What needs the model answers, and so is not in a student's kit.

model_answer = solutions/$(1)/$(call lab_file,$(1))
DEMO := build/demo/halo.cu

.PHONY: demo calibrate test-gpu bench-repeats bench
demo: labcheck ## Grade a wrong and a right solution of lab 3
	@echo "== A missing barrier that a GPU would hide: every output is right"; echo
	@mkdir -p build/demo && sed 's| // expect.*||' tests/mistakes/lab3/warp-in-step.cu >$(DEMO)
	@$(LABCHECK) lab3 $(DEMO) $(UNLESS_UNGRADED)
	@echo; echo "== The model answer"; echo
	@$(LABCHECK) lab3 $(call model_answer,lab3) $(UNLESS_UNGRADED)

calibrate: labcheck ## On a GPU: set the speed targets for this card from the model answers
	@$(foreach lab,$(LAB_NAMES),$(LABCHECK) calibrate $(lab) $(call model_answer,$(lab)) \
	    $(wildcard solutions/$(lab)/fast.cu) $(call flag,--course,COURSE) &&) true

test-gpu: labcheck ## On a GPU: grade the solutions, the rungs below them and the cheats
	@scripts/test-gpu.sh $(LABCHECK)

bench-repeats: labcheck ## On a GPU: time each model answer ten times, and give the spread
	@bench/repeats.sh $(LABCHECK) $(foreach lab,$(LAB_NAMES),$(call model_answer,$(lab)))

BENCHES += bench-turnaround
.PHONY: bench-turnaround
bench-turnaround: $(BUILD)/bench-turnaround labcheck
	@$(foreach lab,$(LAB_NAMES),$< $(lab) $(subst solutions/,labs/,$(call model_answer,$(lab))) starter \
	    && $< $(lab) $(call model_answer,$(lab)) 'model answer' &&) true
	@$< lab3 tests/mistakes/lab3/edge-repeated.cu 'a wrong border'

$(BUILD)/bench-turnaround: $(call objects,bench/turnaround.c)
	$(QUIET)$(LINK) -o $@ $^

bench: ## Measure the grader itself: turnaround, simulator and class runs
	@$(foreach bench,$(BENCHES),$(MAKE) $(bench) &&) true
