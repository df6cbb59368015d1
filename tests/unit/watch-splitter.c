/* Lists and watches are cut into the same pieces wherever the reads end. */
#include "tests/unit/check.h"
#include "watcher/object-text.h"
#include "watcher/splitter.h"

#include <stdlib.h>
#include <string.h>

#define FIRST "{\"metadata\":{\"name\":\"a\"},\"items\":[{\"x\":\"}]\\\"[{\"}]}"
#define SECOND "{\"path\":\"c:\\\\\",\"list\":[[],{}]}"

static const char LIST[] = "{\"columns\":[{\"no\":\"item\"}],\"items\" : [" FIRST " ,\n" SECOND
                           "],\"metadata\":{\"continue\":\"[\",\"resourceVersion\":\"7\"}}";
static const char LINES[] = FIRST "\n\n" SECOND "\n{\"half\":";

typedef bool split(struct splitter *splitter, const char *bytes, size_t length);

static bool collect(struct span piece, void *pieces)
{
    buffer_printf(pieces, "<%.*s>", (int)piece.length, piece.at);
    return true;
}

/* Whether both objects come out when the text arrives in three reads, which end at `first` and at `second`. */
static bool gives_both(split *how, const char *text, size_t first, size_t second)
{
    scoped_buffer pieces = {0};
    struct splitter splitter = {.take = collect, .data = &pieces};
    bool went = how(&splitter, text, first) && how(&splitter, text + first, second - first) &&
                how(&splitter, text + second, strlen(text) - second);
    scoped jv metadata = split_list_end(&splitter);
    splitter_reset(&splitter);
    return went && same_text(pieces.bytes, "<" FIRST "><" SECOND ">") &&
           (how != split_list || same_text(text_at(metadata, "continue"), "["));
}

static bool always_gives_both(split *how, const char *text)
{
    for (size_t first = 0; first <= strlen(text); first++) {
        for (size_t second = first; second <= strlen(text); second++) {
            if (!gives_both(how, text, first, second))
                return false;
        }
    }
    return true;
}

static bool is_whole(const char *text, size_t length)
{
    scoped_buffer pieces = {0};
    struct splitter splitter = {.take = collect, .data = &pieces};
    scoped jv metadata = split_list(&splitter, text, length) ? split_list_end(&splitter) : jv_invalid();
    splitter_reset(&splitter);
    return !failed(metadata);
}

static bool no_part_is_whole(void)
{
    for (size_t length = 0; length < strlen(LIST); length++) {
        if (is_whole(LIST, length))
            return false;
    }
    return true;
}

static bool refuses_endless(split *how, const char *start)
{
    static char filler[1 << 16];
    memset(filler, 'x', sizeof filler);
    struct splitter splitter = {0};
    size_t taken = 0;
    for (bool going = how(&splitter, start, strlen(start)); going && taken <= 2UL * OBJECT_MAX_BYTES;) {
        going = how(&splitter, filler, sizeof filler);
        taken += sizeof filler;
    }
    bool refused = splitter.fault && taken <= OBJECT_MAX_BYTES + sizeof filler;
    splitter_reset(&splitter);
    return refused;
}

static bool note_length(struct span piece, void *length)
{
    *(size_t *)length = piece.length;
    return true;
}

/* Whether an object of that size comes through whole, in small reads. */
static bool takes(split *how, const char *start, size_t size)
{
    scoped_buffer text = {0};
    size_t taken = 0;
    struct splitter splitter = {.take = note_length, .data = &taken};
    buffer_printf(&text, "%s{%*s}\n", start, (int)size - 2, "");
    for (size_t at = 0, step = 1000; at < text.length && !splitter.fault; at += step)
        how(&splitter, text.bytes + at, text.length - at < step ? text.length - at : step);
    splitter_reset(&splitter);
    return taken == size;
}

int main(void)
{
    static const char empty[] = "{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":null}";
    static const char object[] = "{\"metadata\":{\"resourceVersion\":\"1\"}}";
    check(always_gives_both(split_list, LIST), "a list gives its items and its metadata");
    check(always_gives_both(split_lines, LINES), "a watch gives its whole lines");
    check(no_part_is_whole(), "a list that is cut short is not whole");
    check(is_whole(empty, strlen(empty)), "null items are an empty list");
    check(!is_whole(object, strlen(object)) && !is_whole("<html>", 6), "what is no list is not an empty one");
    check(refuses_endless(split_list, "{\"items\":[{\""), "an endless item is refused at the limit");
    check(refuses_endless(split_lines, "{"), "an endless line is refused at the limit");
    check(takes(split_lines, "", 16 << 20) && !takes(split_lines, "", (16 << 20) + 1), "an event may have 16 MiB");
    check(takes(split_list, "{\"items\":[", 16 << 20) && !takes(split_list, "{\"items\":[", (16 << 20) + 1),
          "and so may an item");
    return checks_end();
}
