# It needs the secret that docs/deployment.md makes: kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: maskproxy
resources: [proxy.yaml, store.yaml, network.yaml]
images:
  # Add newName, for your own registry.
  - { name: maskproxy, newTag: 0.1.0 }
