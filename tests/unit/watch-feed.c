/* What the events of a watch do to a feed, alone and beside one that overlaps it. */
#include "tests/unit/check.h"
#include "watcher/feed.h"

#include <stdlib.h>
#include <string.h>

static jv stored; /* key to resource version */

static void *read_version(const struct feed *feed, const char *key, const struct scanned *object)
{
    (void)feed, (void)key;
    scoped jv version = json_string(object->version);
    return copy_text(text_of(version));
}

static void store(const struct feed *feed, const char *key, void *item)
{
    (void)feed;
    put(&stored, jv_string(item), key);
    free(item);
}

static void forget(const struct feed *feed, const char *key)
{
    (void)feed;
    drop(&stored, key);
}

static struct feed *open_feed(void)
{
    static const struct sink sink = {.read = read_version, .store = store, .forget = forget, .discard = free};
    scoped jv description = object_of("kind", jv_string("Thing"));
    return feed_open(&(struct feed){.kind = kind_get(description), .sink = &sink, .scope = jv_null()});
}

static bool take(struct feed *feed, const char *line)
{
    return feed_take_event(feed, (struct span){line, strlen(line)});
}

static void happen(struct feed *feed, const char *type, int version)
{
    scoped jv line = jv_string_fmt(
        "{\"object\":{\"metadata\":{\"name\":\"a\",\"namespace\":\"n\",\"resourceVersion\":\"%d\"}},\"type\":\"%s\"}",
        version, type);
    take(feed, text_of(line));
}

static bool holds(const char *version)
{
    return same_text(text_at(stored, "n/a"), version);
}

static void check_alone(struct feed *feed)
{
    happen(feed, "ADDED", 9);
    happen(feed, "MODIFIED", 10);
    check(holds("10") && same_text(text_of(feed->version), "10"), "an event is stored, and the watch resumes from it");
    happen(feed, "BOOKMARK", 12);
    check(holds("10") && same_text(text_of(feed->version), "12"), "a bookmark moves only the place to resume from");
    bool goes_on =
        take(feed, "{\"type\":\"ERROR\",\"object\":{\"metadata\":{\"resourceVersion\":\"1\"},\"code\":410}}");
    check(!goes_on && same_text(text_of(feed->version), "12") && number_at(feed->stream_error, "code") == 410,
          "an ERROR ends the watch, and no version is taken from it");
    check(!take(feed, "{\"type\":\"DELETED\",\"object\":{\"metadata\":{\"name\":\"a\"") && holds("10"),
          "a malformed event ends the watch and changes nothing");
    happen(feed, "DELETED", 8);
    check(holds("10"), "an event that is replayed does not undo a newer list");
}

static void check_overlap(struct feed *feed)
{
    struct feed *other = open_feed();
    happen(other, "ADDED", 9);
    check(holds("10"), "a feed that lags does not bring an old version back");
    happen(feed, "DELETED", 13);
    check(holds("10"), "an object stays while another feed holds it");
    feed_close(other);
    check(holds(""), "it goes with the last feed that held it");
}

int main(void)
{
    stored = jv_object();
    struct feed *feed = open_feed();
    check_alone(feed);
    check_overlap(feed);
    feed_close(feed);
    return checks_end();
}
