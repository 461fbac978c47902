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
 *
 * <p>Requests to a remote store cost money. So a holder with nothing to commit says so in the
 * object, and then each side makes about three requests a lease. A standby then notices the
 * holder's end up to a third of a lease later.
 */
public final class Lease {
  private static final String DIRECTORY = "_voltlake/lease";
  private static final Pattern EPOCH = Pattern.compile("\\d{1,18}");

  /** The stored name of the holder's id, which released daemons also read. */
  private static final String HOLDER = "seat";

  private static final String IDLE = "idle";

  /** While idle, each side still lists the epochs once in this many leases. */
  private static final int LEASES_PER_LISTING = 6;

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
  private long lastReadNanos;
  private long lastListedNanos;
  private boolean idle;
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
    step(true, Optional.empty());
  }

  /**
   * Like {@link #step()}, with fewer requests while nothing happens.
   *
   * @param busy whether rows have lately been offered to this daemon
   * @param presence is checked before a standby may take the lease, of which an empty mount point
   *     has none
   */
  public void step(boolean busy, Optional<LakePresence> presence) throws IOException {
    idle = !busy && store.localPath("").isEmpty();
    if (epoch > 0) {
      renew();
      return;
    }
    Observation before = observed;
    observed = null; // If this look fails, the wait starts again: the holder cannot renew either.
    if (before == null || busy || !holderStillIdles(before)) {
      if (presence.isPresent()) {
        presence.get().check();
      }
      watch(before);
    }
  }

  private void renew() throws IOException {
    long now = nanos.getAsLong();
    long silence = now - lastBeatNanos;
    if (silence < length.toNanos() / (idle ? 3 : 5)) {
      return;
    }
    // A holder that renews on time is hardly ever replaced, and the tables' fence would tell it.
    boolean mayBeReplaced = !idle || silence > length.toNanos() * 2 / 3 || isListingDue();
    if (mayBeReplaced && !epochsAfter(epoch).isEmpty()) {
      epoch = 0;
    } else {
      store.put(key(epoch), content(false));
      lastBeatNanos = now;
    }
  }

  private boolean isListingDue() {
    return nanos.getAsLong() - lastListedNanos >= LEASES_PER_LISTING * length.toNanos();
  }

  /** Follows an idle holder by reading its object now and then. False if a full look is needed. */
  private boolean holderStillIdles(Observation before) throws IOException {
    long now = nanos.getAsLong();
    if (!before.content().path(IDLE).asBoolean()
        || now - before.sinceNanos() >= promisedNanos(before.content())
        || isListingDue()) {
      return false;
    } else if (now - lastReadNanos < promisedNanos(before.content()) / 3) {
      observed = before;
      return true;
    }
    observed = observe(before.epoch(), before);
    return true;
  }

  private Observation observe(long newest, @Nullable Observation before) throws IOException {
    lastReadNanos = nanos.getAsLong();
    JsonNode content = read(newest);
    return before != null && before.epoch() == newest && before.content().equals(content)
        ? before
        : new Observation(newest, content, nanos.getAsLong());
  }

  private long promisedNanos(JsonNode content) {
    return TimeUnit.MILLISECONDS.toNanos(content.path("leaseMillis").asLong(length.toMillis()));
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

  private void watch(@Nullable Observation before) throws IOException {
    long asked = nanos.getAsLong();
    NavigableSet<Long> epochs = epochsAfter(0);
    if (epochs.isEmpty()) {
      take(highestUsed + 1);
      return;
    }
    Observation now = observe(epochs.last(), before);
    observed = now;
    if (now.content().path("released").asBoolean()
        || holderId.equals(now.content().path(HOLDER).asText())
        || asked - now.sinceNanos() >= promisedNanos(now.content())) {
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
    lastListedNanos = nanos.getAsLong();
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
        .put(IDLE, idle && !released)
        .toString()
        .getBytes(UTF_8);
  }

  private static String key(long of) {
    return DIRECTORY + "/" + of;
  }
}
