# What a student types: one target a lab, and its report.

# $(call flag,--seed,SEED) passes a variable on only from the command line, since names such as
# IMAGE mean other things in some environments. The shell reads the value, so it stays one word.
given = $(and $(filter command,$(origin $(1))),$(value $(1)))
flag = $(if $(call given,$(2)),$(1) "$$$(2)")

# LAB=3 and LAB=lab3 are the same.
CHOSEN_LAB = $(or $(filter $(LAB_NAMES),lab$(LAB) $(LAB)), \
    $(error say which lab, as in `make $@ LAB=$(patsubst lab%,%,$(firstword $(LAB_NAMES)))`))
# The id may also stand in local.mk.
STUDENT_FLAG := $(if $(and $(filter command file,$(origin STUDENT)),$(value STUDENT)),--student "$$STUDENT")
export STUDENT
GRADE_FLAGS = $(call flag,,FILE) $(STUDENT_FLAG) $(call flag,--seed,SEED) $(call flag,--device,DEVICE) \
    $(call flag,--course,COURSE) $(call flag,--trace,TRACE) $(call flag,--card,CARD) \
    $(call flag,--json,JSON) $(if $(call given,VERBOSE),--verbose) \
    $(call flag,--case,CASE) $(if $(call given,BRIEF),--brief)
PICTURE_FLAGS = $(if $(call given,IMAGE),--image "$$IMAGE" \
    $(or $(call flag,--save,SAVE),--save build/$@-output.pgm))
# Lost points are the report's news, not a failure of make.
UNLESS_UNGRADED := || { status=$$?; test $$status = 1 || exit $$status; }
# The student's file, and so the model answer's name: the one .cu file that has a contract beside it.
lab_file = $(notdir $(wildcard $(patsubst %.h,%.cu,$(wildcard labs/$(1)/*.h))))

.PHONY: $(LAB_NAMES) report sass watch status questions drill submit doctor
# labN: ## Grade your lab N (FILE=, SEED=, CASE=9x1,r=2, DEVICE=sim, IMAGE=my.pgm, VERBOSE=1)
$(LAB_NAMES): labcheck
	@$(LABCHECK) $@ $(GRADE_FLAGS) $(PICTURE_FLAGS) $(UNLESS_UNGRADED)

doctor: labcheck ## Check the toolkit, the compiler, the sandbox and the GPU
	@$(LABCHECK) doctor

# The last page is compared with the new one. With FILE it may be of somebody else's code, so it is not.
EARLIER_FLAG = $(or $(call flag,--before,BEFORE),$(if $(call given,FILE),,--before build/$(CHOSEN_LAB).html))
report: labcheck ## Grade a lab and write its explorer, a page to open (LAB=3, BEFORE=old.html)
	@$(LABCHECK) $(CHOSEN_LAB) $(GRADE_FLAGS) --html build/$(CHOSEN_LAB).html $(EARLIER_FLAG) \
	    $(UNLESS_UNGRADED)
	@echo "Open build/$(CHOSEN_LAB).html in a browser."

watch: labcheck ## Grade a lab on each save, and say what changed (LAB=3)
	@exec $(LABCHECK) $(CHOSEN_LAB) $(GRADE_FLAGS) --watch

status: labcheck ## Show the score and the next step of every lab
	@$(LABCHECK) status $(STUDENT_FLAG) $(call flag,--seed,SEED) $(call flag,--course,COURSE) $(UNLESS_UNGRADED)

sass: labcheck ## List a lab's machine code by source line (LAB=4, KERNEL=name, PTX=1)
	@$(LABCHECK) sass $(CHOSEN_LAB) $(call flag,,FILE) $(call flag,--kernel,KERNEL) \
	    $(call flag,--course,COURSE) $(if $(call given,PTX),--ptx) $(UNLESS_UNGRADED)

questions: labcheck ## Write the questions of STUDENT into your files (LAB=3 for one)
	@for lab in $(if $(LAB)$(call given,FILE),$(CHOSEN_LAB),$(LAB_NAMES)); do \
	    $(LABCHECK) questions $$lab $(call flag,,FILE) $(STUDENT_FLAG) $(call flag,--course,COURSE) \
	    $(if $(call given,REPLACE),--replace) || exit; done

drill: labcheck ## Practise predictions on made-up kernels (TOPIC=sectors or LAB=3, LEVEL=2)
	@$(LABCHECK) drill $(or $(call flag,,TOPIC),$(call flag,,LAB)) $(call flag,--level,LEVEL) \
	    $(call flag,--count,COUNT) $(call flag,--seed,SEED) $(call flag,--course,COURSE)

submit: labcheck ## Check a lab one last time, and say what to upload (LAB=3)
	@scripts/submit.sh $(LABCHECK) $(CHOSEN_LAB) \
	    $(or $(call flag,,FILE),labs/$(CHOSEN_LAB)/$(call lab_file,$(CHOSEN_LAB))) \
	    $(call lab_file,$(CHOSEN_LAB)) $(STUDENT_FLAG) $(call flag,--course,COURSE)
