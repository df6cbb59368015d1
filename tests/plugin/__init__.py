"""The peers of the GPU device plugin. They use gRPC's own library, and none of the plugin's code."""
