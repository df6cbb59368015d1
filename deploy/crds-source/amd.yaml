# AMD's DeviceConfig. generate.py explains the notation.
blocks:
  amd-image:
    is: string
    doc: The image, with its registry and tag.
    pattern: "^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*\
      (?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$"
  amd-pull-policy: {is: string, enum: [Always, IfNotPresent, Never], doc: When the kubelet pulls the image.}
  amd-path: {is: string, pattern: "^(/[^/\\0]+)*(/)?$"}
  amd-name:
    map-type: atomic
    fields:
      name: {is: string, default: "", doc: Its name in the resource's namespace.}
  amd-key:
    is: amd-name
    fields:
      key!: string -- The key that has the value.
      optional: bool -- Lets the object or the key be missing.
  amd-certificate:
    fields:
      configMap: amd-key -- A ConfigMap that has it.
      secret: amd-key -- A Secret that has it.
  amd-tls-version: {is: string, enum: [TLS10, TLS11, TLS12, TLS13]}
  amd-registry-tls:
    fields:
      insecure: bool -- Allows plain HTTP.
      insecureSkipTLSVerify: bool -- Accepts any certificate.
  amd-pulled:
    fields:
      image: amd-image
      imagePullPolicy: amd-pull-policy
      imageRegistrySecret: amd-name -- A Secret for pulling the image.
  amd-rolling:
    doc: How the DaemonSet replaces its pods.
    fields:
      maxUnavailable: {is: int32, default: 1, doc: How many pods a rolling update replaces at once.}
      upgradeStrategy: {is: string, enum: [RollingUpdate, OnDelete], doc: OnDelete replaces a pod only once you delete it.}
  amd-operand:
    with: [amd-pulled]
    fields:
      enable: bool -- Runs it.
      selector: map string -- The labels of its nodes, in place of spec.selector.
      upgradePolicy: amd-rolling
  amd-removal:
    fields:
      force: {is: bool, default: false, doc: Also removes GPU pods that no controller would make again.}
      gracePeriodSeconds: {is: int, default: -1, doc: The time that a pod gets to end. Below zero is the pod's own.}
      timeoutSeconds: {is: int, default: 300, minimum: 0, doc: The node fails if its GPU pods take longer. 0 is no limit.}
  amd-drain:
    is: amd-removal
    fields:
      ignoreDaemonSets: {is: bool, default: true, doc: Has no effect. A DaemonSet's GPU pod always keeps the driver in place.}
      ignoreNamespaces: list string -- Pods here are never evicted. A GPU pod among them keeps the driver in place.
  amd-counts:
    fields:
      availableNumber: int32 -- Nodes on which it runs.
      desiredNumber: int32 -- Nodes on which it should run.
      nodesMatchingSelectorNumber: int32 -- For the driver, the nodes that are selected. Otherwise as availableNumber.
  amd-label-name: {is: string, pattern: "^[a-zA-Z_][a-zA-Z0-9_]*$"}
  amd-relabeling:
    is: relabeling
    fields:
      modulus: int64 -- The divisor of the action hashmod.
      sourceLabels: list amd-label-name -- The labels that the rule reads.
  amd-claim:
    fields:
      name!: string -- The name of one of the pod's resourceClaims.
      request: string -- One request of that claim.
  amd-taint:
    fields:
      effect!: string -- NoSchedule, PreferNoSchedule or NoExecute.
      key!: string -- The taint's key.
      timeAdded: {is: string, format: date-time, doc: When the taint was added.}
      value: string -- The taint's value.
  amd-node-status:
    fields:
      bootId: string -- The node's boot ID at its last reboot for an upgrade.
      containerImage: string -- The image from which KMM loaded the driver.
      kernelVersion: string -- The kernel for which it was built.
      lastTransitionTime: string -- When KMM loaded it.
      status: string -- How far the node's installation or upgrade is.
      upgradeStartTime: string -- When its last upgrade began.

  amd-driver:
    doc: The kernel driver, which Kernel Module Management (KMM) builds and loads. Absent, the kernel's own is used.
    fields:
      amdgpuInstallerRepoURL: string -- A mirror of AMD's package repository.
      blacklist: bool -- Has the node labeller keep the kernel's own driver from loading, from the next boot on.
      driverType:
        is: string
        doc: Whether the GPUs serve containers, or virtual machines by virtual or physical functions.
        default: container
        enum: [container, vf-passthrough, pf-passthrough]
      enable: {is: bool, default: true, doc: Installs the driver. Turning it off unloads nothing.}
      image:
        is: string
        doc: The repository, with no tag, in which KMM looks for built drivers and to which it pushes them.
        pattern: "^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[$a-zA-Z0-9_]+(?:[._-][$a-zA-Z0-9_]+)*)*\
          (?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$"
      imageBuild:
        doc: Where a build gets its inputs.
        fields:
          baseImageRegistry: {is: string, default: docker.io, doc: The registry of the base images.}
          baseImageRegistryTLS: amd-registry-tls -- How to reach that registry.
          gpgKeyURL: string -- The key that signs the packages.
          packageRepoURL: string -- A whole apt source, or a yum base URL, in place of the one that the version gives.
          sourceImageRepo: string -- The repository of the images for useSourceImage.
      imageRegistrySecret: amd-name -- A Secret for pulling and pushing built drivers.
      imageRegistryTLS: amd-registry-tls -- How to reach the registry of built drivers.
      imageSign:
        doc: Signs the modules for Secure Boot, if both Secrets are given.
        fields:
          certSecret: amd-name -- The Secret with the certificate.
          keySecret: amd-name -- The Secret with the private key.
      kernelModuleConfig:
        doc: How modprobe is run.
        fields:
          loadArgs: list string -- Its arguments for loading, in place of KMM's.
          parameters: list string -- The module's parameters, each as NAME=VALUE.
          unloadArgs: list string -- Its arguments for unloading, in place of KMM's.
      tolerations: tolerations -- Node taints under which KMM still loads, and keeps, the driver.
      upgradePolicy:
        doc: Moves the nodes to a new version, a few at a time. Absent, you move each node's version label yourself.
        fields:
          enable: bool -- False turns upgrades off.
          maxParallelUpgrades: {is: int, default: 1, minimum: 0, doc: How many nodes upgrade at once. 0 is no limit.}
          maxUnavailableNodes: {is: int-or-string, default: 25%, doc: How many nodes may be out of service at once.}
          nodeDrainPolicy: amd-drain -- Evicts a node's GPU pods, within their disruption budgets.
          podDeletionPolicy: amd-removal -- Without nodeDrainPolicy, deletes them whatever their disruption budgets say.
          rebootRequired: {is: bool, default: true, doc: Reboots each node once it has the new driver.}
      useSourceImage: bool -- On OpenShift, builds from an image of the sources and not from packages.
      version: string -- The driver's version. Absent, it is the default of the nodes' operating system.
      vfioConfig:
        doc: Which devices are bound to vfio-pci for passthrough.
        fields:
          deviceIDs: list string -- Their PCI device IDs, such as 74a1.

  amd-service-monitor:
    doc: A ServiceMonitor, by which the Prometheus operator finds the metrics.
    fields:
      attachMetadata:
        doc: What Prometheus adds to each target.
        fields:
          node: bool -- Adds the node's metadata.
      authorization:
        doc: The Authorization header for the proxy.
        fields:
          credentials: amd-key -- The Secret with the credentials.
          type: string -- The scheme, by default Bearer.
      bearerTokenFile: string -- A file in Prometheus' pod with a token for the proxy.
      enable: bool -- Creates it.
      honorLabels: {is: bool, default: true, doc: "Where a metric and its target have the same label, keeps the metric's."}
      honorTimestamps: bool -- Keeps the exporter's timestamps.
      interval: {is: string, pattern: "^([0-9]+)(ms|s|m|h)$", doc: "The time between scrapes, such as 30s."}
      labels: map string -- Labels for the ServiceMonitor, such as those your Prometheus selects on.
      metricRelabelings: list amd-relabeling -- Rules that rewrite each sample's labels.
      relabelings: list amd-relabeling -- Rules that rewrite the target's labels before a scrape.
      tlsConfig:
        doc: How Prometheus connects to the proxy.
        fields:
          ca: amd-certificate -- The authority that signed the proxy's certificate.
          caFile: string -- The same as a file in Prometheus' pod.
          cert: amd-certificate -- Prometheus' own certificate.
          certFile: string -- The same as a file in Prometheus' pod.
          insecureSkipVerify: bool -- Accepts any certificate.
          keyFile: string -- Prometheus' private key, as a file in its pod.
          keySecret: amd-key -- Prometheus' private key, in a Secret.
          maxVersion: amd-tls-version -- The newest version of TLS to use.
          minVersion: amd-tls-version -- The oldest version of TLS to use.
          serverName: string -- The name to expect in the proxy's certificate.

  amd-exporter:
    is: amd-operand
    doc: The exporter of the GPUs' metrics and health.
    fields:
      config:
        doc: A ConfigMap that chooses the metrics.
        fields:
          name: string -- Its name in the resource's namespace.
      hostNetwork: bool -- Runs it on the host's network.
      nodePort: {is: int32, minimum: 30000, maximum: 32767, doc: The port on each node for serviceType NodePort.}
      podAnnotations: map string -- Annotations for its pods.
      podResourceAPISocketPath:
        {is: amd-path, default: /var/lib/kubelet/pod-resources, doc: The kubelet's folder for its pod resources API.}
      port: {is: int32, default: 5000, doc: The port of the pods and the Service.}
      prometheus:
        doc: Objects for the Prometheus operator.
        fields: {serviceMonitor: amd-service-monitor}
      rbacConfig:
        doc: A proxy that lets only authorised clients read the metrics.
        fields:
          clientCAConfigMap: amd-name -- A ConfigMap whose ca.crt signs the clients' certificates.
          disableHttps: bool -- Serves plain HTTP.
          enable: bool -- Runs the proxy.
          image: amd-image
          secret: amd-name -- A TLS Secret with the proxy's certificate.
          staticAuthorization:
            doc: Admits one client with no review by the API server.
            fields:
              clientName: string -- The common name in its certificate.
              enable: bool -- Admits it.
      resource:
        is: resources
        doc: CPU and memory for the exporter's container.
        default: {limits: {cpu: "2", memory: 4G}, requests: {cpu: 500m, memory: 512M}}
        fields:
          claims: {is: list amd-claim, list-type: map, list-map-keys: [name], doc: ResourceClaims that it uses.}
      serviceAnnotations: map string -- Annotations for its Service.
      serviceType: {is: string, default: ClusterIP, enum: [ClusterIP, NodePort], doc: The type of its Service.}
      tolerations: tolerations

  amd-remediation:
    doc: rigger runs no Argo workflow, and repairs nodes under a MaintenancePolicy. Only nodeRemediationTaints has an effect.
    fields:
      autoStartWorkflow: {is: bool, default: true, doc: Has no effect.}
      config: amd-name -- A ConfigMap of mappings. It must exist, and is not read.
      configMapImage: amd-image -- Has no effect.
      enable: bool -- Makes the Ready condition show the MaintenancePolicy to use.
      maxParallelWorkflows: {is: int32, default: 0, minimum: 0, doc: Has no effect.}
      nodeDrainPolicy: amd-drain -- Has no effect.
      nodeRemediationLabels: map string -- Has no effect.
      nodeRemediationTaints: list amd-taint -- Taints that the driver and the exporter tolerate, in place of amd-gpu-unhealthy.
      rebootTimeout: {is: string, default: 15m, pattern: "^([0-9]+(\\.[0-9]+)?(s|m|h))+$", doc: Has no effect.}
      testerImage: amd-image -- Has no effect.
      ttlForFailedWorkflows:
        {is: string, default: 24h, pattern: "^([0-9]+(\\.[0-9]+)?(ns|us|\u00b5s|ms|s|m|h))+$", doc: Has no effect.}

kinds:
  DeviceConfig:
    api: amd.com/v1alpha1
    scope: Namespaced
    shortNames: [gpue]
    schema:
      doc: Sets up AMD's GPUs on a group of nodes.
      fields:
        spec:
          doc: What the nodes should run.
          fields:
            commonConfig:
              doc: Settings that all operands share.
              fields:
                imageRegistrySecrets: list amd-name -- Secrets for pulling any of the images.
                initContainerImage: string -- The image, with a shell, in which pods wait for the driver.
                utilsContainer: amd-pulled -- The image of the pods that reboot a node or bind its GPUs to vfio-pci.
            configManager:
              is: amd-operand
              doc: The config manager, which partitions GPUs by the node label dcm.amd.com/gpu-config-profile.
              fields:
                config: amd-name -- A ConfigMap of profiles, in place of default-dcm-config.
                configManagerTolerations: tolerations
            devicePlugin:
              doc: The device plugin and the node labeller. Absent, neither runs.
              fields:
                devicePluginArguments: map string -- resource_naming_strategy (single or mixed) and driver_type.
                devicePluginImage: amd-image
                devicePluginImagePullPolicy: amd-pull-policy
                devicePluginTolerations: tolerations
                enableDevicePlugin: {is: bool, default: true, doc: Runs the device plugin.}
                enableNodeLabeller: {is: bool, default: true, doc: Runs the node labeller.}
                hostNetwork: bool -- Runs the plugin on the host's network.
                imageRegistrySecret: amd-name -- A Secret for pulling both images.
                kubeletSocketPath:
                  {is: amd-path, default: /var/lib/kubelet/device-plugins, doc: The kubelet's folder for plugins' sockets.}
                nodeLabellerArguments: list string -- More labels to write, such as compute-memory-partition.
                nodeLabellerImage: amd-image
                nodeLabellerImagePullPolicy: amd-pull-policy
                nodeLabellerTolerations: tolerations
                upgradePolicy: amd-rolling
            draDriver:
              is: amd-operand
              doc: The DRA driver, in place of the device plugin.
              fields:
                cmdLineArguments: map string -- Its flags, by name.
                enable: {is: bool, default: false, doc: Runs it.}
                tolerations: tolerations
            driver: amd-driver
            metricsExporter: amd-exporter
            remediationWorkflow: amd-remediation
            selector: map string -- The labels of its nodes. No node may be selected by two DeviceConfigs.
            testRunner:
              is: amd-operand
              doc: The test runner, which tests an unhealthy GPU. It runs only with the exporter.
              fields:
                config: amd-name -- A ConfigMap that chooses the tests.
                logsLocation:
                  doc: Where its logs go.
                  fields:
                    hostPath: {is: string, default: /var/log/amd-test-runner, doc: The folder on the node.}
                    logsExportSecrets: list amd-name -- Secrets for the buckets to which logs are exported.
                    mountPath: {is: string, default: /var/log/amd-test-runner, doc: The folder in the container.}
                tolerations: tolerations
        status:
          doc: What the nodes run.
          fields:
            conditions: list condition -- Ready says that the objects are written, and Error why they are not.
            configManager: amd-counts -- Never set.
            devicePlugin: amd-counts -- The device plugin's pods.
            driver: amd-counts -- The driver, as KMM counts it.
            metricsExporter: amd-counts -- The exporter's pods.
            nodeModuleStatus: map amd-node-status -- An entry for each of its nodes.
            observedGeneration: int64 -- The last generation that was written whole.
            remediationWorkflow: amd-counts -- Never set.
