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

  <artifactId>voltlake-bench</artifactId>
  <description>The benchmark. Its libraries are the class path of the voltlake-check launcher.</description>

  <dependencies>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>export-connector</artifactId>
    </dependency>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>voltlake-faults</artifactId>
    </dependency>
    <dependency>
      <groupId>org.voltdb</groupId>
      <artifactId>voltdb</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- The Spark project is built apart, and linted here. -->
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
                <include>spark/src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <version>3.6.0</version>
          <configuration>
            <sourceDirectories>
              <directory>${project.basedir}/src/main/java</directory>
              <directory>${project.basedir}/spark/src/main/java</directory>
            </sourceDirectories>
            <testSourceDirectories>
              <directory>${project.basedir}/src/test/java</directory>
              <directory>${project.basedir}/spark/src/test/java</directory>
            </testSourceDirectories>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
