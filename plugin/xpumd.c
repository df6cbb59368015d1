#include "plugin/xpumd.h"

#include "plugin/grpc/client.h"
#include "plugin/health.pb-c.h"
#include "plugin/settings.h"
#include "plugin/verdicts.h"

enum { SEVERITY_WARNING = 2, FIRST_REPORT_SECONDS = 30 };

static struct client *stream;

static void judge(const XpumdDevice *device)
{
    scoped_buffer trouble = {0};
    const XpumdFinding *worst = NULL;
    for (size_t i = 0; i < device->n_findings; i++) {
        if (!worst || device->findings[i]->severity > worst->severity)
            worst = device->findings[i];
    }
    if (worst && worst->severity >= SEVERITY_WARNING)
        buffer_printf(&trouble, "xpumd gives %s the severity %d (%s)", worst->name, worst->severity, worst->reason);
    if (device->identity && device->identity->pci)
        verdict_set(device->identity->pci->address, trouble.bytes);
}

static void on_report(const void *answer, void *data)
{
    (void)data;
    const XpumdReport *report = answer;
    source_report(settings.xpumd_socket, NULL);
    verdicts_trust();
    for (size_t i = 0; i < report->n_devices; i++)
        judge(report->devices[i]);
}

static void on_end(const char *error, void *data)
{
    (void)data;
    stream = NULL;
    source_report(settings.xpumd_socket, error ? error : "the stream has ended");
}

void xpumd_refresh(void)
{
    if (source_state() == SOURCE_FAILED)
        verdict_doubt(NULL);
    if (stream)
        return;
    XpumdQuestion question = XPUMD_QUESTION__INIT;
    struct client_plan plan = {.socket = settings.xpumd_socket,
                               .method = "/deviceinfo.DeviceInfo/WatchDeviceHealth",
                               .answer_type = &xpumd_report__descriptor,
                               .seconds = FIRST_REPORT_SECONDS,
                               .is_stream = true,
                               .on_answer = on_report,
                               .on_end = on_end};
    stream = client_call(&plan, &question.base);
}

void xpumd_stop(void)
{
    client_cancel(&stream);
}
