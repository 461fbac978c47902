<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.voltlake</groupId>
    <artifactId>jepsen-checks</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>voltlake-faults</artifactId>
  <description>Breaks a real cluster under load and says who lost what. Also the demo.</description>

  <dependencies>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>voltlake-check</artifactId>
    </dependency>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>voltlake-testbed</artifactId>
    </dependency>
    <dependency>
      <groupId>org.voltdb</groupId>
      <artifactId>voltdb</artifactId>
    </dependency>
  </dependencies>
</project>
