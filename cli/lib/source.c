#include "cli/lib/source.h"

#include "cli/lib/access.h"
#include "cli/lib/inventory.h"
#include "cli/lib/screen.h"
#include "cli/lib/settings.h"
#include "common/api/api.h"
#include "common/program/log.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void source_close(struct source *source)
{
    pipeline_end(source->input);
    pipeline_end(source->stages);
    pipeline_abandon(source->beside);
    snapshot_free(&source->inventory);
    snapshot_free(&source->seen);
    snapshot_free(&source->judged);
    jv_free(source->blind);
    jv_free(source->unchecked);
    jv_free(source->unknown);
    jv_free(source->deleted);
    jv_free(source->assumed);
    *source = (struct source){0};
}

static bool starts_as_recording(int fd)
{
    char start[64] = "";
    return pread(fd, start, sizeof start - 1, 0) > 0 && (strstr(start, "{\"table\":") || strstr(start, "{\"commit\":"));
}

static bool is_regular(int fd)
{
    struct stat about;
    return fstat(fd, &about) == 0 && S_ISREG(about.st_mode);
}

jv source_saved_paths(void)
{
    if (size_of(option("from")) > 0)
        return jv_copy(option("from"));
    return is_regular(STDIN_FILENO) && starts_as_recording(STDIN_FILENO) ? JV_ARRAY(jv_string("-")) : jv_array();
}

/* A pipe cannot be looked into, and is taken for a recording. */
bool source_is_recording(jv paths)
{
    const char *path = text_of(peek_item(paths, 0));
    struct stat about;
    if (size_of(paths) != 1)
        return false;
    if (same_text(path, "-"))
        return !is_regular(STDIN_FILENO) || starts_as_recording(STDIN_FILENO);
    if (stat(path, &about) == 0 && S_ISFIFO(about.st_mode))
        return true;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool recording = starts_as_recording(fd);
    close(fd);
    return recording;
}

jv flag_for_each(const char *flag, jv paths)
{
    jv words = jv_array();
    each_item (path, paths) {
        push(&words, jv_string(flag));
        push(&words, jv_copy(path));
    }
    return words;
}

static jv with_inventory(const struct source *source, jv arguments, const char *flag)
{
    jv words = jv_copy(arguments);
    if (source->wants_inventory)
        push(&words, jv_string(flag));
    if (source->wants_inventory && source->pod)
        push(&words, jv_string_fmt("--pod=%s", source->pod));
    return words;
}

jv source_open_cluster(struct source *source, jv arguments)
{
    scoped jv error = api_open();
    if (failed(error))
        return value_take(&error);
    if (source->wants_inventory && has_text(arguments, "--once")) {
        scoped jv once = JV_ARRAY(jv_string("--once"));
        scoped jv words = with_inventory(source, once, "--inventory-only");
        source->beside = pipeline_of_watcher(words);
    }
    scoped jv unchecked = settings_adopt();
    if (is_string(unchecked))
        push(&source->unchecked, value_take(&unchecked));
    source->live = true;
    scoped jv words = source->beside ? jv_copy(arguments) : with_inventory(source, arguments, "--inventory");
    source->input = pipeline_of_watcher(words);
    return jv_null();
}

void source_open_saved(struct source *source, jv paths)
{
    scoped jv files = jv_array_append(flag_for_each("-f", paths), jv_string("--once"));
    scoped jv arguments = with_inventory(source, files, "--inventory");
    source->recorded = source_is_recording(paths);
    source->input =
        source->recorded ? pipeline_of_recording(text_of(peek_item(paths, 0))) : pipeline_of_watcher(arguments);
}

static bool is_pipe(int fd)
{
    struct stat about;
    return fstat(fd, &about) == 0 && S_ISFIFO(about.st_mode);
}

jv source_open(struct source *source, bool once)
{
    scoped jv paths = source_saved_paths();
    if (size_of(paths) == 0) {
        scoped jv arguments = once ? JV_ARRAY(jv_string("--once")) : jv_array();
        scoped jv error = source_open_cluster(source, arguments);
        if (!failed(error) || !is_pipe(STDIN_FILENO))
            return value_take(&error);
        push(&paths, jv_string("-")); /* There is no cluster, and something is piped in. */
    }
    source_open_saved(source, paths);
    return jv_null();
}

static bool has_unlisted_kind(const struct snapshot *seen)
{
    each_entry (scope, snapshot_rows(seen, "synced")) {
        if (json_field(snapshot_text(seen, "synced", scope->key), "error").at)
            return true;
    }
    return false;
}

jv source_read(struct source *source)
{
    scoped jv more = jv_true();
    while (is_true(more))
        more = pipeline_read(source->input, &source->seen, -1);
    int status = pipeline_end(source->input);
    source->input = NULL;
    if (failed(more))
        return value_take(&more);
    if (source->seen.commits == 0 && source->recorded)
        return fail("the recording holds no commit; make one with `rigger tap`");
    if (source->seen.commits == 0 || (status != EXIT_DONE && !has_unlisted_kind(&source->seen)))
        return fail("no answer, as the %s could not be read", source->live ? "cluster or a file" : "files");
    return jv_null();
}

void source_list_node(struct source *source, const char *name)
{
    scoped jv words = JV_ARRAY(jv_string("--once"), jv_string("--inventory-only"), jv_string_fmt("--node=%s", name));
    if (source->live && !source->wants_inventory)
        source->beside = pipeline_of_watcher(words);
}

jv source_inventory(struct source *source, const struct snapshot **rows)
{
    jv error = source->beside ? pipeline_read_once(source->beside, &source->inventory) : jv_null();
    pipeline_end(source->beside);
    source->beside = NULL;
    *rows = source->inventory.commits > 0 ? &source->inventory : &source->seen;
    return error;
}

static struct pipeline *start_stages(const char *stages)
{
    scoped jv texts = jv_string_split(jv_string(stages), jv_string("|"));
    scoped jv commands = jv_array();
    each_item (text, texts)
        push(&commands, jv_string_split(jv_copy(text), jv_string(" ")));
    return pipeline_of_filters(commands);
}

static jv exchange(struct source *source)
{
    scoped_buffer lines = {0};
    scoped jv tables = jv_array();
    each_entry (table, &source->seen.tables) {
        if (!inventory_has_table(table->key))
            push(&tables, jv_string(table->key));
    }
    snapshot_write(&source->seen, tables, &lines);
    write_commit(&lines, source->judged.commits + 1, true, source->seen.time);
    return pipeline_exchange(source->stages, &lines, &source->judged);
}

/* Users write their passwords into resources and overlays. */
static void learn_passwords(const struct snapshot *seen)
{
    each_entry (row, snapshot_rows(seen, "object")) {
        struct span text = snapshot_text(seen, "object", row->key);
        scoped jv written = JV_ARRAY(json_at(text, "spec"), json_at(json_field(text, "summary"), "overlay"));
        screen_learn_passwords(written);
    }
}

jv source_judge(struct source *source, const char *stages)
{
    learn_passwords(&source->seen);
    scoped jv error = access_excuse(&source->seen, &source->blind);
    if (failed(error)) {
        source->unlistable = true;
        return value_take(&error);
    }
    if (!source->stages)
        source->stages = start_stages(stages);
    error = exchange(source);
    if (!failed(error) && access_assume_needs(&source->seen, &source->judged, source->blind, &source->assumed))
        error = exchange(source);
    return value_take(&error);
}

jv source_complete(struct source *source, const char *stages, const struct snapshot **tables)
{
    bool complete = snapshot_rows(&source->seen, "verdict")->count > 0;
    if (complete)
        learn_passwords(&source->seen);
    *tables = complete ? &source->seen : &source->judged;
    return complete ? jv_null() : source_judge(source, stages);
}

jv source_unchecked(const struct source *source)
{
    jv sentences = is_array(source->unchecked) ? jv_copy(source->unchecked) : jv_array();
    scoped jv kinds = sorted_keys(source->blind);
    each_item (kind, kinds)
        push(&sentences, copy_at(source->blind, text_of(kind)));
    return sentences;
}

void source_cannot_know(struct source *source, const char *about, jv cause)
{
    scoped jv reason = object_of("about", jv_string(about), "cause", cause);
    each_item (known, source->unknown) {
        if (same(known, reason))
            return;
    }
    push(&source->unknown, value_take(&reason));
}
