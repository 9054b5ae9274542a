# The allow-list for everything that leaves the instructor's hands. A file that is not named here
# is in no bundle, so solutions, test submissions and notes cannot get into one by accident.

# All that `make labcheck` needs, and that labcheck reads when it runs. It holds no .cu file: an
# instructor's copy of a starter may have been solved in place.
LABCHECK_FILES = $(sort Makefile LICENSE \
    $(wildcard $(addprefix mk/,build.mk helpers.mk labs.mk)) \
    $(shell find $(LAYERS:%=grader/%) grader/cli -name labgrade -prune -o -name '*.[ch]' -print) \
    $(PAGE_FILES) scripts/embed-pages.sh \
    $(wildcard labs/course.conf labs/calibration.conf labs/cards/*.conf labs/*/check.c labs/*/entry.c labs/*/*.h \
    labs/*/questions.c labs/*/keys.c labs/row_sums.h) \
    datasets/README.md $(addprefix datasets/,camera.pgm cat.pgm coffee.pgm))

# What leaves the checkout: the student kit, an installation and the source archive.

PACKAGE := cuda-memory-labs
VERSION = $(shell sed -n 's/.*LABS_VERSION "\(.*\)"/\1/p' grader/base/version.h)
starter = labs/$(1)/$(call lab_file,$(1))

KIT := build/student-kit.tar.gz
KIT_LABS = $(if $(LABS),$(foreach lab,$(LABS),$(or $(filter $(LAB_NAMES),lab$(lab) $(lab)), \
    $(error there is no lab $(lab): try LABS="1 2"))),$(LAB_NAMES))
KIT_HANDOUTS = $(patsubst %,$(HANDOUTS)/%.pdf,getting-started speed $(KIT_LABS))
KIT_FILES = $(filter-out $(patsubst %,labs/%/%,$(filter-out $(KIT_LABS),$(LAB_NAMES))), \
    $(LABCHECK_FILES)) \
    $(foreach lab,$(KIT_LABS),$(call starter,$(lab))) \
    labs/native.c mk/cuda.mk mk/native.mk mk/setup.mk $(wildcard scripts/setup*.sh) \
    scripts/find-cuda.sh scripts/submit.sh scripts/grade-push.sh $(wildcard scripts/kit/*) \
    scripts/packages/base.txt scripts/packages/pictures.txt $(wildcard .devcontainer/* scripts/clangd/*) \
    .clangd .vscode/tasks.json labs/colab.ipynb \
    docs/students.md docs/drills.md docs/explorer.md docs/estimate.md docs/estimate.svg \
    docs/labcheck.md docs/run.md docs/projects.md docs/simulator.md docs/result-format.md $(KIT_HANDOUTS)

.PHONY: student-kit install uninstall dist
student-kit: labcheck ## Pack labs and their handouts for students (LABS="1 2")
	@$(MAKE) $(KIT_HANDOUTS)
	@scripts/student-kit.sh $(LABCHECK) $(or $(call flag,,COURSE),labs/course.conf) $(KIT) \
	    $(KIT_FILES)

PREFIX ?= /usr/local
# The programs find these folders from their own place, so an installation can be moved.
install uninstall: export ROOT = $(DESTDIR)$(PREFIX:~/%=$(HOME)/%)
INSTALLED_DATA = $(filter-out %/check.c %/questions.c %/keys.c,$(filter labs/% datasets/%,$(LABCHECK_FILES))) \
    $(foreach lab,$(LAB_NAMES),$(call starter,$(lab)))

# An instructor edits the .conf files where they are installed, so neither target loses one.
install: labcheck labgrade ## Install both programs, the labs and man pages (PREFIX=, DESTDIR=)
	@install -D -t "$$ROOT/bin" $(LABCHECK) $(BUILD)/labgrade
	@ln -sf labcheck "$$ROOT/bin/labcheck-nvcc"
	@install -D -t "$$ROOT/lib/$(PACKAGE)" -m 644 $(BUILD)/lib/*
	@chmod 755 "$$ROOT/lib/$(PACKAGE)/$(notdir $(GPU_WORKER))"
	@install -D -t "$$ROOT/share/man/man1" -m 644 docs/man/*.1
	@install -D -t "$$ROOT/share/doc/$(PACKAGE)" -m 644 LICENSE docs/*.md
	@for file in $(INSTALLED_DATA); do place="$$ROOT/share/$(PACKAGE)/$$file"; \
	    case $$file in *.conf) test ! -e "$$place" || continue ;; esac; \
	    install -D -m 644 $$file "$$place" || exit; done
	@echo "Installed labcheck and labgrade in $$ROOT/bin."

uninstall: ## Remove what make install put in PREFIX, but for settings that were edited
	@rm -f "$$ROOT"/bin/labcheck "$$ROOT"/bin/labcheck-nvcc "$$ROOT"/bin/labgrade \
	    $(patsubst docs/man/%,"$$ROOT"/share/man/man1/%,$(wildcard docs/man/*.1))
	@rm -rf "$$ROOT/lib/$(PACKAGE)" "$$ROOT/share/doc/$(PACKAGE)"
	@for file in $(INSTALLED_DATA); do place="$$ROOT/share/$(PACKAGE)/$$file"; \
	    case $$file in *.conf) test ! -e "$$place" || cmp -s $$file "$$place" || \
	        { echo "Kept $$place, which was edited."; continue; } ;; esac; \
	    rm -f "$$place"; done
	@test ! -d "$$ROOT/share/$(PACKAGE)" || find "$$ROOT/share/$(PACKAGE)" -type d -empty -delete

DIST = build/$(PACKAGE)-$(VERSION).tar.gz
DIST_FILES := .ci .clangd .vscode .devcontainer .clang-format .clang-tidy .eslintrc.json .gitignore CHANGELOG.md LICENSE Makefile README.md bench datasets \
    docs grader handouts labs mk scripts solutions tests

dist: ## Make the source archive, which holds the solutions too
	@mkdir -p build
	@tar --sort=name --owner=0 --group=0 --numeric-owner --exclude-backups \
	    --transform 's|^|$(PACKAGE)-$(VERSION)/|S' -czf $(DIST) $(DIST_FILES)
	@echo $(DIST)

suite-release: labgrade

# The autograder that an instructor uploads to Gradescope; see docs/gradescope.md.
# As for a lab, a setting counts only if it is given on the command line.

.PHONY: gradescope
gradescope: labcheck ## Build a Gradescope autograder: LAB=3 [SEED=N] [COURSE=FILE] [MINUTES=10]
	@$(foreach name,SEED COURSE MINUTES ZIP,$(if $(call given,$(name)),,$(name)=)) \
	    LABCHECK=$(LABCHECK) scripts/gradescope/bundle.sh $(LABCHECK_FILES)

$(BUILD)/test-gradescope: TEST_LIBRARIES := -ljansson

.PHONY: docs
docs: labcheck labgrade ## Copy the programs' descriptions of their options into docs/
	@for page in $$(grep -l 'end of options' docs/*.md docs/man/*); do \
	    sh scripts/fill-options.sh $(BUILD) $$page >$(BUILD)/page && cp $(BUILD)/page $$page || exit; done
