package io.voltlake.sink.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Silences the product's log, which simulated faults would flood, unless one seed is replayed. */
final class QuietLog implements BeforeAllCallback, AfterAllCallback {
  private final Logger product = product();
  private final Level usual = product.getLevel();

  static Logger product() {
    return (Logger) LoggerFactory.getLogger("io.voltlake");
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    product.setLevel(Level.WARN);
    product.setAdditive(Seeds.COUNT == 1);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    product.setLevel(usual);
    product.setAdditive(true);
  }
}
