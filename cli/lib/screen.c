#include "cli/lib/screen.h"

#include "common/format/json.h"
#include "common/format/redact.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/rules/rule.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool redrawing, markdown_offered;
static jv passwords;

void screen_learn_passwords(jv object)
{
    redact_learn(&passwords, object);
}

void screen_offer_markdown(void)
{
    markdown_offered = true;
}

static bool wants_markdown(void)
{
    return markdown_offered && same_text(option_text("output"), "markdown");
}

void screen_check_options(void)
{
    const char *format = option_text("output");
    if (*format && !same_text(format, "text") && !screen_wants_json() && !wants_markdown())
        die(EXIT_USAGE, "-o takes %s, not %s", markdown_offered ? "text, json or markdown" : "text or json", format);
}

bool screen_wants_json(void)
{
    return same_text(option_text("output"), "json");
}

void screen_redraw(void)
{
    redrawing = true;
}

static bool on_terminal(void)
{
    return isatty(STDOUT_FILENO) && !same_text(getenv("TERM"), "dumb");
}

int screen_width(void)
{
    const char *variable = getenv("COLUMNS");
    long columns = variable ? strtol(variable, NULL, 10) : 0;
    struct winsize size = {0};
    if (columns > 0 && columns < 10000)
        return (int)columns;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 120;
}

static const char *code_of(const char *style)
{
    static const char *const CODES[][2] = {
        {"bold", "1"}, {"faint", "2"}, {"red", "31"}, {"green", "32"}, {"yellow", "33"}};
    const char *refusal = getenv("NO_COLOR");
    for (size_t i = 0; i < sizeof CODES / sizeof CODES[0]; i++) {
        if (same_text(CODES[i][0], style) && !(refusal && *refusal) && on_terminal())
            return CODES[i][1];
    }
    return NULL;
}

static void add_piece(struct buffer *out, jv piece)
{
    const char *code = code_of(text_at(piece, "style"));
    if (code)
        buffer_printf(out, "\033[%sm", code);
    add_printable(out, is_string(piece) ? text_of(piece) : text_at(piece, "text"));
    if (code)
        buffer_add_text(out, "\033[0m");
}

static void print(const struct buffer *out)
{
    if ((out->length > 0 && fwrite(out->bytes, out->length, 1, stdout) != 1) || fflush(stdout) != 0)
        die(EXIT_REFUSED, "cannot write to stdout");
}

void screen_lines(jv lines)
{
    scoped_buffer out = {0};
    if (redrawing)
        buffer_add_text(&out, on_terminal() ? "\033[H\033[2J" : "\n");
    each_item (line, lines) {
        if (!is_array(line))
            add_piece(&out, line);
        each_item (piece, line)
            add_piece(&out, piece);
        buffer_add_text(&out, "\n");
    }
    print(&out);
}

jv screen_show(const char *module, const char *entries, jv whole_answer)
{
    /* This comes first, since the text shortens values and half of a URL no longer shows where its password is. */
    scoped jv answer = redact_value(whole_answer, REDACT_FOR_READING, passwords);
    if (screen_wants_json()) {
        scoped_buffer out = {0};
        scoped jv text = json_text(answer);
        add_printable(&out, text_of(text)); /* The codes that JSON leaves unescaped get JSON escapes here. */
        buffer_add_text(&out, "\n");
        print(&out);
        return jv_null();
    }
    scoped jv lines = rule_call_all(module, entries, wants_markdown() ? "markdown" : "text", answer);
    if (failed(lines))
        return value_take(&lines);
    screen_lines(lines);
    return jv_null();
}
