# The handouts: each is filled in from the grader and gnuplot as Markdown, then set as a PDF.
# The instructor's notes give the answers, so they are built in a folder of their own.

HANDOUTS := build/handouts
NOTES := build/instructor
HANDOUT_NAMES := getting-started speed $(patsubst handouts/%.md,%,$(sort $(wildcard handouts/lab*.md)))
HANDOUT_FIGURES := $(patsubst handouts/%,$(HANDOUTS)/%,$(wildcard handouts/figures/*.svg))
HANDOUT_COURSE = $(if $(call given,COURSE),$$COURSE,labs/course.conf)
FILL_INPUTS := $(HANDOUTS)/.course $(LABCHECK) \
    $(wildcard handouts/layout/*.lua handouts/charts/* handouts/data/*.csv datasets/*.pgm \
    labs/*.conf labs/cards/*.conf labs/*/*.cu solutions/*/*.cu tests/mistakes/*/*.cu tests/hopper/*.csv)

.PHONY: handouts handout-tools
handouts: $(HANDOUT_NAMES:%=$(HANDOUTS)/%.pdf) $(NOTES)/notes.pdf ## Render the handouts as PDF
	@echo "For students: $(HANDOUTS)/*.pdf. For staff only: $(NOTES)/notes.pdf."

handout-tools:
	@for tool in pandoc gnuplot weasyprint; do command -v $$tool >/dev/null || { \
	    echo "The handouts need $$tool. On Debian or Ubuntu:" \
	    "apt-get install $$(xargs <scripts/packages/handouts.txt)" >&2; exit 2; }; done

# A copy that changes only with the settings' text, whichever file COURSE names.
$(HANDOUTS)/.course: handout-tools
	@mkdir -p $(@D)
	@cmp -s "$(HANDOUT_COURSE)" $@ || cp "$(HANDOUT_COURSE)" $@

$(HANDOUT_FIGURES): $(HANDOUTS)/%: handouts/%
	@mkdir -p $(@D)
	$(QUIET)cp $< $@

FILL = LABCHECK=$(LABCHECK) COURSE="$(HANDOUT_COURSE)" pandoc --from gfm --to gfm --wrap preserve \
    --lua-filter handouts/layout/fill.lua --output $@ $<

$(HANDOUT_NAMES:%=$(HANDOUTS)/%.md): $(HANDOUTS)/%.md: handouts/%.md $(FILL_INPUTS) \
    $(HANDOUT_FIGURES) | labcheck
	$(QUIET)$(FILL)

$(NOTES)/notes.md: solutions/notes.md $(FILL_INPUTS)
	@mkdir -p $(@D)
	$(QUIET)$(FILL)

$(HANDOUT_NAMES:%=$(HANDOUTS)/%.pdf) $(NOTES)/notes.pdf: %.pdf: %.md \
    $(wildcard handouts/layout/page.*)
	$(QUIET)pandoc --from gfm+smart --to html5 --lua-filter handouts/layout/page.lua \
	    --template handouts/layout/page.html --output $*.html $<
	$(QUIET)weasyprint --stylesheet handouts/layout/page.css $*.html $@ 2>$*.log || \
	    { cat $*.log >&2; exit 1; }
	@rm $*.html $*.log
	@echo $@

SWEEP_CSV ?= build/sweep.csv
.PHONY: record-sweep
record-sweep: labcheck ## On a GPU: time lab 4's register limits, for handouts/data/sweep.csv
	@$(LABCHECK) lab4 $(call model_answer,lab4) --device gpu --json build/sweep.json
	@awk -f scripts/sweep.awk build/sweep.json >build/sweep.part
	@mv build/sweep.part "$(SWEEP_CSV)"
	@echo "Wrote $(SWEEP_CSV)."
