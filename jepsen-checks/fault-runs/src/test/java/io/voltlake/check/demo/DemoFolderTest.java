package io.voltlake.check.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoFolderTest {
  @TempDir Path dir;

  @Test
  void someoneElsesLakeIsRefusedAndLeftAlone() throws IOException {
    Path table = Files.createDirectories(dir.resolve("lake/ledger"));

    assertThatThrownBy(() -> DemoFolder.prepare(dir))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(table).exists();
  }

  @Test
  void anEarlierDemosLakeIsMovedAside() throws IOException {
    DemoFolder.prepare(dir);
    Files.createDirectories(dir.resolve("lake/orders"));

    DemoFolder.prepare(dir);

    assertThat(dir.resolve("lake")).doesNotExist();
    assertThat(dir).isDirectoryRecursivelyContaining("glob:**/earlier-*/lake/orders");
  }
}
