apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs # Under emulation, systemd would add seconds to each container.
clusterDNS: [10.96.0.10] # Nothing asks it, but each pod would get a warning without one.
resolvConf: ""
imageGCHighThresholdPercent: 100
runtimeRequestTimeout: 10m
authentication:
  x509: {clientCAFile: /run/node/ca.crt}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}
tlsCertFile: /run/node/kubelet.crt
tlsPrivateKeyFile: /run/node/kubelet.key
# Nothing reads the statistics, and gathering them would take much of the emulated processor.
evictionHard: {}
localStorageCapacityIsolation: false
volumeStatsAggPeriod: 1h
