#!/usr/bin/env bats
# rigger watch when reading the API goes wrong.
load ../lab/helpers
load ../stages/watch

setup() {
  lab_setup
  use_proxy
  { gpu_node a; gpu_node b; gpu_node c; } | apply
}

start_watching_nodes() {
  start_watch "$@"
  eventually says watch lab proxied watch nodes
}

@test "over HTTP/1.1, no watch is left waiting for another's connection" {
  policy | apply
  for _ in 1 2 3 4 5 6; do
    lab mark
    start_stage watch
    eventually says pods lab proxied list pods
    QUIET=0.1 settle
    is "$(lab proxied list | cut -d ' ' -f 2 | sort -u)" eval "lab proxied watch | cut -d ' ' -f 2 | sort -u"
    is 0 counter watch api_unanswered_total
    stop watch
  done
}

@test "a broken watch resumes without a list, and events in pieces are put together" {
  start_watching_nodes
  lab watch drop nodes
  kubectl delete node a
  lab watch cut nodes
  lab clear
  lab watch split nodes
  gpu_node d | apply
  eventually is 'b c d' keys node
  lab watch end nodes
  kubectl delete node b
  eventually is 'c d' keys node
  is 1 request_count list nodes
}

@test "410, as an event or as a status, brings a new list that drops what it lacks" {
  start_watching_nodes
  lab watch drop nodes
  kubectl delete node a
  lab watch expire nodes
  eventually is 'b c' keys node
  is 2 request_count list nodes
  eventually is 2 request_count watch nodes
  lab fault 410 verb=watch resource=nodes
  kubectl delete node b
  lab watch cut nodes
  eventually is 3 request_count list nodes
  eventually is c keys node
  run -1 grep resourceVersion <<<"$(lab requests list nodes)"
}

@test "a list that breaks between pages or within one is not published" {
  start_watching_nodes
  lab page-size 1
  lab watch drop nodes
  kubectl delete node c
  kubectl cordon a
  lab fault 410 resource=nodes uri=continue= times=0
  lab watch expire nodes
  eventually is false row family nvidia .synced
  is 'a b c' keys node
  is null row node a .unschedulable
  says 'cannot list nodes' row synced Node .error
  lab clear
  lab fault truncate verb=list resource=nodes
  eventually is true row family nvidia .synced
  is 'a b' keys node
  is true row node a .unschedulable
  run -1 grep '"key":"b","row":null' "$STREAM"
}

@test "a watch that keeps failing lists again" {
  start_watching_nodes
  lab fault 500 verb=watch resource=nodes times=0
  lab watch cut nodes
  kubectl delete node a
  eventually is 'b c' keys node
}

@test "a forbidden kind holds only its family, which goes on once it is allowed" {
  lab fault 403 resource=configmaps times=0
  start_watch
  eventually says 'cannot list configmaps in gpu-operator' row family nvidia .waiting
  is '[false,true]' tables '[.family.nvidia.synced, .family.intel.synced]'
  is null row synced ConfigMap .served
  lab clear
  eventually is true row family nvidia .synced
  is 1 grep -c 'watch: cannot list configmaps' "$STREAM"
}

@test "a single pass reports a forbidden kind, outlasts a passing failure, and obeys Retry-After" {
  lab fault 403 resource=secrets times=0
  lab fault reset verb=list resource=daemonsets
  lab fault 429 verb=list resource=nodes
  started=$(date +%s%3N)
  rigger watch --once >seen 2>said
  (($(date +%s%3N) - started >= 1000))
  says 'cannot list secrets' cat said
  says 'cannot list secrets' row synced Secret .error
  is 1 grep -c secrets <<<"$(lab struck)"
  is true row synced DaemonSet .served
  is 'a b c' keys node
}

@test "with no server a single pass fails, and a watcher waits for it" {
  lab fault reset times=0
  run -1 --separate-stderr rigger watch --once
  [ "$output" = '' ]
  says "cannot read the cluster at $LAB_PROXY" echo "${stderr-}"
  start_watch
  eventually says 'cannot learn whether' row family nvidia .waiting
  lab clear
  eventually is true row family nvidia .synced
  is 'a b c' keys node
}
