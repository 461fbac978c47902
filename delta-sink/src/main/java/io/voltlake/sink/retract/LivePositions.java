package io.voltlake.sink.retract;

import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.voltdb.VoltTable;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ProcCallException;

/**
 * Where a running VoltDB is in one stream.
 *
 * @param startedAt when its longest-running node started, in microseconds. Nothing that was
 *     exported later can have been rolled back
 */
public record LivePositions(long startedAt, Map<Long, Position> partitions) {
  private static final long REPLICATED = 16383;
  private static final int TIMEOUT_MILLIS = 30_000;

  /** The last number given out, and the time of the last row exported since the start, or 0. */
  public record Position(long sequence, long micros) {}

  public LivePositions {
    partitions = Map.copyOf(partitions);
  }

  /** The rows of a replicated table name a partition of their own, but are counted in the first. */
  Optional<Position> of(long partition) {
    return Optional.ofNullable(partitions.get(partition == REPLICATED ? 0 : partition));
  }

  /** Asks any one node, at {@code host[:port]}. It only reads statistics. */
  public static LivePositions ask(String address, String stream, Settings settings)
      throws IOException, InterruptedException {
    ClientConfig config =
        new ClientConfig(
            settings.find(RetractSettings.VOLT_USER).orElse(""),
            settings.find(RetractSettings.VOLT_PASSWORD).orElse(""));
    config.setProcedureCallTimeout(TIMEOUT_MILLIS);
    config.setConnectionResponseTimeout(TIMEOUT_MILLIS);
    Client client = ClientFactory.createClient(config);
    Map<Long, Position> positions;
    long startedAt;
    try {
      client.createConnection(address);
      startedAt = startedAt(client.callProcedure("@SystemInformation", "OVERVIEW").getResults()[0]);
      positions =
          positions(client.callProcedure("@Statistics", "EXPORT", 0).getResults()[0], stream);
    } catch (IOException | ProcCallException | IllegalArgumentException e) {
      throw new IOException(
          "cannot ask VoltDB at %s for its positions: %s. Check --volt, volt.user and volt.password."
              .formatted(address, e.getMessage()),
          e);
    } finally {
      client.close();
    }
    if (positions.isEmpty()) {
      throw new IOException(
          "VoltDB at %s does not export %s. Is it the database that feeds this table?"
              .formatted(address, stream));
    }
    return new LivePositions(startedAt, positions);
  }

  private static long startedAt(VoltTable overview) throws IOException {
    long millis = Long.MAX_VALUE;
    while (overview.advanceRow()) {
      if (overview.getString("KEY").equals("STARTTIME")) {
        millis = Math.min(millis, Long.parseLong(overview.getString("VALUE")));
      }
    }
    if (millis == Long.MAX_VALUE) {
      throw new IOException("it does not say when it started");
    }
    return TimeUnit.MILLISECONDS.toMicros(millis);
  }

  /** Each replica of a partition has a row; the one that is furthest on counts. */
  private static Map<Long, Position> positions(VoltTable statistics, String stream) {
    Map<Long, Position> positions = new HashMap<>();
    while (statistics.advanceRow()) {
      if (statistics.getString("SOURCE").equalsIgnoreCase(stream)) {
        positions.merge(
            statistics.getLong("PARTITION_ID"),
            new Position(
                statistics.getLong("TUPLE_COUNT"),
                Math.max(0, statistics.getTimestampAsLong("LAST_QUEUED_TIMESTAMP"))),
            (one, other) ->
                new Position(
                    Math.max(one.sequence(), other.sequence()),
                    Math.max(one.micros(), other.micros())));
      }
    }
    return positions;
  }
}
