/* Stores the objects of -f, and serves them to the reflectors, completed as the API server would complete them.
 * Each is kept as the text of the documents that name it, in their order. */
#pragma once
#include "common/format/json.h"
#include "watcher/kind.h"

/* Stores one document. `text` is the object as JSON text, and `origin` is the string FILE:LINE. */
void manifests_add(jv object, const char *group, jv text, jv origin, jv field_origins);
/* Stores one object of the Helm release that the files replace. It is never served, and only compared with. */
void manifests_add_previous(jv object, const char *group);
void manifests_forget(void);

typedef void take_object(struct span text, void *data);
/* Hands on an object of the cluster as it would be once the files were applied. */
void manifests_lay_over(const struct kind *kind, struct span live, take_object *take, void *data);
/* Hands on the stored objects of the kind and scope, as they would be if they were new. */
void manifests_each(const struct kind *kind, jv scope, take_object *take, void *data);
/* Returns the `synced` row of a kind that only the files can tell of, or null if they hold no such object. */
must_use jv manifests_describe(const struct kind *kind);
/* Returns the FILE:LINE of one object of that kind, or NULL if the files hold none. */
const char *manifests_origin(const struct kind *kind);
