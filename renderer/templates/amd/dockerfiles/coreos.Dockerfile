# Builds amdgpu for one kernel from AMD's DKMS package, in OpenShift's driver toolkit. KMM supplies DTK_AUTO and
# KERNEL_VERSION.
ARG DTK_AUTO
FROM ${DTK_AUTO} AS build
ARG KERNEL_VERSION
ARG DRIVERS_VERSION
ARG REPO_URL
ARG PACKAGE_REPO_URL
ARG GPG_KEY_URL
RUN dnf install -y "https://dl.fedoraproject.org/pub/epel/epel-release-latest-$(rpm -E %rhel).noarch.rpm" \
    && sed -i "s/\$releasever/$(rpm -E %rhel)/g" /etc/yum.repos.d/epel*.repo && dnf install -y dkms
# AMD has a repository for each minor release of some driver versions, and for the major release of others.
RUN . /etc/os-release && el="${REPO_URL}/amdgpu/${DRIVERS_VERSION}/el" && url="${PACKAGE_REPO_URL}" \
    && if [ -z "$url" ]; then \
         url="$el/$VERSION_ID/main/x86_64/"; \
         curl -fsSL -o /dev/null "${url}repodata/repomd.xml" || url="$el/${VERSION_ID%%.*}/main/x86_64/"; \
       fi \
    && printf '[amdgpu]\nname=amdgpu\nbaseurl=%s\ngpgcheck=1\ngpgkey=%s\n' \
       "$url" "${GPG_KEY_URL:-${REPO_URL}/rocm/rocm.gpg.key}" >/etc/yum.repos.d/amdgpu.repo
RUN dnf install -y amdgpu-dkms && dkms autoinstall -k "${KERNEL_VERSION}"
RUN from="/lib/modules/${KERNEL_VERSION}" to="/opt/lib/modules/${KERNEL_VERSION}" \
    && mkdir -p "$to" && cp -a "$from/extra" "$from/kernel" "$from"/modules.* "$to/" \
    && find "$to" -name '*.ko.xz' -exec unxz {} + \
    && depmod -b /opt "${KERNEL_VERSION}"

FROM registry.redhat.io/ubi9/ubi-minimal:9.8
RUN microdnf install -y kmod && microdnf clean all
COPY --from=build /opt/lib/modules /opt/lib/modules
COPY --from=build /lib/firmware/updates/amdgpu /firmwareDir/updates/amdgpu
