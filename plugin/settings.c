#include "plugin/settings.h"

#include "common/base/buffer.h"
#include "plugin/flags.h"
#include "plugin/log.h"
#include "plugin/vendor.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_TEMPERATURE_LIMIT = 100 };

struct settings settings;

static struct go_flag flags[] = {
    {"shared-dev-num", "N", "1", "how many containers may share a card"},
    {"allocation-policy", "POLICY", "none", "which card to prefer: none, balanced or packed"},
    {"allow-ids", "A,B", "", "serve only cards with these PCI device IDs, such as 0x56a0"},
    {"deny-ids", "A,B", "", "serve all cards but these"},
    {"bypath", "MODE", "single", "what to mount of /dev/dri/by-path: single, all or none"},
    {"enable-monitoring", NULL, "false", "also offer all cards as one device"},
    {"monitoring-mode", "MODE", "single", "single, or split for one such device a driver"},
    {"xpumd-endpoint", "SOCKET", "", "take health from xpumd"},
    {"health-management", NULL, "false", "take health from the Level Zero sidecar"},
    {"temp-limit", "DEGREES", "100", "the sidecar's global temperature above which a card is unhealthy"},
    {"gpu-temp-limit", "DEGREES", "100", "the same for the GPU"},
    {"memory-temp-limit", "DEGREES", "100", "the same for its memory"},
    {"levelzero-endpoint", "SOCKET", "/var/lib/levelzero/server.sock", "where the sidecar is"},
    {"prefix", "DIR", "", "look for sys and dev in this folder"},
    {"kubelet-dir", "DIR", "/var/lib/kubelet/device-plugins", "holds kubelet.sock and the plugin's sockets"},
    {"cdi-dir", "DIR", "/var/run/cdi", "for CDI specs"},
    {"scan-period-ms", "N", "5000", "milliseconds from one scan to the next"},
    {"v", "LEVEL", "0", "from 2 up, log each allocation"},
    {"wsl", NULL, "false", NULL},
    {"h", NULL, "false", NULL},
    {"help", NULL, "false", NULL},
    /* The rest are klog's. They are accepted, and change nothing. */
    {"add_dir_header", NULL, "", NULL},
    {"alsologtostderr", NULL, "", NULL},
    {"alsologtostderrthreshold", "", "", NULL},
    {"legacy_stderr_threshold_behavior", NULL, "", NULL},
    {"log_backtrace_at", "", "", NULL},
    {"log_dir", "", "", NULL},
    {"log_file", "", "", NULL},
    {"log_file_max_size", "", "", NULL},
    {"logtostderr", NULL, "", NULL},
    {"one_output", NULL, "", NULL},
    {"skip_headers", NULL, "", NULL},
    {"skip_log_headers", NULL, "", NULL},
    {"stderrthreshold", "", "", NULL},
    {"vmodule", "", "", NULL},
    {0},
};

static _Noreturn void print_help(void)
{
    puts("Usage: rigger gpu-plugin [FLAG]... [devices | prefer | allocate RESOURCE]\n\n"
         "Offers a node's " VENDOR_NAME " GPUs to its kubelet, in place of " VENDOR_NAME "'s GPU device plugin.\n"
         "`devices` only prints what it would offer. `prefer` and `allocate` read the kubelet's request as JSON,\n"
         "print the answer and write no file.\n\nFlags:");
    flags_print_help(flags);
    printf("  %-40s %s\n", "-h, --help", "print this");
    puts("\nExamples:\n"
         "  rigger gpu-plugin --shared-dev-num 4 --allocation-policy balanced\n"
         "  rigger gpu-plugin devices --prefix /host\n"
         "  rigger gpu-plugin prefer --allocation-policy packed <request.json\n"
         "  echo '{\"containerRequests\": [{\"devicesIds\": [\"card0-0\"]}]}' | rigger gpu-plugin allocate xe");
    exit(EXIT_SUCCESS);
}

static void read_ids(struct texts *ids, const char *name)
{
    const char *rest = flag_text(flags, name);
    for (bool has_more = *rest; has_more;) {
        const char *start = rest, *end = strchrnul(rest, ',');
        has_more = *end;
        rest = end + 1;
        while (start < end && isspace((unsigned char)*start))
            start++;
        while (start < end && isspace((unsigned char)end[-1]))
            end--;
        texts_add(ids, "%.*s", (int)(end - start), start);
        if (!has_shape(ids->items[ids->count - 1], "0x####"))
            quit(EXIT_USAGE, "--%s: \"%s\" is not a PCI device ID such as 0x56a0, in lower case", name,
                 ids->items[ids->count - 1]);
    }
}

static void read_card_flags(void)
{
    static const char *const policies[] = {
        [POLICY_NONE] = "none", [POLICY_BALANCED] = "balanced", [POLICY_PACKED] = "packed", NULL};
    static const char *const modes[] = {[MONITORING_SINGLE] = "single", [MONITORING_SPLIT] = "split", NULL};
    static const char *const mounts[] = {
        [BY_PATH_SINGLE] = "single", [BY_PATH_NONE] = "none", [BY_PATH_ALL] = "all", NULL};
    settings.shares = flag_integer(flags, "shared-dev-num", 1, MAX_IDS);
    settings.policy = flag_choice(flags, "allocation-policy", policies);
    if (*flag_text(flags, "allow-ids") && *flag_text(flags, "deny-ids"))
        quit(EXIT_USAGE, "--allow-ids and --deny-ids cannot be used together");
    read_ids(&settings.allowed_ids, "allow-ids");
    read_ids(&settings.denied_ids, "deny-ids");
    settings.monitoring = flag_is_on(flags, "enable-monitoring");
    settings.monitoring_mode = flag_choice(flags, "monitoring-mode", modes);
    settings.by_path = flag_choice(flags, "bypath", mounts);
    if (flag_is_on(flags, "wsl"))
        quit(EXIT_USAGE, "--wsl: this plugin does not serve WSL's devices; use " VENDOR_NAME "'s image on such nodes");
}

static void read_health_flags(void)
{
    settings.xpumd_socket = flag_text(flags, "xpumd-endpoint");
    settings.asks_sidecar = flag_is_on(flags, "health-management");
    settings.sidecar_socket = flag_text(flags, "levelzero-endpoint");
    settings.global_temperature_limit = flag_integer(flags, "temp-limit", INT_MIN, INT_MAX);
    settings.gpu_temperature_limit = flag_integer(flags, "gpu-temp-limit", INT_MIN, INT_MAX);
    settings.memory_temperature_limit = flag_integer(flags, "memory-temp-limit", INT_MIN, INT_MAX);
    if (*settings.xpumd_socket && settings.asks_sidecar)
        quit(EXIT_USAGE, "--xpumd-endpoint and --health-management cannot be used together");
    if (*settings.xpumd_socket && (settings.global_temperature_limit != DEFAULT_TEMPERATURE_LIMIT ||
                                   settings.gpu_temperature_limit != DEFAULT_TEMPERATURE_LIMIT ||
                                   settings.memory_temperature_limit != DEFAULT_TEMPERATURE_LIMIT))
        quit(EXIT_USAGE, "temperature limits do not work with --xpumd-endpoint; set them in xpumd");
}

static const char *folder_of(const char *name)
{
    if (!*flag_text(flags, name))
        quit(EXIT_USAGE, "--%s needs a value", name);
    return flag_text(flags, name);
}

void settings_read(int argc, char **argv)
{
    flags_read(flags, argc, argv, &settings.words);
    if (flag_is_on(flags, "h") || flag_is_on(flags, "help"))
        print_help();
    read_card_flags();
    read_health_flags();
    const char *prefix = flag_text(flags, "prefix");
    size_t length = strlen(prefix);
    while (length && prefix[length - 1] == '/')
        length--;
    settings.prefix = copy_bytes(prefix, length);
    settings.kubelet_folder = folder_of("kubelet-dir");
    settings.cdi_folder = folder_of("cdi-dir");
    settings.scan_seconds = flag_integer(flags, "scan-period-ms", 10, 3600000) / 1000.0;
    settings.verbosity = flag_integer(flags, "v", INT_MIN, INT_MAX);
}
