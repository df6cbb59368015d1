# Nothing is compiled: SUSE builds amdgpu once for all kernels of a release. KMM supplies KERNEL_FULL_VERSION.
ARG SUSE_PREBUILT_DRIVER_IMG
FROM ${SUSE_PREBUILT_DRIVER_IMG} AS prebuilt

FROM @REGISTRY@/bci/bci-micro:@RELEASE@
ARG KERNEL_FULL_VERSION
# The image has one kernel's folder, whose contents go under the name of the node's kernel.
COPY --from=prebuilt /opt/lib/modules/*/ /opt/lib/modules/${KERNEL_FULL_VERSION}/
COPY --from=prebuilt /firmwareDir/updates/amdgpu /firmwareDir/updates/amdgpu
