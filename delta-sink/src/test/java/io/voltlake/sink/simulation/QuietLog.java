package io.voltlake.sink.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Silences the product's log, which simulated faults would flood, unless one seed is replayed. */
final class QuietLog implements BeforeAllCallback, AfterAllCallback {
  private final Logger product = (Logger) LoggerFactory.getLogger("io.voltlake");
  private final Level usual = product.getLevel();

  @Override
  public void beforeAll(ExtensionContext context) {
    product.setLevel(Seeds.COUNT == 1 ? Level.INFO : Level.OFF);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    product.setLevel(usual);
  }
}
