#include "renderer/sandbox.h"

#include "common/base/files.h"
#include "common/format/json.h"
#include "common/program/liveness.h"
#include "common/program/options.h"
#include "common/rules/rule.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESULT_MAX_BYTES = 2 << 20 };

static jv run_once(const char *program, jv input)
{
    scoped jv results = rule_run(rule_compile("jq", program, jv_null(), RULE_USERS), input);
    if (!failed(results) && size_of(results) != 1)
        return fail("jq: it gave %d results instead of one", size_of(results));
    return failed(results) ? value_take(&results) : jv_copy(peek_item(results, 0));
}

static _Noreturn void run_in_child(int fd, const char *program, jv input)
{
    rlim_t seconds = (rlim_t)option_number("rule-timeout") + 1;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(fd, STDOUT_FILENO);
    close(STDERR_FILENO);
    closefrom(STDERR_FILENO + 1); /* This closes the bus, and the file of inputs that are set aside. */
    /* The parent turns a crash into the overlay's error, so the stage's own handler must not report it. */
    signal(SIGSEGV, SIG_DFL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    scoped jv result = run_once(program, input);
    scoped jv answer = failed(result) ? object_of("error", value_message(result)) : object_of("value", jv_copy(result));
    scoped jv text = json_text(answer);
    dprintf(STDOUT_FILENO, "%s",
            size_of(text) > RESULT_MAX_BYTES ? "{\"error\":\"jq: its result is over 2 MiB\"}" : text_of(text));
    _exit(0);
}

jv sandbox_run(const char *program, jv input)
{
    liveness_show_progress();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return fail("jq: cannot be started: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0)
        run_in_child(ends[1], program, input);
    close(ends[1]);
    scoped_buffer text = {0};
    scoped jv error = file_read_from(&text, ends[0], "jq");
    close(ends[0]);
    if (child < 0)
        return fail("jq: cannot be started");
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    scoped jv answer = failed(error) ? jv_copy(error) : json_parse(text.bytes, text.length);
    if (failed(answer))
        return fail("jq: it crashed, or ran past its time or memory");
    return is_string(peek(answer, "error")) ? fail("%s", text_at(answer, "error")) : copy_at(answer, "value");
}
