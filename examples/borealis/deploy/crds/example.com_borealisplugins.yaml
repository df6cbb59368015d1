apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: borealisplugins.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: BorealisPlugin, plural: borealisplugins}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [nodeSelector]
              properties:
                image: {type: string, default: borealis/device-plugin}
                nodeSelector: {type: object, additionalProperties: {type: string}}
                naming: {type: string, enum: [single, mixed], default: single}
            status:
              type: object
              properties:
                ready: {type: string}
