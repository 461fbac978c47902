package io.voltlake.sink.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a daemon may become the writer, and gives it an epoch that no other has had. The
 * fence in each table's log is what makes that safe, so clocks here affect only who gets a turn.
 *
 * <p>Epoch n belongs to whoever creates the object {@code n}, and who then keeps rewriting it. A
 * standby takes the next epoch when the newest object has not changed for a whole lease.
 */
public final class Lease {
  private static final String DIRECTORY = "_voltlake/lease";
  private static final Pattern EPOCH = Pattern.compile("\\d{1,18}");
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Sighting(long epoch, JsonNode content, long sinceNanos) {}

  private final ObjectStore store;
  private final Duration length;
  private final String seat;
  private final LongSupplier nanos;
  private final long id = ThreadLocalRandom.current().nextLong();
  private long epoch;
  private long floor;
  private long beats;
  private long lastBeatNanos;
  private @Nullable Sighting sighting;

  /**
   * @param seat something that only one live process can have, such as a port on a host. A holder
   *     with our seat must be dead, so a restarted daemon need not wait out its own lease
   */
  public Lease(ObjectStore store, Duration length, String seat, LongSupplier nanos) {
    this.store = store;
    this.length = length;
    this.seat = seat;
    this.nanos = nanos;
  }

  /** Our right to the tables, while we hold the lease. */
  public Optional<Role.Owner> held() {
    return epoch == 0 ? Optional.empty() : Optional.of(new Role.Owner(epoch, id));
  }

  /** The newest epoch that we know of. */
  public long newestEpoch() {
    return Math.max(epoch, sighting == null ? floor : sighting.epoch());
  }

  /** How long to wait between steps. */
  public Duration pace() {
    return Duration.ofMillis(Math.min(500, length.toMillis() / 5));
  }

  /** Renews the lease, notices its loss, or takes it if it is free. */
  public void step() throws IOException {
    if (epoch == 0) {
      watch();
    } else if (nanos.getAsLong() - lastBeatNanos >= length.toNanos() / 5) {
      lastBeatNanos = nanos.getAsLong();
      if (!epochsAfter(epoch).isEmpty()) {
        epoch = 0;
      } else {
        store.put(key(epoch), content(false));
      }
    }
  }

  /** A table has this epoch, so ours is worth nothing unless it is higher. */
  public void outrankedBy(long tableEpoch) {
    floor = Math.max(floor, tableEpoch);
    if (epoch <= tableEpoch) {
      epoch = 0;
    }
  }

  /** Lets a standby take over at once. */
  public void release() throws IOException {
    long held = epoch;
    epoch = 0;
    if (held > 0) {
      store.put(key(held), content(true));
    }
  }

  private void watch() throws IOException {
    Sighting before = sighting;
    sighting = null; // If the store is away, the holder's silence proves nothing.
    long asked = nanos.getAsLong();
    NavigableSet<Long> epochs = epochsAfter(0);
    if (epochs.isEmpty()) {
      take(floor + 1);
      return;
    }
    JsonNode content = read(epochs.last());
    boolean unchanged =
        before != null && before.epoch() == epochs.last() && before.content().equals(content);
    Sighting now =
        unchanged && before != null
            ? before
            : new Sighting(epochs.last(), content, nanos.getAsLong());
    sighting = now;
    long promised =
        TimeUnit.MILLISECONDS.toNanos(content.path("leaseMillis").asLong(length.toMillis()));
    if (content.path("released").asBoolean()
        || seat.equals(content.path("seat").asText())
        || asked - now.sinceNanos() >= promised) {
      take(Math.max(epochs.last(), floor) + 1);
    }
  }

  private void take(long wanted) throws IOException {
    if (!store.putIfAbsent(key(wanted), content(false))) {
      return;
    }
    NavigableSet<Long> epochs = epochsAfter(0);
    // Old objects are deleted, so a sleeper can win an epoch that has long been used.
    if (epochs.higher(wanted) == null) {
      for (long old : epochs.headSet(wanted)) {
        store.delete(key(old));
      }
      epoch = wanted;
      floor = wanted;
      sighting = null;
      lastBeatNanos = nanos.getAsLong() - length.toNanos();
    }
  }

  private NavigableSet<Long> epochsAfter(long lowest) throws IOException {
    NavigableSet<Long> epochs = new TreeSet<>();
    store.list(
        DIRECTORY,
        "",
        entry -> {
          if (EPOCH.matcher(entry.name()).matches() && Long.parseLong(entry.name()) > lowest) {
            epochs.add(Long.parseLong(entry.name()));
          }
        });
    return epochs;
  }

  /** A damaged object counts as one that never changes. */
  private JsonNode read(long of) throws IOException {
    byte[] bytes = store.read(key(of)).orElse(new byte[0]);
    try {
      return JSON.readTree(bytes);
    } catch (IOException damaged) {
      return JSON.missingNode();
    }
  }

  private byte[] content(boolean released) {
    return JSON.createObjectNode()
        .put("seat", seat)
        .put("id", id)
        .put("beat", ++beats)
        .put("leaseMillis", length.toMillis())
        .put("released", released)
        .toString()
        .getBytes(UTF_8);
  }

  private static String key(long of) {
    return DIRECTORY + "/" + of;
  }
}
