# A daemon and a MinIO on one machine. From the root of the unpacked archive:
#   export MINIO_PASSWORD=$(openssl rand -hex 16) CONNECTOR_TOKEN=$(openssl rand -hex 32)
#   docker compose -f docker/compose.yaml up --build
name: voltlake

services:
  minio:
    # Releases before 2025 may ignore If-None-Match, and the daemon refuses those that do.
    image: ${MINIO_IMAGE:-minio/minio:RELEASE.2025-01-20T14-49-07Z}
    entrypoint: [sh, -c, "mkdir -p /data/lake && exec minio server /data"]
    environment:
      MINIO_ROOT_USER: voltlake
      MINIO_ROOT_PASSWORD: ${MINIO_PASSWORD:?choose a password for MinIO}
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:9000:9000
    volumes:
      - lake:/data
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 2s
      retries: 30
    restart: unless-stopped

  voltlake:
    image: voltlake:0.1.0
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      minio:
        condition: service_healthy
    environment:
      VOLTLAKE_LAKE_URI: s3://lake/voltdb
      VOLTLAKE_S3_ENDPOINT: http://minio:9000
      VOLTLAKE_LISTEN: 0.0.0.0:7117
      VOLTLAKE_ADMIN_LISTEN: 0.0.0.0:7118
      VOLTLAKE_TOKEN: ${CONNECTOR_TOKEN:?choose the token that connectors must prove}
      AWS_ACCESS_KEY_ID: voltlake
      AWS_SECRET_ACCESS_KEY: ${MINIO_PASSWORD}
    ports:
      - 127.0.0.1:7117:7117
      - 127.0.0.1:7118:7118
    read_only: true
    # The compression libraries unpack their native code here.
    tmpfs:
      - /tmp:exec
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 768m
    stop_grace_period: 1m
    restart: unless-stopped

volumes:
  lake:
