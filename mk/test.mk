# Tests, the demo and the benchmark. Each target first installs what it lacks. See docs/dev/testing.md.
.PHONY: check test test-asan test-lag test-jq18 test-valgrind coverage soak demo bench

# Builds in a second make, as the compiler may only just have been installed.
SUBMAKE = $(MAKE) --no-print-directory --silent $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(shell nproc))
PACKAGES := tests/lab/packages build lab
LAB_PYTHON = RIGGER_BIN=$(abspath $(BUILD)/bin) tests/lab/python

# SUITES picks from: unit jq stages cluster faults safety
test:
	@$(PACKAGES) test
	@+$(SUBMAKE) all units
	@BUILD=$(BUILD) tests/run $(SUITES)

# The inner loop needs no cluster.
check:
	@+$(SUBMAKE) test SUITES='unit jq $(addprefix tests/stages/,pipeline.bats upgrade.bats watch.bats)'

test-asan:
	@+$(SUBMAKE) test BUILD=$(BUILD)/asan SANITIZE=1

test-lag:
	@+$(SUBMAKE) test BUILD=$(BUILD)/lag LAG=1 SUITES='$(or $(SUITES),cluster)'

ifdef LAG
$(BUILD)/obj/statusd/report.o: DEFINES += -DBURST_SECONDS=1.5
$(PROGRAMS): $(BUILD)/obj/tests/lab/lag.o
$(PROGRAMS): LINKING += -Wl,--wrap=poll,--wrap=transport_start,--wrap=transport_end
$(PROGRAMS): LIBS := $(BUILD)/lib/common.a $(LIBS)
endif

test-jq18:
	@$(PACKAGES)
	@+prefix=$$(tests/lab/tools --jq18) && $(SUBMAKE) test BUILD=$(BUILD)/jq18 JQ_PREFIX=$$prefix

test-valgrind:
	@$(PACKAGES) test valgrind
	@+$(SUBMAKE) all units
	@mkdir -p $(BUILD)/valgrind/bin && ln -sfnr $(BUILD)/share $(BUILD)/valgrind/share
	@for program in $(notdir $(PROGRAMS)); do ln -sfr tests/lab/valgrind $(BUILD)/valgrind/bin/$$program; done
	@BUILD=$(BUILD) VALGRIND_BIN=$(abspath $(BUILD)/bin) RIGGER_BIN=$(BUILD)/valgrind/bin SLOWNESS=5 \
		PATIENCE=120 RULE_TIMEOUT=60s tests/run --wrapper tests/lab/valgrind $(or $(SUITES),unit stages)

coverage:
	@$(PACKAGES) coverage
	@[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	@+$(SUBMAKE) test BUILD=$(BUILD)/coverage COVERAGE=1
	gcovr --root . --exclude tests/ --exclude '.*/generated/' --fail-under-line 90 --txt \
		--html-details $(BUILD)/coverage/index.html $(BUILD)/coverage/obj

# ARGS goes to the program, as in: make bench ARGS='--nodes 100'
soak:
	@$(PACKAGES)
	@+$(SUBMAKE) all
	@$(LAB_PYTHON) -m faults --all --quiet 3 --jobs $(or $(JOBS),$(shell expr 3 \* $$(nproc))) $(ARGS)

bench:
	@$(PACKAGES) test
	@+$(SUBMAKE) all
	@$(LAB_PYTHON) -m bench --output $(BUILD)/bench $(ARGS)

demo:
	@$(PACKAGES)
	@+$(SUBMAKE) all
	@RIGGER_BIN=$(abspath $(BUILD)/bin) tests/lab/lab with demo/run
