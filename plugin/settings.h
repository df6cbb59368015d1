/* What the command line says. The flags are those of the vendor's plugin, and four more for paths and the scan. */
#pragma once
#include "plugin/policy.h"
#include "plugin/texts.h"

/* With more IDs on a node, their list might be larger than the kubelet accepts. */
enum { MAX_IDS = 65536 };

enum by_path { BY_PATH_SINGLE, BY_PATH_NONE, BY_PATH_ALL };
enum monitoring_mode { MONITORING_SINGLE, MONITORING_SPLIT };

struct settings {
    int shares;
    enum policy policy;
    enum by_path by_path;
    bool monitoring;
    enum monitoring_mode monitoring_mode;
    struct texts allowed_ids, denied_ids;
    const char *prefix; /* It has no slash at its end. */
    const char *kubelet_folder, *cdi_folder;
    double scan_seconds;
    int verbosity;

    const char *xpumd_socket; /* It is empty if xpumd is not asked. */
    bool asks_sidecar;
    const char *sidecar_socket;
    int global_temperature_limit, gpu_temperature_limit, memory_temperature_limit;

    struct texts words; /* the arguments that are no flags */
};

extern struct settings settings;

/* Fills in `settings`, once. Wrong usage exits with status 2, and --help with 0. */
void settings_read(int argc, char **argv);
