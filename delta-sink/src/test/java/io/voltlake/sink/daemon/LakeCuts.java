package io.voltlake.sink.daemon;

import io.voltlake.sink.cut.Tables;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.volt.VoltCatalog;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Lets tests of other packages take cuts through the daemon's own view of the lake. */
public final class LakeCuts {
  private LakeCuts() {}

  /** For the direct route, and rows too small to fill a block. */
  public static Tables of(Lake lake) {
    VoltCatalog catalog =
        new VoltCatalog("1", Optional.empty(), Optional.empty(), Map.of(), Set.of());
    return new CutTables(lake, lake, () -> catalog, stream -> Optional.empty());
  }
}
