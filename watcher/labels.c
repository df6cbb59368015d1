#include "watcher/labels.h"
#include "common/format/variant.h"
#include "watcher/family.h"
#include <stdlib.h>
#include <string.h>

enum { PREFIXES_MOST = 32 };

static struct {
    bool loaded;
    jv of_class, own, workloads;
    jv prefixes; /* each [mark, [pattern]] */
} from_kinds_files;

static struct map ids; /* text to a uint32_t */
static struct label *labels;
static uint32_t count, room;
static struct buffer vacant;  /* ids to use again */
static struct map asked_keys; /* to an int, the number of times that resources ask for the key */
static bool any_flipped;

static void load_names(void)
{
    from_kinds_files.loaded = true;
    from_kinds_files.of_class = families_gather("nodes.labels");
    push(&from_kinds_files.of_class, jv_string(VARIANT_PREFIX "*"));
    from_kinds_files.own = families_gather("nodes.own.labels");
    from_kinds_files.workloads = families_gather("pods.workloadsOf");
    from_kinds_files.prefixes = jv_array();
    scoped jv maps = families_gather("nodes.anyLabel");
    each_item (marks, maps) {
        each_field (mark, prefix, marks)
            push(&from_kinds_files.prefixes, JV_ARRAY(jv_copy(mark), JV_ARRAY(jv_string_fmt("%s*", text_of(prefix)))));
    }
}

static struct label describe(struct span key, struct span value)
{
    if (!from_kinds_files.loaded)
        load_names();
    struct label label = {.own = patterns_match(from_kinds_files.own, key)};
    scoped jv key_text = jv_string_sized(key.at, (int)key.length);
    label.asked = map_find(&asked_keys, text_of(key_text)) != NULL;
    label.of_class = !label.own && patterns_match(from_kinds_files.of_class, key);
    for (int i = 0; i < size_of(from_kinds_files.prefixes) && i < PREFIXES_MOST; i++)
        label.prefixes |= (uint32_t)patterns_match(peek_item(peek_item(from_kinds_files.prefixes, i), 1), key) << i;
    each_item (states, from_kinds_files.workloads) {
        each_field (name, values, states)
            label.workloads |= span_is(key, text_of(name)) && patterns_match(values, scan_unquote(value));
    }
    return label;
}

static uint32_t free_id(void)
{
    uint32_t id = count;
    if (vacant.length) {
        vacant.length -= sizeof id;
        memcpy(&id, vacant.bytes + vacant.length, sizeof id);
    } else if (count++ == room) {
        room = room ? 2 * room : 256;
        labels = reallocate(labels, room * sizeof *labels);
    }
    return id;
}

uint32_t label_intern(struct span key, struct span value)
{
    static struct buffer text;
    text.length = 0;
    buffer_add_text(&text, "\"");
    buffer_add(&text, key.at, key.length);
    buffer_add_text(&text, "\":");
    buffer_add(&text, value.at, value.length);
    struct entry *entry = map_add(&ids, text.bytes);
    if (!entry->value) {
        uint32_t *id = entry->value = allocate(sizeof *id);
        *id = free_id();
        labels[*id] = describe(key, value);
        labels[*id].text = entry->key;
    }
    uint32_t id = *(uint32_t *)entry->value;
    labels[id].uses++;
    return id;
}

void label_release(uint32_t id)
{
    if (--labels[id].uses)
        return;
    free(map_remove(&ids, labels[id].text));
    buffer_add(&vacant, &id, sizeof id);
}

const struct label *label_at(uint32_t id)
{
    return &labels[id];
}

void labels_add_marks(jv *marks, uint32_t prefixes)
{
    for (int i = 0; i < PREFIXES_MOST; i++) {
        if (prefixes >> i & 1)
            put(marks, jv_true(), text_of(peek_item(peek_item(from_kinds_files.prefixes, i), 0)));
    }
}

void label_count_selector(jv key, jv value, int step)
{
    if (!is_string(value))
        return;
    scoped jv key_text = json_text(key);
    scoped jv value_text = json_text(value);
    uint32_t id = label_intern(scan_unquote(span_of_string(key_text)), span_of_string(value_text));
    struct label *label = &labels[id];
    bool was_named = label->selectors > 0;
    label->selectors += step;
    if (was_named != (label->selectors > 0) && !label->of_class)
        label->flipped = any_flipped = true;
    if (step < 0) {
        /* This releases the use that was just taken, and the next line the one from when the selector was counted. */
        label_release(id);
        label_release(id);
    }
}

void label_count_key(const char *key, int step)
{
    struct entry *entry = map_add(&asked_keys, key);
    bool was_asked = entry->value != NULL;
    if (!was_asked)
        entry->value = allocate(sizeof(int));
    bool asked = (*(int *)entry->value += step) > 0;
    if (!asked)
        free(map_remove(&asked_keys, key));
    if (asked == was_asked)
        return;
    scoped jv start = jv_string_fmt("\"%s\":", key);
    each_entry (it, &ids) {
        struct label *label = &labels[*(uint32_t *)it->value];
        if (starts_with(it->key, text_of(start))) {
            label->asked = asked;
            label->flipped = any_flipped = true;
        }
    }
}

bool labels_flipped(void)
{
    return any_flipped;
}

void labels_forget_flips(void)
{
    for (uint32_t id = 0; id < count; id++)
        labels[id].flipped = false;
    any_flipped = false;
}
