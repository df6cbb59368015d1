/* rigger-gpu-plugin: offers a node's GPUs to its kubelet. It reads sysfs and /dev, and writes only its sockets and CDI
 * specs. It has no credentials and no network. docs/dev/plugin.md is a tour of this folder. */
#include "common/base/memory.h"
#include "plugin/log.h"
#include "plugin/serve.h"
#include "plugin/settings.h"
#include "plugin/shell.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static int run_form(const struct texts *words)
{
    const char *form = words->items[0];
    bool is_known = !strcmp(form, "devices") || !strcmp(form, "prefer") || !strcmp(form, "allocate");
    size_t expected = !is_known ? 0 : !strcmp(form, "allocate") ? 2 : 1;
    if (words->count > expected)
        quit(EXIT_USAGE, "unexpected argument \"%s\"; see rigger gpu-plugin --help", words->items[expected]);
    if (words->count < expected)
        quit(EXIT_USAGE, "allocate needs a resource, such as xe");
    if (!strcmp(form, "allocate"))
        return shell_allocate(words->items[1]);
    return !strcmp(form, "devices") ? shell_devices() : shell_prefer();
}

int main(int argc, char **argv)
{
    memory_tune();
    settings_read(argc, argv);
    if (!settings.words.count) {
        serve();
        return EXIT_SUCCESS;
    }
    int status = run_form(&settings.words);
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_REFUSED, "stdout: %s", strerror(errno));
    return status;
}
