#include "watcher/conditions.h"

#include "common/base/fingerprint.h"
#include "common/stage/object.h"
#include "family/health-data.h"
#include "watcher/family.h"
#include "watcher/object-text.h"
#include "watcher/signal-times.h"

#include <stdlib.h>
#include <time.h>

/* Rules look into the message, so a row has more of it than is ever shown. */
enum { MESSAGE_MOST_BYTES = 2048, REASON_MOST_BYTES = 256 };
enum field { TYPE, STATUS, REASON, MESSAGE, TRANSITION, FIELDS };

/* What a condition says. The nodes on which it says the same share this. */
struct statement {
    const char *key;
    size_t uses;
    jv type;
    jv row; /* This is {status, reason, message}. */
};

struct conditions {
    size_t count;
    struct condition {
        struct statement *statement;
        double since;
    } each[];
};

static struct map statements;
static bool rules_changed;
/* This maps a type to the statuses in which it is wanted, and each of those to the number of rules that want it. */
static jv wanted;

static bool next_condition(struct span *list, struct span *fields)
{
    struct span key;
    struct span condition;
    if (!list->at || !json_next(list, &key, &condition))
        return false;
    scan_fields(condition, NAMES("type", "status", "reason", "message", "lastTransitionTime"), fields);
    return true;
}

static uint64_t fingerprint_fields(uint64_t fingerprint, const struct span *fields, enum field end)
{
    for (enum field field = TYPE; field < end; field++)
        fingerprint = fingerprint_both(fingerprint, fingerprint_bytes(fields[field].at, fields[field].length));
    return fingerprint;
}

uint64_t conditions_fingerprint(struct span list)
{
    uint64_t fingerprint = 0;
    for (struct span fields[FIELDS]; next_condition(&list, fields);)
        fingerprint = fingerprint_fields(fingerprint, fields, FIELDS);
    return fingerprint;
}

static void put_text(jv *row, const char *name, struct span json, size_t most)
{
    scoped jv text = json_string(json);
    if (size_of(text))
        put(row, signal_text(text_of(text), (size_t)size_of(text), most), name);
}

static struct statement *statement_of(const struct span *fields)
{
    scoped jv key = hash_text(fingerprint_fields(0, fields, TRANSITION));
    struct entry *entry = map_add(&statements, text_of(key));
    struct statement *statement = entry->value;
    if (!statement) {
        statement = entry->value = allocate(sizeof *statement);
        *statement = (struct statement){.key = entry->key, .type = json_string(fields[TYPE]), .row = jv_object()};
        put_text(&statement->row, "status", fields[STATUS], REASON_MOST_BYTES);
        put_text(&statement->row, "reason", fields[REASON], REASON_MOST_BYTES);
        put_text(&statement->row, "message", fields[MESSAGE], MESSAGE_MOST_BYTES);
    }
    statement->uses++;
    return statement;
}

static double beginning(const struct statement *statement, struct span transition, const struct conditions *earlier)
{
    scoped jv text = json_string(transition);
    double since = unix_time(text_of(text));
    double now = (double)time(NULL);
    if (since <= 0 || since > now)
        since = now;
    for (size_t i = 0; earlier && i < earlier->count; i++) {
        const struct condition *before = &earlier->each[i];
        if (before->since < since && same(before->statement->type, statement->type) &&
            same(peek(before->statement->row, "status"), peek(statement->row, "status")))
            since = before->since;
    }
    return since;
}

struct conditions *conditions_read(struct span list, const struct conditions *earlier)
{
    scoped_buffer found = {0};
    for (struct span fields[FIELDS]; next_condition(&list, fields);) {
        struct condition condition = {.statement = statement_of(fields)};
        condition.since = beginning(condition.statement, fields[TRANSITION], earlier);
        buffer_add(&found, &condition, sizeof condition);
    }
    if (!found.length)
        return NULL;
    struct conditions *conditions = allocate(sizeof *conditions + found.length);
    conditions->count = found.length / sizeof *conditions->each;
    memcpy(conditions->each, found.bytes, found.length);
    return conditions;
}

void conditions_free(struct conditions *conditions)
{
    for (size_t i = 0; conditions && i < conditions->count; i++) {
        struct statement *statement = conditions->each[i].statement;
        if (--statement->uses)
            continue;
        jv_free(statement->type);
        jv_free(statement->row);
        free(map_remove(&statements, statement->key));
    }
    free(conditions);
}

static void count_status(const char *type, const char *status, int step)
{
    double count = number_at(wanted, type, status) + step;
    if (count > 0)
        put(&wanted, jv_number(count), type, status);
    else
        drop(&wanted, type, status);
    if (!size_of(peek(wanted, type)))
        drop(&wanted, type);
}

static void load_family_rules(void)
{
    if (is_object(wanted))
        return;
    wanted = jv_object();
    scoped jv rules = families_gather("data.health.signals");
    each_item (rule, rules) {
        signal_times_count(rule, 1);
        each_item (type, peek(rule, "condition"))
            count_status(text_of(type), signal_rule_status(rule), 1);
    }
}

/* A condition that is Unknown says that its monitor cannot tell, which is worth a note. */
void conditions_add(jv *row, const struct conditions *conditions)
{
    load_family_rules();
    for (size_t i = 0; conditions && i < conditions->count; i++) {
        const struct statement *statement = conditions->each[i].statement;
        jv statuses = peek_field(wanted, statement->type);
        const char *status = text_at(statement->row, "status");
        if (is_null(statuses) || (is_null(peek(statuses, status)) && !same_text(status, "Unknown")))
            continue;
        put(row, jv_copy(statement->row), "conditions", text_of(statement->type));
        put(row, jv_number(conditions->each[i].since), "conditions", text_of(statement->type), "since");
    }
}

/* If the rule has no status and a family knows the type, the family's bad status is wanted already. */
void conditions_count_rule(jv rule, int step)
{
    if (!*text_at(rule, "condition"))
        return;
    load_family_rules();
    signal_times_count(rule, step);
    count_status(text_at(rule, "condition"), signal_rule_status(rule), step);
    rules_changed = true;
}

bool conditions_rules_changed(void)
{
    bool changed = rules_changed;
    rules_changed = false;
    return changed;
}
