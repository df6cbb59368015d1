# AMD's DeviceConfig: which resource has which nodes, what they are labelled, and what of a resource is accepted.
include "common/jq/k8s";
include "common/jq/needs";
include "common/jq/text";
include "validator/rules/amd/spec";
include "validator/rules/amd/checks";
include "validator/rules/amd/place";
include "validator/rules/amd/upgrade";

def _watches_kmm: .env.KMM_WATCH_ENABLED | IN("0", "f", "F", "false", "FALSE", "False") | not;

# A resource is `established` once it has been accepted, as it gets its finalizer only then. Until that, it labels no
# node. One that is `unfit` was refused for more than its selector, and so keeps no node from another.
def claim:
  .family as $family
  | .resource
  | if .metadata.namespace != $family.namespace then {}
    else
      (.spec // {}) as $spec
      | (.metadata.finalizers // []) as $finalizers
      | ($finalizers | any(. == amd_finalizer)) as $established
      | { key: key, id: resource_id, selector: ($spec.selector // {}), created: .metadata.creationTimestamp,
          established: $established,
          unfit: ( ($established | not)
                   and any(.status.conditions[]?; .type == "Error" and (.message | test("spec[.](?!selector)"))) ),
          deleting: (.metadata.deletionTimestamp != null),
          paused: is_paused,
          acts: (($established or .source != null) and (is_paused | not)),
          # In a foreground deletion the garbage collector would take each worker away at once.
          unbinds: ( .metadata.deletionTimestamp == null
                     or ( ($spec | driver_type) == "pf-passthrough"
                          and ($finalizers | all(. != "foregroundDeletion" and . != "orphan")) ) ),
          sound: ([label_faults] == []),
          needs: [$spec | spec_needs | need_key($family.namespace)] }
        + ( $spec
            | { on: turned_on, type: driver_type, kmm: (uses_kmm and ($family | _watches_kmm)),
                version: ((.driver.version | given) // null),
                moduleSelector: module_selector,
                upgrades: (.driver.upgradePolicy | . != null and .enable != false) } )
    end;

def facts:
  def by_id($kind): [.context[] | select(.kind == $kind) | {(resource_id): .summary}] | add // {};
  { claims: [.claims[] | select(.id) | del(.needs)], modules: by_id("Module"), images: by_id("ModuleImagesConfig"),
    served: (.served | {Module, ServiceMonitor}),
    offline: (.family.offline == true), watchesKmm: (.family | _watches_kmm) };

def place: place_class;

def _conflicts:
  [.views[] | select(.rival)] | group_by(.rival)[]
  | { code: "conflict", about: {drivers: [.[0].rival]}, field: "spec.selector",
      cause: "\(.[0].rival) already has \(view_nodes | node_list(false))",
      fix: "narrow one of the selectors" };

def _unknown_systems:
  [.views[] | select(.unknown)] | group_by(.unknown)[]
  | { reason: "UnknownSystem", field: "spec.driver",
      cause: ("no driver can be built for \(view_nodes | node_list(false)), "
              + "with status.nodeInfo.osImage \(.[0].unknown | clipped(80) | tojson)"),
      fix: "use Ubuntu 20.04, 22.04 or 24.04, SLES 15 SP7 or 16.0, or OpenShift; or leave it out of spec.selector" };

def _version_faults($defaults):
  select(.claim.version == null and (($defaults | length) > 1 or $defaults == [null]))
  | { holds: ["driver"], field: "spec.driver.version", fix: "set it",
      cause: ("it is unset, and the nodes' systems have no common default "
              + "(\($defaults | map(. // "none") | join(", ")))") };

# In: the input of `judge`. Out: how the driver is loaded on the nodes that have $version. That is as the Module says,
# unless the Module has since moved on to another version, and the user now goes back.
def _loadings($live; $version; $loading):
  (.family.namespace as $namespace | $loading.repository | gsub("[$][{]?MOD_NAMESPACE[}]?"; $namespace)) as $repository
  | [ .views[] | select(.loadedAt != null and .loadedAt == $version)
      | if $live.version == $version or .loadedWith == null then $live.loading
        elif $repository | contains("$") then .loadedWith + ($live.loading | {repository})
        elif .loadedWith.repository == $repository then .loadedWith + ($loading | {repository})
        else .loadedWith end ]
  | unique;

# In: a toleration. Whether it tolerates each taint with that key which $old does. A class has only its taints' keys.
def _replaces($old; $key):
  (.key | IN(null, "", $key))
  and ( ($old.key // "") == ""
        or ( (.effect | IN(null, "", $old.effect))
             and (.operator == "Exists" or ($old.operator != "Exists" and (.value // "") == ($old.value // ""))) ) );

# In: a resource. Out: the command by which the user lets its present spec take drivers away.
def _consent_command:
  .metadata
  | "kubectl annotate --overwrite -n \(.namespace) deviceconfig \(.name) rigger/reload-driver=\(.generation)";

# KMM has no way to load a new configuration of the same version node by node. Such an edit waits for a new version, or
# for the user's word.
def _reload_faults($live; $version; $loading):
  .resource as $resource
  | select($live != null)
  | ($resource | _consent_command) as $command
  | ($resource.spec | module_tolerations) as $tolerations
  | ( _loadings($live; $version; $loading) as $present
      | ( ["modprobe", "kernelModuleConfig"], ["repository", "image"], ["insecure", "imageRegistryTLS"]
          | select([.[0] as $name | $present[][$name]] - [$loading[.[0]]] != []) )
      | { field: "spec.driver.\(if any($present[]; .modprobe.moduleName != $loading.modprobe.moduleName)
                                then "driverType" else .[1] end)",
          cause: "for this change KMM would reload the driver on all nodes at once, under their jobs",
          fix: "change spec.driver.version with it, or empty the nodes and run: \($command)" } ),
    ( ([.views[].taints[]?] | unique[]) as $key
      | [$live.tolerations[]? | select(.key | IN(null, "", $key))]
      | select(any(. as $old | $tolerations | any(_replaces($old; $key)) | not))
      | { field: "spec.driver.tolerations",
          cause: "KMM would unload the driver from the nodes with the taint \($key), under their jobs",
          fix: "tolerate it again, or empty those nodes and run: \($command)" } )
  | .holds = ["driver"];

# In: the input of `judge`. Whether the spec has ceased to tolerate a cordon, while a node has the driver. A class does
# not say whether its nodes are cordoned, and one may be at any moment, so each such node counts.
def _drops_cordon_toleration($live):
  ($live.tolerations | tolerates_cordon) and (.resource.spec | module_tolerations | tolerates_cordon | not)
  and any(.views[]; .loadedAt != null);

def _kept_toleration:
  { reason: "CordonTolerationKept", field: "spec.driver.tolerations",
    cause: "the driver goes on tolerating a cordon, as KMM would unload it from cordoned nodes, under their jobs",
    fix: "tolerate it again, or uncordon or empty those nodes and run: \(_consent_command)" };

# In: the input of `judge`. Out: what the Module needs to know of the nodes, and its faults.
def _driver($openshift):
  .facts.modules[.claim.id] as $live
  | ([.views[] | select(.own).system | values.default] | unique) as $defaults
  | (.claim.version // $defaults[0] // $live.version) as $version
  | any(.views[]; .own and .vgpu) as $vgpu
  | (.resource.spec | loading($openshift; $vgpu)) as $loading
  | [_reload_faults($live; $version; $loading)] as $reloads
  | (.resource.metadata | .annotations["rigger/reload-driver"] == "\(.generation)") as $may_reload
  | _drops_cordon_toleration($live) as $drops
  | { version: $version, loading: $loading, reloads: ($may_reload and $reloads != []),
      keptTolerations: [select($drops and ($may_reload | not)) | cordon_toleration],
      leavesCordoned: ($drops and $may_reload),
      # Of two systems with one kernel, KMM can serve only one, and that stays the one that has the driver.
      systems: ( [.views[] | select(.system)] | group_by(.system.kernel | rtrimstr("+"))
                 | map(min_by(.loadedAt == null).system | del(.default)) ),
      # KMM unloads the driver from a node that the Module ceases to select, so it selects those that have yet to leave.
      selector: ( if $live != null and any(.views[]; .driverRemains) then
                    .claim.moduleSelector | with_entries(select($live.selector[.key] == .value))
                  else .claim.moduleSelector end ),
      faults: [_version_faults($defaults), (select($may_reload | not) | $reloads[])] };

def _refusal($reason; $faults): {accepted: false, reason: $reason, faults: ($faults | map(del(.holds)))};

def _verdict:
  any(.views[]; .openshift) as $openshift
  | (if .claim.kmm then _driver($openshift) else null end) as $driver
  | [section_faults, $driver.faults[]?] as $faults
  | [_conflicts] as $conflicts
  | { accepted: true, faults: [], openshift: $openshift,
      workers: [.views[] | select(.worker) | {action: .worker, node: .nodes.names[]}] } as $accepted
  | if .claim.deleting then
      $accepted + {remains: any(.views[]; .remains), driverRemains: any(.views[]; .driverRemains)}
    # A resource that runs keeps following its sound sections. One that has never run starts whole or not at all.
    elif $conflicts != [] or ($faults != [] and (.claim.established | not)) or any($faults[]; .holds == ["all"]) then
      _refusal("ValidationError"; $conflicts + $faults)
    # Files that have no node at all do not say that none matches.
    elif all(.views[]; .own | not) and (.views != [] or .resource.source == null) then
      if $faults != [] then _refusal("ValidationError"; $faults)
      else
        _refusal("NoMatchingNodes"; [{field: "spec.selector", cause: "it matches no node", fix: "check the labels"}])
      end
    else $accepted + {held: $faults, driver: ($driver | del(.faults))} end;

def _elsewhere:
  _refusal("ValidationError"; [
    { field: "metadata.namespace",
      cause: "rigger serves DeviceConfigs only in \(.family.namespace), which has their ServiceAccounts",
      fix: "create it there, or set the chart's rigger.amd.namespace" } ]);

def judge:
  if .claim.id == null then _elsewhere
  else
    "\(.family.namespace)/\(.resource.metadata.name)" as $name
    | _verdict as $verdict
    | $verdict
      + { upgrade: upgrade_policy($verdict), watchesKmm: .facts.watchesKmm,
          needs: ["DaemonSet/\($name)-device-plugin", "DaemonSet/\($name)-metrics-exporter", "Module/\($name)"],
          warnings: [ (.resource | spec_warnings, (select($verdict.driver.keptTolerations | given) | _kept_toleration)),
                      _unknown_systems ] }
  end;
