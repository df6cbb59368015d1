#include "watcher/pod-status.h"

#include "common/format/pod-state.h"
#include "common/stage/object.h"

#include <math.h>
#include <string.h>

enum { MESSAGE_MOST_BYTES = 1024 };

/* What one container's status says, and what its place in the pod adds to that. */
struct container {
    jv status; /* This is lent. */
    bool is_init, is_sidecar;
};

static jv condition_of(jv status, const char *type)
{
    each_item (condition, peek(status, "conditions")) {
        if (same_text(text_at(condition, "type"), type))
            return condition;
    }
    return jv_null();
}

static int container_count(jv status)
{
    return size_of(peek(status, "initContainerStatuses")) + size_of(peek(status, "containerStatuses"));
}

/* Init containers come first, in the order in which they run. */
static struct container container_at(jv spec, jv status, int index)
{
    int init_count = size_of(peek(status, "initContainerStatuses"));
    if (index >= init_count)
        return (struct container){.status = peek_item(peek(status, "containerStatuses"), index - init_count)};
    struct container found = {.status = peek_item(peek(status, "initContainerStatuses"), index), .is_init = true};
    each_item (declared, peek(spec, "initContainers")) {
        if (same(peek(declared, "name"), peek(found.status, "name")))
            found.is_sidecar = same_text(text_at(declared, "restartPolicy"), "Always");
    }
    return found;
}

static jv last_end(jv container)
{
    jv ended = peek(container, "state", "terminated");
    return is_object(ended) ? ended : peek(container, "lastState", "terminated");
}

/* Whether the container last ended because its node or its pod's sandbox did, which is no crash. The kubelet counts
 * such an end as a restart like any other, so it has to be told from these signs. */
static bool ended_with_sandbox(struct container container, jv status)
{
    jv end = last_end(container.status);
    const char *waiting = text_at(container.status, "state", "waiting", "reason");
    double restarts = number_at(container.status, "restartCount");
    /* After a hard reset the kubelet finds the container gone, and does not know how it ended. */
    if (is_among(text_at(end, "reason"), "Unknown ContainerStatusUnknown"))
        return true;
    /* A container that has run waits for init containers again only in a new sandbox. */
    if (same_text(waiting, "PodInitializing") && (restarts > 0 || is_object(end)))
        return true;
    /* A crash leaves a record of the end. A reboot may have wiped it. */
    if (!is_object(end))
        return restarts == 1 && !same_text(waiting, "CrashLoopBackOff");
    /* An init container that has succeeded runs again only in a new sandbox. */
    if (container.is_init && !container.is_sidecar && number_at(end, "exitCode") == 0)
        return restarts > 0;
    /* An orderly shutdown ends a container with a signal, as a failed probe does, but before the sandbox was made. */
    double ended_at = unix_time(text_at(end, "finishedAt"));
    jv sandbox = condition_of(status, "PodReadyToStartContainers");
    return ended_at > 0 && ended_at < unix_time(text_at(sandbox, "lastTransitionTime"));
}

static bool has_failed(struct container container, jv status)
{
    jv state = peek(container.status, "state");
    const char *waiting = text_at(state, "waiting", "reason");
    if (*waiting && !is_among(waiting, "PodInitializing ContainerCreating"))
        return true;
    bool has_ended = number_at(state, "terminated", "exitCode") != 0 || number_at(container.status, "restartCount") > 0;
    return has_ended && !true_at(container.status, "ready") && !ended_with_sandbox(container, status);
}

static bool is_unfinished(struct container container)
{
    jv ended = peek(container.status, "state", "terminated");
    if (container.is_sidecar)
        return !true_at(container.status, "started");
    if (container.is_init && is_object(ended))
        return number_at(ended, "exitCode") != 0;
    return !true_at(container.status, "ready") && (!is_object(ended) || number_at(ended, "exitCode") != 0);
}

static jv trouble_from(jv container_name, const char *reason, const char *message)
{
    jv trouble = jv_object();
    if (is_string(container_name))
        put(&trouble, jv_copy(container_name), "container");
    if (*reason)
        put(&trouble, jv_string(reason), "reason");
    if (*message)
        put(&trouble, jv_string_sized(message, (int)strnlen(message, MESSAGE_MOST_BYTES)), "message");
    return trouble;
}

static jv trouble_in(struct container container)
{
    jv name = peek(container.status, "name");
    jv state = peek(container.status, "state");
    jv told = is_object(peek(state, "waiting")) ? peek(state, "waiting") : peek(state, "terminated");
    if (is_object(told))
        return trouble_from(name, text_at(told, "reason"), text_at(told, "message"));
    return trouble_from(name, container.is_init ? REASON_INITIALIZING : REASON_NOT_READY, "");
}

/* A container that has failed comes before one that is only unfinished. Of those, the first holds up the others. */
static jv trouble_of(jv spec, jv status)
{
    for (int i = 0; i < container_count(status); i++) {
        if (has_failed(container_at(spec, status, i), status))
            return trouble_in(container_at(spec, status, i));
    }
    for (int i = 0; i < container_count(status); i++) {
        if (is_unfinished(container_at(spec, status, i)))
            return trouble_in(container_at(spec, status, i));
    }
    jv scheduled = condition_of(status, "PodScheduled");
    if (!same_text(text_at(scheduled, "status"), "False"))
        return jv_null();
    return trouble_from(jv_null(), text_at(scheduled, "reason"), text_at(scheduled, "message"));
}

static bool main_container_is_ready(jv spec, jv status)
{
    each_item (container, peek(status, "containerStatuses"))
        if (same(peek(container, "name"), peek(peek_item(peek(spec, "containers"), 0), "name")))
            return true_at(container, "ready");
    return false;
}

static bool is_ready(jv status)
{
    bool ready = same_text(text_at(status, "phase"), "Running") && size_of(peek(status, "containerStatuses"));
    each_item (container, peek(status, "containerStatuses"))
        ready &= true_at(container, "ready");
    return ready;
}

static bool has_image(jv container)
{
    jv state = peek(container, "state");
    if (!is_object(peek(state, "waiting")))
        return size_of(state) > 0 && !same_text(text_at(state, "terminated", "reason"), "ContainerStatusUnknown");
    /* The kubelet pulls a container's image before it does anything that can fail in these ways. */
    return is_among(text_at(state, "waiting", "reason"), "CreateContainerConfigError CreateContainerError "
                                                         "RunContainerError CrashLoopBackOff");
}

bool pod_has_images(jv spec, jv status)
{
    int pulled = 0;
    for (int i = 0; i < container_count(status); i++)
        pulled += has_image(container_at(spec, status, i).status);
    return pulled == size_of(peek(spec, "initContainers")) + size_of(peek(spec, "containers"));
}

jv pod_status_fields(jv spec, jv status)
{
    bool ready = is_ready(status);
    bool rebooted = false;
    double restarts = 0;
    for (int i = 0; i < container_count(status); i++) {
        struct container container = container_at(spec, status, i);
        if (true_at(container.status, "ready"))
            continue;
        if (ended_with_sandbox(container, status))
            rebooted = true;
        else
            restarts = fmax(restarts, number_at(container.status, "restartCount"));
    }
    double changed = unix_time(text_at(condition_of(status, "Ready"), "lastTransitionTime"));
    return object_of("phase", copy_at(status, "phase"), "ready", jv_bool(ready), "mainReady",
                     jv_bool(!ready && main_container_is_ready(spec, status)), "restarts", jv_number(restarts),
                     "rebooted", jv_bool(rebooted && !ready), "started",
                     jv_number(unix_time(text_at(status, "startTime"))), "trouble",
                     ready ? jv_null() : trouble_of(spec, status), "readySince", jv_number(ready ? changed : 0),
                     "crashingSince", jv_number(restarts >= CRASH_LOOP_RESTARTS ? changed : 0));
}
