package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoreTest extends ObjectStoreContract {
  private static final Settings NONE = new Settings(Map.of());

  @TempDir Path directory;

  @Override
  ObjectStore openEmpty() throws IOException {
    return Stores.open(directory.resolve("lake").toString(), NONE);
  }

  @Test
  void leavesNoFileFromItsProof() throws IOException {
    Stores.openForWriting(store.uri(""), NONE).close();
    assertThat(names("_voltlake", "")).isEmpty();
  }

  @Test
  void refusesForGoodALakeThatIsAFile() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "");
    for (Path lake : List.of(file, file.resolve("below"))) {
      assertThatThrownBy(() -> Stores.openForWriting(lake.toString(), NONE))
          .isInstanceOf(SettingsException.class)
          .hasMessageContainingAll(file.toString(), "Not a directory");
    }
  }
}
