/* libFuzzer target: the small parsers that `rigger why` links. The first byte picks one, and the rest is its text. Each
 * function below says what must hold. Nothing is opened, and no address is dialled. */
#include "cli/lib/saved-fleet.h"
#include "cli/why/device-selector.h"
#include "common/api/proxy.h"
#include "common/format/base64.h"
#include "common/format/json.h"
#include "common/format/overlay-select.h"
#include "common/format/quantity.h"
#include "common/format/selector.h"
#include "common/program/options.h"
#include "common/stage/deployer.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <regex.h>

#define PROXY "http://proxy.example"

/* What is read as a quantity is one by Kubernetes' grammar. */
static void check_quantity(jv text)
{
    static regex_t grammar;
    if (!grammar.re_nsub)
        require(!regcomp(&grammar, "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+|[numkMGTPE]|[KMGTPE]i)?$",
                         REG_EXTENDED));
    jv value = quantity_value(text);
    require(is_null(value) || (isfinite(number_of(value)) && !regexec(&grammar, text_of(text), 0, NULL, 0)));
}

/* A duration is finite, and another part adds to it. */
static void check_duration(jv text)
{
    scoped jv seconds = flag_value(FLAG_DURATION, text_of(text));
    if (failed(seconds) || same_text(text_of(text), "0"))
        return;
    scoped jv longer_text = jv_string_fmt("%s1m", text_of(text));
    scoped jv longer = flag_value(FLAG_DURATION, text_of(longer_text));
    require(isfinite(number_of(seconds)) && number_of(seconds) >= 0);
    require(!failed(longer) && number_of(longer) == number_of(seconds) + 60);
}

static bool goes_direct(const char *no_proxy, const char *host)
{
    setenv("NO_PROXY", no_proxy, 1);
    const char *proxy = proxy_from_environment("https", host, "6443");
    require(!*proxy || same_text(proxy, PROXY));
    return !*proxy;
}

/* The text is a host, a space and NO_PROXY. A list covers the host just if one of its entries does. */
static void check_no_proxy(jv text)
{
    size_t length = strcspn(text_of(text), " ");
    const char *list = text_of(text) + length;
    scoped jv host = jv_string_sized(text_of(text), (int)length);
    scoped jv entries = jv_string_split(jv_string(list), jv_string(","));
    bool any = goes_direct("", text_of(host));
    each_item (entry, entries)
        any |= goes_direct(text_of(entry), text_of(host));
    require(goes_direct(list, text_of(host)) == any);
    require(goes_direct("*", text_of(host)));
}

/* libcurl quotes a URL that it cannot use, so the login must not be in it. */
static void check_proxy(jv text)
{
    scoped jv address = jv_string_fmt("http://user:%s@proxy.example", text_of(text));
    scoped jv settings = proxy_settings(text_of(address));
    require(same_text(text_at(settings, "url"), PROXY));
    jv_free(proxy_settings(text_of(text)));
}

static void check_base64(jv text)
{
    scoped jv encoded = base64_encode(text_of(text), (size_t)size_of(text));
    scoped jv decoded = base64_decode(text_of(encoded));
    require(same(decoded, text));
    jv_free(base64_decode(text_of(text)));
}

/* An overlay selects nodes only by labels that a node can have. */
static void check_overlay_select(jv text)
{
    scoped jv data = object_of("select", jv_copy(text));
    scoped jv select = overlay_select(data);
    scoped jv nodes = overlay_nodes(select);
    each_field (key, value, nodes) {
        scoped jv checked = label_check(text_of(key), text_of(value));
        require(is_string(value) && !failed(checked) && !starts_with(text_of(key), "rigger/"));
    }
}

/* Argo CD's option is found behind any others. */
static void check_sync_options(jv text)
{
    scoped jv object = jv_null();
    put(&object, jv_string_fmt("%s,Prune=false", text_of(text)), "metadata", "annotations", ARGO_OPTIONS);
    require(deployer_argo_option(object, "Prune=false"));
}

/* Any JSON may be read as a snapshot, and the nodes that it gives are the same once they are saved and read again. */
static void check_snapshot(jv text)
{
    scoped jv document = json_value((struct span){text_of(text), (size_t)size_of(text)});
    scoped jv nodes = saved_fleet_nodes(document);
    jv_free(saved_fleet_pods(document));
    /* A null means "absent" in a snapshot, and rigger writes none. */
    if (failed(nodes) || strstr(text_of(text), "null") || strstr(text_of(text), "nan") || strchr(text_of(text), '\\'))
        return;
    scoped jv groups = jv_object();
    each_field (name, node, nodes)
        put(&groups, jv_copy(node), size_of(name) % 2 ? "odd" : "even", text_of(name));
    scoped jv saved = saved_fleet_new();
    saved_fleet_put_nodes(&saved, groups);
    saved_fleet_put_pods(&saved, jv_null());
    scoped jv again = saved_fleet_nodes(saved);
    require(hash_value(again) == hash_value(nodes));
}

static jv a_device(void)
{
    return object_of("driver", jv_string("gpu.example"), "attributes",
                     object_of("type", jv_string("gpu"), "other.example/index", jv_number(1), "odd", jv_string("&&")));
}

/* An expression that gives no term must be reported as unread, or it would pass for one that all devices meet. */
static void check_any_cel(jv text)
{
    scoped jv expressions = JV_ARRAY(jv_copy(text));
    scoped jv selector = device_selector_parse(expressions);
    scoped jv device = a_device();
    require(size_of(peek(selector, "terms")) || size_of(peek(selector, "unread")));
    require(size_of(peek(selector, "terms")) || device_selector_matches(selector, device));
}

/* The functions below write a CEL expression, with a byte of the input for each choice. They return its value for
 * a_device. */
struct writer {
    struct buffer text;
    const char *choices;
};

static unsigned choose(struct writer *writer, unsigned among)
{
    return *writer->choices ? (unsigned char)*writer->choices++ % among : 0;
}

static bool write_expression(struct writer *writer, int depth);

static bool write_operand(struct writer *writer, int depth)
{
    static const struct {
        const char *text;
        bool value;
    } terms[] = {
        {"device.driver == 'gpu.example'", true},
        {"device.driver==\"other\"", false},
        {"device.driver != 'other'", true},
        {"device.driver == 'gpu' + '.example'", true},
        {"device.driver == 'other' == false", true},
        {"device.attributes['gpu.example'].type == 'gpu'", true},
        {"device.attributes['gpu.example'].type == 'g\\x70u'", true},
        {"device.attributes['gpu.example'].type == \"a'||\"", false},
        {"device.attributes['gpu.example'].odd == '&&'", true},
        {"device.attributes['other.example'].index == 1", true},
        {"device.attributes['other.example'].index == 2", false},
        {"device.attributes['other.example'].index == 2 - 1", true},
        {"[1].all(x, false && device.driver == 'other' && true)", false},
        {"true // && device.driver == 'other' &&\n", true},
    };
    enum { TERMS = sizeof terms / sizeof *terms };
    unsigned choice = choose(writer, depth < 8 ? TERMS + 2 : TERMS);
    if (choice < TERMS) {
        buffer_add_text(&writer->text, terms[choice].text);
        return terms[choice].value;
    }
    bool negated = choice > TERMS;
    buffer_add_text(&writer->text, negated ? "!(" : "(");
    bool value = write_expression(writer, depth + 1);
    buffer_add_text(&writer->text, ")");
    return value != negated;
}

static bool write_alternatives(struct writer *writer, int depth)
{
    bool earlier = false, all = write_operand(writer, depth);
    for (unsigned choice; (choice = choose(writer, 4));) {
        bool is_alternative = choice == 1;
        buffer_add_text(&writer->text, is_alternative ? " || " : " && ");
        earlier |= is_alternative && all;
        all = write_operand(writer, depth) && (is_alternative || all);
    }
    return earlier || all;
}

static bool write_expression(struct writer *writer, int depth)
{
    bool condition = write_alternatives(writer, depth);
    if (choose(writer, 8) != 1)
        return condition;
    buffer_add_text(&writer->text, " ? ");
    bool if_so = write_alternatives(writer, depth);
    buffer_add_text(&writer->text, " : ");
    bool if_not = write_alternatives(writer, depth);
    return condition ? if_so : if_not;
}

/* A selector may match more devices than its expression does, but only if it says so, and never fewer. */
static void check_valid_cel(jv choices)
{
    struct writer writer = {.choices = text_of(choices)};
    bool value = write_expression(&writer, 0);
    scoped jv expressions = JV_ARRAY(jv_string(writer.text.bytes));
    scoped jv selector = device_selector_parse(expressions);
    scoped jv device = a_device();
    bool matches = device_selector_matches(selector, device);
    require(matches == value || (matches && size_of(peek(selector, "unread"))));
    buffer_free(&writer.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const checks[])(jv) = {check_quantity, check_duration,       check_no_proxy,     check_proxy,
                                         check_base64,   check_overlay_select, check_sync_options, check_snapshot,
                                         check_any_cel,  check_valid_cel};
    if (!size)
        return -1;
    setenv("HTTPS_PROXY", PROXY, 1);
    unsetenv("no_proxy");
    scoped jv text = jv_string_sized((const char *)data + 1, (int)size - 1);
    checks[(uint8_t)(data[0] - '0') % (sizeof checks / sizeof *checks)](text);
    return 0;
}
