# In: a pod. Out: the words of a command that runs its container $name here. See helpers.bash.

def _value: .value // {"metadata.namespace": $namespace}[.valueFrom.fieldRef.fieldPath];

def _moved:
  sub("=/run/"; "=\($here)/run/")
  | sub("=:(?<port>[0-9]+)$"; "=127.0.0.1:\($ports[.port])");

.spec as $pod
| $pod.containers[]
| select(.name == $name)
| "env", "--ignore-environment",
  ( env | to_entries[] | select(.key | test("^(PATH|ASAN_OPTIONS|UBSAN_OPTIONS|VALGRIND_.*|BATS_TEST_TMPDIR)$"))
    | "\(.key)=\(.value)"),
  (.env[]? | "\(.name)=\(_value)"),
  ( select($pod.automountServiceAccountToken != false
           or any(.volumeMounts[]; .mountPath == "/var/run/secrets/kubernetes.io/serviceaccount"))
    | "KUBECONFIG=\($kubeconfig)"),
  .command[],
  (.args[] | _moved)
