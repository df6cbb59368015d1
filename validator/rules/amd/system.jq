# Which operating system a class of nodes has, as far as building AMD's driver goes.

def _release: [match("[0-9]+[.][0-9]+").string][0];

def _ubuntu:
  (split(" ")[1] // "" | [match("[0-9]+"; "g").string]) as $numbers
  | ($numbers[:2] | join(".")) as $release
  | ($release == "20.04" or ($release == "22.04" and ($numbers[2] // "0" | tonumber) < 5)) as $is_old
  | {"20.04": "focal", "22.04": "jammy", "24.04": "noble"}[$release] | values
  | {distribution: "ubuntu", release: $release, suite: ., default: (if $is_old then "6.1.3" else "6.3.3" end)};

def _suse:
  ([capture("(?<major>[0-9]+)[ -]*sp(?<pack>[0-9]+)") | "\(.major).\(.pack)"][0] // _release // "") as $release
  | {"15.7": "6.4.0-150700.51-default", "16.0": "6.12.0-160000.5-default"}[$release] | values
  | {distribution: "sles", release: $release, prebuiltKernel: ., default: "31.30"};

# OpenShift 4.18 says 418.94.202503102036-0 for RHEL 9.4, and later ones say 9.6.20250715-0.
def _rhel_version:
  "feature.node.kubernetes.io/system-os_release." as $prefix
  | .labels["\($prefix)RHEL_VERSION"] // .labels["\($prefix)VERSION_ID"]
    // [ .info.osImage
         | capture("\\b4[0-9]+[.](?<major>[0-9])(?<minor>[0-9]+)[.][0-9]+-[0-9]+\\b"),
           capture("\\b(?<major>[0-9]+)[.](?<minor>[0-9]+)[.][0-9]+-[0-9]+\\b")
         | "\(.major).\(.minor)" ][0];

def is_openshift: .labels["node.openshift.io/os_id"] != null;

# In: a class. Out: {name, distribution, release, kernel, default, ...}, or nothing if no driver can be built for it.
# `default` is the driver's version if the resource names none.
def system:
  . as $class
  | select(.info.kernelVersion)
  | (.info.osImage // "" | ascii_downcase)
  | if contains("coreos") then
      {distribution: "coreos", release: _release, default: (if contains("red hat") then "6.2.2" else null end)}
    elif test("red ?hat|rhel") then select($class | is_openshift) | {distribution: "rhel", release: _release}
    elif test("sles|suse") then _suse
    elif contains("ubuntu") then _ubuntu
    else empty end
  | select(.release)
  | if $class | is_openshift then .default = "6.2.2" else . end
  | . + {name: "\(.distribution)-\(.release)", kernel: $class.info.kernelVersion, rhel: ($class | _rhel_version)};
