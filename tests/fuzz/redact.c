/* libFuzzer target: any text, alone and as JSON, beside a password. The password must go whatever stands around it, and
 * a mark must stay as it is when it is redacted again. */
#include "common/format/redact.h"
#include "common/format/passwords.h"
#include "tests/fuzz/fuzz.h"

/* The fuzzer sees the operands of comparisons, so an input may come to hold this too. Such an input is passed over. */
#define PASSWORD "hunter2hunter2"

static void check_surroundings(const char *text, size_t cut)
{
    static const char *const forms[] = {"https://user:" PASSWORD "@example.com", "user:" PASSWORD "@example.com:3128",
                                        "DB_PASSWORD=" PASSWORD, "--api-key=" PASSWORD};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        scoped_buffer message = {0};
        scoped_buffer redacted = {0};
        buffer_printf(&message, "%.*s\n%s\n%s", (int)cut, text, forms[i], text + cut);
        redact_text(&redacted, message.bytes);
        require(!strstr(redacted.bytes, PASSWORD));
        require(!redact_has_mark((struct span){redacted.bytes, redacted.length}));
    }
}

/* The variable stands among any other values. A plan redacts the rows of a recording a second time. */
static void check_variable(jv text, jv neighbour)
{
    if (!may_be_password((struct span){text_of(text), (size_t)size_of(text)}))
        return;
    scoped jv variable =
        object_of("name", jv_string("DB_PASSWORD"), "value", jv_copy(text), "more", jv_copy(neighbour));
    scoped jv once = redact_value(variable, REDACT_FOR_REPLAY, jv_null());
    scoped jv twice = redact_value(once, REDACT_FOR_REPLAY, jv_null());
    scoped jv shown = redact_value(once, REDACT_FOR_READING, jv_null());
    const char *mark = text_at(once, "value");
    require(same_text(mark, "***") || (strlen(mark) == strlen("REDACTED-3fa09c") && starts_with(mark, "REDACTED-")));
    require(same_text(text_at(twice, "value"), mark) && same_text(text_at(shown, "value"), "***"));
}

/* A message may repeat a password with nothing around it that shows what it is. */
static void check_known(jv value, const char *text)
{
    scoped jv known = jv_null();
    scoped jv both = JV_ARRAY(jv_copy(value), object_of("password", jv_string(PASSWORD)));
    redact_learn(&known, both);
    scoped jv message = jv_string_fmt("%s " PASSWORD, text);
    scoped jv redacted = redact_message(text_of(message), known);
    require(!strstr(text_of(redacted), PASSWORD));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    scoped jv text = jv_string_sized((const char *)data, (int)size);
    if (memmem(data, size, PASSWORD, strlen(PASSWORD)))
        return -1;
    scoped jv parsed = json_value((struct span){(const char *)data, size});
    jv value = is_null(parsed) ? text : parsed;
    check_surroundings(text_of(text), strlen(text_of(text)) / 2);
    check_variable(text, value);
    check_known(value, text_of(text));
    return 0;
}
