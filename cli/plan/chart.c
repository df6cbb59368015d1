#include "cli/plan/chart.h"

#include "common/base/files.h"
#include "common/format/json.h"
#include "common/format/yaml.h"
#include "common/program/data.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static jv write_file(const char *path, const struct buffer *text)
{
    FILE *file = fopen(path, "we");
    bool written = file && fwrite(text->bytes, 1, text->length, file) == text->length;
    return file && fclose(file) == 0 && written ? jv_null() : fail("%s: %m", path);
}

static jv copy_entry(const FTSENT *entry, const char *target)
{
    if (entry->fts_info == FTS_D && entry->fts_level > 0)
        return mkdir(target, S_IRWXU) == 0 ? jv_null() : fail("%s: %m", target);
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
        return jv_null();
    scoped_buffer text = {0};
    scoped jv error = file_read(&text, entry->fts_path);
    return failed(error) ? value_take(&error) : write_file(target, &text);
}

static jv copy_folder(const char *from, const char *to)
{
    FTS *walk = fts_open((char *const[]){(char *)from, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    jv error = walk ? jv_null() : fail("%s: %m", from);
    for (const FTSENT *entry; !failed(error) && (entry = fts_read(walk));) {
        scoped jv target = jv_string_fmt("%s/%s", to, entry->fts_path + strlen(from));
        error = copy_entry(entry, text_of(target));
    }
    if (walk)
        fts_close(walk);
    return error;
}

static void remove_folder(const char *path)
{
    FTS *walk = fts_open((char *const[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D)
            (void)remove(entry->fts_path);
    }
    if (walk)
        fts_close(walk);
}

static jv stand_in_for(struct chart *chart, jv dependency)
{
    const char *name = text_at(dependency, "name");
    scoped jv folder = jv_string_fmt("%s/charts/%s", text_of(chart->path), name);
    scoped jv archive = jv_string_fmt("%s-%s.tgz", text_of(folder), text_at(dependency, "version"));
    if (strchr(name, '/') || access(text_of(folder), F_OK) == 0 || access(text_of(archive), F_OK) == 0)
        return jv_null();
    if (mkdir(text_of(folder), S_IRWXU) != 0)
        return fail("%s: %m", text_of(folder));
    push(&chart->stand_ins, jv_string(name));
    scoped jv description =
        object_of("apiVersion", jv_string("v2"), "name", jv_string(name), "version", copy_at(dependency, "version"));
    scoped jv file = jv_string_fmt("%s/Chart.yaml", text_of(folder));
    scoped_buffer text = {0};
    yaml_write(&text, description);
    return write_file(text_of(file), &text);
}

jv chart_open(struct chart *chart, const char *named)
{
    chart->path = *named ? jv_string(named) : data_find("deploy/chart");
    if (failed(chart->path))
        return fail("rigger's chart is not installed with this program; name it with --chart");
    scoped jv file = jv_string_fmt("%s/Chart.yaml", text_of(chart->path));
    scoped jv documents = yaml_read(text_of(file), YAML_PLAIN);
    jv description = peek(peek_item(documents, 0), "value");
    if (!same_text(text_at(description, "name"), "rigger"))
        return jv_null();

    scoped_buffer copy = {0};
    buffer_printf(&copy, "%s/rigger-chart-XXXXXX", temporary_folder());
    if (!mkdtemp(copy.bytes))
        return fail("%s: %m", copy.bytes);
    scoped jv original = value_take(&chart->path);
    chart->path = jv_string(copy.bytes);
    chart->own = true;
    jv error = copy_folder(text_of(original), copy.bytes);
    each_item (dependency, peek(description, "dependencies")) {
        if (!failed(error))
            error = stand_in_for(chart, dependency);
    }
    return error;
}

void chart_close(struct chart *chart)
{
    if (chart->own)
        remove_folder(text_of(chart->path));
    jv_free(chart->path);
    jv_free(chart->stand_ins);
    *chart = (struct chart){0};
}
