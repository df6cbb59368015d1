# Builds gim, the host driver for virtual functions, for one kernel. KMM supplies KERNEL_FULL_VERSION.
FROM @REGISTRY@/ubuntu:@RELEASE@ AS build
ARG KERNEL_FULL_VERSION
ARG DRIVERS_VERSION
ENV DEBIAN_FRONTEND=noninteractive
RUN apt-get update && apt-get install -y ca-certificates curl dkms autoconf automake build-essential \
    "linux-headers-${KERNEL_FULL_VERSION}" "linux-modules-extra-${KERNEL_FULL_VERSION}"
RUN release="https://github.com/amd/MxGPU-Virtualization/releases/download/mainline%2F${DRIVERS_VERSION}" \
    && curl -fsSL -o /tmp/gim.deb "$release/gim-dkms_${DRIVERS_VERSION}_all.deb" \
    && apt-get install -y /tmp/gim.deb && dkms autoinstall -k "${KERNEL_FULL_VERSION}"
RUN from="/lib/modules/${KERNEL_FULL_VERSION}" to="/opt/lib/modules/${KERNEL_FULL_VERSION}" \
    && mkdir -p "$to/updates/dkms" \
    && cp -a "$from"/updates/dkms/gim* "$to/updates/dkms/" \
    && cp -a "$from/kernel" "$from"/modules.* "$to/" \
    && depmod -b /opt "${KERNEL_FULL_VERSION}"

FROM @REGISTRY@/ubuntu:@RELEASE@
RUN apt-get update && apt-get install -y kmod && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/lib/modules /opt/lib/modules
