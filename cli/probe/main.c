/* rigger-probe asks a stage for its counters, and prints them. The stage answers from its main loop, so one that is
 * stuck or stopped gives no answer. */
#include "cli/lib/bus-folder.h"
#include "common/format/json.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "family/options.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static const struct flag flags[] = {{"timeout", 0, FLAG_DURATION, "TIME", "10s", "how long to wait"}, {0}};
    static const struct usage usage = {
        .name = "probe",
        .declared = &family_options,
        .arguments = "STAGE",
        .about = "Prints a running stage's counters, or exits with status 1 if it does not answer.",
        .examples = "  rigger probe apply --bus /run/rigger",
        .flags = flags,
        .shown = "bus"};
    options_parse(&usage, argc, argv);
    if (size_of(option_arguments()) != 1)
        die(EXIT_USAGE, "name one stage; see rigger probe --help");
    scoped jv folder = bus_folder_find();
    scoped jv counters = failed(folder) ? jv_copy(folder)
                                        : counters_ask(text_of(folder), text_of(peek_item(option_arguments(), 0)),
                                                       option_number("timeout"));
    if (failed(counters)) {
        log_error(counters);
        return EXIT_REFUSED;
    }
    scoped jv text = json_text(counters);
    puts(text_of(text));
    return EXIT_DONE;
}
