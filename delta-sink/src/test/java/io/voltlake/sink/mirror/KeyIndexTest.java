package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class KeyIndexTest {
  @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
  void findsTheRowOfEachKeyThatItHasAndOfNoOther(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<byte[]> candidates = sortedKeys(random);
    List<byte[]> stored = new ArrayList<>();
    int[] rows = new int[candidates.size()];
    try (KeyIndex index = new KeyIndex()) {
      for (int i = 0; i < rows.length; i++) {
        rows[i] = random.nextInt(3) == 0 ? -1 : stored.size();
        if (rows[i] >= 0) {
          stored.add(candidates.get(i));
          index.add(row(candidates.get(i), rows[i]));
        }
      }
      index.finish();

      KeyIndex.Search search = index.search();
      BitSet found = new BitSet();
      int longestSkip = 1 << random.nextInt(11);
      for (int i = 0; i < rows.length; i += 1 + random.nextInt(longestSkip)) {
        assertThat(search.find(candidates.get(i))).isEqualTo(rows[i]);
        if (rows[i] >= 0) {
          assertThat(search.partition()).isEqualTo((short) (rows[i] % 7));
          assertThat(search.exportMicros()).isEqualTo(1000L * rows[i]);
          found.set(rows[i]);
        }
      }
      List<byte[]> visited = new ArrayList<>();
      index.forEach(found, visited::add);
      assertThat(
              Arrays.deepEquals(visited.toArray(), found.stream().mapToObj(stored::get).toArray()))
          .isTrue();
    }
  }

  /** Of many lengths, and with few different bytes, so that neighbours share long starts. */
  private static List<byte[]> sortedKeys(Random random) {
    TreeSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    int longest = 1 << (3 + random.nextInt(6));
    for (int count = random.nextInt(3000); count > 0; count--) {
      byte[] key = new byte[random.nextInt(500) == 0 ? 20_000 : 1 + random.nextInt(longest)];
      for (int at = 0; at < key.length; at++) {
        key[at] = (byte) (random.nextInt(3) - 1);
      }
      keys.add(key);
    }
    return List.copyOf(keys);
  }

  private static KeyedRow row(byte[] key, int row) {
    ByteBuffer out = ByteBuffer.allocate(key.length + KeyedRow.HEADER_BYTES + Integer.BYTES);
    KeyedRow.putHeader(out.put(key), KeyedRow.Origin.MIRROR, row % 7, 0, 1000L * row, false);
    return new KeyedRow(out.putInt(key.length).array());
  }
}
