/* Small functions on Kubernetes objects, and on the rows that describe them, which several stages need. */
#pragma once
#include "common/base/value.h"

#define PAUSE_ANNOTATION "rigger/paused"
/* Marks an object that must outlast the deletion of the resources that want it, and so has no owner. */
#define UNOWNED_ANNOTATION "rigger/unowned"
/* Marks an object that is created when it is absent, and never updated. */
#define CREATE_ONLY_ANNOTATION "rigger/create-only"

must_use jv object_key(jv object); /* KIND/NAME or KIND/NAMESPACE/NAME */
/* The parts of a key, as {kind, name} and maybe namespace. */
must_use jv key_parts(const char *key);
jv object_controller(jv object); /* lent: its controller's owner reference, or null */
/* The key that this owner of the object has if its kind is namespaced. */
must_use jv object_namespaced_owner(jv object, jv reference);
bool object_paused(jv object);
/* A resource's row without its status and resourceVersion, so that writing the status does not count as a change. */
must_use jv object_intent(jv row);
/* Whether the labels hold every pair of the map. */
bool labels_hold(jv labels, jv wanted);
/* A time as Kubernetes writes it, in Unix seconds. It is 0 for any other text. */
double unix_time(const char *timestamp);
/* The other way round. */
must_use jv timestamp_of(double seconds);
/* Applies a JSON merge patch (RFC 7386), in which null removes a key. */
must_use jv merge_patch(jv base, jv patch);
/* A map from each kind that the cluster serves to its apiVersion, from the `synced` table. */
must_use jv served_kinds(void);
/* Whether this process may write for the family now: the family has a row, and either needs no Lease or holds one that
 * has not expired (invariant 6). */
bool family_may_write(const char *family);
/* "FIELD: CAUSE; FIX" of a fault. */
must_use jv fault_text(jv fault);
