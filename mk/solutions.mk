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

.PHONY: new-lab check-lab
new-lab: ## Lay out a working lab, to turn into your own (NAME=scan)
	@scripts/new-lab.sh $(or $(call flag,,NAME),'')

check-lab: labcheck ## Test a lab, its solutions and its sample submissions (LAB=3, COURSE=)
	@$(LABCHECK) inspect $(CHOSEN_LAB) $(call flag,--course,COURSE)

# A card's file lies beside the course's settings. "NVIDIA H100 80GB HBM3" gets the name h100-80gb-hbm3.
COURSE_FILE = $(or $(call flag,,COURSE),labs/course.conf)
CARDS_FOLDER = "$$(dirname $(COURSE_FILE))/cards"

calibrate: labcheck ## On a GPU: set this card's speed targets, and measure it for estimates (CARD=name)
	@$(foreach lab,$(LAB_NAMES),$(LABCHECK) calibrate $(lab) $(call model_answer,$(lab)) \
	    $(wildcard solutions/$(lab)/fast.cu) $(call flag,--course,COURSE) &&) true
	$(QUIET)$(CUDA_COMPILE) -std=c++17 -O2 --extended-lambda -arch=native -o $(BUILD)/measure-card \
	    bench/card/main.cu
	@$(BUILD)/measure-card >$(BUILD)/card.conf
	@name=$$(printf %s $(or $(call flag,,CARD),"$$(sed -n 's/^title = \(NVIDIA \)*//p' $(BUILD)/card.conf)") | \
	    tr A-Z a-z | tr -cs a-z0-9 -) && mkdir -p $(CARDS_FOLDER) && \
	    cp $(BUILD)/card.conf $(CARDS_FOLDER)/"$$name.conf" && \
	    scripts/ladders.sh $(LABCHECK) $(CARDS_FOLDER)/"$$name.conf" $(COURSE_FILE) && \
	    echo "To estimate times for this card, set card = $$name in the course's settings."

.PHONY: card-ladders bench-estimate record-estimate
card-ladders: labcheck ## Estimate the solutions again for every card, after a change to them or the model
	@for file in $(CARDS_FOLDER)/*.conf; do scripts/ladders.sh $(LABCHECK) "$$file" $(COURSE_FILE) || exit; done

RECORDED_CARDS = $(basename $(notdir $(wildcard bench/estimate/*.csv)))
bench-estimate: labcheck ## Compare the estimates with the recorded launches, and draw docs/estimate.svg
	@$(foreach card,$(RECORDED_CARDS),bench/estimate/compare.sh $(LABCHECK) $(BUILD)/estimate $(card) &&) true
	@gnuplot -e "folder = '$(BUILD)/estimate'; cards = '$(RECORDED_CARDS)'" bench/estimate/plot.gp >docs/estimate.svg

record-estimate: ## On a GPU: record those launches for a card (CARD=h100)
	@bench/estimate/record.sh $(BUILD)/estimate $(CUDA_COMPILE) >$(BUILD)/recording.csv
	@mv $(BUILD)/recording.csv bench/estimate/$(strip $(or $(call flag,,CARD),$(error say which card, as in CARD=h100))).csv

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
