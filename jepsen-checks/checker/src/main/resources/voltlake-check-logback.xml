<!-- Not named logback.xml, so that it can share a class path with the daemon's. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.voltlake" level="${VOLTLAKE_LOG_LEVEL:-INFO}"/>
  <!-- The Azure SDK logs failures that we retry or report ourselves. -->
  <logger name="com.azure" level="OFF"/>
  <root level="ERROR">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
