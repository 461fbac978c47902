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

  /** The stored name of the holder's id, which released daemons also read. */
  private static final String HOLDER = "seat";

  private static final ObjectMapper JSON = new ObjectMapper();

  private record Observation(long epoch, JsonNode content, long sinceNanos) {}

  private final ObjectStore store;
  private final Duration length;
  private final String holderId;
  private final LongSupplier nanos;
  private final long id = ThreadLocalRandom.current().nextLong();
  private long epoch;
  private long highestUsed;
  private long beats;
  private long lastBeatNanos;
  private @Nullable Observation observed;

  /**
   * @param holderId something that only one live process can have, such as a port on a host. A
   *     holder with our holderId must be dead, so a restarted daemon need not wait out its own
   *     lease
   */
  public Lease(ObjectStore store, Duration length, String holderId, LongSupplier nanos) {
    this.store = store;
    this.length = length;
    this.holderId = holderId;
    this.nanos = nanos;
  }

  /** Our right to the tables, while we hold the lease. */
  public Optional<Role.Owner> held() {
    return epoch == 0 ? Optional.empty() : Optional.of(new Role.Owner(epoch, id));
  }

  /** The newest epoch that we know of. */
  public long newestEpoch() {
    return Math.max(epoch, observed == null ? highestUsed : observed.epoch());
  }

  /** How long to wait between calls of {@link #step}. */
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

  /**
   * Notes a table's epoch. We give up the lease unless ours is higher, and next take one above it.
   */
  public void outrankedBy(long tableEpoch) {
    highestUsed = Math.max(highestUsed, tableEpoch);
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
    Observation before = observed;
    observed = null; // If this look fails, the wait starts again: the holder cannot renew either.
    long asked = nanos.getAsLong();
    NavigableSet<Long> epochs = epochsAfter(0);
    if (epochs.isEmpty()) {
      take(highestUsed + 1);
      return;
    }
    JsonNode content = read(epochs.last());
    boolean unchanged =
        before != null && before.epoch() == epochs.last() && before.content().equals(content);
    Observation now =
        unchanged && before != null
            ? before
            : new Observation(epochs.last(), content, nanos.getAsLong());
    observed = now;
    long promised =
        TimeUnit.MILLISECONDS.toNanos(content.path("leaseMillis").asLong(length.toMillis()));
    if (content.path("released").asBoolean()
        || holderId.equals(content.path(HOLDER).asText())
        || asked - now.sinceNanos() >= promised) {
      take(Math.max(epochs.last(), highestUsed) + 1);
    }
  }

  private void take(long wanted) throws IOException {
    if (!store.putIfAbsent(key(wanted), content(false))) {
      return;
    }
    NavigableSet<Long> epochs = epochsAfter(0);
    // Old objects are deleted, so after a long pause we can win an epoch that was used before.
    if (epochs.higher(wanted) == null) {
      for (long old : epochs.headSet(wanted)) {
        store.delete(key(old));
      }
      epoch = wanted;
      highestUsed = wanted;
      observed = null;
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

  /** A damaged lease object counts as one that is not renewed, so it expires. */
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
        .put(HOLDER, holderId)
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
