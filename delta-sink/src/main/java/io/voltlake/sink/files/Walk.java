package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.text.SchemaHistory;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One scan of the source. Each table's record of finished files says which are new, since file
 * times are not reliable.
 */
final class Walk {
  /** What every folder of a scan needs. */
  record Context(
      ImportOptions options,
      Settings settings,
      SchemaHistory ddl,
      ExportNames names,
      SchemaFiles schemas,
      Loads loads,
      PendingFiles pending,
      Summary summary,
      BooleanSupplier stopping) {}

  /** Whether the exporter may still write in a folder. */
  enum Activity {
    CLOSED,
    ACTIVE,
    /** Its name says active, but the exporter has begun a later period, so it was abandoned. */
    SUPERSEDED
  }

  private final Context context;
  private final Duration recheck;
  private final Set<Long> visited = new HashSet<>();

  Walk(Context context) {
    this.context = context;
    this.recheck = context.settings().get(ImportSettings.FOLDER_RECHECK);
  }

  void run(Roots roots) throws InterruptedException {
    for (Roots.Root root : roots.all()) {
      boolean active = root.folder().name().startsWith(ExportNames.ACTIVE);
      visit(root.folder(), root.only(), active ? Activity.ACTIVE : Activity.CLOSED, true);
    }
    context.pending().load();
  }

  private void visit(Folder folder, Set<String> only, Activity activity, boolean isRoot)
      throws InterruptedException {
    try {
      long now = System.currentTimeMillis();
      long stamp = folder.changeStamp();
      boolean thorough = isRoot || context.options().fullScan() || context.options().reload();
      if (!thorough && context.loads().isLoaded(folder.id(), stamp, now, recheck)) {
        context.summary().passedOverFolder();
      } else if (!context.stopping().getAsBoolean() && isFirstVisit(folder, only)) {
        long period = context.names().ofFolder(folder.name()).periodMillis();
        Listing listing = new Listing(folder, stamp, now, period);
        if (isRoot) {
          listing.listAgain();
        }
        visitChildren(folder, new FolderScan(context, listing, only, activity).run(), activity);
      }
    } catch (IOException e) {
      if (!context.stopping().getAsBoolean()) {
        context.summary().problem(String.valueOf(e.getMessage()));
      }
    }
  }

  /** Links can lead to a folder twice, or in a circle. */
  private boolean isFirstVisit(Folder folder, Set<String> only) throws IOException {
    long real = Fingerprint.of(folder.realLocation());
    return only.isEmpty() ? visited.add(real) : !visited.contains(real);
  }

  private void visitChildren(Folder parent, List<String> children, Activity activity)
      throws InterruptedException {
    Collections.sort(children);
    Map<String, Long> latest = new HashMap<>();
    if (children.stream().anyMatch(child -> child.startsWith(ExportNames.ACTIVE))) {
      for (String child : children) {
        ExportName name = context.names().ofFolder(child);
        latest.merge(name.series(), name.periodMillis(), Math::max);
      }
    }
    for (String child : children) {
      Activity own = activity;
      if (child.startsWith(ExportNames.ACTIVE)) {
        ExportName name = context.names().ofFolder(child);
        boolean superseded =
            name.periodMillis() < latest.getOrDefault(name.series(), Long.MIN_VALUE);
        own = superseded ? Activity.SUPERSEDED : Activity.ACTIVE;
      }
      visit(parent.child(child), Set.of(), own, false);
    }
  }
}
