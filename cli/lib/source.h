/* Gets a command its tables. They are read from the cluster, from manifests or from a recording, and are then run
 * through the stages. A source also keeps what could not be read, so that the answer can say so. */
#pragma once
#include "cli/lib/pipeline.h"

#define OUTPUT_FLAG                                              \
    {                                                            \
        "output", 'o', FLAG_TEXT, "FORMAT", NULL, "text or json" \
    }
#define FROM_FLAG(letter)                                                               \
    {                                                                                   \
        "from", letter, FLAG_LIST, "FILE", NULL,                                        \
            "not the cluster, but a recording of `rigger tap` or manifests; - is stdin" \
    }

/* Start as {0}. */
struct source {
    struct pipeline *input, *stages;
    struct snapshot seen;   /* These are the tables as the input has them. */
    struct snapshot judged; /* These are the tables after the stages. */
    /* With `wants_inventory`, the watcher adds the tables of cli/lib/inventory.h. `pod` may name one that is needed
     * most, as NAMESPACE/NAME. For a single answer from a cluster, a second watcher lists them while the stages run. */
    bool wants_inventory;
    const char *pod;
    struct pipeline *beside;
    struct snapshot inventory;
    bool live, recorded;
    bool unlistable; /* There is no answer, because a kind that it needs could not be listed. */
    jv blind;        /* It has a sentence for each kind that could not be listed. */
    jv unchecked;    /* It has sentences on what else could not be checked. */
    /* The reasons why a gate cannot know its answer, as an array of {about, cause}. It is not an array while there are
     * none. `about` is "driver-restart", "eviction" or "all", and `cause` is a sentence without a full stop. */
    jv unknown;
    /* The objects that a plan deletes, by key, each with its row as it was. In `seen`, a resource among them has a
     * deletionTimestamp, and any other object has no row. It is not an object while there are none. */
    jv deleted;
    jv assumed; /* These are the keys of the objects that could not be listed, and are taken to exist. */
};

void source_close(struct source *source);
#define scoped_source __attribute__((cleanup(source_close))) struct source

/* Returns the paths of --from. Without that flag it returns "-" if stdin is a file that holds a recording, or
 * no path. */
must_use jv source_saved_paths(void);
bool source_is_recording(jv paths);

/* Each of these opens the input. `arguments` are the watcher's, and the result is null or an error. */
must_use jv source_open_cluster(struct source *source, jv arguments);
void source_open_saved(struct source *source, jv paths);
/* Opens one or the other, as the flags say. Without `once` the watcher keeps going. */
must_use jv source_open(struct source *source, bool once);

/* Reads the input to its end. */
must_use jv source_read(struct source *source);
/* Starts to list the inventory of one node from the cluster, unless the source has the whole of it. */
void source_list_node(struct source *source, const char *name);
/* Waits for the inventory, and points `rows` at the tables that have it. Returns null or an error. */
must_use jv source_inventory(struct source *source, const struct snapshot **rows);
/* Runs `seen` through the stages, such as "validate|apply --dry-run", which are started on first use. */
must_use jv source_judge(struct source *source, const char *stages);
/* Does the same, but a recording that has the stages' tables already is taken as it is. */
must_use jv source_complete(struct source *source, const char *stages, const struct snapshot **tables);
/* Returns the sentences of both `unchecked` and `blind`. */
must_use jv source_unchecked(const struct source *source);
/* Adds a reason to `unknown`, unless it is there already. It consumes `cause`. */
void source_cannot_know(struct source *source, const char *about, jv cause);

/* Returns [FLAG, PATH, FLAG, PATH...]. */
must_use jv flag_for_each(const char *flag, jv paths);
