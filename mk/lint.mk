# The linters, over the tests too. `make format` rewrites the C as `make lint` wants it.
.PHONY: lint format lint-format lint-layers lint-tidy lint-shell lint-python lint-rules lint-workflows

sources = $(sort $(patsubst ./%,%,$(shell find . \( -name .git -o -path ./build -o -path ./$(BUILD) -o -path ./dist \) \
	-prune -o -type f \( $(1) \) -print)))
scripts = $(shell awk 'FNR == 1 && /^\#!.*$(1)/ { print FILENAME } { nextfile }' $(call sources,! -name '*.*'))
C_FILES := $(call sources,-name '*.[ch]')
SHELL_FILES = $(call sources,-name '*.sh' -o -name '*.bash' -o -name '*.bats') $(call scripts,sh$$)
PYTHON_FILES = $(call sources,-name '*.py') $(call scripts,python)

lint:
	@tests/lab/packages build lab lint
	@+$(SUBMAKE) --keep-going --output-sync lint-format lint-layers lint-shell lint-python lint-rules lint-workflows lint-tidy

format:
	clang-format -i $(C_FILES)

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	tests/lab/python tests/lint/layers.py $(filter-out tests/%,$(C_FILES))
	tests/lab/python tests/lint/vendors.py $(filter-out tests/%,$(C_FILES))

# How far the static analyzer follows the paths through one function. Its own default, 225000, takes five times as long.
ANALYZER_STEPS ?= 20000
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%,$(filter %.c,$(C_FILES)))
$(BUILD)/tidy/%: %.c $(filter %.h,$(C_FILES)) .clang-tidy
	found=$$(clang-tidy --quiet $< -- $(DEFINES) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) 2>&1) \
		|| { echo "$$found"; exit 1; }
	mkdir -p $(@D) && touch $@

lint-shell:
	shellcheck --external-sources $(SHELL_FILES)

lint-python:
	flake8 $(PYTHON_FILES)
	mypy --strict --scripts-are-modules --no-error-summary --cache-dir $(BUILD)/mypy $(filter-out tests/%,$(PYTHON_FILES))

lint-rules:
	tests/lab/python tests/lint/rules.py $(filter-out deploy/crds,$(wildcard $(DATA)))

lint-workflows:
	PATH=$$(tests/lab/tools actionlint) && actionlint $(wildcard .github/workflows/*.yaml) examples/ci/github-workflow.yaml
