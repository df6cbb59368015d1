# A job that holds the GPU open, and prints the version of its driver.
apiVersion: apps/v1
kind: Deployment
metadata: {name: train, namespace: default}
spec:
  selector: {matchLabels: {app: train}}
  template:
    metadata: {labels: {app: train}}
    spec:
      runtimeClassName: nvidia
      containers:
        - name: train
          image: registry.test/operand:1
          command: [sh, -c, "trap exit TERM; exec 3</dev/nvidia0; echo $(cat <&3); sleep infinity & wait"]
          resources: {limits: {nvidia.com/gpu: 1}}
