# docs/dev/tutorial.md to its end: a family from a folder, and a shell script as a stage.
load ../lab/helpers
load ../stages/tutorial

@test "the tutorial's family runs in a cluster, through the replaced stage" {
  cpu_node node-1 pool=training | apply
  KUBECONFIG=$LAB_DIR/admin.kubeconfig follow_tutorial
}
