#!/usr/bin/python3
"""Expands the YAML files beside this one into CustomResourceDefinitions: generate.py OUTPUT-FOLDER.

A source file has `blocks`, which any file may use by name, and `kinds`. A schema is written in one of two ways:

    TYPE -- Description.
    {is: TYPE, doc: Description., with: [BLOCK...], fields: {NAME: SCHEMA...}, OPENAPI-KEYWORD: VALUE...}

TYPE is a scalar of SCALARS, a block's name, `list TYPE` or `map TYPE`; it defaults to an object. `with` brings in the
fields of other blocks. A field whose name ends in `!` is required. A keyword of EXTENSIONS gains `x-kubernetes-`.
"""
import sys
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

SCALARS: dict[str, Schema] = {
    "object": {"type": "object"},
    "array": {"type": "array"},
    "string": {"type": "string"},
    "bool": {"type": "boolean"},
    "int": {"type": "integer"},
    "int32": {"type": "integer", "format": "int32"},
    "int64": {"type": "integer", "format": "int64"},
    "int-or-string": {"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": True},
}
EXTENSIONS = {"list-type", "list-map-keys", "map-type", "preserve-unknown-fields", "validations"}
HEADER = "# Generated from deploy/crds-source by `make crds`. Do not edit.\n"


class PlainDumper(yaml.SafeDumper):
    """Writes a repeated value out again, where the default would write an alias."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def expand_type(name: str, blocks: Schema) -> Schema:
    container, _, element = name.partition(" ")
    if container == "list":
        return {"type": "array", "items": expand_type(element, blocks)}
    if container == "map":
        return {"type": "object", "additionalProperties": expand_type(element, blocks)}
    return dict(SCALARS[name]) if name in SCALARS else expand(blocks[name], blocks)


def expand(source: str | Schema, blocks: Schema) -> Schema:
    if isinstance(source, str):
        type_name, _, doc = source.partition(" -- ")
        source = {"is": type_name, "doc": doc}
    keywords = dict(source)
    schema = expand_type(keywords.pop("is", "object"), blocks)
    properties = dict(schema.get("properties", {}))
    required = set(schema.get("required", []))
    for name in keywords.pop("with", []):
        block = expand_type(name, blocks)
        properties |= block["properties"]
        required.update(block.get("required", []))
    for name, field in keywords.pop("fields", {}).items():
        properties[name.rstrip("!")] = expand(field, blocks)
        if name.endswith("!"):
            required.add(name.rstrip("!"))
    optional = {"description": keywords.pop("doc", ""), "properties": properties, "required": sorted(required)}
    schema |= {key: value for key, value in optional.items() if value}
    return schema | {f"x-kubernetes-{key}" if key in EXTENSIONS else key: value for key, value in keywords.items()}


def definition(kind: str, source: Schema, blocks: Schema) -> Schema:
    group, version_name = source["api"].split("/")
    plural = source.get("plural", kind.lower() + "s")
    names = {"kind": kind, "listKind": kind + "List", "plural": plural, "singular": kind.lower()}
    if "shortNames" in source:
        names["shortNames"] = source["shortNames"]
    root = expand({"is": "resource"} | source["schema"], blocks)
    version = {"name": version_name, "served": True, "storage": True, "schema": {"openAPIV3Schema": root}}
    if source.get("statusSubresource", True):
        version["subresources"] = {"status": {}}
    if "columns" in source:
        version["additionalPrinterColumns"] = [
            {"name": name, "type": column_type, "jsonPath": path} for name, column_type, path in source["columns"]
        ]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "names": names, "scope": source.get("scope", "Cluster"), "versions": [version]},
    }


def main(output: Path) -> None:
    blocks: Schema = {}
    kinds: Schema = {}
    for path in sorted(Path(__file__).parent.glob("*.yaml")):
        source = yaml.safe_load(path.read_text())
        blocks |= source.get("blocks", {})
        kinds |= source.get("kinds", {})
    for kind, source in kinds.items():
        crd = definition(kind, source, blocks)
        name = "{group}_{names[plural]}.yaml".format(**crd["spec"])
        (output / name).write_text(HEADER + yaml.dump(crd, Dumper=PlainDumper, width=100))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: generate.py OUTPUT-FOLDER")
    main(Path(sys.argv[1]))
