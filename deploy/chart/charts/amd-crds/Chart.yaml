apiVersion: v2
name: amd-crds
description: The CRDs of rigger's amd family, copied here by `make manifests`.
version: 1.0.0
