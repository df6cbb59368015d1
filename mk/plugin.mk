# The GPU device plugin: the code that protoc-c makes from its messages, and its libraries.
PLUGIN_HEADERS := $(patsubst %.proto,$(BUILD)/generated/%.pb-c.h,$(wildcard plugin/*.proto))
DEFINES += -I$(BUILD)/generated

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: %.proto
	@mkdir -p $(@D)
	protoc-c --c_out=$(BUILD)/generated $<

$(PLUGIN_MESSAGES): $(BUILD)/obj/%.o: $(BUILD)/generated/%.c
	@mkdir -p $(@D)
	$(CC) $(DEFINES) $(CPPFLAGS) $(CFLAGS) $(EXTRA) -c -o $@ $<

# Until a file has been compiled once, make does not know that it includes a generated header.
PLUGIN_USERS := $(basename $(wildcard plugin/*.c tests/unit/plugin-*.c tests/fuzz/plugin-*.c))
$(PLUGIN_USERS:%=$(BUILD)/obj/%.o) $(PLUGIN_USERS:%=$(BUILD)/tidy/%): | $(PLUGIN_HEADERS)

# It runs on every GPU node, so it has neither libjq nor libcurl. Using what needs them in common/ fails to link.
PLUGIN_LIBS := -lnghttp2 -lprotobuf-c
$(BUILD)/bin/rigger-gpu-plugin: LIBS := -Wl,--gc-sections,--as-needed $(PLUGIN_LIBS) -lyaml
$(BUILD)/tests/plugin-% $(BUILD)/bin/fuzz-plugin-%: LIBS += $(PLUGIN_LIBS)
