#include "family/options.h"

#include "common/base/nearest.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/log.h"
#include "family/kinds-file.h"
#include "family/option-value.h"

#include <string.h>

/* The texts of --set, as an array for each name. */
static jv given_texts(void)
{
    scoped jv given = jv_object();
    each_item (setting, option("set")) {
        const char *equals = strchr(text_of(setting), '=');
        if (!equals || equals == text_of(setting))
            die(EXIT_USAGE, "--set %s: expected KEY=VALUE", text_of(setting));
        scoped jv name = jv_string_sized(text_of(setting), (int)(equals - text_of(setting)));
        jv texts = copy_at(given, text_of(name));
        push(&texts, jv_string(equals + 1));
        put(&given, texts, text_of(name));
    }
    return value_take(&given);
}

/* A family that is served must have a good file. Otherwise its options would be called unknown, and hide the cause. */
static jv read_files(void)
{
    jv files = kinds_file_read_all();
    each_item (family, option("families")) {
        bool lacking = size_of(family) > 0 && is_null(peek_field(files, family));
        scoped jv error = lacking ? kinds_file_read(text_of(family)) : jv_null();
        if (failed(error)) {
            scoped jv message = value_message(error);
            die(EXIT_REFUSED, "%s", text_of(message));
        }
    }
    return files;
}

/* The declarations that a value must fit: those of the served families, or if there is none, those of the others. */
static jv declarations_of(jv files, const char *name)
{
    scoped jv served = jv_array();
    scoped jv others = jv_array();
    each_field (family, file, files) {
        if (!is_null(peek(file, "options", name)))
            push(has_text(option("families"), text_of(family)) ? &served : &others, copy_at(file, "options", name));
    }
    return value_take(size_of(served) ? &served : &others);
}

static jv declared_names(jv files)
{
    scoped jv names = jv_object();
    each_field (family, file, files) {
        each_field (name, declaration, peek(file, "options"))
            put(&names, jv_true(), text_of(name));
    }
    return sorted_keys(names);
}

/* Null or an error. A value that is not among the choices has the exit status 1, as it has in upstream's operator. */
static jv check_texts(jv files, const char *name, jv texts, int *status)
{
    scoped jv declarations = declarations_of(files, name);
    *status = EXIT_USAGE;
    if (size_of(declarations) == 0) {
        scoped jv names = declared_names(files);
        scoped jv advice = nearest_advice(name, names);
        return fail("--set %s: no family declares this option; %s", name, text_of(advice));
    }
    scoped jv flag = jv_string_fmt("--%s", name);
    each_item (declaration, declarations) {
        scoped jv value = option_value_parse(declaration, texts);
        if (failed(value))
            return value_error(text_of(flag), value);
        scoped jv error = option_value_check_choices(declaration, texts);
        if (failed(error)) {
            *status = EXIT_REFUSED;
            return value_error(text_of(flag), error);
        }
    }
    return jv_null();
}

/* Two families with one state label would each undo the other's steps. */
static void check_state_labels(jv files)
{
    scoped jv owners = jv_object();
    each_field (family, file, files) {
        const char *label = text_at(file, "data", "upgrade", "keys", "state");
        if (!*label || !has_text(option("families"), text_of(family)))
            continue;
        if (*text_at(owners, label))
            die(EXIT_REFUSED, "families %s and %s: data.upgrade.keys.state: both name %s; give each a label of its own",
                text_at(owners, label), text_of(family), label);
        put(&owners, jv_copy(family), label);
    }
}

static void check_given(void)
{
    scoped jv given = given_texts();
    scoped jv files = read_files();
    check_state_labels(files);
    each_field (name, texts, given) {
        int status = EXIT_USAGE;
        scoped jv error = check_texts(files, text_of(name), texts, &status);
        if (failed(error)) {
            scoped jv message = value_message(error);
            die(status, "%s", text_of(message));
        }
    }
}

static jv describe_one(jv declaration)
{
    const char *type = text_at(declaration, "type");
    const char *argument = same_text(type, "duration") ? "TIME" : same_text(type, "seconds") ? "SECONDS" : "VALUE";
    scoped jv defaults = option_value_default_texts(declaration);
    if (*text_at(declaration, "argument"))
        argument = text_at(declaration, "argument");
    return object_of("argument", jv_string(argument), "help", copy_at(declaration, "help"), "default",
                     words_joined(defaults));
}

static jv describe_all(void)
{
    scoped jv files = read_files();
    scoped jv names = declared_names(files);
    jv described = jv_object();
    each_item (name, names) {
        scoped jv declarations = declarations_of(files, text_of(name));
        put(&described, describe_one(peek_item(declarations, 0)), text_of(name));
    }
    return described;
}

/* Lends the contents of defaults.yaml. */
static jv installed_defaults(void)
{
    static jv defaults;
    if (is_object(defaults))
        return defaults;
    scoped jv path = jv_string_fmt("%s/family/data/defaults.yaml", data_installed_folder());
    scoped jv documents = yaml_read(text_of(path), YAML_PLAIN);
    defaults = copy_at(peek_item(documents, 0), "value");
    if (!is_string(peek(defaults, "families"))) {
        scoped jv cause = failed(documents) ? value_message(documents) : jv_string_fmt("%s names none", text_of(path));
        die(EXIT_REFUSED, "cannot learn the default of --families: %s", text_of(cause));
    }
    return defaults;
}

static const char *default_families(void)
{
    return text_at(installed_defaults(), "families");
}

jv family_companions(void)
{
    return peek(installed_defaults(), "companions");
}

const struct declared_options family_options = {
    .describe = describe_all, .check = check_given, .default_families = default_families};

jv family_option_values(jv file)
{
    scoped jv given = given_texts();
    jv values = jv_object();
    each_field (name, declaration, peek(file, "options")) {
        jv own = peek_field(given, name);
        scoped jv texts = is_array(own) ? jv_copy(own) : option_value_default_texts(declaration);
        scoped jv value = option_value_parse(declaration, texts);
        if (!failed(value) && !is_null(value))
            put(&values, value_take(&value), text_of(name));
    }
    return values;
}

jv family_option_adopt(jv files, const char *name, jv texts)
{
    scoped jv given = given_texts();
    if (!is_null(peek(given, name)))
        return jv_null();
    int status = EXIT_USAGE;
    scoped jv error = check_texts(files, name, texts, &status);
    if (failed(error))
        return value_take(&error);
    jv settings = jv_copy(option("set"));
    each_item (text, texts)
        push(&settings, jv_string_fmt("%s=%s", name, text_of(text)));
    option_set("set", settings);
    return jv_null();
}
