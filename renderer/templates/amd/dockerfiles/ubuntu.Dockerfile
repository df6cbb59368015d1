# Builds amdgpu for one kernel from AMD's DKMS package. KMM supplies KERNEL_FULL_VERSION.
FROM @REGISTRY@/ubuntu:@RELEASE@ AS build
ARG KERNEL_FULL_VERSION
ARG DRIVERS_VERSION
ARG REPO_URL
ARG PACKAGE_REPO_URL
ARG GPG_KEY_URL
ENV DEBIAN_FRONTEND=noninteractive
RUN apt-get update && apt-get install -y ca-certificates curl gnupg dkms bc bison flex libelf-dev initramfs-tools \
    "linux-headers-${KERNEL_FULL_VERSION}" "linux-modules-extra-${KERNEL_FULL_VERSION}"
RUN curl -fsSL -o /tmp/key "${GPG_KEY_URL:-${REPO_URL}/rocm/rocm.gpg.key}" \
    && gpg --dearmor -o /usr/share/keyrings/amdgpu.gpg /tmp/key \
    && echo "deb [arch=amd64 signed-by=/usr/share/keyrings/amdgpu.gpg]" \
       "${PACKAGE_REPO_URL:-${REPO_URL}/amdgpu/${DRIVERS_VERSION}/ubuntu @SUITE@ main}" >/etc/apt/sources.list.d/amdgpu.list
RUN apt-get update && apt-get install -y amdgpu-dkms && dkms autoinstall -k "${KERNEL_FULL_VERSION}"
RUN from="/lib/modules/${KERNEL_FULL_VERSION}" to="/opt/lib/modules/${KERNEL_FULL_VERSION}" \
    && mkdir -p "$to/updates/dkms" \
    && cp -a "$from"/updates/dkms/amd* "$to/updates/dkms/" \
    && cp -a "$from/kernel" "$from"/modules.* "$to/" \
    && depmod -b /opt "${KERNEL_FULL_VERSION}"

FROM @REGISTRY@/ubuntu:@RELEASE@
RUN apt-get update && apt-get install -y kmod && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/lib/modules /opt/lib/modules
COPY --from=build /lib/firmware/updates/amdgpu /firmwareDir/updates/amdgpu
