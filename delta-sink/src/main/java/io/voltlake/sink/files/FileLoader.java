package io.voltlake.sink.files;

import io.voltlake.sink.files.csv.BadFile;
import io.voltlake.sink.files.csv.FileParser;
import io.voltlake.sink.text.RowDecoder;
import io.voltlake.sink.text.SchemaHistory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Loads files whole or not at all. A row that was misread could never be mended, because the right
 * one would then be dropped as a repeat, so no row is committed before all of its file has been
 * read.
 */
final class FileLoader {
  /** A file with more rows than this is read twice: to check it, and then to load it. */
  private static final long HELD_BYTES = 4 << 20;

  private static final int MAX_REMEMBERED = 10_000;
  private static final long REMEMBER_NANOS = Duration.ofMinutes(10).toNanos();

  private final SchemaHistory ddl;
  private final Loads loads;
  private final Summary summary;
  private final BooleanSupplier stopping;
  private final Map<String, String> refused = new HashMap<>();
  private long forgottenAt = System.nanoTime();
  private long baseBytes;
  private boolean overflowed;

  FileLoader(SchemaHistory ddl, Loads loads, Summary summary, BooleanSupplier stopping) {
    this.ddl = ddl;
    this.loads = loads;
    this.summary = summary;
    this.stopping = stopping;
  }

  /** Now and then tries refused files again, as a schema file may have come for them. */
  void startScan() {
    if (System.nanoTime() - forgottenAt > REMEMBER_NANOS) {
      forgottenAt = System.nanoTime();
      refused.clear();
    }
  }

  /** Loads the file at an index, or reports why not. */
  void load(SourceFile file, Prefetcher prefetcher, int index) throws InterruptedException {
    StreamLoad load = loads.of(file.stream());
    String problem = refused.isEmpty() ? null : refused.get(versionOf(file));
    boolean done = false;
    try {
      if (load != null && problem == null) {
        Prefetcher.Fetched fetched = prefetcher.get(index);
        done = read(file, fetched.head(), load, load.reader(fetched.schema(), ddl));
      }
    } catch (NoSuchFileException e) {
      summary.note(file.uri() + " was renamed or removed while it was being read.");
    } catch (BadFile | IOException e) {
      boolean stopped = e instanceof InterruptedIOException && stopping.getAsBoolean();
      problem = stopped ? null : file.uri() + ": " + e.getMessage();
    }
    if (problem != null) {
      summary.problem(problem);
    }
    if (!done) {
      file.listing().listAgain();
    }
  }

  private boolean read(SourceFile file, byte[] head, StreamLoad load, StreamLoad.Reader reader)
      throws IOException, BadFile, InterruptedException {
    RowDecoder decoder = reader.decoder();
    Runnable takeBack = decoder.checkpoint();
    baseBytes = decoder.sizeInBytes();
    overflowed = false;
    FileParser.Result result;
    try {
      result =
          load.parse(
              new FileParser(file.open(head), reader.layout(), decoder),
              () -> dropIfLarge(decoder, takeBack));
      if (result.cutAtLine() > 0 && !file.active() && reader.layout().skipsInternals()) {
        throw new BadFile(result.cutAtLine(), "the last row is half-written or has no line end");
      }
    } catch (BadFile | IOException e) {
      takeBack.run();
      if (e instanceof BadFile) {
        remember(file, file.uri() + ": " + e.getMessage());
      }
      throw e;
    }
    if (overflowed) {
      takeBack.run();
      result =
          load.parse(
              new FileParser(file.open(head), reader.layout(), decoder),
              () -> commitIfDue(file, decoder));
    }
    boolean whole = report(file, result);
    if (whole) {
      load.finish(file);
    }
    loads.gathered(decoder.sizeInBytes() - baseBytes);
    return whole;
  }

  private boolean report(SourceFile file, FileParser.Result result) {
    if (result.titleLines() > 0) {
      summary.note(
          "%s: line 1: passed over %d lines of title above the rows."
              .formatted(file.uri(), result.titleLines()));
    }
    if (result.cutAtLine() == 0) {
      return true;
    }
    String cut =
        "%s: line %d: the last row is half-written or has no line end, so only the rows before it were loaded."
            .formatted(file.uri(), result.cutAtLine());
    if (file.active()) {
      summary.note(cut);
    } else {
      String problem = cut + " Copy the file again, or end the line if the row is whole.";
      remember(file, problem);
      summary.problem(problem);
    }
    return file.active();
  }

  private void dropIfLarge(RowDecoder decoder, Runnable takeBack) throws InterruptedIOException {
    checkNotStopping();
    if (decoder.sizeInBytes() - baseBytes > HELD_BYTES) {
      overflowed = true;
      takeBack.run();
    }
  }

  private void commitIfDue(SourceFile file, RowDecoder decoder)
      throws IOException, InterruptedException {
    checkNotStopping();
    loads.gathered(decoder.sizeInBytes() - baseBytes);
    baseBytes = decoder.sizeInBytes();
    if (loads.of(file.stream()) == null) {
      throw new IOException("loaded only in part, as its table failed");
    }
  }

  private void checkNotStopping() throws InterruptedIOException {
    if (stopping.getAsBoolean()) {
      throw new InterruptedIOException("the import was stopped before this file was finished");
    }
  }

  /** So that a watch does not open a bad file on every scan. */
  private void remember(SourceFile file, String problem) {
    if (refused.size() >= MAX_REMEMBERED) {
      refused.clear();
    }
    refused.put(versionOf(file), problem);
  }

  private static String versionOf(SourceFile file) {
    return file.listing().id() + "/" + file.fingerprint();
  }
}
