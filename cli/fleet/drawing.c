#include "cli/fleet/drawing.h"

#include "cli/fleet/map.h"
#include "cli/lib/inventory.h"
#include "cli/lib/tally.h"

#include <math.h>

/* A space follows each block of cells, so that the eye can count them. */
enum { BLOCK = 10, BLOCKS_MOST = 20, NAME_MOST = 32, GAP = 3 };

struct look {
    const char *state, *mark, *style, *meaning;
    bool troubled;
};

/* Use is drawn with punctuation and all else with capitals, which stand out from it. */
static const struct look LOOKS[] = {
    {"idle", ".", "faint", "idle", false},
    {"partly-used", "-", "green", "partly used", false},
    {"full", "=", "green", "full", false},
    {"use-unknown", "~", "faint", "use not known", false},
    {"offers-none", "0", "yellow", "offers no GPU", false},
    {"upgrade", "U", "yellow", "being upgraded", false},
    {"cordoned", "C", "yellow", "cordoned", false},
    {"repair", "R", "red", "being repaired", true},
    {"fault", "X", "red", "GPU fault", true},
    {"problem", "P", "red", "other problem", true},
    {"not-ready", "N", "red", "not ready", true},
    {0},
};

struct layout {
    jv letters; /* It has a letter for each driver's version, or is null if cells show states. */
    int name_width, per_line, cell_width;
    bool grouped;
};

static const struct look *look_of(jv node)
{
    const struct look *look = LOOKS;
    while (look[1].state && !same_text(look->state, text_at(node, "state")))
        look++;
    return look;
}

static jv piece(const char *style, const char *text)
{
    return object_of("style", jv_string(style), "text", jv_string(text));
}

static jv spaces(int count)
{
    return jv_string_fmt("%*s", count > 0 ? count : 0, "");
}

static jv cell_of(const struct layout *layout, jv node)
{
    static const char *const STYLES[] = {"faint", "green", "yellow"};
    const struct look *look = look_of(node);
    if (is_null(layout->letters))
        return piece(look->style, look->mark);
    char letter = *text_at(layout->letters, text_at(node, "driver"));
    if (!letter)
        return look->troubled ? piece("red", "!") : piece("faint", "?");
    char mark[] = {(char)(look->troubled ? letter - 'a' + 'A' : letter), '\0'};
    return piece(look->troubled ? "red" : STYLES[(letter - 'a') % 3], mark);
}

static int width_of_cells(int count)
{
    return count + (count - 1) / BLOCK;
}

static jv name_of(jv group)
{
    const char *value = is_null(peek(group, "value")) ? "(none)" : text_at(group, "value");
    size_t length = strlen(value);
    /* Long values tend to differ at their end. */
    return length > NAME_MOST ? jv_string_fmt("...%s", value + length - NAME_MOST + 3) : jv_string(value);
}

/* Adds a group's lines. Each is {pieces, width}, where the width is that of its cells. */
static void add_group(jv *rows, const struct layout *layout, jv group)
{
    jv nodes = peek(group, "nodes");
    scoped jv name = name_of(group);
    for (int first = 0; first < size_of(nodes); first += layout->per_line) {
        int count = (int)fmin(layout->per_line, size_of(nodes) - first);
        jv pieces = jv_array();
        if (layout->grouped)
            push(&pieces, jv_string_fmt("%-*s ", layout->name_width, first ? "" : text_of(name)));
        for (int i = 0; i < count; i++) {
            if (i > 0 && i % BLOCK == 0)
                push(&pieces, spaces(1));
            push(&pieces, cell_of(layout, peek_item(nodes, first + i)));
        }
        push(rows, object_of("pieces", pieces, "width", jv_number(width_of_cells(count))));
    }
}

/* Groups that take one line each are set in as many columns as fit, and are read downwards. */
static void add_cells(jv *lines, struct layout *layout, jv groups, int width)
{
    int largest = 0;
    each_item (group, groups) {
        scoped jv name = name_of(group);
        largest = (int)fmax(largest, size_of(peek(group, "nodes")));
        layout->name_width = (int)fmax(layout->name_width, size_of(name));
    }
    int indent = layout->grouped ? layout->name_width + 1 : 0;
    int blocks = (width - indent + 1) / (BLOCK + 1);
    layout->per_line = BLOCK * (int)fmax(1, fmin(BLOCKS_MOST, blocks));
    layout->cell_width = width_of_cells(largest);
    scoped jv rows = jv_array();
    each_item (group, groups)
        add_group(&rows, layout, group);
    int fitting = (width + GAP) / (indent + layout->cell_width + GAP);
    int columns = size_of(rows) > size_of(groups) || size_of(rows) <= BLOCK ? 1 : (int)fmax(1, fitting);
    int height = (size_of(rows) + columns - 1) / columns;
    for (int top = 0; top < height; top++) {
        jv line = jv_array();
        for (int at = top; at < size_of(rows); at += height) {
            line = jv_array_concat(line, copy_at(peek_item(rows, at), "pieces"));
            if (at + height < size_of(rows))
                push(&line, spaces(layout->cell_width + GAP - (int)number_at(peek_item(rows, at), "width")));
        }
        push(lines, line);
    }
}

struct legend {
    jv lines, line;
    int used, width;
};

/* Consumes the mark and the text. */
static void explain(struct legend *legend, jv mark, jv text)
{
    int needed = size_of(peek(mark, "text")) + 1 + size_of(text);
    if (legend->used > 0 && legend->used + GAP + needed > legend->width) {
        push(&legend->lines, value_take(&legend->line));
        legend->used = 0;
    }
    push(&legend->line, spaces(legend->used ? GAP : 0));
    legend->used += needed + (legend->used ? GAP : 0);
    push(&legend->line, mark);
    push(&legend->line, spaces(1));
    push(&legend->line, text);
}

static void explain_states(struct legend *legend, jv counts)
{
    for (const struct look *look = LOOKS; look->state; look++) {
        if (number_at(counts, look->state) > 0)
            explain(legend, piece(look->style, look->mark),
                    jv_string_fmt("%s (%.0f)", look->meaning, number_at(counts, look->state)));
    }
}

static void explain_drivers(struct legend *legend, const struct layout *layout, jv counts)
{
    scoped jv versions = keys_in_natural_order(counts);
    each_item (version, versions) {
        scoped jv sample = object_of("driver", jv_copy(version), "state", jv_string("idle"));
        explain(legend, cell_of(layout, sample),
                jv_string_fmt("%s (%.0f)", size_of(version) ? text_of(version) : "no known driver",
                              number_of(peek_field(counts, version))));
    }
    explain(legend, piece("red", "A B !"), jv_string("the same, with a fault or problem"));
}

/* Returns how many nodes have each value of the field. */
static jv counts_by(jv groups, const char *field)
{
    jv counts = jv_object();
    each_item (group, groups) {
        each_item (node, peek(group, "nodes"))
            add_to(&counts, text_at(node, field), 1);
    }
    return counts;
}

/* The oldest version is a. If there are more versions than letters, the newest share z. */
static jv letters_for(jv counts)
{
    scoped jv versions = keys_in_natural_order(counts);
    jv letters = jv_object();
    each_item (version, versions) {
        if (size_of(version) > 0)
            put(&letters, jv_string_fmt("%c", 'a' + (int)fmin(size_of(letters), 'z' - 'a')), text_of(version));
    }
    return letters;
}

jv drawing_of(jv map, bool drivers, int width)
{
    jv groups = peek(map, "groups");
    if (size_of(groups) == 0)
        return JV_ARRAY(jv_string("No node offers a GPU."));
    scoped jv counts = counts_by(groups, drivers ? "driver" : "state");
    scoped jv letters = drivers ? letters_for(counts) : jv_null();
    struct layout layout = {.letters = letters, .grouped = is_string(peek(map, "groupBy"))};
    jv lines = jv_array();
    if (layout.grouped)
        push(&lines, JV_ARRAY(piece("faint", text_at(map, "groupBy"))));
    add_cells(&lines, &layout, groups, width);
    push(&lines, jv_string(""));
    struct legend legend = {.lines = lines, .line = jv_null(), .width = width};
    if (drivers)
        explain_drivers(&legend, &layout, counts);
    else
        explain_states(&legend, counts);
    push(&legend.lines, legend.line);
    return legend.lines;
}
