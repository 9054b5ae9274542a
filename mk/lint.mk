# Format and lint. FILES="..." narrows either to the files named.

FILES ?= $(shell find $(wildcard grader labs solutions tests bench handouts scripts .ci) -type f)
# Submissions that serve as test input keep the layout, and the faults, that they are there for.
FORMATTED = $(filter %.c %.h,$(FILES)) $(filter-out tests/%,$(filter %.cu %.cuh,$(FILES)))
PAGE_SCRIPTS = $(filter %.js,$(FILES))
TYPE_CHECK := --allowJs --checkJs --noEmit --strict --target es2020 --lib es2020,dom,dom.iterable \
    --typeRoots /nonexistent
SCRIPTS = $(filter %.sh .ci/run,$(FILES))

.PHONY: lint format
lint: ## Run clang-format, clang-tidy, shellcheck, ESLint and tsc
	@$(if $(strip $(FORMATTED)),clang-format --dry-run -Werror $(FORMATTED))
	@$(if $(SCRIPTS),shellcheck -x $(SCRIPTS))
	@$(if $(PAGE_SCRIPTS),export NODE_PATH=/usr/share/nodejs; \
	    eslint --format unix $(PAGE_SCRIPTS) && tsc $(TYPE_CHECK) $(PAGE_SCRIPTS))
	@echo $(filter %.c,$(FILES)) | xargs -r -n 4 -P "$$(nproc)" sh -c \
	    'out=$$(clang-tidy --quiet "$$@" -- $(LANGUAGE) -Itests -Igrader/runtime $(LINT_FLAGS) \
	    -isystem "$(CUDA_HEADERS)" 2>&1) || { echo "$$out"; exit 1; }' clang-tidy

format: ## Lay the sources out with clang-format
	@clang-format -i $(FORMATTED)
