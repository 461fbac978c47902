<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.voltlake</groupId>
    <artifactId>voltlake-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jepsen-checks</artifactId>
  <description>The checker, and the programs that start, load and break real servers.</description>
  <packaging>pom</packaging>

  <modules>
    <module>checker</module>
    <module>testbed</module>
    <module>fault-runs</module>
    <module>benchmark</module>
    <module>system-tests</module>
  </modules>

  <build>
    <finalName>${project.artifactId}</finalName>
  </build>
</project>
