package io.voltlake.sink.commit;

import java.util.HashMap;
import java.util.Map;

/** The slots of a mirror that say how far it has read its stream, which expiry must not pass. */
public final class MirrorSlots {
  public static final String PREFIX = "voltlake.mirror.";
  public static final String PARTITION = PREFIX + "partition.";
  public static final String LIFE = PREFIX + "life";
  public static final String REWINDS = PREFIX + "rewinds";
  public static final String SYNC_BEGUN = PREFIX + "sync.begun";
  public static final String SYNC_PUBLISHED = PREFIX + "sync.published";

  /** A slot cannot be removed, so this stands for a partition that the database no longer has. */
  public static final long GONE = -1;

  private MirrorSlots() {}

  /** The last sequence number applied, by partition. */
  public static Map<Long, Long> position(Map<String, Long> slots) {
    Map<Long, Long> last = new HashMap<>();
    slots.forEach(
        (name, value) -> {
          if (name.startsWith(PARTITION) && value != GONE) {
            last.put(Long.parseLong(name.substring(PARTITION.length())), value);
          }
        });
    return last;
  }

  /** The sync that was begun and is not yet published, or 0. */
  public static long openSync(Map<String, Long> slots) {
    long begun = slots.getOrDefault(SYNC_BEGUN, 0L);
    return begun > slots.getOrDefault(SYNC_PUBLISHED, 0L) ? begun : 0;
  }
}
