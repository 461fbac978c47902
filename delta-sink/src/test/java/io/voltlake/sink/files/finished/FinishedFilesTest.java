package io.voltlake.sink.files.finished;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FinishedFilesTest {
  private static final long NOW = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
  private static final long MONTHS_LATER = NOW + Duration.ofDays(60).toMillis();

  @TempDir Path table;

  @Test
  void remembersEveryFileInAFewSegments() throws IOException {
    FinishedFiles record = open(null);
    long head = 0;
    for (int file = 0; file < 200; file++) {
      record.add(file % 7, file);
      head = record.save(NOW + file, true);
      record.cleanUp(NOW);
    }

    FinishedFiles reopened = open(head);

    assertThat(IntStream.range(0, 200)).allMatch(file -> reopened.contains(file % 7, file));
    assertThat(reopened.contains(1, 0)).isFalse();
    assertThat(segments()).hasSizeLessThan(8);
  }

  @Test
  void knowsNothingOfASaveThatWasNeverCommitted() throws IOException {
    FinishedFiles record = open(null);
    record.add(1, 10);
    long committed = record.save(NOW, false);
    record.add(1, 11);
    record.save(NOW + 1, false);

    FinishedFiles reopened = open(committed);
    assertThat(reopened.contains(1, 10)).isTrue();
    assertThat(reopened.contains(1, 11)).isFalse();

    reopened.cleanUp(System.currentTimeMillis() + Duration.ofDays(2).toMillis());
    assertThat(segments()).hasSize(1);
  }

  @Test
  void forgetsFilesAndFoldersThatAreGone() throws IOException {
    FinishedFiles record = open(null);
    LongStream.range(0, 500).forEach(file -> record.add(1, file));
    record.add(2, 1);
    record.save(NOW, true);
    record.sawOnly(1, new long[] {7, 1000}, MONTHS_LATER);
    LongStream.range(0, 500).forEach(file -> record.add(3, file));

    FinishedFiles reopened = open(record.save(MONTHS_LATER, true));

    assertThat(reopened.contains(1, 7)).isTrue();
    assertThat(reopened.contains(1, 8)).isFalse();
    assertThat(reopened.contains(1, 1000)).isFalse();
    assertThat(reopened.contains(2, 1)).isFalse();
  }

  @Test
  void trustsNothingInADamagedSegment() throws IOException {
    FinishedFiles record = open(null);
    record.add(1, 10);
    long head = record.save(NOW, false);
    Path segment = segments().get(0);
    byte[] whole = Files.readAllBytes(segment);

    for (int at = 0; at < whole.length; at++) {
      byte[] damaged = whole.clone();
      damaged[at] ^= 0x40;
      assertThat(Segment.read(damaged)).isEmpty();
    }
    Files.write(segment, Arrays.copyOf(whole, 20));
    assertThat(open(head).contains(1, 10)).isFalse();
  }

  private FinishedFiles open(@Nullable Long head) throws IOException {
    return new FinishedFiles(new DiskStore(table), head);
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(table.resolve("_voltlake/import"))) {
      return files.toList();
    }
  }
}
