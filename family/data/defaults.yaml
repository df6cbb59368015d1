# The families that are served when --families is not given. A --family-dir cannot replace this file, so that adding a
# folder never changes which families are served.
families: nvidia,intel,amd
# These are added whatever --families says. Each is served only beside the families that its `servedWith` describes.
companions: [fleet]
