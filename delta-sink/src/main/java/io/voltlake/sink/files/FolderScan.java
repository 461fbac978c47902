package io.voltlake.sink.files;

import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.text.TextSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Sorts the entries of one folder into new files, finished files, active files and the rest. */
final class FolderScan {
  private record Found(ExportName name, ObjectStore.Entry entry) {}

  private final Walk.Context context;
  private final Listing listing;
  private final Set<String> only;
  private final Walk.Activity activity;
  private final Summary summary;
  private final Set<String> unseen;
  private final List<String> children = new ArrayList<>();
  private final List<Found> active = new ArrayList<>();
  private final Map<String, Long> latestPeriods = new HashMap<>();
  private final Map<String, LongStream.Builder> present = new HashMap<>();

  FolderScan(Walk.Context context, Listing listing, Set<String> only, Walk.Activity activity) {
    this.context = context;
    this.listing = listing;
    this.only = only;
    this.activity = activity;
    this.summary = context.summary();
    this.unseen = new TreeSet<>(only);
  }

  /** Returns the names of the folders within. */
  List<String> run() throws IOException, InterruptedException {
    listing.folder().list(this::visit);
    listing.markListed();
    unseen.forEach(name -> summary.problem(listing.folder().uri(name) + ": there is no such file"));
    for (Found file : active) {
      judgeActive(file);
    }
    if (only.isEmpty() && !listing.streams().isEmpty()) {
      for (Map.Entry<String, LongStream.Builder> files : present.entrySet()) {
        StreamLoad load = context.loads().of(files.getKey());
        if (load != null) {
          load.finished()
              .sawOnly(
                  listing.id(), files.getValue().build().toArray(), System.currentTimeMillis());
        }
      }
      context.pending().add(listing);
    }
    return children;
  }

  private void visit(ObjectStore.Entry entry) throws IOException {
    boolean wanted = only.isEmpty() || unseen.remove(entry.name());
    try {
      if (context.stopping().getAsBoolean()) {
        throw new InterruptedIOException("the import was stopped");
      } else if (!entry.directory()) {
        visitFile(entry, wanted);
      } else if (wanted) {
        children.add(entry.name());
        listing.listAgain();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the import was interrupted");
    }
  }

  private void visitFile(ObjectStore.Entry entry, boolean wanted) throws InterruptedException {
    FileKind kind = FileKind.of(entry.name());
    ExportName name = nameOf(entry, kind);
    if (kind == FileKind.SCHEMA && name != null) {
      context.schemas().add(listing, name, entry);
    } else if (!wanted) {
      return;
    } else if (name == null || kind == FileKind.PACKED) {
      passOver(entry, kind);
    } else {
      listing.saw(name, entry);
      latestPeriods.merge(name.series(), name.periodMillis(), Math::max);
      if (activity != Walk.Activity.CLOSED || entry.name().startsWith(ExportNames.ACTIVE)) {
        listing.listAgain();
        active.add(new Found(name, entry));
      } else if (isWaiting(name, entry)) {
        enqueue(name, entry, false);
      }
    }
  }

  private @Nullable ExportName nameOf(ObjectStore.Entry entry, FileKind kind) {
    boolean named = !only.isEmpty();
    if (kind == FileKind.OTHER && !named) {
      return null;
    }
    String stem = kind.stemOf(entry.name());
    ExportName name = context.names().ofFile(stem, listing.periodMillis());
    if (name != null || kind == FileKind.SCHEMA || (kind == FileKind.TEXT && !named)) {
      return name;
    }
    String stream = Objects.requireNonNullElse(context.options().stream(), stem);
    return context.options().stream() != null || context.ddl().declares(stream)
        ? ExportName.ofStream(stream)
        : null;
  }

  private void passOver(ObjectStore.Entry entry, FileKind kind) {
    String uri = listing.folder().uri(entry.name());
    if (kind == FileKind.PACKED) {
      summary.problem(
          uri + ": archives and workbooks cannot be read. Unpack it to CSV, or move it away");
    } else if (kind == FileKind.CSV || kind == FileKind.TSV || !only.isEmpty()) {
      summary.problem(
          uri
              + ": the name is not nonce-generation-STREAM-date, so its stream is unknown. Give --stream, or move it away. If it is the CSV of a snapshot, import cannot take it: give the table a mirror and run voltlake sync");
    } else {
      summary.ignoredFile();
      return;
    }
    listing.listAgain();
  }

  /** Whether the file has rows that its table is not known to hold. */
  private boolean isWaiting(ExportName name, ObjectStore.Entry entry) throws InterruptedException {
    if (entry.size() == 0) {
      summary.emptyFile();
      listing.listAgain();
      return false;
    }
    StreamLoad load = context.loads().of(name.stream());
    if (load == null) {
      listing.listAgain();
      return false;
    }
    long fingerprint = Fingerprint.of(entry);
    present.computeIfAbsent(name.stream(), stream -> LongStream.builder()).add(fingerprint);
    if (!load.finished().contains(listing.id(), fingerprint)) {
      return true;
    }
    if (!context.options().reload()) {
      summary.finishedFile();
    }
    return context.options().reload();
  }

  /**
   * An active file of a database that has just crashed looks the same as one that is still being
   * written. The whole rows of either are safe to load, since repeats are dropped. So with
   * --include-abandoned a single import loads both, unless its rows have no identity.
   */
  private void judgeActive(Found file) throws InterruptedException {
    ExportName name = file.name();
    long idle = System.currentTimeMillis() - file.entry().modifiedMillis();
    boolean abandoned =
        activity == Walk.Activity.SUPERSEDED
            || name.periodMillis() < latestPeriods.getOrDefault(name.series(), Long.MIN_VALUE)
            || idle >= context.settings().get(ImportSettings.ABANDONED_AFTER).toMillis();
    boolean safeIfLive =
        !context.options().watch()
            && !context.settings().forStream(name.stream()).get(TextSettings.AT_LEAST_ONCE);
    if (!isWaiting(name, file.entry())) {
      return;
    } else if (context.options().includeAbandoned() && (abandoned || safeIfLive)) {
      enqueue(name, file.entry(), true);
    } else {
      summary.activeFile(listing.folder().uri(file.entry().name()), abandoned);
    }
  }

  private void enqueue(ExportName name, ObjectStore.Entry entry, boolean isActive)
      throws InterruptedException {
    context
        .pending()
        .add(
            new SourceFile(
                listing,
                entry.name(),
                name.stream().intern(),
                entry.size(),
                Fingerprint.of(entry),
                name.periodMillis(),
                isActive));
  }
}
