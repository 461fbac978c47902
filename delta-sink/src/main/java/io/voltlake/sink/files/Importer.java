package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.text.CatalogSchemas;
import io.voltlake.sink.text.SchemaHistory;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Loads the file exporter's output into tables: one scan, or scan after scan until stopped. */
public final class Importer implements Closeable {
  private final Settings settings;
  private final ImportOptions options;
  private final SchemaHistory ddl;
  private final Optional<CatalogSchemas> catalog;
  private final Roots roots;
  private final CountDownLatch stop = new CountDownLatch(1);

  /**
   * Checks the locations and reads the DDL, before any table is touched.
   *
   * @throws SettingsException if either is wrong
   */
  public Importer(Settings settings, ImportOptions options) throws IOException {
    if (options.stream() != null && !options.stream().matches("[A-Za-z_][\\w$]*")) {
      throw new SettingsException("--stream takes the name of a VoltDB stream, such as ORDERS.");
    }
    this.settings = settings;
    this.options = options;
    SchemaHistory declared = SchemaHistory.load(settings);
    this.roots = new Roots(options.locations(), settings);
    this.catalog = CatalogSchemas.open(settings);
    this.ddl = declared.orElse(catalog);
  }

  public Summary run(Destination destination, Progress progress) throws InterruptedException {
    Summary summary = new Summary();
    Loads loads = new Loads(settings, destination, summary);
    FileLoader loader = new FileLoader(ddl, loads, summary, this::isStopping);
    ExportNames names = new ExportNames(settings);
    long pause = settings.get(ImportSettings.POLL_INTERVAL).toMillis();
    ImportOptions current = options;
    do {
      summary.startScan();
      loads.startScan();
      loader.startScan();
      SchemaFiles schemas = new SchemaFiles(names);
      PendingFiles pending =
          new PendingFiles(settings, loads, loader, schemas, progress, this::isStopping);
      new Walk(
              new Walk.Context(
                  current,
                  settings,
                  ddl,
                  names,
                  schemas,
                  loads,
                  pending,
                  summary,
                  this::isStopping))
          .run(roots);
      loads.endScan(!isStopping());
      progress.endScan();
      current = options.followingScans();
    } while (options.watch() && !stop.await(pause, TimeUnit.MILLISECONDS));
    if (isStopping() && !options.watch()) {
      summary.problem("The import was stopped. Run it again to load the rest.");
    }
    return summary;
  }

  /** Makes {@link #run} commit what it has read, and return. For any thread. */
  public void stop() {
    stop.countDown();
  }

  private boolean isStopping() {
    return stop.getCount() == 0;
  }

  @Override
  public void close() {
    catalog.ifPresent(CatalogSchemas::close);
    roots.close();
  }
}
