#include "plugin/levelzero.h"

#include "plugin/grpc/client.h"
#include "plugin/health.pb-c.h"
#include "plugin/inventory.h"
#include "plugin/log.h"
#include "plugin/settings.h"
#include "plugin/verdicts.h"

static struct {
    struct texts addresses;
    size_t done;
    struct client *call;
    bool asks_temperatures;
    struct buffer trouble; /* what is wrong with the card that is being asked about */
    struct buffer error;   /* why the first call that failed did so */
} this_round;

static char *current_address(void)
{
    return this_round.addresses.items[this_round.done];
}

/* The sidecar calls a part good if it cannot read its sensor, so its own errors change no verdict. */
static void note_sensor_error(const SidecarError *error, struct complaint *last)
{
    if (error && error->code)
        complain(last, "the Level Zero sidecar cannot read a sensor: %s (0x%x)", error->text, error->code);
}

static void on_health(const void *answer, void *data)
{
    (void)data;
    static struct complaint last;
    const SidecarHealth *health = answer;
    const char *part = !health->memory_is_good ? "memory" : !health->bus_is_good ? "bus" : "SoC";
    note_sensor_error(health->error, &last);
    buffer_free(&this_round.trouble);
    if (!health->memory_is_good || !health->bus_is_good || !health->soc_is_good)
        buffer_printf(&this_round.trouble, "Level Zero finds a fault in its %s", part);
}

/* Only whole degrees count. */
static void check_temperature(const char *part, double degrees, int limit)
{
    if (!this_round.trouble.length && degrees >= limit + 1.0)
        buffer_printf(&this_round.trouble, "its %s temperature is %g degrees, above %d", part, degrees, limit);
}

static void on_temperatures(const void *answer, void *data)
{
    (void)data;
    static struct complaint last;
    const SidecarTemperatures *temperatures = answer;
    note_sensor_error(temperatures->error, &last);
    check_temperature("global", temperatures->global, settings.global_temperature_limit);
    check_temperature("GPU", temperatures->gpu, settings.gpu_temperature_limit);
    check_temperature("memory", temperatures->memory, settings.memory_temperature_limit);
}

static void ask_next(void);

static void on_end(const char *error, void *data)
{
    (void)data;
    this_round.call = NULL;
    this_round.asks_temperatures = !error && !this_round.trouble.length && !this_round.asks_temperatures;
    if (error && !this_round.error.length)
        buffer_add_text(&this_round.error, error);
    if (error)
        verdict_doubt(current_address());
    else if (!this_round.asks_temperatures)
        verdict_set(current_address(), this_round.trouble.bytes);
    this_round.done += !this_round.asks_temperatures;
    ask_next();
}

static void ask_next(void)
{
    if (this_round.done == this_round.addresses.count) {
        source_report(settings.sidecar_socket, this_round.error.bytes);
        levelzero_stop();
        return;
    }
    bool second = this_round.asks_temperatures;
    SidecarQuestion question = SIDECAR_QUESTION__INIT;
    question.address = current_address();
    struct client_plan plan = {.socket = settings.sidecar_socket,
                               .method = second ? "/Levelzero/GetDeviceTemperature" : "/Levelzero/GetDeviceHealth",
                               .answer_type = second ? &sidecar_temperatures__descriptor : &sidecar_health__descriptor,
                               .seconds = SIDECAR_CALL_SECONDS,
                               .on_answer = second ? on_temperatures : on_health,
                               .on_end = on_end};
    this_round.call = client_call(&plan, &question.base);
}

void levelzero_refresh(void)
{
    if (this_round.call)
        return;
    each_card (card, inventory()) {
        if (*card->address && !card->vanished && !card->virtual_functions)
            texts_add(&this_round.addresses, "%s", card->address);
    }
    ask_next();
}

void levelzero_stop(void)
{
    client_cancel(&this_round.call);
    texts_free(&this_round.addresses);
    buffer_free(&this_round.trouble);
    buffer_free(&this_round.error);
    this_round.done = 0;
    this_round.asks_temperatures = false;
}
