#include "cli/plan/gate.h"

#include "common/program/log.h"
#include "common/program/options.h"

static bool fails_on(const char *condition)
{
    return has_text(option("fail-on"), condition);
}

void gate_check_usage(void)
{
    if (option_given("fail-on") && size_of(option("fail-on")) == 0)
        die(EXIT_USAGE, "--fail-on takes driver-restart, eviction or repair, and may not be empty");
    each_item (condition, option("fail-on")) {
        if (!is_among(text_of(condition), "driver-restart eviction repair"))
            die(EXIT_USAGE, "--fail-on takes driver-restart, eviction or repair, not \"%s\"", text_of(condition));
    }
    if (option_on("images") && gate_is_asked())
        die(EXIT_USAGE, "--images only lists images, so it does not go with --fail-on or --exit-code");
}

bool gate_is_asked(void)
{
    return size_of(option("fail-on")) > 0 || option_on("exit-code");
}

static const char *obstacle_in(jv answer)
{
    if (true_at(answer, "refused"))
        return "rigger would refuse what the files say";
    if (fails_on("driver-restart") && size_of(peek(answer, "removals")) > 0)
        return "--fail-on driver-restart: drivers would be removed";
    if (fails_on("driver-restart") && size_of(peek(answer, "restarts")) > 0)
        return "--fail-on driver-restart: drivers would restart";
    if (fails_on("eviction") && number_at(answer, "evictions") > 0)
        return "--fail-on eviction: pods would be evicted, or would block a node";
    if (fails_on("repair") && size_of(peek(answer, "repairs")) > 0)
        return "--fail-on repair: nodes would be repaired";
    return NULL;
}

/* An eviction follows from a restart, so a gate that cannot know of restarts cannot know of evictions either. */
static bool bears_on_the_gate(jv reason)
{
    const char *about = text_at(reason, "about");
    return is_among(about, "eviction repair") ? fails_on(about) : gate_is_asked();
}

int gate_status(jv answer)
{
    const char *obstacle = obstacle_in(answer);
    if (obstacle)
        log_line("%s", obstacle);
    if (obstacle || (option_on("exit-code") && true_at(answer, "changed")))
        return EXIT_REFUSED;
    int status = EXIT_DONE;
    each_item (reason, peek(answer, "unknown")) {
        if (bears_on_the_gate(reason)) {
            log_line("the gate cannot know: %s", text_at(reason, "cause"));
            status = EXIT_CANNOT_KNOW;
        }
    }
    return status;
}
