/* Adds the counts of GPUs to a survey, and the map if the flags ask for one. */
#pragma once
#include "cli/lib/snapshot.h"

#define FLEET_RULES "cli/jq/fleet", "answer text map_views"

#define MAP_FLAGS                                                                                      \
    {"map", 0, FLAG_SWITCH, NULL, NULL, "draw a map, with a character for each node"},                 \
        {"group-by", 0, FLAG_TEXT, "LABEL", NULL, "group the map's nodes by this label"},              \
    {                                                                                                  \
        "cells", 0, FLAG_TEXT, "WHAT", NULL, "what the map shows of a node: state (default) or driver" \
    }

/* Exits with status 2 if the map's flags are wrong. */
void gpus_check_options(void);
/* Adds `gpus`, `gpuFinding` and maybe `map`, and adds to `unchecked` what the cluster would not tell. `rows` has the
 * inventory, and `tables` the rows of the stages. Returns null or an error. */
must_use jv gpus_add(jv *survey, const struct snapshot *rows, const struct snapshot *tables);
