/* rigger-admit is the stage that answers AdmissionReviews, over HTTPS or on stdin. It has no credentials and writes
 * nothing, so it needs no Lease.
 *
 * It is not part of the chain of stages. It subscribes to the watcher, for the objects that some rules read, and no
 * stage reads its output. */
#include "common/base/files.h"
#include "common/base/loop.h"
#include "common/base/nearest.h"
#include "common/format/yaml.h"
#include "common/http/http.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/program/signals.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "family/kinds-file.h"
#include "family/options.h"
#include "validator/admit/review.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static jv load_rules(void)
{
    each_item (family, option("families")) {
        scoped jv file = size_of(family) ? kinds_file_read(text_of(family)) : jv_null();
        scoped jv options = family_option_values(file);
        scoped jv error = failed(file) ? jv_copy(file) : review_load(text_of(family), options);
        if (failed(error))
            return value_take(&error);
    }
    return jv_null();
}

static void keep_object(jv object)
{
    each_item (item, peek(object, "items"))
        keep_object(item);
    scoped jv row = jv_copy(object);
    if (!*text_at(row, "metadata", "namespace"))
        put(&row, jv_string(*option_text("namespace") ? option_text("namespace") : "default"), "metadata", "namespace");
    scoped jv key = object_key(row);
    table_put(table("object"), text_of(key), row);
}

static jv load_objects(void)
{
    each_item (path, option("filename")) {
        scoped jv documents = yaml_read(text_of(path), YAML_PLAIN);
        if (failed(documents))
            return value_take(&documents);
        each_item (document, documents)
            keep_object(peek(document, "value"));
    }
    return jv_null();
}

static int answer_stdin(const char *path)
{
    if (!review_serves(path)) {
        scoped jv paths = review_paths();
        const char *near = nearest_word(path, paths);
        log_line("no webhook has the path \"%s\"; %s %s", path, near ? "the nearest is" : "see",
                 near ? near : "rigger admit --list");
        return EXIT_USAGE;
    }
    static char text[REVIEW_MAX_BYTES + 1];
    size_t length = fread(text, 1, sizeof text, stdin);
    scoped jv answer = review_answer(path, text, length);
    scoped jv line = json_text(answer);
    if (puts(text_of(line)) < 0 || fflush(stdout) != 0)
        die(EXIT_REFUSED, "cannot write the answer");
    if (true_at(answer, "response", "allowed"))
        return EXIT_DONE;
    log_line("%s", text_at(answer, "response", "status", "message"));
    return EXIT_REFUSED;
}

static int list_paths(void)
{
    scoped jv paths = review_paths();
    each_item (path, paths)
        puts(text_of(path));
    return EXIT_DONE;
}

static void answer_request(const struct http_request *request, struct http_response *response)
{
    if (!review_serves(request->path)) {
        response->status = 404;
        buffer_add_text(&response->body, "no webhook has this path\n");
    } else if (!same_text(request->method, "POST")) {
        response->status = 405;
        buffer_add_text(&response->body, "POST an AdmissionReview\n");
    } else {
        scoped jv answer = review_answer(request->path, request->body, request->length);
        /* The API server ignores a response without the request's uid, so that case is an HTTP error. */
        response->status = *text_at(answer, "response", "uid") ? 200 : 400;
        response->type = "application/json";
        json_write(&response->body, answer);
        counters_add("reviews_total", 1);
        counters_add("reviews_refused_total", !true_at(answer, "response", "allowed"));
    }
}

static jv serve(void)
{
    const char *address = *option_text("webhook-bind-address") ? option_text("webhook-bind-address") : ":9443";
    if (same_text(address, "0"))
        return jv_null();
    scoped jv port = http_serve(&(struct http_service){.address = address,
                                                       .certificates = option_text("webhook-cert-dir"),
                                                       .max_body = REVIEW_MAX_BYTES,
                                                       .handle = answer_request});
    if (!failed(port))
        log_line("answering reviews on port %.0f", number_of(port));
    return value_take(&port);
}

static void exit_cleanly(int number)
{
    (void)number;
    exit(EXIT_DONE);
}

static _Noreturn void serve_with_no_bus(void)
{
    signal_watch(SIGTERM, exit_cleanly);
    signal_watch(SIGINT, exit_cleanly);
    for (;;)
        loop_turn();
}

/* This returns only on an error, or if there is a bus to join. Every other mode ends in here. */
static jv start(void)
{
    bool serving = stage_on_bus() || *option_text("webhook-bind-address");
    if (!serving && !*option_text("path") && !option_on("list"))
        die(EXIT_USAGE, "give --path to judge one review, or --webhook-bind-address to serve; see rigger admit --help");
    scoped jv outcome = load_rules();
    if (!failed(outcome))
        outcome = load_objects();
    if (failed(outcome))
        return value_take(&outcome);
    if (option_on("list"))
        exit(list_paths());
    if (*option_text("path"))
        exit(answer_stdin(option_text("path")));
    outcome = serve();
    if (!failed(outcome) && !stage_on_bus())
        serve_with_no_bus();
    review_await_watcher();
    return value_take(&outcome);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"path", 0, FLAG_TEXT, "PATH", NULL, "judge the review on stdin as this webhook would"},
        {"list", 0, FLAG_SWITCH, NULL, NULL, "print the webhooks' paths"},
        {"filename", 'f', FLAG_LIST, "FILE", NULL, "with no bus, manifests of the objects that rules read"},
        {0},
    };
    static const struct stage admit = {
        .usage = {.name = "admit",
                  .declared = &family_options,
                  .about = "Answers admission reviews: one on stdin with --path, or over HTTPS.",
                  .examples = "  rigger admit --path /mutate--v1-pod <review.json\n"
                              "  rigger admit --path /pods -f mappings.yaml <review.json\n"
                              "  rigger admit --webhook-bind-address :9443 --webhook-cert-dir /run/webhook",
                  .flags = flags,
                  .shown = "bus families family-dir set webhook-bind-address webhook-cert-dir"},
        .after = "watch",
        .pure = true,
        .reads = {"object", "synced"},
        .on_start = start,
    };
    option_set("webhook-cert-dir", jv_string_fmt("%s/k8s-webhook-server/serving-certs", temporary_folder()));
    return stage_main(&admit, argc, argv);
}
