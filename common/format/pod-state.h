/* Answers two questions about a pod from its row of the `pod` table: what keeps it from being ready, and whether it was
 * made from its DaemonSet's present template.
 *
 * The planner, statuses and commands must not disagree, so all ask here. Rules do so through common/jq/pods.jq. */
#pragma once
#include "common/base/value.h"

/* These are the reasons in a row's `trouble` for a container that runs, to which Kubernetes gives none. */
#define REASON_INITIALIZING "Initializing"
#define REASON_NOT_READY "NotReady"

/* One crash may be an accident. From so many restarts on, a row has `crashingSince`. */
enum { CRASH_LOOP_RESTARTS = 2 };

/* Returns one word for the pod's state:
 *
 *   ready        All its containers are ready.
 *   deleting     It is being deleted.
 *   unscheduled  It has no node yet.
 *   image        An image cannot be pulled.
 *   config       A container cannot be created or started.
 *   crash        A container has ended by itself or failed its probe, and is not ready since.
 *   reboot       Its containers ended with the node or the pod's sandbox, and are starting again.
 *   setup        The kubelet has not started its first or next container. Only Events say what holds it up.
 *   starting     A container runs, and is not ready or finished yet.
 *
 * The kubelet flips between the reasons of one state, such as ErrImagePull and ImagePullBackOff. The word stays. */
const char *pod_state(jv row);

/* Whether a pod with this revision label needs no restart to match its DaemonSet, whose row of the `revision` table is
 * `revisions`. A template that differs only in where its pods run needs none. */
bool revision_is_current(jv revisions, const char *revision);
