/* Stands in for NVIDIA's device plugin. It holds /dev/nvidia0 open, as the real one does, and offers it as one GPU.
 * It ends when the kubelet stops watching, so that its next container registers again. */
#include "plugin/grpc/client.h"
#include "plugin/grpc/server.h"
#include "plugin/grpc/unix.h"
#include "plugin/kubelet.pb-c.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define FOLDER "/var/lib/kubelet/device-plugins/"
#define SOCKET "nvidia-gpu.sock"
#define DEVICE "/dev/nvidia0"

static void get_options(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request, (void)data;
    call_answer(call, pool_message(pool, &plugin_options__descriptor));
}

static void list_and_watch(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request, (void)pool, (void)data;
    Device gpu = DEVICE__INIT;
    DeviceList list = DEVICE_LIST__INIT;
    gpu.id = "gpu-0";
    gpu.health = "Healthy";
    list.n_devices = 1;
    list.devices = (Device *[]){&gpu};
    call_stream(call, &list.base);
}

static void grant_gpu(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request, (void)pool, (void)data;
    DeviceNode node = DEVICE_NODE__INIT;
    Grant grant = GRANT__INIT;
    AllocateAnswer answer = ALLOCATE_ANSWER__INIT;
    node.container_path = node.host_path = DEVICE;
    node.permissions = "rw";
    grant.n_devices = answer.n_container_responses = 1;
    grant.devices = (DeviceNode *[]){&node};
    answer.container_responses = (Grant *[]){&grant};
    call_answer(call, &answer.base);
}

static void on_stream_end(struct call *call, void *data)
{
    (void)call, (void)data;
    errx(1, "the kubelet has stopped watching");
}

static void on_registered(const char *error, void *data)
{
    (void)data;
    if (error)
        errx(1, "cannot register: %s", error);
}

static void leave(int number)
{
    (void)number;
    _exit(0);
}

int main(void)
{
    static const struct method methods[] = {
        {"/v1beta1.DevicePlugin/GetDevicePluginOptions", &nothing__descriptor, get_options},
        {"/v1beta1.DevicePlugin/ListAndWatch", &nothing__descriptor, list_and_watch},
        {"/v1beta1.DevicePlugin/Allocate", &allocate_request__descriptor, grant_gpu},
        {0},
    };
    signal(SIGTERM, leave);
    if (open(DEVICE, O_RDONLY | O_CLOEXEC) < 0)
        err(1, DEVICE);
    unlink(FOLDER SOCKET);
    int listener = unix_listen(FOLDER SOCKET);
    if (listener < 0)
        err(1, FOLDER SOCKET);
    server_open(listener, &(struct service){.methods = methods, .on_stream_end = on_stream_end});

    RegisterRequest request = REGISTER_REQUEST__INIT;
    request.version = "v1beta1";
    request.endpoint = SOCKET;
    request.resource_name = "nvidia.com/gpu";
    client_call(&(struct client_plan){.socket = FOLDER "kubelet.sock",
                                      .method = "/v1beta1.Registration/Register",
                                      .answer_type = &nothing__descriptor,
                                      .seconds = 60,
                                      .on_end = on_registered},
                &request.base);
    for (;;)
        loop_turn();
}
