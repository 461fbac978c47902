package io.voltlake.sink.admin;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.admin.AdminSettings.LogFormat;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** One event as a line of text or of JSON. */
final class LogLine extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private final LogFormat format;

  LogLine(LogFormat format) {
    this.format = format;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String time = TIME.format(event.getInstant());
    String message = String.valueOf(event.getFormattedMessage());
    IThrowableProxy thrown = event.getThrowableProxy();
    if (format == LogFormat.TEXT) {
      String logger = event.getLoggerName();
      return "%s %-5s %s%s\n%s"
          .formatted(
              time,
              event.getLevel(),
              logger.startsWith(Logging.OURS) ? "" : logger + ": ",
              message.replaceAll("\\p{Cntrl}+", " "),
              thrown == null ? "" : ThrowableProxyUtil.asString(thrown));
    }
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", time)
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("thread", event.getThreadName())
            .put("message", message);
    if (thrown != null) {
      line.put("exception", ThrowableProxyUtil.asString(thrown));
    }
    return line + "\n";
  }
}
