package io.voltlake.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysTest {
  private static final List<String> COLUMNS = List.of("region", "id", "amount");

  @TempDir Path directory;
  private final List<String> warnings = new ArrayList<>();

  @Test
  void takesThePrimaryKeyFromTheDdl() throws IOException {
    assertThat(keys("EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE", "").of("t", COLUMNS))
        .containsExactly("region", "id");
    assertThat(warnings).isEmpty();
  }

  @Test
  void aSettingOverridesTheDdl() throws IOException {
    assertThat(keys("EXPORT TO TARGET lake", " ID , amount").of("t", COLUMNS))
        .containsExactly("id", "amount");
  }

  @Test
  void warnsOfChangesThatAreNotExported() throws IOException {
    keys("EXPORT TO TARGET lake ON INSERT, UPDATE_NEW", "").of("t", COLUMNS);

    assertThat(warnings).singleElement().asString().contains("does not export update_old, delete");
  }

  @Test
  void aTableThatOnlyMigratesHasNoView() throws IOException {
    assertThat(keys("MIGRATE TO TARGET lake", "").of("t", COLUMNS)).isEmpty();
  }

  @Test
  void aKeyThatWasLeftOutOfTheTableGivesNoView() throws IOException {
    assertThat(keys("EXPORT TO TARGET lake", "").of("t", List.of("id"))).isEmpty();
    assertThat(warnings).singleElement().asString().contains("t has no column region");
  }

  @Test
  void refusesAMisspeltKey() throws IOException {
    Keys keys = keys("EXPORT TO TARGET lake", "idd");

    assertThatThrownBy(() -> keys.of("t", COLUMNS))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("t has no column idd")
        .hasMessageContaining("region, id, amount");
  }

  private Keys keys(String export, String key) throws IOException {
    Path ddl =
        Files.writeString(
            directory.resolve("schema.sql"),
            "CREATE TABLE t "
                + export
                + " (region INTEGER NOT NULL, id BIGINT NOT NULL, amount FLOAT,"
                + " PRIMARY KEY (region, id));");
    return new Keys(
        new Settings(Map.of("schema.ddl", ddl.toString(), "stream.t.view.key", key)),
        warnings::add);
  }
}
