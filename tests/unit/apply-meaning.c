/* Which differences between pod templates are worth a restart. */
#include "common/format/placement.h"
#include "common/stage/meaning.h"
#include "common/stage/template-hash.h"
#include "reconciler/apply/compare.h"
#include "reconciler/apply/fields.h"
#include "tests/unit/check.h"

static const struct {
    const char *name, *one, *other;
    bool alike;
} cases[] = {
    {"the order of env", "{'env':[{'name':'A'},{'name':'B'}]}", "{'env':[{'name':'B'},{'name':'A'}]}", true},
    {"the order of env where one refers to another", "{'env':[{'name':'A'},{'name':'B','value':'$(A)'}]}",
     "{'env':[{'name':'B','value':'$(A)'},{'name':'A'}]}", false},
    {"an overridden duplicate", "{'env':[{'name':'A','value':'1'},{'name':'A','value':'2'}]}",
     "{'env':[{'name':'A','value':'2'}]}", true},
    {"the order of args", "{'args':['a','b']}", "{'args':['b','a']}", false},
    {"the order of init containers", "{'initContainers':[{'name':'a'},{'name':'b'}]}",
     "{'initContainers':[{'name':'b'},{'name':'a'}]}", false},
    {"the spelling of quantities", "{'limits':{'cpu':'4000m','memory':'1024Mi','x':0.5}}",
     "{'limits':{'cpu':'4','memory':'1Gi','x':'500m'}}", true},
    {"G against Gi", "{'limits':{'memory':'1G'}}", "{'limits':{'memory':'1Gi'}}", false},
    {"defaults", "{'spec':{'restartPolicy':'Always','dnsPolicy':'ClusterFirst','hostPID':false,'securityContext':{}}}",
     "{}", true},
    {"a sidecar's restart policy", "{'initContainers':[{'restartPolicy':'Always'}]}", "{'initContainers':[{}]}", false},
    {"the default pull policy of a tag", "{'image':'h:5000/a:1','imagePullPolicy':'IfNotPresent'}",
     "{'image':'h:5000/a:1'}", true},
    {"the default pull policy with no tag", "{'image':'h:5000/a','imagePullPolicy':'IfNotPresent'}",
     "{'image':'h:5000/a'}", false},
    {"a false that is not the default", "{'automountServiceAccountToken':false}", "{}", false},
    {"user 0", "{'runAsUser':0}", "{}", false},
    {"an empty label", "{'labels':{'a':''}}", "{}", false},
    {"an empty emptyDir", "{'emptyDir':{}}", "{}", false},
};

static void check_repeated_toleration(void)
{
    scoped jv wanted = json("{'metadata':{'annotations':{'rigger/upstream-selector':'{}'}},'spec':{'template':{'spec':{"
                            "'containers':[{'name':'a'}],'nodeSelector':{'new':'x'},'tolerations':[{'key':'k'}]}}}}");
    scoped jv live = json("{'metadata':{'managedFields':[{'manager':'old','operation':'Update','fieldsV1':"
                          "{'f:spec':{'f:template':{'f:spec':{'f:nodeSelector':{},'f:tolerations':{}}}}}}]},"
                          "'spec':{'template':{'spec':{'containers':[{'name':'a'}],'nodeSelector':{'old':'x'},"
                          "'tolerations':[{'key':'k'},{'key':'k'}]}}}}");
    scoped jv family = json("{'predecessors':['old']}"), difference = compare(wanted, live, family);
    scoped jv placement = placement_of(peek(difference, "body", "spec", "template", "spec"));
    check_value(jv_copy(placement),
                "{'nodeSelector':{'new':'x'},'tolerations':[{'key':'k'},{'key':'k'}],'hostNetwork':false}",
                "a new node selector leaves the tolerations as they were worded");
}

static bool adoption_restarts(const char *script)
{
    scoped jv wanted = json("{'spec':{'template':{'spec':{'containers':[{'name':'a',"
                            "'command':['# rigger script\\n# means: /a.conf !rm\\necho x >/a.conf']}]}}}}");
    scoped jv live = jv_copy(wanted);
    put(&live, JV_ARRAY(object_of("name", jv_string("a"), "command", JV_ARRAY(jv_string(script)))), "spec", "template",
        "spec", "containers");
    scoped jv difference = compare(wanted, live, jv_null());
    return true_at(difference, "restarts");
}

/* A controller that writes under the predecessor's name has a finalizer on the object. */
static void check_finalizer_is_not_adopted(void)
{
    scoped jv managers = json("['old']");
    scoped jv live = json("{'metadata':{'managedFields':[{'manager':'old','fieldsV1':"
                          "{'f:metadata':{'f:finalizers':{}},'f:spec':{}}}]}}");
    scoped jv adopted = fields_adopted(live, managers);
    check_value(copy_at(peek_item(adopted, 0), "fieldsV1"), "{'f:spec':{}}", "an adoption takes no finalizer");
    value_replace(&live, json("{'metadata':{'managedFields':[{'manager':'old','fieldsV1':"
                              "{'f:metadata':{'f:finalizers':{}}}}]}}"));
    check(!fields_have_manager(live, managers), "a finalizer alone calls for no adoption");
}

int main(void)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scoped jv one = json(cases[i].one);
        scoped jv other = json(cases[i].other);
        value_replace(&one, meaning_of(one, MEANING_BY_VALUE));
        value_replace(&other, meaning_of(other, MEANING_BY_VALUE));
        check(!failed(one) && same(one, other) == cases[i].alike, cases[i].name);
    }
    /* Clusters hold these hashes. If one changes, an upgrade of rigger rewrites workloads. */
    scoped jv wanted =
        json("{'spec':{'template':{'spec':{'containers':[{'name':'a','image':'a:1','args':['# rigger script\\nx'],"
             "'env':[{'name':'B'},{'name':'A','value':'$(B)'}],'resources':{'limits':{'cpu':'500m'}}}]}}}}");
    scoped jv difference = compare(wanted, jv_null(), jv_null());
    check_value(copy_at(difference, "body", "metadata", "annotations"),
                "{'rigger/hash':'16239aa2e01a1c5a','rigger/template':'10452c27e6ab2ec6'}",
                "the stored hashes stay as they were released");
    check_repeated_toleration();
    check(!adoption_restarts("printf x >/a.conf"), "another wording of a script's stated meaning is kept");
    check(adoption_restarts("printf x >/b.conf"), "a script that lacks a stated word is replaced");
    check(adoption_restarts("rm /a.conf"), "a script that has a forbidden word is replaced");
    check_finalizer_is_not_adopted();
    return checks_end();
}
