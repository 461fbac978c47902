package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.stores.S3Server;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GarageTest {
  @Test
  void isRefusedBecauseItOverwritesInSilence(@TempDir Path directory) throws IOException {
    try (S3Server garage = S3Server.garage(directory)) {
      Settings settings = new Settings(garage.settings());
      try (ObjectStore unchecked = Stores.open(garage.uri("unchecked"), settings)) {
        unchecked.putIfAbsent("entry", new byte[] {1});
        unchecked.putIfAbsent("entry", new byte[] {2});
        assertThat(unchecked.read("entry")).contains(new byte[] {2});
      }
      assertThatThrownBy(() -> Stores.openForWriting(garage.uri("prod"), settings))
          .isInstanceOf(SettingsException.class)
          .hasMessageContainingAll("ignores If-None-Match", "Garage", "Google");
    }
  }
}
