# The release of the tests. It has the chart's defaults, but for the images and what the comments explain.
rigger:
  image: {repository: registry.test/rigger}
  families: {nvidia: true, intel: true}
  extraArgs: [--reboot-image=registry.test/operand:1]
  uninstall: {cleanNodes: true}
  maintenancePolicies:
    all: {repair: {actions: [Restart, Reboot], quietFor: 10s}}

driver:
  repository: registry.test
  version: "1.0"
  manager: &operand {repository: registry.test, image: operand, version: "1"}
  startupProbe: {initialDelaySeconds: 1, periodSeconds: 3} # The stand-in has nothing to compile.
  upgradePolicy:
    waitForCompletion: {podSelector: awaited} # With this label a test holds an upgrade on its cordoned node.
validator: *operand
toolkit: *operand
devicePlugin: *operand

# These have no stand-in.
nfd: {enabled: false}
gfd: {enabled: false}
dcgmExporter: {enabled: false}
migManager: {enabled: false}
