/* The pod templates of the driver DaemonSets as they are rendered, by the DaemonSets' keys.
 *
 * Only a MaintenancePolicy needs them, so each is kept as text until someone asks about it. */
#pragma once
#include "common/format/json.h"
#include "reconciler/nodes/families.h"

/* `daemonset` is the rendered object's text, or none to forget it. This says whether the template has changed. */
bool templates_set(const char *key, const struct family *family, struct span daemonset);
/* Lends the template's `hash`, which the applier would store; its `digest`; its `version`; and its `images`, as the
 * strategy's function of that name gives them. It is null if there is no such template. */
jv template_facts(const char *key);
void templates_forget(void);

/* The first value of the family's digest variable in a template, or null. */
must_use jv template_digest(const struct family *family, jv template);
/* The tag of a template's first image, or else the whole image. */
must_use jv template_version(jv template);
