# Functions for the expressions in AMD's templates. Each takes the input of its part.
include "common/jq/host";
include "common/jq/k8s";
include "validator/rules/amd/spec";

def from_field($name; $path): {name: $name, valueFrom: {fieldRef: {fieldPath: $path}}};

def _shell_word: if test("\\A[-A-Za-z0-9_=.,:/]+\\z") then . else @sh end;

# Upstream gives the arguments in any order, so an order that is already there stays.
def plugin_command:
  ( (if .type == "container" then {} else {resource_naming_strategy: "mixed"} end) + .section.devicePluginArguments
    | [to_entries | sort_by(.key)[] | "-\(.key)=\(.value)" | _shell_word] ) as $arguments
  | (["./k8s-device-plugin", "-logtostderr=true", "-stderrthreshold=INFO", "-v=5", "-pulse=30"] + $arguments) as $words
  | if (.spelt.command // "" | split(" ") | sort) == ($words | sort) then .spelt.command else $words | join(" ") end;

def labeller_command:
  [ "./k8s-node-labeller",
    ( {"vf-passthrough": "-device-id -driver-version", "pf-passthrough": "-device-id"}[.type]
      // "-vram -cu-count -simd-count -device-id -family -product-name -driver-version" ),
    (.section.nodeLabellerArguments[]? | "-\(.)" | _shell_word) ]
  | join(" ");

# The labeller of the plugin's version, from the plugin's registry. One that upstream took from Docker Hub stays.
def labeller_image:
  ( [.section.devicePluginImage | strings | capture("\\A(?<registry>.*)rocm/k8s-device-plugin(:(?<tag>[^@]+))?")][0]
    // {registry: ""} ) as $plugin
  | ( if .openshift then "rocm/k8s-node-labeller:\($plugin.tag // "rhubi-latest")"
      else "rocm/k8s-device-plugin:labeller-\($plugin.tag // "latest")" end ) as $image
  | (.section.nodeLabellerImage | given)
    // if .spelt.image == $image then $image else ($plugin.registry | ltrimstr("docker.io/")) + $image end;

# The labeller's init container writes or removes the file that keeps the kernel's own driver from loading at boot.
def blacklisting:
  "/host-etc/modprobe.d/blacklist-amdgpu\(if .openshift then "-by-operator" else "" end).conf" as $file
  | if .blacklist then {first: "echo 'blacklist amdgpu' >\($file)", means: [$file, "!rm"]}
    else {first: "rm -f \($file)", means: [$file, "rm"]} end;

def exporter_port: .section.port | if . > 0 then . else 5000 end;
def has_proxy: .section.rbacConfig.enable == true;
def inner_port: if has_proxy | not then exporter_port elif exporter_port == 5000 then 4999 else 5000 end;

def proxy_arguments:
  exporter_port as $port
  | "--upstream=http://127.0.0.1:\(inner_port)", "--logtostderr=true", "--v=10",
    ( .section.rbacConfig
      | (select(.clientCAConfigMap.name > "") | "--client-ca-file=/etc/kube-rbac-proxy/ca/ca.crt"),
        (select(.staticAuthorization.enable) | "--config-file=/etc/kube-rbac-proxy/config.yaml"),
        "--\(if .disableHttps then "insecure" else "secure" end)-listen-address=0.0.0.0:\($port)",
        ( select((.disableHttps | not) and .secret.name > "")
          | "--tls-cert-file=/etc/tls/tls.crt", "--tls-private-key-file=/etc/tls/tls.key" ) );

def static_authorization:
  { authorization: {static: [
      { path: "/metrics", resourceRequest: false,
        user: {name: (.section.rbacConfig.staticAuthorization.clientName // "")}, verb: "get" } ]} }
  | tojson;

def device_ids:
  (.ids | given | map(ascii_downcase))
  // if .type == "vf-passthrough" then ["7410", "74b5", "74b9", "7461", "73ae"]
     else ["74a5", "74a2", "74b6", "74a8", "74a0", "74a1", "74a9", "74bd", "740f", "7408", "740c"] end;

def worker_script($name):
  (device_ids | join(" ")) as $ids
  | script("renderer/templates/amd/scripts/devices.sh") + file("renderer/templates/amd/scripts/\($name).sh")
  | split("@IDS@") | join($ids);

# In: a system, here and below. SUSE's images are not on Docker Hub, which the CRD fills in unasked.
def _base_registry($in):
  (($in.driver.imageBuild.baseImageRegistry | given) // "docker.io") as $registry
  | if .distribution == "sles" and $registry == "docker.io" then "registry.suse.com" else $registry end;

def dockerfile($in):
  ( if $in.openshift or .distribution == "coreos" then
      if $in.vf then "coreos-gim" elif $in.driver.useSourceImage then "coreos-source" else "coreos" end
    elif .distribution == "ubuntu" and $in.vf then "ubuntu-gim"
    else .distribution end ) as $name
  | {"@REGISTRY@": _base_registry($in), "@RELEASE@": .release, "@SUITE@": (.suite // "")}
  | reduce to_entries[] as $fact
      (file("renderer/templates/amd/dockerfiles/\($name).Dockerfile"); split($fact.key) | join($fact.value));

def driver_image($in):
  "\(.name)-${KERNEL_FULL_VERSION}\(if $in.vf then "-vf-passthrough" else "" end)-\($in.version)"
  | "\($in.loading.repository):\(.[-128:])";

def build_arguments($in):
  $in.driver.imageBuild as $build
  | ["DRIVERS_VERSION", $in.version],
    ["REPO_URL", (($in.driver.amdgpuInstallerRepoURL | given) // "https://repo.radeon.com")],
    ["PACKAGE_REPO_URL", $build.packageRepoURL], ["GPG_KEY_URL", $build.gpgKeyURL],
    ( select($in.openshift)
      | ["RHEL_VERSION", .rhel],
        ["SOURCE_IMAGE_REPO", (($build.sourceImageRepo | given) // "docker.io/rocm/amdgpu-driver")] ),
    ( select(.prebuiltKernel)
      | [ "SUSE_PREBUILT_DRIVER_IMG",
          "\(_base_registry($in))/third-party/amd/amdgpu-driver:\(.name)-\(.prebuiltKernel)-\($in.version)" ] )
  | select(.[1] > "") | {name: .[0], value: .[1]};

def files_to_sign($in):
  "/opt/lib/modules/\(.kernel)" as $root
  | if $in.vf then (if $in.openshift then "extra/gim" else "updates/dkms/gim" end)
    elif $in.openshift then
      "extra/\("amdgpu", "amdkcl", "amdxcp", "amd-sched", "amdttm", "amddrm_buddy", "amddrm_ttm_helper")",
      "kernel/drivers/\(
        "gpu/drm/drm_exec", "gpu/drm/drm_suballoc_helper", "gpu/drm/display/drm_display_helper", "acpi/video",
        "platform/x86/wmi", "i2c/algos/i2c-algo-bit", "media/cec/core/cec", "gpu/drm/drm_kms_helper",
        "video/fbdev/core/\("syscopyarea", "sysfillrect", "sysimgblt", "fb_sys_fops")", "gpu/drm/drm")"
    else "updates/dkms/\("amdkcl", "amdttm", "amdgpu", "amdxcp", "amd-sched", "amddrm_buddy", "amddrm_ttm_helper")" end
  | "\($root)/\(.).ko";

# In: TLS options. Out: those that are on.
def tls_options: {insecure, insecureSkipTLSVerify} | with_entries(select(.value));
