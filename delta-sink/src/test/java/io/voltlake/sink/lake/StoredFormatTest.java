package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.table.TableLocation;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Opens a table exactly as a release wrote it. The fixture must never be written again. */
class StoredFormatTest extends OnDisk {
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");
  private static final Path FORMAT_2 = Path.of("src/test/resources/format-2");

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

  private void copy(Path fixture) throws IOException {
    try (Stream<Path> files = Files.walk(fixture).skip(1)) {
      for (Path file : files.toList()) {
        Files.copy(file, root.resolve(fixture.relativize(file)));
      }
    }
  }

  /** The fixture had ten rows with a hashed column. Three expired, and the seventh was erased. */
  @Test
  void carriesOnFromALakeOfFormatTwo() throws Exception {
    copy(FORMAT_2);
    Rows rows = new Rows("id BIGINT", "pan VARCHAR");
    for (long number = 1; number <= 11; number++) {
      long day =
          number <= 3 ? START : Instant.parse("2100-01-01T00:00:00Z").getEpochSecond() * SECOND;
      rows.add(
          new Rows.Id(0, number, day + 1000 * number),
          number,
          number == 11 ? "card 10" : "card " + number);
    }
    Lake lake =
        lakes.set("hash.key", "0123456789abcdef".repeat(2)).set("columns.hash", "pan").owner(1);

    assertThat(send(lake, rows.build()).stored()).isOne();

    assertThat(lakes.ids()).containsExactly(4L, 5L, 6L, 8L, 9L, 10L, 11L);
    assertThat(lakes.column("pan").get(6)).isEqualTo(lakes.column("pan").get(5));
    AuditReport audit = Audit.of(TableLocation.of(lakes.directory()));
    assertThat(audit.faults()).isEmpty();
    assertThat(Stream.of("erased", "expired", "checksummed").map(audit::figure))
        .containsExactly(1L, 3L, 7L);
  }

  @Test
  void carriesOnFromATableOfFormatOne() throws IOException {
    copy(FORMAT_1);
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
