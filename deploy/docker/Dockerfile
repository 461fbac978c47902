# From the root of the unpacked archive: docker build -f docker/Dockerfile -t voltlake:0.1.0 .
# Any Debian or Ubuntu image with Java 17 or later will do. build-image makes one, and needs no engine.
ARG BASE=eclipse-temurin:17-jre
FROM ${BASE}

# The home starts empty, because a volume mounted there gets a copy of it and may be the lake.
RUN groupadd --gid 10001 voltlake \
 && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /var/lib/voltlake voltlake \
 && install --directory --owner=10001 --group=10001 /var/lib/voltlake

COPY LICENSE docs/licences.md /opt/voltlake/
COPY lib /opt/voltlake/lib
COPY connector /opt/voltlake/connector
COPY bin /opt/voltlake/bin
ENV PATH=/opt/voltlake/bin:$PATH
# Only root can write the class archive that makes each start quicker.
RUN voltlake prepare

USER 10001:10001
WORKDIR /var/lib/voltlake
EXPOSE 7117 7118
ENTRYPOINT ["voltlake"]
CMD ["run"]
