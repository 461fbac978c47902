package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class SorterTest {
  @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
  void sortsWhateverDoesNotFitInMemory(@ForAll long seed, @ForAll boolean presorted)
      throws IOException {
    Random random = new Random(seed);
    List<byte[]> records = new ArrayList<>();
    for (int count = random.nextInt(3000); count > 0; count--) {
      byte[] record = new byte[random.nextInt(100) == 0 ? 40_000 : random.nextInt(12)];
      random.nextBytes(record);
      records.add(record);
    }
    List<byte[]> expected = records.stream().sorted(Arrays::compareUnsigned).toList();
    List<byte[]> sorted = new ArrayList<>();

    try (Sorter sorter = new Sorter(1 << (12 + random.nextInt(9)))) {
      for (byte[] record : presorted ? expected : records) {
        sorter.add(record);
      }
      Sorter.Cursor cursor = sorter.sorted();
      for (byte[] next = cursor.next(); next != null; next = cursor.next()) {
        sorted.add(next);
      }
    }

    assertThat(Arrays.deepEquals(sorted.toArray(), expected.toArray())).isTrue();
  }
}
