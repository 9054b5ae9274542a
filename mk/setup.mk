# `make setup GOAL...` first installs what those goals need, and nothing else.

# Where setup puts a toolkit from conda. Its compilers only stand in for those that are missing.
ifneq ($(wildcard .cuda/bin/nvcc),)
export NVCC ?= $(CURDIR)/.cuda/bin/nvcc
export PATH := $(PATH):$(CURDIR)/.cuda/bin
endif

wanted_by = $(if $(filter $(1),$(MAKECMDGOALS)),$(wildcard $(2:%=scripts/packages/%.txt)))
TESTING_GOALS := test suites suite-% lint format bench audit fuzz
PACKAGE_LISTS := scripts/packages/base.txt $(if $(filter command,$(origin IMAGE)),scripts/packages/pictures.txt) \
    $(call wanted_by,$(TESTING_GOALS),test*) \
    $(call wanted_by,$(TESTING_GOALS) labgrade grade term exam demo-class gradescope install,class) \
    $(call wanted_by,$(TESTING_GOALS) handouts student-kit exam,handouts)
SETUP := scripts/setup.sh $(PACKAGE_LISTS)

.PHONY: setup
setup: ## Install what the goals after it need: make setup lab1
	@: $(SETUP)

# Make brings an included file up to date before any goal, and then starts again. So the other
# goals wait even under -j, and they see what has been installed. That would happen under -n too.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
ifeq ($(MAKE_RESTARTS)$(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS)))),)
# Or a failure would end with a complaint that this file is missing.
$(shell mkdir -p build && : >>build/setup.mk)
include build/setup.mk
build/setup.mk: setup
	@sh $(SETUP)
	@echo '# Its date tells make that set-up has run.' >$@
endif
endif
