# What rigger may do, by family. A rule reads "RESOURCE[,RESOURCE...][.GROUP]: VERBS"; `read` stands for get, list
# and watch, and `manage` for those and create, update, patch and delete. `cluster` rules hold everywhere, and
# `namespace` rules in the release's namespace. The API server lets rigger grant an operand only what it holds itself.
common:
  cluster:
    customresourcedefinitions.apiextensions.k8s.io: read
    nodes,namespaces,pods: read
    controllerrevisions.apps: read
    events: read create
  namespace:
    configmaps: read
    leases.coordination.k8s.io: read create update

# MaintenancePolicies, for every family that has nodes. Their task pods are made in the release's namespace.
fleet:
  cluster:
    maintenancepolicies.fleet.rigger: read
    maintenancepolicies/status.fleet.rigger: patch
  namespace:
    pods: create delete

nvidia:
  cluster:
    clusterpolicies,nvidiadrivers,gpuclusters.nvidia.com: read patch
    clusterpolicies/status,nvidiadrivers/status,gpuclusters/status.nvidia.com: update patch
    gpuclusters/finalizers.nvidia.com: update
    nodes: update patch
    namespaces: patch
    pods: patch
    pods/eviction: create
    clusterroles,clusterrolebindings.rbac.authorization.k8s.io: manage
    runtimeclasses.node.k8s.io: manage
    deviceclasses,resourceclaimtemplates.resource.k8s.io: manage
    resourceclaims.resource.k8s.io: read
    validatingadmissionpolicies,validatingadmissionpolicybindings.admissionregistration.k8s.io: manage
    poddisruptionbudgets.policy: read
    # OpenShift.
    clusterversions,proxies.config.openshift.io: read
    imagestreams.image.openshift.io: read
    securitycontextconstraints.security.openshift.io: manage use
    # Held only to be granted.
    clusterpolicies/finalizers,nvidiadrivers/finalizers.nvidia.com: manage
    daemonsets.apps: read
    leases.coordination.k8s.io: get create update
    resourceslices.resource.k8s.io: read create update delete
    computedomains,computedomains/status.resource.nvidia.com: read update patch
    computedomaincliques.resource.nvidia.com: read create update patch
  namespace:
    daemonsets,deployments.apps: manage
    configmaps,services,serviceaccounts,pods: manage
    secrets: read
    resourcequotas: list
    roles,rolebindings.rbac.authorization.k8s.io: manage
    servicemonitors,prometheusrules.monitoring.coreos.com: manage
    # Held only to be granted.
    endpoints: read
    nodefeatures.nfd.k8s-sigs.io: read create update

# DaemonSets everywhere: one that Intel's operator made is adopted in whichever namespace it is.
intel:
  cluster:
    daemonsets.apps: manage
    acceleratorfunctions,fpgaregions.fpga.intel.com: read
    # For variants: the label that splits the nodes, and the revision label that keeps the other pods running.
    nodes,pods: patch
    # For repairs, which empty a node and restart its plugin.
    pods: delete
    pods/eviction: create
    poddisruptionbudgets.policy: read
    # The template adds the plugin kinds.

# The `operands` rules hold in the DeviceConfigs' namespace, where templates/amd/rbac.yaml grants them.
amd:
  cluster:
    deviceconfigs.amd.com: read patch
    deviceconfigs/status.amd.com: patch
    deviceconfigs/finalizers.amd.com: update
    nodemodulesconfigs.kmm.sigs.x-k8s.io: read
    nodes: patch
    pods: delete
    pods/eviction: create
    poddisruptionbudgets.policy: read
    deviceclasses.resource.k8s.io: read create patch
    resourceclaims.resource.k8s.io: read
  operands:
    daemonsets.apps: manage
    configmaps,services,secrets,pods: manage
    servicemonitors.monitoring.coreos.com: manage
    modules.kmm.sigs.x-k8s.io: manage
    moduleimagesconfigs.kmm.sigs.x-k8s.io: read
    leases.coordination.k8s.io: read create update
    # On OpenShift a bare pod, as a passthrough worker is, is admitted by the rights of whoever makes it.
    securitycontextconstraints.security.openshift.io: use

karpenter:
  cluster:
    nodepools.karpenter.sh: read
    nodepools/status.karpenter.sh: patch
    # The template adds the NodeClass kinds.
