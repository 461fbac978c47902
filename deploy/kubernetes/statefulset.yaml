# A writer and a standby. The lease in the lake decides which is which; neither has a volume.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: voltlake
  labels:
    app.kubernetes.io/name: voltlake
spec:
  replicas: 2
  serviceName: voltlake-pods
  # A standby is never ready, so an ordered start or a rolling update would wait for ever.
  podManagementPolicy: Parallel
  updateStrategy:
    type: OnDelete
  selector:
    matchLabels:
      app.kubernetes.io/name: voltlake
  template:
    metadata:
      labels:
        app.kubernetes.io/name: voltlake
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7118"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: voltlake
      containers:
        - name: voltlake
          image: voltlake
          args: [run, --config, /etc/voltlake/config/voltlake.properties]
          env:
            - name: AWS_ACCESS_KEY_ID
              valueFrom:
                secretKeyRef: {name: voltlake, key: access-key}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom:
                secretKeyRef: {name: voltlake, key: secret-key}
          ports:
            - {name: connector, containerPort: 7117}
            - {name: admin, containerPort: 7118}
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          resources:
            requests: {cpu: 500m, memory: 768Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/voltlake/config, readOnly: true}
            - {name: token, mountPath: /etc/voltlake/secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: voltlake}
        - name: token
          secret:
            secretName: voltlake
            items:
              - {key: token, path: token}
        - name: tmp
          emptyDir: {}
