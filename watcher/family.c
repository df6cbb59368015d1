#include "watcher/family.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/kinds-file.h"
#include "family/options.h"
#include "watcher/companions.h"
#include "watcher/scope.h"
#include "watcher/source.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct family *all_families;
struct watch_spec *all_watch_specs;

static const char *const sections[] = {
    [FOR_RESOURCES] = "resources", [FOR_OWNED] = "owned", [FOR_OBSERVED] = "observed"};

static jv scope_of(const struct family *family, jv entry)
{
    scoped jv scope = jv_object();
    const char *namespace_name = text_at(is_string(peek(entry, "namespace")) ? entry : family->row, "namespace");
    if (true_at(entry, "namespaced") && !same_text(namespace_name, "*"))
        put(&scope, jv_string(namespace_name), "namespace");
    each_field (key, value, entry) {
        if (same_text(text_of(key), "labelSelector") || same_text(text_of(key), "fieldSelector"))
            put(&scope, jv_copy(value), text_of(key));
    }
    const char *name = text_at(entry, "name");
    return *name ? scope_with_field(scope, "metadata.name", name) : value_take(&scope);
}

/* Consumes the entry. */
static struct watch_spec *add_watch_spec(struct family *family, enum purpose purpose, jv entry)
{
    struct watch_spec **link = &all_watch_specs;
    while (*link)
        link = &(*link)->next;
    *link = allocate(sizeof **link);
    **link = (struct watch_spec){.family = family,
                                 .purpose = purpose,
                                 .kind = kind_get(entry),
                                 .entry = entry,
                                 .scope = scope_of(family, entry)};
    each_field (key, value, entry) {
        if (is_string(peek(value, "$jq")) && !has_text(family->expressions, text_at(value, "$jq")))
            push(&family->expressions, copy_at(value, "$jq"));
    }
    return *link;
}

static jv built_in(const char *api_version, const char *kind, const char *resource, bool namespaced)
{
    return object_of("apiVersion", jv_string(api_version), "kind", jv_string(kind), "resource", jv_string(resource),
                     "namespaced", jv_bool(namespaced));
}

static void add_built_in_watch_specs(struct family *family)
{
    if (family_is_companion(family)) {
        add_watch_spec(family, FOR_WORKLOADS, built_in("v1", "Pod", "pods", false));
        return;
    }
    bool has_pods = !is_null(peek(family->file, "pods"));
    each_item (entry, peek(family->file, "owned"))
        has_pods |= same_text(text_at(entry, "kind"), "DaemonSet");
    bool has_nodes = has_pods || !is_null(peek(family->file, "nodes"));
    each_item (entry, peek(family->file, "resources"))
        has_nodes |= !is_null(peek(entry, "selector"));

    jv namespace_name = built_in("v1", "Namespace", "namespaces", false);
    put(&namespace_name, copy_at(family->row, "namespace"), "name");
    add_watch_spec(family, FOR_OBSERVED, namespace_name);
    if (has_nodes)
        add_watch_spec(family, FOR_NODES, built_in("v1", "Node", "nodes", false));
    if (has_pods) {
        add_watch_spec(family, FOR_PODS, built_in("v1", "Pod", "pods", true));
        add_watch_spec(family, FOR_REVISIONS, built_in("apps/v1", "ControllerRevision", "controllerrevisions", true));
    }
    if (has_pods && option_on("workloads"))
        add_watch_spec(family, FOR_WORKLOADS, built_in("v1", "Pod", "pods", false));
}

/* The kinds file's `elsewhere` is a label selector. Owned objects and pods that match it are watched in all other
 * namespaces too. An entry with a namespace or label selector of its own is left as it is. */
static void add_watch_specs_elsewhere(struct family *family)
{
    const char *selector = text_at(family->file, "elsewhere");
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        bool local =
            watch->family == family && is_null(peek(watch->entry, "namespace")) && *text_at(watch->scope, "namespace");
        if (!*selector || !local || *text_at(watch->scope, "labelSelector") ||
            (watch->purpose != FOR_OWNED && watch->purpose != FOR_PODS))
            continue;
        jv entry = jv_copy(watch->entry);
        put(&entry, jv_string("*"), "namespace");
        put(&entry, jv_string(selector), "labelSelector");
        put(&entry, jv_string_fmt("metadata.namespace!=%s", text_at(watch->scope, "namespace")), "fieldSelector");
        add_watch_spec(family, watch->purpose, entry);
    }
}

static const char *namespace_of(jv file, jv options)
{
    jv sources = peek(file, "namespace");
    if (*option_text("namespace"))
        return option_text("namespace");
    each_item (variable, peek(sources, "env")) {
        const char *value = getenv(text_of(variable));
        if (value && *value)
            return value;
    }
    if (*text_at(options, text_at(sources, "option")))
        return text_at(options, text_at(sources, "option"));
    if (*text_at(sources, "default"))
        return text_at(sources, "default");
    return source.cluster && *api_namespace() ? api_namespace() : "default";
}

static jv environment_of(jv file)
{
    jv variables = jv_object();
    for (char **variable = environ; *variable; variable++) {
        size_t length = strcspn(*variable, "=");
        scoped jv name = jv_string_sized(*variable, (int)length);
        each_item (pattern, peek(file, "env")) {
            if ((*variable)[length] && fnmatch(text_of(pattern), text_of(name), 0) == 0)
                put(&variables, jv_string(*variable + length + 1), text_of(name));
        }
    }
    return variables;
}

static jv row_of(const char *name, jv file)
{
    static const char *const copied[] = {"data", "stickyLabels", "predecessors"};
    scoped jv options = family_option_values(file);
    jv row = object_of("name", jv_string(name), "namespace", jv_string(namespace_of(file, options)), "env",
                       environment_of(file), "options", jv_copy(options));
    for (size_t i = 0; i < sizeof copied / sizeof *copied; i++) {
        if (!is_null(peek(file, copied[i])))
            put(&row, copy_at(file, copied[i]), copied[i]);
    }
    if (!source.cluster)
        put(&row, jv_true(), "offline");
    else if (option_on("leader-elect") && !source.files && *text_at(file, "lease"))
        put(&row, copy_at(file, "lease"), "lease");
    return row;
}

static jv load_family(const char *name, struct family **link)
{
    scoped jv file = kinds_file_read(name);
    if (failed(file))
        return value_take(&file);
    struct family *family = *link = allocate(sizeof *family);
    *family = (struct family){
        .name = copy_text(name), .file = jv_copy(file), .row = row_of(name, file), .expressions = jv_array()};
    for (enum purpose purpose = FOR_RESOURCES; purpose <= FOR_OBSERVED; purpose++) {
        each_item (entry, peek(file, sections[purpose]))
            add_watch_spec(family, purpose, jv_copy(entry));
    }
    add_built_in_watch_specs(family);
    add_watch_specs_elsewhere(family);
    return jv_null();
}

jv families_load(void)
{
    /* Companions come last, so that each pass over the families has seen their hosts. */
    scoped jv names = jv_array();
    each_item (name, option("families")) {
        if (!has_text(family_companions(), text_of(name)))
            push(&names, jv_copy(name));
    }
    each_item (name, family_companions())
        push(&names, jv_copy(name));
    scoped jv loaded = jv_array();
    struct family **link = &all_families;
    each_item (name, names) {
        if (!size_of(name) || has_text(loaded, text_of(name)))
            continue;
        scoped jv result = load_family(text_of(name), link);
        if (failed(result))
            return value_take(&result);
        push(&loaded, jv_copy(name));
        link = &(*link)->next;
    }
    return jv_null();
}

/* All of a family's expressions are one program, as each compilation is slow. Its input is [EXPRESSION, INPUT]. */
static struct rule *compile(const struct family *family)
{
    scoped_buffer program = {0};
    buffer_add_text(&program, "if false then empty\n");
    each_item (expression, family->expressions) {
        buffer_add_text(&program, "elif .[0] == ");
        json_write(&program, expression);
        buffer_printf(&program, " then .[1] | (%s\n)\n", text_of(expression));
    }
    buffer_add_text(&program, "else empty end");
    scoped jv name = jv_string_fmt("watcher/kinds/%s.yaml", family->name);
    return rule_compile(text_of(name), program.bytes, jv_null(), RULE_OURS);
}

jv watch_spec_evaluate(const struct watch_spec *watch, const char *field, jv input)
{
    jv value = peek(watch->entry, field);
    if (!is_string(peek(value, "$jq")))
        return is_null(value) ? jv_array() : JV_ARRAY(jv_copy(value));
    if (!watch->family->rule)
        watch->family->rule = compile(watch->family);
    scoped jv pair = JV_ARRAY(copy_at(value, "$jq"), jv_copy(input));
    return rule_run(watch->family->rule, pair);
}

/* An `onlyIf` may be a map from a list option to a value. It is met if each of these options is unset or contains its
 * value. Unlike an expression, that needs no compiling. */
static bool options_include(jv values, jv options)
{
    each_field (flag, value, values) {
        if (size_of(peek_field(options, flag)) && !has_text(peek_field(options, flag), text_of(value)))
            return false;
    }
    return true;
}

static void evaluate_condition(struct watch_spec *watch)
{
    scoped jv results = watch_spec_evaluate(watch, "onlyIf", watch->family->row);
    jv condition = peek_item(results, 0);
    if (failed(results))
        log_error(results);
    bool is_met =
        is_object(condition) ? options_include(condition, peek(watch->family->row, "options")) : is_true(condition);
    watch->excluded = !is_null(peek(watch->entry, "onlyIf")) && !is_met;
}

void family_choose_kinds(struct family *family)
{
    if (family->conditions_evaluated)
        return;
    family->conditions_evaluated = true;
    scoped jv resources = jv_array();
    scoped jv owned = jv_array();
    scoped jv context = jv_array();
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (watch->family != family)
            continue;
        evaluate_condition(watch);
        if (!watch->excluded && watch->purpose == FOR_RESOURCES)
            push(&resources, jv_string(watch->kind->name));
        if (!watch->excluded && watch->purpose == FOR_OWNED && !has_text(owned, watch->kind->name))
            push(&owned, jv_string(watch->kind->name));
        if (!watch->excluded && true_at(watch->entry, "context") && !has_text(context, watch->kind->name))
            push(&context, jv_string(watch->kind->name));
    }
    put(&family->row, value_take(&resources), "resources");
    put(&family->row, value_take(&owned), "owned");
    put(&family->row, value_take(&context), "context");
}

const struct watch_spec *watch_spec_for(const char *group, const char *kind)
{
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (same_text(watch->kind->name, kind) && same_text(watch->kind->group, group))
            return watch;
    }
    return NULL;
}

struct watch_spec *family_reference(struct family *family, jv reference)
{
    const char *name = text_at(reference, "kind");
    const char *group = text_at(reference, "group");
    if (!*name || strchr(name, '/'))
        return NULL;
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (!same_text(watch->kind->name, name))
            continue;
        if (watch->purpose != FOR_REFERENCES)
            return NULL; /* A row's key has no API group, so a kind that a user names must not hide a declared one. */
        if (watch->family == family && same_text(watch->kind->group, group))
            return watch;
    }
    return add_watch_spec(family, FOR_REFERENCES,
                          object_of("group", jv_string(group), "kind", jv_string(name), "metadataOnly", jv_true()));
}

jv families_gather(const char *dotted_path)
{
    jv all = jv_array();
    for (struct family *family = all_families; family; family = family->next) {
        jv found = dotted_peek(family->file, dotted_path);
        if (is_array(found))
            all = jv_array_concat(all, jv_copy(found));
        else if (!is_null(found))
            push(&all, jv_copy(found));
    }
    return all;
}

bool patterns_match(jv patterns, struct span text)
{
    each_item (pattern, patterns) {
        const char *wanted = text_of(pattern);
        size_t length = strlen(wanted);
        bool open = length && wanted[length - 1] == '*';
        length -= open;
        if (text.at && (open ? text.length >= length : text.length == length) && memcmp(text.at, wanted, length) == 0)
            return true;
    }
    return false;
}
