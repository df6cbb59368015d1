apiVersion: v2
name: intel-crds
description: The CRDs of rigger's intel family, written here by `make manifests`.
version: 1.0.0
