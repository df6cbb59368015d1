#include "cli/lib/bus-folder.h"

#include "common/base/files.h"
#include "common/program/counters.h"
#include "common/program/options.h"

#include <sys/stat.h>
#include <unistd.h>

#define POD_FOLDER "/run/rigger"
#define NAME_START "rigger-bus-"

jv bus_folder_template(void)
{
    return jv_string_fmt("%s/" NAME_START "XXXXXX", temporary_folder());
}

static bool is_running(const char *folder)
{
    struct stat status;
    if (stat(folder, &status) < 0 || status.st_uid != geteuid())
        return false;
    scoped jv answer = counters_ask(folder, "watch", 2);
    return !failed(answer);
}

static jv running_folders(void)
{
    jv running = jv_array();
    scoped jv names = folder_names(temporary_folder(), NAME_START "*");
    each_item (name, names) {
        scoped jv path = jv_string_fmt("%s/%s", temporary_folder(), text_of(name));
        if (is_running(text_of(path)))
            push(&running, value_take(&path));
    }
    return running;
}

jv bus_folder_find(void)
{
    if (*option_text("bus"))
        return jv_copy(option("bus"));
    if (access(POD_FOLDER "/watch", F_OK) == 0)
        return jv_string(POD_FOLDER);
    scoped jv running = running_folders();
    if (size_of(running) == 1)
        return jv_copy(peek_item(running, 0));
    return fail("%s; name its folder with --bus",
                size_of(running) ? "several riggers run here" : "no rigger runs here");
}
