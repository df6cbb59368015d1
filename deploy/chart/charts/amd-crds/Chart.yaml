apiVersion: v2
name: amd-crds
description: The CRDs of rigger's amd family, written here by `make manifests`.
version: 1.0.0
