#include "plugin/folder-watch.h"

#include "plugin/registration.h"
#include "plugin/settings.h"

#include <errno.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

static void (*changed)(bool has_new_kubelet);

static void on_events(int fd, short events, void *data)
{
    (void)events, (void)data;
    _Alignas(struct inotify_event) char bytes[4096];
    bool has_new_kubelet = false;
    ssize_t length = read(fd, bytes, sizeof bytes);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        has_new_kubelet |= (event->mask & (IN_CREATE | IN_MOVED_TO)) && !strcmp(event->name, KUBELET_SOCKET);
        at += (ssize_t)(sizeof *event + event->len);
    }
    changed(has_new_kubelet);
}

void folder_watch(void (*on_change)(bool has_new_kubelet))
{
    static int fd = -1;
    static struct complaint last;
    changed = on_change;
    if (fd < 0 && (fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) >= 0)
        loop_watch(fd, POLLIN, on_events, NULL);
    if (fd < 0 || inotify_add_watch(fd, settings.kubelet_folder, IN_CREATE | IN_DELETE | IN_MOVE) < 0)
        complain(&last, "cannot watch %s with inotify: %s; looking at it after each scan instead",
                 settings.kubelet_folder, strerror(errno));
}
