# The Module by which Kernel Module Management (KMM) builds and loads the driver, and a Dockerfile for each system.
$for: !jq .systems | unique_by(.name)[]
apiVersion: v1
kind: ConfigMap
metadata:
  name: !jq build_file_name($in)
data:
  dockerfile: !jq dockerfile($in)
---
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata:
  name: !jq .name
spec:
  selector: !jq .selector
  tolerations: !jq .tolerations
  imageRepoSecret: !jq .secret
  moduleLoader:
    serviceAccountName: amd-gpu-operator-kmm-module-loader
    container:
      version: !jq .version
      inTreeModuleToRemove: ""
      modprobe:
        moduleName: !jq .loading.modprobe.moduleName
        parameters: !jq .loading.modprobe.parameters
        # Upstream writes this even if it is empty, and KMM would reload the driver if it went.
        args: !jq >-
          .loading.modprobe | {load, unload}
        firmwarePath: !jq select(.vf | not) | "firmwareDir/updates"
        modulesLoadingOrder: !jq >-
          select(.vf or .openshift | not) | ["amdgpu", "amdttm", "amdkcl"]
      kernelMappings:
        - $for: !jq .systems[]
          literal: !jq .kernel | rtrimstr("+")
          regexp: ""
          inTreeModuleToRemove: ""
          containerImage: !jq driver_image($in)
          registryTLS: !jq $in.driver.imageRegistryTLS | tls_options | given
          build:
            dockerfileConfigMap:
              name: !jq build_file_name($in)
            buildArgs:
              - !jq build_arguments($in)
            baseImageRegistryTLS: !jq >-
              {insecure: $in.vf, insecureSkipTLSVerify: $in.vf} + $in.driver.imageBuild.baseImageRegistryTLS
              | tls_options
          sign:
            $if: !jq $in.driver.imageSign | .keySecret and .certSecret
            keySecret: !jq $in.driver.imageSign.keySecret
            certSecret: !jq $in.driver.imageSign.certSecret
            unsignedImageRegistryTLS: !jq $in.driver.imageRegistryTLS | tls_options
            filesToSign:
              - !jq files_to_sign($in)
