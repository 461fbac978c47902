package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Opens a table exactly as a release wrote it. The fixture must never be written again. */
class StoredFormatTest extends OnDisk {
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

  @Test
  void staysAtFormatOneUntilAFeatureRaisesIt() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 2, START));
    assertThat(lake.status(STREAM).orElseThrow().properties())
        .containsEntry("voltlake.format", "1");

    lake.table(STREAM).raiseFormat();
    lake.table(STREAM).raiseFormat();
    assertThat(send(lakes.guest(), sequence(1, 3, START))).isEqualTo(new Receipt(3, 1, 2));
    assertThat(lake.status(STREAM).orElseThrow().properties())
        .containsEntry("voltlake.format", "2");
  }

  @Test
  void carriesOnFromATableOfFormatOne() throws IOException {
    try (Stream<Path> files = Files.walk(FORMAT_1).skip(1)) {
      for (Path file : files.toList()) {
        Files.copy(file, root.resolve(FORMAT_1.relativize(file)));
      }
    }
    Lake lake = lakes.owner(4);

    TableStatus status = lake.status(STREAM).orElseThrow();
    assertThat(status.rows()).isEqualTo(24);
    assertThat(status.gaps()).containsExactly(new Gap(0, 6, 8, 3));
    assertThat(status.rewinds())
        .extracting(Rewind::sequence, Rewind::rows)
        .containsExactly(tuple(16L, 5L));
    assertThat(Lake.await(lake.progress(STREAM))).isEqualTo(Map.of("offset", 42L));
    assertThat(send(lake, sequence(1, 20, START)).stored()).isEqualTo(3);
    assertThat(send(lake, sequence(16, 23, START + 30 * SECOND)).stored()).isOne();
    assertThat(lakes.table().count()).isEqualTo(28);
    assertRefused(
        () -> send(lakes.owner(3), sequence(24, 24, START)), Refusal.Reason.NOT_WRITER, "epoch 4");
  }
}
