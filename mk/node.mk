# The tests on a real kubelet, in an emulated guest. See docs/dev/real-node.md.
.PHONY: test-node

test-node:
	@$(PACKAGES) test node
	@+$(SUBMAKE) $(BUILD)/tests/nvidia-device-plugin
	@BUILD=$(BUILD) exec tests/node/run $(ARGS)

$(BUILD)/tests/nvidia-device-plugin: $(BUILD)/obj/tests/node/operands/device-plugin.o \
	$(BUILD)/lib/gpu-plugin.a $(LIBRARIES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(EXTRA) $(LDFLAGS) -o $@ $^ -Wl,--gc-sections -lnghttp2 -lprotobuf-c

$(BUILD)/obj/tests/node/operands/device-plugin.o $(BUILD)/tidy/tests/node/operands/device-plugin: \
	| $(BUILD)/generated/plugin/kubelet.pb-c.h

# The kernel's modules compile only in the guest's root, which has its headers.
$(patsubst %.c,$(BUILD)/tidy/%,$(wildcard tests/node/modules/*.c)): ;
