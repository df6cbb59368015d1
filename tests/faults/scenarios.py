"""What users do. A scenario prepares a cluster with rigger running, and returns the act that faults are aimed at."""
from lab import manifests
from lab.client import NAMESPACE, ignoring

from .snapshot import MADE

NEW_VERSION = "590.44.01"


def fleet():
    """Two nodes for the driver `gold`, one of another system for the default driver, and one with no GPU."""
    return [manifests.gpu_node("gpu-1", {"pool": "a"}), manifests.gpu_node("gpu-2", {"pool": "a"}),
            manifests.gpu_node("gpu-3", {"pool": "b", **manifests.ubuntu(24)}), manifests.cpu_node("cpu-1")]


def gold(**spec):
    policy = {"autoUpgrade": True, "maxUnavailable": 2, "podDeletion": {"force": True}}
    return manifests.driver("gold", **{"nodeSelector": {"pool": "a"}, "upgradePolicy": policy, **spec})


def rest():
    return manifests.driver("rest", default=True)


def _installed(world, *extra):
    world.create(*fleet(), manifests.policy(), gold(), rest(), *extra)
    world.start()
    world.settle()


def _held_start(world):
    """rigger runs, but its first request waits for the act."""
    world.proxy.flowing.clear()
    world.start()
    return world.proxy.flowing.set


def install(world):
    world.create(*fleet(), manifests.policy(), gold(), rest())
    return _held_start(world)


def edit(world):
    """Edits that must restart no driver: an operand is turned on, and a node of a new system joins."""
    _installed(world)

    def act():
        world.api.patch("clusterpolicies", "cluster-policy", {"spec": {"gfd": {"enabled": True}}})
        world.create(manifests.gpu_node("gpu-4", {"pool": "a", **manifests.ubuntu(20)}))
    return act


def delete(world):
    """A pool loses its last node, and a driver is deleted, so that its node passes to the default one."""
    _installed(world, manifests.gpu_node("gpu-4", {"pool": "a", **manifests.ubuntu(20)}),
               manifests.gpu_node("gpu-5", {"pool": "c", **manifests.ubuntu(24)}),
               manifests.driver("doomed", nodeSelector={"pool": "c"}))

    def act():
        world.api.delete("nodes", "gpu-4")
        world.api.delete("nvidiadrivers", "doomed")
    return act


def _hand_to_predecessor(api, plural, item):
    """Makes one of rigger's objects look as gpu-operator leaves it."""
    meta = item["metadata"]
    fields = [{**entry, "manager": "gpu-operator", "operation": "Update"} if entry["operation"] == "Apply" else entry
              for entry in meta["managedFields"]]
    ours = {part: {key: None for key in meta.get(part, {}) if key.startswith("rigger/")}
            for part in ("labels", "annotations")}
    api.patch(plural, meta["name"], {"metadata": {**ours, "managedFields": fields}}, NAMESPACE)


def takeover(world):
    _installed(world)
    world.stop()
    for plural in MADE:
        for item in world.api.items(plural):
            if item["metadata"].get("ownerReferences"):
                _hand_to_predecessor(world.api, plural, item)
    return _held_start(world)


def upgrade(world):
    """A new version, with a GPU pod to evict from one node, and the other cordoned by its administrator."""
    _installed(world, manifests.job("train", "gpu-1"))
    world.api.patch("nodes", "gpu-2", {"spec": {"unschedulable": True}})
    world.await_idle()
    return lambda: world.api.patch("nvidiadrivers", "gold", {"spec": {"version": NEW_VERSION}})


def _under_policy(world, version):
    """The canary has a GPU pod to evict, and so has the node that must not be touched before the stage has passed."""
    stage = {"name": "canary", "nodeSelector": {"matchLabels": {"kubernetes.io/hostname": "gpu-2"}}, "soak": "1s"}
    policy = manifests.maintenance("staged", nodeSelector={"matchLabels": {"pool": "a"}}, rollout={"stages": [stage]})
    _installed(world, policy, manifests.job("train", "gpu-1"), manifests.job("try", "gpu-2"))
    return lambda: world.api.patch("nvidiadrivers", "gold", {"spec": {"version": version}})


def staged(world):
    """A new version passes its canary and its soak, and then reaches the other node."""
    return _under_policy(world, NEW_VERSION)


def rollback(world):
    """A new version crashes on its canary, which returns to the proven driver."""
    return _under_policy(world, f"{NEW_VERSION}-crashing")


def amd(world):
    """A new version of AMD's driver, with a GPU pod to evict from one node, and a reboot of each."""
    job = manifests.job("train", "mi-1")
    job["spec"]["containers"][0]["resources"]["limits"] = {"amd.com/gpu": "1"}
    world.create(manifests.amd_node("mi-1"), manifests.amd_node("mi-2"), manifests.device_config("mi"), job)
    world.start()
    world.settle()
    return lambda: world.api.patch("deviceconfigs", "mi", {"spec": {"driver": {"version": "7.0"}}})


def _delete_at_once(world, plural, name):
    """Deletes a resource past its finalizer, so that rigger never sees it terminating."""
    def is_gone():
        version = world.api.patch(plural, name, {"metadata": {"finalizers": None}})["metadata"]["resourceVersion"]
        with ignoring(409):  # rigger has put its finalizer back.
            world.api.delete(plural, name, preconditions={"resourceVersion": version})
        return not world.api.get(plural, name)

    world.wait(f"{name} to be gone", is_gone)


def recreate(world):
    """A driver and a node are deleted and made anew under their names. It is for stale views only."""
    _installed(world)
    # With a default driver, the outcome would depend on whether rigger sees the moment without `gold`.
    world.api.patch("nvidiadrivers", "rest", {"spec": {"default": False, "nodeSelector": {"pool": "b"}}})
    world.outcome()

    def act():
        _delete_at_once(world, "nvidiadrivers", "gold")
        world.create(gold(version=NEW_VERSION))
        world.api.delete("nodes", "cpu-1")
        world.create(manifests.gpu_node("cpu-1", {"pool": "b", **manifests.ubuntu(24)}))
    return act


SCENARIOS = {each.__name__: each
             for each in (install, edit, delete, takeover, upgrade, staged, rollback, amd, recreate)}
# A clean run of each scenario comes before any fault, so the small sample of `make test` leaves these long ones out.
LONG = ("staged", "rollback", "amd")
