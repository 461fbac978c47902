package io.voltlake.sink.privacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.check.Validity;
import io.voltlake.check.table.LiveFile;
import io.voltlake.check.table.TableLocation;
import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.lake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A lake of payments, whose card numbers must not leak. */
abstract class Cards extends OnDisk {
  static final String KEY = "0123456789abcdef0123456789abcdef";
  static final String ORDERS = TestLake.STREAM;

  /** Ten people, who take turns. */
  static String pan(long number) {
    return "411111111111000" + number % 10;
  }

  static Block payments(long first, long last, long start) {
    Rows rows = new Rows("id BIGINT", "pan VARCHAR");
    for (long number = first; number <= last; number++) {
      rows.add(new Rows.Id(0, number, start + 1000 * number), number, pan(number));
    }
    return rows.build();
  }

  static Block payments(long first, long last) {
    return payments(first, last, Rows.START);
  }

  static String hmac(String text) {
    return Hashing.hmacSha256(KEY.getBytes(UTF_8)).hashString(text, UTF_8).toString();
  }

  AuditReport audit() throws IOException, InterruptedException {
    return Audit.of(TableLocation.of(lakes.directory()));
  }

  /** The audit finds nothing, covers every value, and counts what status counts. */
  void assertValid(long erased, long expired) throws IOException, InterruptedException {
    AuditReport report = audit();
    TableStatus status = lakes.guest().status(ORDERS).orElseThrow();
    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.VALID);
    assertThat(report.figure("checksummed")).isEqualTo(status.rows());
    assertThat(List.of(report.figure("erased"), report.figure("expired")))
        .containsExactly(erased, expired)
        .containsExactly(status.erasedRows(), status.expiredRows());
    assertThat(status.gaps()).isEmpty();
  }

  /** Removes the smallest file, in a commit that claims to change nothing. */
  void loseAFile() throws IOException {
    String path =
        lakes.table().files().stream()
            .min(Comparator.comparingLong(LiveFile::size))
            .orElseThrow()
            .path();
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":false}}"
            .formatted(path));
  }

  /** The paths whose name or bytes hold some text. Tests that ask turn compression off. */
  List<Path> holding(String text) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        if (path.toString().contains(text)
            || (Files.isRegularFile(path) && Files.readString(path, ISO_8859_1).contains(text))) {
          found.add(root.relativize(path));
        }
      }
    }
    return found;
  }
}
