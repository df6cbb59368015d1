# DRIVER_CONFIG_DIGEST: a hash of all that decides how a driver is installed. The driver's manager reinstalls when it
# changes, so it must equal upstream's, which hashes a Go dump of these fields.
include "common/jq/host";

def _list($type; item): "([]\($type))[\(map(item) | join(" "))]";

def digest_env:
  select(length > 0) | sort_by(.name)
  | {dump: _list("config.EnvVar"; "{Name:(string)\(.name) Value:(string)\(.value // "")}")};

# In: environment variables. Out: their dump in each order that upstream may have given to those with one name. Go's
# sort is stable only for up to 12 items.
def env_orders:
  select(length > 12)
  | reduce group_by(.name)[] as $same ([[]];
      [.[] + ($same, (select(length < 64 and ($same | unique | length) > 1) | $same | reverse))])
  | select(length > 1)[] | digest_env;

def digest_mounts:
  select(length > 0) | sort_by(.name, .mountPath)
  | {dump: _list("config.VolumeMountConfig";
      "{Name:(string)\(.name) MountPath:(string)\(.mountPath) SubPath:(string)\(.subPath // "")"
      + " ReadOnly:(bool)\(.readOnly // false)}")};

def digest_volumes:
  select(length > 0) | sort_by(.name)
  | {dump: _list("config.VolumeConfig";
      "{Name:(string)\(.name) ConfigMapName:(string)\(.configMap.name // "")"
      + " SecretName:(string)\(.secret.secretName // "") HostPath:(string)\(.hostPath.path // "")}")};

# In: field names to values; one that is null, false or empty is left out.
def digest:
  [ keys[] as $name
    | .[$name]
    | select(. and . != "" and . != [])
    | "\($name):"
      + if type == "string" then "(string)\(.)"
        elif type == "boolean" then "(bool)true"
        elif type == "array" then _list("string"; .)
        else .dump end ]
  | join("") | fnv | tostring;

# In: the digest's fields. Out: {fields, digest}. Each of `variants` changes some fields. If one of them gives $live,
# the deployed digest, then that variant is used, so that a difference which the user did not ask for reinstalls no
# driver.
def settled_digest($live; variants):
  {fields: ., digest: digest} as $wanted
  | if $live == null or $live == $wanted.digest then $wanted
    else
      [[. + variants] - [.] | .[] | {fields: ., digest: digest} | select(.digest == $live)][0] // $wanted
    end;

# A ClusterPolicy's driver is hashed from its finished pod. Upstream merges environment variables by name, except for
# the last $appended of them, which are OpenShift's proxy settings.
def _variables($appended):
  (.env // []) as $env
  | ($env | length - $appended) as $merged
  | [(reduce $env[:$merged][] as $each ({}; .[$each.name] = $each))[], $env[$merged:][] | select(.valueFrom == null)];

def _plain_env($appended): _variables($appended) | digest_env // null;

def _pod_fields($proxies):
  (reduce .containers[] as $each ({}; .[$each.name] = $each)) as $named
  | .containers[0] as $driver
  | $named["nvidia-fs-ctr"] as $gds
  | $named["nvidia-gdrcopy-ctr"] as $gdrcopy
  | { AdditionalVolumeMounts: ($driver.volumeMounts | digest_mounts),
      AdditionalVolumes: (.volumes | digest_volumes),
      DTKEnabled: ($named | has("openshift-driver-toolkit-ctr")),
      DTKImage: $named["openshift-driver-toolkit-ctr"].image,
      DriverArgs: $driver.args, DriverCommand: $driver.command, DriverImage: $driver.image,
      DriverEnv: ($driver | _plain_env($proxies)),
      DriverManagerImage: .initContainers[0].image, ManagerEnv: (.initContainers[0] | _plain_env(0)),
      GDRCopyEnabled: ($gdrcopy != null), GDRCopyEnv: ($gdrcopy | _plain_env(0)), GDRCopyImage: $gdrcopy.image,
      GDSEnabled: ($gds != null), GDSEnv: ($gds | _plain_env(0)), GDSImage: $gds.image,
      GPUDirectRDMAEnabled: ($named | has("nvidia-peermem-ctr")), PeermemImage: $named["nvidia-peermem-ctr"].image,
      HostRoot: (.volumes[] | select(.name == "host-root") | .hostPath.path),
      SecretEnvSource: $driver.envFrom[0].secretRef.name };

# In: a finished `daemonset` and its part's `input`. `input.deployed` has the deployed `digest` where that may matter,
# and the `manager` image if it is a default that has changed since. Out: the DaemonSet.
def with_pod_digest:
  .input as $input
  | .daemonset
  | .spec.template.spec |=
    ( .containers[0] as $driver
      | ( _pod_fields($input.proxies)
          | settled_digest($input.deployed.digest;
              ({}, ($input.deployed.manager | values | {DriverManagerImage: .}))
              + ({}, {DriverEnv: ($driver | _variables($input.proxies) | env_orders)})) ) as $settled
      | .initContainers[0].image = $settled.fields.DriverManagerImage
      | (.initContainers[0], .containers[0], (.containers[] | select(.name == "openshift-driver-toolkit-ctr"))).env +=
          [{name: "DRIVER_CONFIG_DIGEST", value: $settled.digest}] );
