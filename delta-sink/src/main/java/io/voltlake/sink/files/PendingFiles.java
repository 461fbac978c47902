package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.files.finished.LoadedFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The files that a scan has found and not yet loaded. It loads them early if memory demands. */
final class PendingFiles {
  /** A waiting file takes about 160 bytes, and all of them may take a fifth of the heap. */
  private static final long MAX_WAITING = Runtime.getRuntime().maxMemory() / 5 / 160;

  private final Settings settings;
  private final Loads loads;
  private final FileLoader loader;
  private final SchemaFiles schemas;
  private final Progress progress;
  private final BooleanSupplier stopping;
  private final List<SourceFile> files = new ArrayList<>();
  private final List<Listing> listed = new ArrayList<>();

  PendingFiles(
      Settings settings,
      Loads loads,
      FileLoader loader,
      SchemaFiles schemas,
      Progress progress,
      BooleanSupplier stopping) {
    this.settings = settings;
    this.loads = loads;
    this.loader = loader;
    this.schemas = schemas;
    this.progress = progress;
    this.stopping = stopping;
  }

  void add(SourceFile file) throws InterruptedException {
    files.add(file);
    progress.found(file.size());
    loadIfFull();
  }

  /** Takes a folder all of whose files have been added, to mark it once they are loaded. */
  void add(Listing listing) throws InterruptedException {
    listed.add(listing);
    loadIfFull();
  }

  void load() throws InterruptedException {
    files.sort(SourceFile.EXPORT_ORDER);
    try (Prefetcher prefetcher =
        new Prefetcher(files, schemas, settings.get(ImportSettings.READERS))) {
      for (int index = 0; index < files.size() && !stopping.getAsBoolean(); index++) {
        loader.load(files.get(index), prefetcher, index);
        progress.loaded(files.get(index).size());
      }
    }
    if (!stopping.getAsBoolean()) {
      markLoadedFolders();
    }
    files.clear();
    listed.clear();
  }

  private void markLoadedFolders() throws InterruptedException {
    Duration quiet = settings.get(ImportSettings.FOLDER_QUIET);
    Duration recheck = settings.get(ImportSettings.FOLDER_RECHECK);
    for (Listing listing : listed) {
      LoadedFolder marker = recheck.isZero() ? LoadedFolder.NONE : listing.marker(quiet);
      if (!marker.equals(LoadedFolder.NONE)
          && loads.isLoaded(listing.id(), marker.stamp(), marker.listedMillis(), recheck)) {
        continue; // Renewing it would cost a commit.
      }
      for (String stream : listing.streams()) {
        StreamLoad load = loads.of(stream);
        if (load != null) {
          load.finished().markLoaded(listing.id(), marker);
        }
      }
    }
  }

  private void loadIfFull() throws InterruptedException {
    if (files.size() + 8L * listed.size() >= MAX_WAITING) {
      load();
    }
  }
}
