package io.voltlake.sink.retract;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.volt.VoltConnection;
import io.voltlake.sink.volt.VoltDatabase;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a running VoltDB is in one stream.
 *
 * @param startedAt when its longest-running node started, in microseconds. Nothing that was
 *     exported later can have been rolled back
 */
public record LivePositions(long startedAt, Map<Long, Position> partitions) {
  private static final long REPLICATED = 16383;

  /** The last number given out, and the time of the last row exported since the start, or 0. */
  public record Position(long sequence, long micros) {}

  public LivePositions {
    partitions = Map.copyOf(partitions);
  }

  /** The rows of a replicated table name a partition of their own, but are counted in the first. */
  Optional<Position> of(long partition) {
    return Optional.ofNullable(partitions.get(partition == REPLICATED ? 0 : partition));
  }

  /** Asks any one node, at {@code host[:port]} or several of them. It only reads statistics. */
  public static LivePositions ask(String address, String stream, Settings settings)
      throws IOException, InterruptedException {
    Map<Long, Position> positions = new HashMap<>();
    long startedAt;
    try (VoltDatabase volt =
        new VoltDatabase(settings, new VoltConnection(settings, List.of(address.split(","))))) {
      startedAt = volt.oldestNodeStarted();
      // Each replica of a partition has a row; the one that is furthest on counts.
      for (Replica replica : volt.statistics().only(stream::equalsIgnoreCase).replicas()) {
        positions.merge(
            replica.source().partition(),
            new Position(replica.flushed(), replica.lastFlushedAt()),
            (one, other) ->
                new Position(
                    Math.max(one.sequence(), other.sequence()),
                    Math.max(one.micros(), other.micros())));
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot ask VoltDB at %s for its positions: %s".formatted(address, e.getMessage()), e);
    }
    if (positions.isEmpty()) {
      throw new IOException(
          "VoltDB at %s does not export %s. Is it the database that feeds this table?"
              .formatted(address, stream));
    }
    return new LivePositions(startedAt, positions);
  }
}
