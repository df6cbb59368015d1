# Builds amdgpu for one kernel from an image of its sources, with no package repository. KMM supplies DTK_AUTO and
# KERNEL_VERSION.
ARG DTK_AUTO
ARG SOURCE_IMAGE_REPO
ARG RHEL_VERSION
ARG DRIVERS_VERSION
FROM ${SOURCE_IMAGE_REPO}:coreos-${RHEL_VERSION}-${DRIVERS_VERSION} AS sources

FROM ${DTK_AUTO} AS build
ARG KERNEL_VERSION
COPY --from=sources /amdgpu_src/driver /amdgpu_src/driver
RUN make -C /amdgpu_src/driver -j "$(nproc)" KERNELVER="${KERNEL_VERSION}" modules \
    && rm -rf "/lib/modules/${KERNEL_VERSION}/kernel/drivers/gpu/drm/amd/amdgpu" \
    && mkdir -p "/lib/modules/${KERNEL_VERSION}/extra" \
    && find /amdgpu_src/driver -name '*.ko' -exec cp -t "/lib/modules/${KERNEL_VERSION}/extra" {} +
RUN from="/lib/modules/${KERNEL_VERSION}" to="/opt/lib/modules/${KERNEL_VERSION}" \
    && mkdir -p "$to" && cp -a "$from/extra" "$from/kernel" "$from"/modules.* "$to/" \
    && find "$to" -name '*.ko.xz' -exec unxz {} + \
    && depmod -b /opt "${KERNEL_VERSION}"

FROM registry.redhat.io/ubi9/ubi-minimal:9.8
COPY --from=build /opt/lib/modules /opt/lib/modules
COPY --from=sources /amdgpu_src/firmware /firmwareDir/updates/amdgpu
