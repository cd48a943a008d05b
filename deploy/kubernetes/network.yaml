# Every other pod in the namespace is an agent, so one that lacks a label is still confined.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: agents-leave-only-through-the-proxy }
spec:
  podSelector:
    matchExpressions:
      - { key: app, operator: NotIn, values: [maskproxy] }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app: maskproxy }
      ports: [{ port: 8080 }, { port: 8081 }]
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
          podSelector:
            matchLabels: { k8s-app: kube-dns }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: only-the-proxy-reaches-the-store }
spec:
  podSelector:
    matchLabels: { app: store }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: maskproxy }
      ports: [{ port: 6379 }]
