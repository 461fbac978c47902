package io.voltlake.check.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ExternalSorterTest {
  @Property(tries = 20, seed = "7")
  void sortsThroughAnyNumberOfFiles(
      @ForAll long seed,
      @ForAll @IntRange(max = 3000) int count,
      @ForAll @IntRange(min = 200, max = 5000) int memory)
      throws IOException {
    Random random = new Random(seed);
    List<Identity> items =
        Stream.generate(
                () -> new Identity(random.nextInt(3), random.nextInt(99), random.nextLong()))
            .limit(count)
            .toList();

    try (ExternalSorter<Identity> sorter =
        new ExternalSorter<>(Comparator.<Identity>naturalOrder(), Identity::readFrom, memory)) {
      items.forEach(sorter::add);

      assertThat(drain(sorter.sorted())).isEqualTo(items.stream().sorted().toList());
      assertThat(drain(sorter.sorted())).hasSize(count);
    }
  }

  private static List<Identity> drain(Cursor<Identity> cursor) {
    List<Identity> items = new ArrayList<>();
    while (cursor.hasNext()) {
      items.add(cursor.next());
    }
    return items;
  }
}
