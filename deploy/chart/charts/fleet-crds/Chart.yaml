apiVersion: v2
name: fleet-crds
description: The CRDs of rigger's fleet family, written here by `make manifests`.
version: 1.0.0
