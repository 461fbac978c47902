package io.voltlake.sink.cut;

import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What cuts ask of the lake. */
public interface Tables {
  /** One version of a stream's table. */
  record Snapshot(TableState state, Ledger ledger) {}

  /** How many rows were found, and at most how many bytes they took in VoltDB's blocks. */
  record Measure(long rows, long bytes) {}

  /**
   * A stream's table as it is now, if it has one.
   *
   * @param idle whether VoltDB has exported none of its rows since the last cut. The table as last
   *     seen will then do, if someone watches it for the commits of others
   */
  Optional<Snapshot> read(String stream, boolean idle) throws IOException;

  /** Reads the rows of a snapshot that lie in a range. */
  Measure measure(String stream, Snapshot table, IdentityRange rows) throws IOException;

  /**
   * Looks at the queue between VoltDB and the lake, if the stream has one that we can see.
   *
   * @return a test of whether a table with some progress holds all that the queue has now
   */
  Optional<Predicate<Map<String, Long>>> endOfQueue(String stream) throws IOException;

  /** The last cut published. No earlier writer may publish one after this has returned. */
  Optional<Cut> newestCut() throws IOException;

  /**
   * Creates the table of cuts if need be, and then does as {@link #newestCut}. Until the table
   * exists it cannot be claimed, so an earlier writer may still have published to it.
   */
  default Optional<Cut> beginCuts() throws IOException {
    return Optional.empty();
  }

  /** A published cut with the mirrors' versions that were recorded since, as far as is known. */
  Cut withMirrorVersions(Cut published);

  /** Whether the store charges for requests, so that cuts which tell nothing new should be few. */
  boolean isRemote() throws IOException;

  /** Commits a cut. After a failure it may or may not have been committed. */
  void publish(Cut cut) throws IOException;
}
