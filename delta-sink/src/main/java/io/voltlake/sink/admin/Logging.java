package io.voltlake.sink.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import io.voltlake.sink.config.Settings;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Sends logs to stderr. Logback finds this as a service, which is quicker than parsing XML. */
public final class Logging extends ContextAwareBase implements Configurator {
  static final String OURS = "io.voltlake";

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    configure(loggers, new Settings(Map.of()));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static void configure(LoggerContext loggers, Settings settings) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(new LogLine(settings.get(AdminSettings.LOG_FORMAT)));
    encoder.setCharset(UTF_8);
    ConsoleAppender<ILoggingEvent> stderr = new ConsoleAppender<>();
    stderr.setContext(loggers);
    stderr.setTarget("System.err");
    stderr.setEncoder(encoder);
    stderr.start();

    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(stderr);
    root.setLevel(Level.convertAnSLF4JLevel(settings.get(AdminSettings.LIBRARY_LOG_LEVEL)));
    // The Azure SDK logs failures that we retry or report ourselves, and can quote a SAS token.
    loggers.getLogger("com.azure").setLevel(Level.OFF);
    // It would log an error each time that the Kafka route ends a poll because it is full.
    loggers
        .getLogger("org.apache.kafka.clients.consumer.internals.CompletedFetch")
        .setLevel(Level.OFF);
    loggers
        .getLogger(OURS)
        .setLevel(Level.convertAnSLF4JLevel(settings.get(AdminSettings.LOG_LEVEL)));
  }

  /** Follows the {@code log.*} settings from now on. */
  public static void apply(Settings settings) {
    if (LoggerFactory.getILoggerFactory() instanceof LoggerContext loggers) {
      configure(loggers, settings);
    }
  }
}
