/* The hash of a template's meaning is stored on the workload, so what this file makes of a template must not change. */
#include "common/stage/meaning.h"

#include "common/format/json.h"
#include "common/format/quantity.h"
#include "common/rules/host.h"
#include "common/stage/object.h"

#include <string.h>

/* Values that the server fills in, or drops, by the field's name. */
static const char defaults_text[] =
    "{\"terminationMessagePath\":[\"/dev/termination-log\"],\"terminationMessagePolicy\":[\"File\"],"
    "\"dnsPolicy\":[\"ClusterFirst\"],\"schedulerName\":[\"default-scheduler\"],\"terminationGracePeriodSeconds\":[30],"
    "\"defaultMode\":[420],\"protocol\":[\"TCP\"],\"scheme\":[\"HTTP\"],\"divisor\":[\"0\"],\"expirationSeconds\":["
    "3600],"
    "\"initialDelaySeconds\":[0],\"timeoutSeconds\":[0,1],\"periodSeconds\":[0,10],\"successThreshold\":[0,1],"
    "\"failureThreshold\":[0,3],\"hostPort\":[0],\"readOnly\":[false],\"hostNetwork\":[false],\"hostPID\":[false],"
    "\"hostIPC\":[false],\"stdin\":[false],\"stdinOnce\":[false],\"tty\":[false],\"revisionHistoryLimit\":[10],"
    "\"progressDeadlineSeconds\":[600],\"sessionAffinity\":[\"None\"],\"ipFamilyPolicy\":[\"SingleStack\"],"
    "\"internalTrafficPolicy\":[\"Cluster\"]}";

static bool holds_quantity(const char *parent, const char *key)
{
    return is_among(parent, "limits requests") || same_text(key, "sizeLimit");
}

static bool is_default(jv holder, const char *parent, const char *key, jv value)
{
    static jv all_defaults;
    if (!is_object(all_defaults))
        all_defaults = json_parse(defaults_text, sizeof defaults_text - 1);
    if (is_null(value) || is_among(parent, "labels annotations nodeSelector matchLabels data"))
        return is_null(value);
    if (is_string(value) || is_array(value) || is_object(value)) {
        if (size_of(value) == 0)
            return !is_among(key, "emptyDir labelSelector namespaceSelector");
    }
    jv defaults = peek(all_defaults, key);
    each_item (fallback, defaults) {
        if (same(fallback, value))
            return true;
    }
    const char *text = text_of(value);
    if (same_text(key, "imagePullPolicy")) {
        const char *image = text_at(holder, "image"), *name = strrchr(image, '/'),
                   *tag = strchr(name ? name : image, ':');
        return same_text(text, !tag || same_text(tag, ":latest") ? "Always" : "IfNotPresent");
    }
    if (same_text(parent, "spec"))
        return same_text(key, "serviceAccount") || (same_text(key, "restartPolicy") && same_text(text, "Always"));
    return (same_text(parent, "fieldRef") && same_text(key, "apiVersion") && same_text(text, "v1")) ||
           (same_text(parent, "httpGet") && same_text(key, "path") && same_text(text, "/"));
}

/* What tells the items of an unordered list apart; null for a list whose order counts. */
static jv identity_of(const char *list, jv item)
{
    if (is_among(list, "env volumes imagePullSecrets containers"))
        return jv_string(text_at(item, "name"));
    if (same_text(list, "volumeMounts"))
        return jv_string(text_at(item, "mountPath"));
    if (!is_among(list, "tolerations ports"))
        return jv_null();
    scoped jv plain = meaning_of(item, MEANING_READABLE);
    return json_text(plain);
}

/* Kubernetes expands $(NAME) in an environment variable only if NAME comes earlier in the list. This records which
 * references are expanded, as that much of the order has a meaning. */
static void note_references(jv *variable, jv earlier)
{
    for (const char *at = text_at(*variable, "value"); (at = strstr(at, "$(")); at += 2) {
        scoped jv name = jv_string_sized(at + 2, (int)strcspn(at + 2, ")"));
        if (!is_null(peek(earlier, text_of(name))))
            put(variable, jv_true(), "after", text_of(name));
    }
}

/* The lines of one of rigger's scripts that are not mere wording. */
static jv script_head(jv script)
{
    const char *text = text_of(script), *rest = text + strlen(SCRIPT_MARK);
    rest += starts_with(rest, SCRIPT_MEANS) ? strcspn(rest, "\n") : 0;
    return jv_string_sized(text, (int)(rest - text));
}

/* Another operator's script means what ours does if it has each of our stated words, and none that follows a "!". */
static bool script_agrees(jv ours, jv live)
{
    scoped jv head = script_head(ours);
    if (starts_with(text_of(live), SCRIPT_MARK)) {
        scoped jv live_head = script_head(live);
        return same(head, live_head);
    }
    const char *stated = strstr(text_of(head), SCRIPT_MEANS " ");
    scoped jv words = stated ? jv_string_split(jv_string(stated + sizeof SCRIPT_MEANS), jv_string(" ")) : jv_null();
    each_item (word, words) {
        bool forbidden = *text_of(word) == '!';
        if ((strstr(text_of(live), text_of(word) + forbidden) != NULL) == forbidden)
            return false;
    }
    return true;
}

static jv meaning_in(jv value, const char *name, int mode);

static jv list_meaning(jv list, const char *name, int mode)
{
    jv items = jv_array();
    scoped jv keyed = jv_object();
    each_item (item, list) {
        scoped jv identity = identity_of(name, item);
        jv plain = meaning_in(item, name, mode);
        if (same_text(name, "env") && mode & MEANING_BY_VALUE)
            note_references(&plain, keyed);
        if (is_null(identity))
            push(&items, plain);
        else
            put(&keyed, plain, text_of(identity));
    }
    scoped jv order = sorted_keys(keyed);
    each_item (identity, order)
        push(&items, copy_at(keyed, text_of(identity)));
    return items;
}

static jv meaning_in(jv value, const char *name, int mode)
{
    if (is_array(value))
        return list_meaning(value, name, mode);
    if (mode & MEANING_NO_SCRIPTS && starts_with(text_of(value), SCRIPT_MARK))
        return script_head(value);
    if (!is_object(value))
        return jv_copy(value);
    jv fields = jv_object();
    each_field (key, raw, value) {
        scoped jv plain =
            mode & MEANING_BY_VALUE && holds_quantity(name, text_of(key)) ? quantity_value(raw) : jv_null();
        if (is_null(plain))
            plain = meaning_in(raw, text_of(key), mode);
        if (!is_default(value, name, text_of(key), plain))
            fields = jv_object_set(fields, jv_copy(key), value_take(&plain));
    }
    return fields;
}

jv meaning_of(jv value, int mode)
{
    return meaning_in(value, "", mode);
}

static jv worded_in(jv wanted, jv live, const char *name, bool scripts);

/* The wanted items in the order of the live list, followed by those that are new. */
static jv worded_unordered(jv wanted, jv live, const char *name, bool scripts)
{
    jv items = jv_array();
    scoped jv left = jv_object();
    each_item (item, wanted) {
        scoped jv identity = identity_of(name, item);
        put(&left, jv_copy(item), text_of(identity));
    }
    for (int pass = 0; pass < 2; pass++) {
        jv order = pass == 0 ? live : wanted;
        each_item (item, order) {
            scoped jv identity = identity_of(name, item);
            if (!is_null(peek(left, text_of(identity))))
                push(&items, worded_in(peek(left, text_of(identity)), pass == 0 ? item : jv_null(), name, scripts));
            drop(&left, text_of(identity));
        }
    }
    return items;
}

static jv worded_in(jv wanted, jv live, const char *name, bool scripts)
{
    if (scripts && is_string(live) && starts_with(text_of(wanted), SCRIPT_MARK) && script_agrees(wanted, live))
        return jv_copy(live);
    if (is_array(wanted) && is_array(live)) {
        scoped jv identity = identity_of(name, peek_item(wanted, 0));
        if (!is_null(identity))
            return worded_unordered(wanted, live, name, scripts);
        jv items = jv_array();
        for (int i = 0; i < size_of(wanted); i++)
            push(&items, worded_in(peek_item(wanted, i), peek_item(live, i), name, scripts));
        return items;
    }
    if (!is_object(wanted) || !is_object(live))
        return jv_copy(wanted);
    jv fields = jv_object();
    each_field (key, value, wanted) {
        jv present = peek_field(live, key);
        bool alike = holds_quantity(name, text_of(key)) && !is_null(quantity_value(value)) &&
                     same(quantity_value(value), quantity_value(present));
        fields = jv_object_set(fields, jv_copy(key),
                               alike ? jv_copy(present) : worded_in(value, present, text_of(key), scripts));
    }
    return fields;
}

jv worded_as(jv wanted, jv live, bool scripts)
{
    return worded_in(wanted, live, "", scripts);
}
