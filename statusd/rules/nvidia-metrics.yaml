# These are the metrics of the nvidia family. Most have the names of NVIDIA's operator. docs/dev/families.md explains
# the fields.
gpu_operator_reconciliation_status:
  help: 1 if the ClusterPolicy is ready, 0 if it is not, -1 if there is none or it is refused.
  absent: -1
  greatest: true
gpu_operator_reconciliation_total:
  help: Times that the state of the ClusterPolicy was worked out.
  counts: gpu_operator_reconciliation_status
gpu_operator_reconciliation_failed_total:
  help: Times that the state of the ClusterPolicy was worked out and was not ready.
  counts: gpu_operator_reconciliation_status
  unless: 1
gpu_operator_reconciliation_last_success_ts_seconds:
  help: The last moment at which the ClusterPolicy was ready, in Unix seconds.
  lastTime: gpu_operator_reconciliation_status
  was: 1
gpu_operator_reconciliation_has_nfd_labels:
  help: 1 if any node has labels of Node Feature Discovery.
  greatest: true
gpu_operator_gpu_nodes_total:
  help: Nodes with an NVIDIA GPU.
gpu_operator_openshift_driver_toolkit_enabled:
  help: 1 if the OpenShift driver toolkit is in use, 0 if not, -1 if it is wanted and cannot be used.
gpu_operator_openshift_driver_toolkit_nfd_too_old:
  help: 1 if no node has the RHCOS version label that the driver toolkit needs.
gpu_operator_openshift_driver_toolkit_imagestream_missing:
  help: 1 if the driver toolkit's ImageStream does not exist.
gpu_operator_openshift_driver_toolkit_imagestream_broken:
  help: 1 if the driver toolkit's ImageStream has a tag that cannot be used.
gpu_operator_openshift_driver_toolkit_rhcos_tags_missing:
  help: 1 if the driver toolkit's ImageStream lacks a tag for some node's RHCOS version.
gpu_operator_driver_auto_upgrade_enabled:
  help: 1 if any driver has autoUpgrade on.
  greatest: true
gpu_operator_nodes_upgrades_in_progress:
  help: Nodes whose driver upgrade has started and is not done, failed ones included.
gpu_operator_nodes_upgrades_done:
  help: Nodes whose driver is up to date.
gpu_operator_nodes_upgrades_failed:
  help: Nodes whose driver upgrade has failed.
gpu_operator_nodes_upgrades_pending:
  help: Nodes that wait for their driver upgrade.
gpu_operator_nodes_upgrades_available:
  help: Nodes that could start their driver upgrade now.
rigger_upgrades_held_pending:
  help: Nodes that wait for their driver upgrade because of a skip label, a pause or a MaintenancePolicy.
rigger_upgrades_held_in_progress:
  help: Nodes whose driver upgrade has started and is paused.
rigger_policy_awaits_upgrades:
  help: 1 if drivers that wait for their upgrade are all that keeps the ClusterPolicy from being ready.
  greatest: true
