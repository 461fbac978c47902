package io.voltlake.check.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the journals of all nodes say about one stream. */
public final class Deliveries {
  private final Set<ExportedRow> delivered = new HashSet<>();
  private final Set<ExportedRow> acknowledged = new HashSet<>();
  private final List<Acknowledgement> acknowledgements = new ArrayList<>();
  private long repeats;

  private record Acknowledgement(ExportedRow lastRow, long millis) {}

  private Deliveries() {}

  public static Deliveries read(Path directory, String stream) throws IOException {
    Deliveries deliveries = new Deliveries();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*" + Journal.SUFFIX)) {
      for (Path file : files) {
        deliveries.readJournal(file, stream);
      }
    }
    return deliveries;
  }

  public Set<ExportedRow> delivered() {
    return Collections.unmodifiableSet(delivered);
  }

  /** The rows that the target told VoltDB it may forget. */
  public Set<ExportedRow> acknowledged() {
    return Collections.unmodifiableSet(acknowledged);
  }

  /** How many deliveries were of a row that had been delivered before. */
  public long repeats() {
    return repeats;
  }

  /**
   * When the export went past a row: the first time, in epoch milliseconds, at which a later row of
   * its partition was acknowledged. It is the greatest long if that never happened.
   */
  public long passedAt(ExportedRow row) {
    return acknowledgements.stream()
        .filter(
            each ->
                each.lastRow().partition() == row.partition()
                    && each.lastRow().sequence() > row.sequence()
                    && each.millis() >= row.micros() / 1000)
        .mapToLong(Acknowledgement::millis)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private void readJournal(Path file, String stream) throws IOException {
    Map<String, List<ExportedRow>> open = new HashMap<>();
    boolean whole = endsWithNewline(file);
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      String line = in.readLine();
      for (int number = 1; line != null; number++) {
        String next = in.readLine();
        // A line is written before its step, so the step of a cut-off last line never happened.
        if (next != null || whole) {
          try {
            apply(line.split("\t", 8), stream, open);
          } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(file + ", line " + number + " is damaged", e);
          }
        }
        line = next;
      }
    }
  }

  private void apply(String[] fields, String stream, Map<String, List<ExportedRow>> open) {
    String block = fields[1];
    if (fields[0].equals(Journal.ACKNOWLEDGED)) {
      List<ExportedRow> rows = open.remove(block);
      if (rows != null) {
        acknowledged.addAll(rows);
        acknowledgements.add(
            new Acknowledgement(rows.get(rows.size() - 1), Long.parseLong(fields[2])));
      }
    } else if (!fields[0].equals(Journal.ROW)) {
      throw new IllegalArgumentException(fields[0]);
    } else if (fields[2].equalsIgnoreCase(stream)) {
      long[] numbers = Arrays.stream(fields, 3, 7).mapToLong(Long::parseLong).toArray();
      ExportedRow row = new ExportedRow(numbers[0], numbers[1], numbers[2], numbers[3], fields[7]);
      open.computeIfAbsent(block, key -> new ArrayList<>()).add(row);
      repeats += delivered.add(row) ? 0 : 1;
    }
  }

  private static boolean endsWithNewline(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer last = ByteBuffer.allocate(1);
      channel.read(last, Math.max(0, channel.size() - 1));
      return last.get(0) == '\n';
    }
  }
}
