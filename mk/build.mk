# Builds labcheck, with nothing but a C compiler. SANITIZE=1 builds apart, under ASan and UBSan.

BUILD := build$(if $(SANITIZE),/sanitize)
CFLAGS ?= -O2 -g
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
# WERROR=1 is for CI: a student's newer compiler may warn about things that ours does not.
LANGUAGE := -std=c11 -D_GNU_SOURCE -Igrader -Wall -Wextra $(if $(WERROR),-Werror)
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) $(EXTRA_CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS)
SYSTEM_LIBRARIES := -pthread -lm -ldl
QUIET := $(if $(V),,@)
ifdef NVCC
export NVCC
endif

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# From the bottom up: a folder includes only those before it.
LAYERS := base ptx device sandbox toolchain sim model gpu runtime execute result analysis report lab drill
CORE_SOURCES := $(wildcard $(LAYERS:%=grader/%/*.c) grader/sim/*/*.c grader/report/*/*.c \
    grader/cli/*.c) $(BUILD)/pages.c
PAGE_FILES := $(wildcard grader/report/pages/*.* grader/report/pages/*/*.js)
CORE := $(BUILD)/core.a
LABCHECK := $(BUILD)/labcheck
# Each lab's check.c registers itself, so a lab is added by its folder alone.
LAB_NAMES := $(sort $(patsubst labs/%/check.c,%,$(wildcard labs/*/check.c)))
LAB_OBJECTS := $(call objects,$(wildcard $(foreach name,check questions keys,$(LAB_NAMES:%=labs/%/$(name).c))))

# At most 8, to spare a cluster's login node.
CORES = $(or $(filter 1 2 3 4 5 6 7,$(shell nproc 2>/dev/null || echo 1)),8)
# The first build uses the cores, unless there are several goals, which have to stay in order.
ifeq ($(MAKELEVEL)$(wildcard $(LABCHECK))$(word 2,$(filter-out setup,$(MAKECMDGOALS))),0)
MAKEFLAGS += -j$(CORES)
endif

.PHONY: all labcheck
all: labcheck ## Build the grader
labcheck: $(LABCHECK) $(LABCHECK)-nvcc
	@:

# `labcheck nvcc` in one word, for CMake.
$(LABCHECK)-nvcc: | $(LABCHECK)
	$(QUIET)ln -sf labcheck $@

$(LABCHECK): $(call objects,$(wildcard grader/cli/labcheck/*.c)) $(LAB_OBJECTS) $(CORE)
	$(QUIET)$(LINK) -o $@ $(filter %.o,$^) $(CORE) $(SYSTEM_LIBRARIES)

$(CORE): $(call objects,$(CORE_SOURCES))
	$(QUIET)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/pages.c: scripts/embed-pages.sh $(PAGE_FILES) | $(BUILD)/obj
	$(QUIET)sh $< grader/report/pages >$@

$(BUILD)/obj:
	@mkdir -p $@ && echo "Building the grader in $(BUILD)/. This happens once." >&2

$(BUILD)/obj/%.o: %.c | $(BUILD)/obj
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) -c -o $@ $<

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
