# Only the writer is ready, so this address always leads to it.
apiVersion: v1
kind: Service
metadata:
  name: voltlake
  labels:
    app.kubernetes.io/name: voltlake
spec:
  selector:
    app.kubernetes.io/name: voltlake
  ports:
    - name: connector
      port: 7117
      targetPort: connector
    - name: admin
      port: 7118
      targetPort: admin
---
# Names both pods, for Prometheus and for connectors that list both:
# sink=voltlake-0.voltlake-pods:7117,voltlake-1.voltlake-pods:7117
apiVersion: v1
kind: Service
metadata:
  name: voltlake-pods
  labels:
    app.kubernetes.io/name: voltlake
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: voltlake
  ports:
    - name: connector
      port: 7117
      targetPort: connector
    - name: admin
      port: 7118
      targetPort: admin
