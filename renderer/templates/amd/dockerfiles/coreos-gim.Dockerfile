# Builds gim, the host driver for virtual functions, in OpenShift's driver toolkit. KMM supplies DTK_AUTO and
# KERNEL_VERSION.
ARG DTK_AUTO
FROM ${DTK_AUTO} AS build
ARG KERNEL_VERSION
ARG DRIVERS_VERSION
RUN dnf install -y "https://dl.fedoraproject.org/pub/epel/epel-release-latest-$(rpm -E %rhel).noarch.rpm" \
    && sed -i "s/\$releasever/$(rpm -E %rhel)/g" /etc/yum.repos.d/epel*.repo && dnf install -y dkms autoconf automake bc
RUN release="https://github.com/amd/MxGPU-Virtualization/releases/download/mainline%2F${DRIVERS_VERSION}" \
    && dnf install -y "$release/gim-dkms-${DRIVERS_VERSION}-0.noarch.rpm" && dkms autoinstall -k "${KERNEL_VERSION}"
RUN from="/lib/modules/${KERNEL_VERSION}" to="/opt/lib/modules/${KERNEL_VERSION}" \
    && mkdir -p "$to" && cp -a "$from/extra" "$from/kernel" "$from"/modules.* "$to/" \
    && find "$to" -name '*.ko.xz' -exec unxz {} + \
    && depmod -b /opt "${KERNEL_VERSION}"

FROM registry.redhat.io/ubi9/ubi-minimal:9.8
RUN microdnf install -y kmod && microdnf clean all
COPY --from=build /opt/lib/modules /opt/lib/modules
