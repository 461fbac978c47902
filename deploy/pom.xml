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

  <artifactId>deploy</artifactId>
  <packaging>pom</packaging>
  <description>The launchers, and the archive that is shipped.</description>

  <dependencies>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>voltlake-bench</artifactId>
    </dependency>
    <dependency>
      <groupId>io.voltlake</groupId>
      <artifactId>delta-sink</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>${project.basedir}/src/archive/assemble.sh</argument>
                <argument>${project.build.directory}/voltlake-${project.version}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
