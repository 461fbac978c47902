# From the root of the unpacked archive: docker build -f docker/Dockerfile -t voltlake:0.1.0 .
FROM eclipse-temurin:17-jre

RUN groupadd --gid 10001 voltlake \
 && useradd --uid 10001 --gid 10001 --create-home --home-dir /var/lib/voltlake voltlake

COPY LICENSE docs/licences.md /opt/voltlake/
COPY lib /opt/voltlake/lib
COPY connector /opt/voltlake/connector
COPY bin /opt/voltlake/bin
ENV PATH=/opt/voltlake/bin:$PATH

USER 10001:10001
WORKDIR /var/lib/voltlake
EXPOSE 7117 7118
ENTRYPOINT ["voltlake"]
CMD ["run"]
