apiVersion: v2
name: nvidia-crds
description: The CRDs of rigger's nvidia family, written here by `make manifests`.
version: 1.0.0
