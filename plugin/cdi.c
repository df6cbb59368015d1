#include "plugin/cdi.h"

#include "plugin/disk.h"
#include "plugin/json-write.h"
#include "plugin/log.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yaml.h>

enum { SPEC_MAX_DEPTH = 32 };

static void add_path(struct buffer *spec, const char *key, const char *path, const char *rest)
{
    scoped_buffer quoted = {0};
    json_add_string(&quoted, path);
    buffer_printf(spec, "        - {%s: %s, hostPath: %s, %s}\n", key, quoted.bytes, quoted.bytes, rest);
}

static void make_spec(struct buffer *spec, const struct card *card)
{
    buffer_printf(spec, "cdiVersion: 0.5.0\nkind: " CDI_KIND "\ndevices:\n  - name: %s\n", card->name);
    buffer_add_text(spec, "    containerEdits:\n      deviceNodes:\n");
    for (size_t i = 0; i < card->nodes.count; i++)
        add_path(spec, "path", card->nodes.items[i], "permissions: rw");
    if (card->mounts.count)
        buffer_add_text(spec, "      mounts:\n");
    for (size_t i = 0; i < card->mounts.count; i++)
        add_path(spec, "containerPath", card->mounts.items[i], "type: none, options: [bind, ro]");
}

/* Whether a spec, in YAML or JSON, has our `kind` at its top, and the card's `name` two levels below. */
static bool defines(const struct buffer *spec, const struct card *card)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)spec->bytes, spec->length);
    bool has_kind = false, has_name = false, after_kind = false, after_name = false, ended = false;
    yaml_event_t event;
    for (int depth = 0; !ended && depth < SPEC_MAX_DEPTH && yaml_parser_parse(&parser, &event);) {
        const char *text = event.type == YAML_SCALAR_EVENT ? (const char *)event.data.scalar.value : "";
        depth += event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
        depth -= event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT;
        has_kind |= after_kind && !strcmp(text, CDI_KIND);
        has_name |= after_name && !strcmp(text, card->name);
        after_kind = depth == 1 && !strcmp(text, "kind");
        after_name = depth == 3 && !strcmp(text, "name");
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ended && has_kind && has_name;
}

static bool is_own_file(const char *file)
{
    const char *number = has_prefix(file, CDI_FILE_PREFIX "card") ? file + strlen(CDI_FILE_PREFIX "card") : "";
    size_t digits = strspn(number, "0123456789");
    return digits && !strcmp(number + digits, ".yaml");
}

static int count_other_definitions(const struct card *card)
{
    int count = 0;
    scoped_texts files = {0};
    disk_list(&files, AT_FDCWD, settings.cdi_folder);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        scoped_buffer path = {0};
        scoped_buffer spec = {0};
        if (is_own_file(file) || !(has_suffix(file, ".yaml") || has_suffix(file, ".json")))
            continue;
        buffer_printf(&path, "%s/%s", settings.cdi_folder, file);
        count += disk_read(&spec, AT_FDCWD, path.bytes, CDI_SPEC_MAX_BYTES) && strstr(spec.bytes, card->name) &&
                 defines(&spec, card);
    }
    return count;
}

/* A runtime reads only files that end in .yaml or .json, so it never sees half a spec. */
static bool replace_file(const char *path, const struct buffer *content)
{
    scoped_buffer draft = {0};
    buffer_printf(&draft, "%s.tmp", path);
    mkdir(settings.cdi_folder, 0755);
    unlink(draft.bytes);
    int fd = open(draft.bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd < 0)
        return false;
    errno = ENOSPC; /* A short write sets none. */
    bool written = write(fd, content->bytes, content->length) == (ssize_t)content->length && fchmod(fd, 0644) == 0;
    if (close(fd) == 0 && written && rename(draft.bytes, path) == 0)
        return true;
    int cause = errno;
    unlink(draft.bytes);
    errno = cause;
    return false;
}

bool cdi_provide(const struct card *card)
{
    scoped_buffer path = {0};
    scoped_buffer wanted = {0};
    scoped_buffer present = {0};
    buffer_printf(&path, "%s/" CDI_FILE_PREFIX "%s.yaml", settings.cdi_folder, card->name);
    bool has_own = disk_read(&present, AT_FDCWD, path.bytes, CDI_SPEC_MAX_BYTES);
    int others = count_other_definitions(card);
    if (others + has_own > 1)
        note("%s goes without its CDI name, which several files in %s define", card->name, settings.cdi_folder);
    if (others)
        return others + has_own == 1;
    make_spec(&wanted, card);
    if (has_own && present.length == wanted.length && !strcmp(present.bytes, wanted.bytes))
        return true;
    if (replace_file(path.bytes, &wanted))
        return true;
    note("%s goes without its CDI name: %s: %s", card->name, path.bytes, strerror(errno));
    return false;
}
