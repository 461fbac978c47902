<?xml version="1.0" encoding="UTF-8"?>
<!-- A client that holds its own relocated Guava. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.voltlake</groupId>
  <artifactId>voltdb-client</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.voltdb</groupId>
      <artifactId>voltdbclient</artifactId>
      <version>13.2.2</version>
      <exclusions>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
