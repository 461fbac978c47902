package io.voltlake.sink.files;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.files.csv.BadFile;
import io.voltlake.sink.files.csv.FileParser;
import io.voltlake.sink.files.csv.Layout;
import io.voltlake.sink.files.finished.FinishedFiles;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.RowDecoder;
import io.voltlake.sink.text.SchemaFile;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.text.StreamVersions;
import io.voltlake.sink.text.TextSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One stream's rows on their way to its table. One commit is in flight while the next is gathered.
 * After an IOException from a commit, drop this object: its record is ahead of the table.
 */
final class StreamLoad {
  /** A decoder, and how to read files for it. */
  record Reader(RowDecoder decoder, Layout layout) {}

  private record PendingCommit(Batch batch, long files, CompletableFuture<Receipt> receipt) {}

  private static final Logger LOG = LoggerFactory.getLogger(StreamLoad.class);
  private static final String LATEST = "import.latest";
  private static final int ATTEMPTS = 6;

  private final String stream;
  private final Settings settings;
  private final Sink sink;
  private final Summary summary;
  private final FinishedFiles finished;
  private final Map<Optional<SchemaFile>, Reader> readers = new LinkedHashMap<>();
  private @Nullable PendingCommit pending;
  private long latestMicros;
  private long files;
  private boolean started;
  private boolean declaredComplete;

  StreamLoad(String stream, Settings settings, Destination destination, Summary summary)
      throws IOException, InterruptedException {
    this.stream = stream;
    this.settings = settings.forStream(stream);
    this.sink = destination.sink();
    this.summary = summary;
    Map<String, Long> progress = await(sink.progress(stream));
    finished =
        new FinishedFiles(destination.locations().of(stream), progress.get(FinishedFiles.PROGRESS));
    latestMicros = progress.getOrDefault(LATEST, 0L);
    started = progress.containsKey(LATEST);
  }

  FinishedFiles finished() {
    return finished;
  }

  /** A file's own schema is exact, so it goes before the DDL. */
  Reader reader(Optional<SchemaFile> schema, SchemaHistory ddl) throws BadFile {
    Reader reader = readers.get(schema);
    if (reader == null) {
      try {
        StreamVersions versions =
            schema
                .map(SchemaFile::versions)
                .or(() -> ddl.versionsOf(stream))
                .orElseThrow(
                    () ->
                        new BadFile(
                            "the columns of stream %s are unknown, as the file has no -schema.json. Set schema.ddl to a DDL file that creates the stream"
                                .formatted(stream)));
        boolean skips =
            schema.map(SchemaFile::skipsInternals).orElse(false)
                || settings.get(TextSettings.SKIP_INTERNALS);
        reader =
            new Reader(
                new RowDecoder(stream, versions, skips, settings),
                ImportSettings.layout(versions.schemas(), schema.isPresent(), skips, settings));
      } catch (SettingsException e) {
        throw new BadFile(1, String.valueOf(e.getMessage()));
      }
      readers.put(schema, reader);
    }
    return reader;
  }

  /** Records a file whose last rows are now in a decoder. */
  void finish(SourceFile file) {
    finished.add(file.listing().id(), file.fingerprint());
    files++;
  }

  /**
   * Starts the commit of all that was gathered, once the one before it has ended.
   *
   * @param caughtUp whether the scan is over, so that holes among the rows are gaps
   */
  void submit(boolean caughtUp) throws IOException, InterruptedException {
    settle();
    List<Block> blocks = new ArrayList<>();
    for (Reader reader : readers.values()) {
      latestMicros = Math.max(latestMicros, reader.decoder().latestExportMicros());
      blocks.addAll(reader.decoder().drain());
    }
    started |= !blocks.isEmpty();
    if (!started
        || (blocks.isEmpty() && !finished.hasChanges() && (declaredComplete || !caughtUp))) {
      return;
    }
    Map<String, Long> progress = new HashMap<>(Map.of(LATEST, latestMicros));
    if (finished.hasChanges()) {
      progress.put(FinishedFiles.PROGRESS, finished.save(System.currentTimeMillis(), caughtUp));
    }
    Batch batch = new Batch(stream, blocks, progress, caughtUp ? latestMicros : Batch.INCOMPLETE);
    pending = new PendingCommit(batch, files, sink.submit(batch));
    files = 0;
    declaredComplete = caughtUp;
  }

  /** Waits for the commit in flight, and tries it again for a while if the lake is away. */
  void settle() throws IOException, InterruptedException {
    PendingCommit waiting = pending;
    if (waiting == null) {
      return;
    }
    CompletableFuture<Receipt> receipt = waiting.receipt();
    for (int attempt = 1; pending != null; attempt++) {
      try {
        summary.committed(stream, waiting.files(), await(receipt));
        pending = null;
      } catch (Refusal refusal) {
        boolean hopeless = refusal.reason() == Refusal.Reason.INCOMPATIBLE;
        Long record = waiting.batch().progress().get(FinishedFiles.PROGRESS);
        if (hopeless && attempt == 1 && record != null) {
          finished.discard(record);
        }
        if (hopeless || attempt == ATTEMPTS) {
          throw refusal;
        }
        LOG.warn("{} Trying again.", refusal.getMessage());
        Thread.sleep(250L << attempt);
        receipt = sink.submit(waiting.batch());
      }
    }
    finished.cleanUp(System.currentTimeMillis());
  }

  private static <T> T await(CompletableFuture<T> future) throws Refusal, InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw Refusal.of(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** Reads a file. If the stream has values to keep out of the lake, a refusal quotes none. */
  FileParser.Result parse(FileParser parser, FileParser.Pacer pacer)
      throws IOException, BadFile, InterruptedException {
    try {
      return parser.read(pacer);
    } catch (BadFile bad) {
      throw ColumnSettings.hidesValues(settings)
          ? new BadFile(BadRecord.withoutValues(String.valueOf(bad.getMessage())))
          : bad;
    }
  }
}
