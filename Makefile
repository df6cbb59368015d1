# Builds the programs into $(BUILD)/bin. Tests, linters and packages are in mk/.
VERSION := 0.2.0
BUILD ?= $(if $(DEBIAN13),build/debian13,build)
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
WERROR ?= -Werror

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wno-format-nonliteral $(WERROR)
DEFINES := -std=c11 -D_GNU_SOURCE -DRIGGER_VERSION='"$(VERSION)"' -I.
EXTRA := -ffunction-sections -fdata-sections -fno-plt -fstack-protector-strong
ifdef SANITIZE
EXTRA += -O1 -fsanitize=address,undefined -fno-sanitize-recover=undefined -fno-omit-frame-pointer
endif
ifdef COVERAGE
EXTRA += -O0 --coverage
endif
ifdef JQ_PREFIX
# Only libjq comes from there: the folder may hold other copies of the system's libraries.
DEFINES += -isystem $(JQ_PREFIX)/include
LIBJQ := $(JQ_PREFIX)/lib/libjq.so -Wl,-rpath,$(JQ_PREFIX)/lib
endif
ifdef DEBIAN13
# The programs load the image's libraries, the C library included, from a Debian 13 root in the cache.
# An RPATH, unlike a RUNPATH, also holds for the libraries that those load.
SYSROOT := $(or $(shell tests/lab/debian13),$(error there is no Debian 13 root))
SYSROOT_LIB := $(SYSROOT)/usr/lib/$(shell $(CC) -print-multiarch)
DEFINES += --sysroot=$(SYSROOT)
LINKING := --sysroot=$(SYSROOT) -B$(SYSROOT_LIB) -L$(SYSROOT_LIB) \
	-Wl,--disable-new-dtags,-rpath,$(SYSROOT_LIB),--dynamic-linker,$(wildcard $(SYSROOT_LIB)/ld-linux*)
endif
LIBJQ ?= -ljq
# --as-needed keeps libcurl out of the pure stages, and libmicrohttpd and GnuTLS out of all that do not serve.
LIBS := -Wl,--gc-sections,--as-needed $(LIBJQ) -lyaml -lnng -lcurl -lmicrohttpd -lgnutls -lm -pthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$(1))))

# VERB:FOLDER. A program is its folder's files and what it uses of the libraries.
VERBS := watch:watcher validate:validator render:renderer upgrade:reconciler/upgrade apply:reconciler/apply \
	status:statusd admit:validator/admit run:cli/run tap:cli/tap probe:cli/probe plan:cli/plan why:cli/why \
	fleet:cli/fleet snapshot:cli/snapshot release:cli/release bridge:cli/bridge hook:cli/hook gpu-plugin:plugin
LIBRARIES := $(BUILD)/lib/cli.a $(BUILD)/lib/family.a $(BUILD)/lib/common.a
DATA := common/jq family/data watcher/kinds validator/rules renderer/templates statusd/rules cli/jq deploy/crds

.DEFAULT_GOAL := all
.PHONY: all units install install-extras clean
.DELETE_ON_ERROR:

define program
ifneq ($(wildcard $(2)/main.c),)
PROGRAMS += $(BUILD)/bin/rigger-$(1)
$(BUILD)/bin/rigger-$(1): $(call objects,$(2)) $(LIBRARIES)
$(BUILD)/lib/$(1).a: $(filter-out %/main.o,$(call objects,$(2)))
endif
endef
PROGRAMS := $(BUILD)/bin/rigger
# The hook runs a release too. These come first, as the linker wants objects before libraries.
$(BUILD)/bin/rigger-hook: $(filter-out %/main.o,$(call objects,cli/release))
# A plan asks the API server what the applier would ask it.
$(BUILD)/bin/rigger-plan: $(patsubst %,$(BUILD)/obj/reconciler/apply/%.o,budgets quota requests)
$(BUILD)/bin/rigger-watch $(BUILD)/lib/watch.a: $(call objects,watcher/files)
$(BUILD)/bin/rigger-render $(BUILD)/lib/render.a: $(call objects,renderer/variants)
$(BUILD)/bin/rigger-upgrade $(BUILD)/lib/upgrade.a: $(call objects,reconciler/policy reconciler/nodes reconciler/health reconciler/repair reconciler/switch)
PLUGIN_MESSAGES := $(patsubst %.proto,$(BUILD)/obj/%.pb-c.o,$(wildcard plugin/*.proto))
$(BUILD)/bin/rigger-gpu-plugin $(BUILD)/lib/gpu-plugin.a: $(call objects,plugin/grpc) $(PLUGIN_MESSAGES)
$(foreach verb,$(VERBS),$(eval $(call program,$(firstword $(subst :, ,$(verb))),$(lastword $(subst :, ,$(verb))))))
DATA_LINKS := $(addprefix $(BUILD)/share/rigger/,$(wildcard $(DATA)) deploy/chart)

all: $(PROGRAMS) $(DATA_LINKS)

$(BUILD)/bin/rigger: $(BUILD)/obj/cli/rigger.o $(LIBRARIES)
$(BUILD)/lib/common.a: $(call objects,common/*)
$(BUILD)/lib/cli.a: $(call objects,cli/lib)
$(BUILD)/lib/family.a: $(call objects,family)

# tests/unit/VERB-TOPIC.c may also use that program's files. For gpu-plugin, the last word of the verb is enough.
UNITS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
program_library = $(patsubst $(BUILD)/bin/rigger-%,$(BUILD)/lib/%.a,\
	$(filter $(BUILD)/bin/%-$(firstword $(subst -, ,$(notdir $(1)))),$(PROGRAMS)))
$(foreach unit,$(UNITS),$(eval $(unit): $(BUILD)/obj/tests/unit/$(notdir $(unit)).o $(call program_library,$(unit)) $(LIBRARIES)))
$(BUILD)/tests/jq-cases: $(BUILD)/obj/tests/jq/cases.o $(LIBRARIES)
units: $(UNITS) $(BUILD)/tests/jq-cases $(DATA_LINKS)

$(PROGRAMS) $(UNITS) $(BUILD)/tests/jq-cases:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(EXTRA) $(LINKING) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DEFINES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA) -MMD -MP -c -o $@ $<

$(DATA_LINKS): $(BUILD)/share/rigger/%:
	@mkdir -p $(@D)
	ln -sfnr $* $@

install: all install-extras
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(PREFIX)/bin"
	for folder in $(wildcard $(DATA)); do rm -rf "$(DESTDIR)$(PREFIX)/share/rigger/$$folder"; done
	find -L $(wildcard $(DATA)) -type f -exec install -D -m 644 {} "$(DESTDIR)$(PREFIX)/share/rigger/{}" \;

clean:
	rm -rf $(BUILD)

-include $(wildcard mk/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
