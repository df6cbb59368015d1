/* rigger-render is the stage that makes the objects of each accepted resource. It is pure: it has no credentials,
 * network or clock.
 *
 * desired.c runs a family's rule `plan`, which lists a resource's parts. part.c renders each part from its
 * templates. variants/ decides which nodes get a variant of a DaemonSet, and amends their placement. */
#include "common/stage/stage.h"
#include "family/options.h"
#include "renderer/desired.h"

int main(int argc, char **argv)
{
    static const struct stage render = {
        .usage = {.name = "render",
                  .declared = &family_options,
                  .about = "Adds the objects that each accepted resource should have.\n"
                           "As a filter it exits with status 1 if it has to hold a part.",
                  .examples = "  rigger watch -f fleet.yaml | rigger validate | rigger render |\n"
                              "    jq 'select(.table == \"desired\") | .row.parts[].objects[]?'",
                  .shown = "bus family-dir rule-timeout"},
        .after = "validate",
        .pure = true,
        .reads = {"family", "synced", "object", "verdict", "class"},
        .amends = "placement",
        .writes = {"desired", "placement"},
        .on_commit = desired_update,
    };
    return stage_main(&render, argc, argv);
}
