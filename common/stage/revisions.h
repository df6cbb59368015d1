/* Works out which pods of a DaemonSet may be given the label of its newest revision, and when Kubernetes has seen that.
 *
 * That is how a change of placement restarts no pod. The applier does it for a base, and a release for a base and for a
 * driver. This module makes no request. */
#pragma once
#include "common/base/value.h"

/* Takes a DaemonSet and its ControllerRevisions. Gives {newest, alike}: the label of the newest revision, and those of
 * all whose pods are the same as its own. It gives null while the newest is not the DaemonSet's present template. With
 * `placed`, the node selector and tolerations do not count, as for a driver. */
must_use jv revision_labels(jv daemonset, jv revisions, bool placed);
/* Whether the status of the DaemonSet shows that its controller has seen the labels of its `current` pods. It works
 * from a cache, and would delete them if RollingUpdate came back before. */
bool pods_are_counted(jv daemonset, int current, int outdated);
