# kubectl apply -k kubernetes, once the secret that docs/install.md describes exists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - services.yaml
configMapGenerator:
  - name: voltlake
    files:
      - voltlake.properties
generatorOptions:
  disableNameSuffixHash: true
images:
  - name: voltlake
    newName: registry.example.com/voltlake
    newTag: 0.1.0
