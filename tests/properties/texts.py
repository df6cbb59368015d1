"""Sets every free string of every kind to hostile text at once, and checks that it arrives as it was written."""
import sys

import generate
import passes

TEXT = generate.MARK + "\"'\n$(id)`id`\\(1)/../.. a: b # c%s\u202e"
# The rules check these, or look up what they name, and would refuse before they came to the rest.
CHECKED = {
    "ClusterPolicy": {"maxUnavailable": "1", "secretEnv": "a", "repoConfig.name": "a", "certConfig.name": "a",
                      "kernelModuleConfig.name": "a", "secretName": "a", "configMapName": "a",
                      "virtualTopology.config": "a"},
    "NVIDIADriver": {"repository": "registry.example", "image": "image", "version": "1", "secretEnv": "a",
                     "secretName": "a", "Config.name": "a", "nodeSelector": {}, "default": False},
}
FIXED = {"usePrecompiled": False, "useNvidiaDriverCRD": False}


def filled(schema, path, fixed):
    """Each free string is TEXT and then its own path. `fixed` has the value for a path of that ending."""
    kind = schema.get("type")
    if known := [value for ending, value in fixed.items() if path.endswith(ending)]:
        return known[0]
    if "enum" in schema:
        return schema["enum"][0]
    if kind == "object" and isinstance(schema.get("additionalProperties"), dict):
        return {f"{TEXT}<{path}>": filled(schema["additionalProperties"], path, fixed)}
    if kind == "object":
        return {name: filled(child, f"{path}.{name}", fixed) for name, child in schema.get("properties", {}).items()}
    if kind == "array":
        return [filled(schema["items"], path, fixed)]
    if kind in ("boolean", "integer", "number"):
        return True if kind == "boolean" else max(1, schema.get("minimum", 1))
    return next(text for text in [f"{TEXT}<{path}>", *generate.PATTERNED] if generate.fits(schema, text))


def resource(kind, name="a", **fixed):
    api_version, schemas = generate.KINDS[kind]
    spec = filled(schemas["spec"], "spec", {**FIXED, **CHECKED.get(kind, {}), **fixed})
    return generate.manifest(api_version, kind, name, spec=spec)


def clusters():
    rest = [generate.node("n", ("ubuntu", "22.04"), {}), *generate.named_objects()]
    for context in ([], generate.openshift()):
        for mode in ("kubevirt", "kata"):
            yield [resource("ClusterPolicy", **{"sandboxWorkloads.mode": mode}), *rest, *context]
        yield [resource("GPUCluster", "gpu-cluster"), resource("NVIDIADriver"), *rest, *context]
    yield [*(resource(kind) for kind in [*generate.PLUGINS, "NodePool"]), *rest]


def main():
    every = list(clusters())
    rows, problems = passes.through_all(every)
    problems += [f"{row['key']} is refused: {row['row']['faults']}" for row in passes.rows_of("verdict", rows)
                 if not row["row"]["accepted"]]
    problems += [f"{row['key']} has a fault: {part['fault']}" for row in passes.rows_of("desired", rows)
                 for part in row["row"]["parts"] if "fault" in part]
    arrived = {text for text in passes.strings(passes.objects_made(rows)) if generate.MARK in text}
    problems += [f"text has changed: {text!r}" for text in arrived if TEXT not in text and text not in generate.HOSTILE]
    print(*sorted(set(problems)), f"{len(arrived)} hostile strings are in the objects", sep="\n")
    return 1 if problems or len(arrived) < 100 else 0


sys.exit(main())
