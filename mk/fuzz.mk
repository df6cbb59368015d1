# libFuzzer on each parser. tests/fuzz/NAME.c is a target, and tests/fuzz/NAME/ holds its seeds and what once failed.
.PHONY: fuzz fuzzers
FUZZ_SECONDS ?= 600
FUZZ ?= $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))

fuzz:
	@$(PACKAGES) fuzz
	@+$(SUBMAKE) $(addprefix fuzz-,$(FUZZ)) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=1 CFLAGS='-g -fsanitize=fuzzer-no-link'

# Beside the programs, so that they find the rules.
FUZZERS := $(addprefix $(BUILD)/bin/fuzz-,$(FUZZ))
fuzzers: $(FUZZERS) $(DATA_LINKS)
$(foreach name,$(FUZZ),$(eval $(BUILD)/bin/fuzz-$(name): $(BUILD)/obj/tests/fuzz/$(name).o $(call program_library,$(name)) $(LIBRARIES)))
$(FUZZERS):
	@mkdir -p $(@D)
	$(CC) $(EXTRA) -fsanitize=fuzzer -o $@ $^ $(LIBS)

fuzz-%: $(BUILD)/bin/fuzz-% $(DATA_LINKS)
	mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -close_fd_mask=3 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(wildcard tests/fuzz/$*/) >$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(grep ^Done $(BUILD)/$*.log)"

# The rules' property test, for as long as a fuzzer runs. SEED is that of its first batch.
.PHONY: fuzz-rules
fuzz-rules:
	@$(PACKAGES)
	@+$(SUBMAKE) all
	@set -a && . tests/lab/operator.env && PATH="$(abspath $(BUILD)/bin):$$PATH" \
		tests/lab/python tests/properties/resources.py --rounds 200 --seconds $(FUZZ_SECONDS) --seed $(or $(SEED),1)
